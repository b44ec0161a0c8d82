"""What a page is about, with no examples: its lists, or its one product, job, event or article.

A proposal is only a set of examples for the learner. `slots` aligns the records that `find_structures` finds,
`values` types each slot and `naming` names it; `lists` and `subjects` make proposals, and `ranking` orders them.
`examples` picks the rows to learn from, and leaves out the columns that the learner does not bear out.
"""

from .clicks import Clicked, address_at, value_at
from .examples import Lesson, lesson_for
from .proposal import Choose, Column, Proposal
from .ranking import proposals_for

__all__ = [
    "Choose",
    "Clicked",
    "Column",
    "Lesson",
    "Proposal",
    "address_at",
    "lesson_for",
    "proposals_for",
    "value_at",
]
