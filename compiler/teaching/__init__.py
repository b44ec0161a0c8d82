"""What a person's clicks on a page teach. Each change learns one field again, so that its result shows at once.

`taught` is what is known, and becomes a trace's examples. `numbering` says what was clicked, `records` in which record,
and `changes` what follows. `marks` finds where each value is read.
"""

from .changes import added, clicked, linked, typed
from .marks import marks_of
from .numbering import NUMBER, Numbering, numbering_of
from .records import Cursor, Pages, records_on
from .taught import Taught, adopted, from_proposal

__all__ = [
    "NUMBER", "Cursor", "Numbering", "Pages", "Taught", "added", "adopted", "clicked", "from_proposal", "linked",
    "marks_of", "numbering_of", "records_on", "typed",
]  # fmt: skip
