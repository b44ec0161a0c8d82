"""Teaching by clicking: a draft is one address being taught, with its pages, until it is saved as a skill."""

from .draft import Draft
from .sheet import Sheet, sheet_of

__all__ = ["Draft", "Sheet", "sheet_of"]
