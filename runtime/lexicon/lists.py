"""The words between the items of a list that is written as one text."""

from .table import Phrases, Words

AND = Words(en="and", de="und", fr="et", nl="en", da="og", sv="och")
OR = Words(en="or", de="oder", fr="ou")
# These also stand inside one name, as in "Marks & Spencer" and "Ortega y Gasset".
_AND_IN_NAMES = Words(und="&", es="y", it="e")
AND_OR_PART_OF_A_NAME = _AND_IN_NAMES | Words(und="/, |", pl="i", tr="ve")
# Between the fields that a task lists, where "i" and "ve" are more often English.
CONJUNCTIONS = AND | _AND_IN_NAMES
# After a comma, these still belong to the name.
NAME_SUFFIXES = Phrases(en=r"Jr|Sr|Inc|Ltd|Ph\.?D|M\.?D")
# A name does not end with one of these, so a line that does goes on in the next.
LINKING_WORDS = Phrases(en=r"[vV][sS]?\.|vs?|and|of", und="&")
LEADING_WORDS = Words(en="the, for")
