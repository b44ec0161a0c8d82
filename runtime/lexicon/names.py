"""The words in labels and column headers that do not tell one from another."""

from .table import Words

FILLERS = Words(en="the, of, on")
NUMBER_WORDS = Words(en="no, num, number", de="nr, nummer", fr="n°", und="#")
DATE_WORDS = Words(en="date")
TITLE_WORDS = Words(en="title")
# What a record's only date is the date of.
PUBLICATION_WORDS = Words(en="posted, filed, filing, published, issued, released, release")
# In the plural these are a count, and in the singular they are not.
PLURALS_THAT_COUNT = Words(en="ratings, reviews")
