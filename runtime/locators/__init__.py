"""Locators say where on a page a value, or a record, is. Their steps narrow down what they find."""

from .above import GROUP_HEADINGS, Above, Below
from .column import ICONS, Column
from .css import DISABLED, Button, Css, Meta, Saying, button_of, is_a_summary, is_all
from .dated import DAY_IN_FIGURES, Dated, days_in, years_in
from .embedded import Embedded
from .filled import Filled
from .inside import Inside, markup_at
from .json_ld import JsonLd
from .label import COLONS, Label, is_spacer
from .locator import Either, ElementLocator, Locator, OnPage, PageUrl
from .outer import Outer, enclosing
from .path import Path
from .position import Position
from .steps import (
    LONGEST_NOTE,
    After,
    Amount,
    Before,
    Dropping,
    Exists,
    Into,
    Joined,
    Matching,
    Nth,
    Parameter,
    Split,
    Step,
    Trimmed,
    Unescaped,
    Unnumbered,
    Unwrapped,
    WithoutHeadings,
    parameters_of,
)
from .transposed import Transposed, grid_of
from .under import TITLES, Under, is_heading
from .wrapperless import Parts, Runs
from .zipped import Zipped

__all__ = [
    "COLONS",
    "DAY_IN_FIGURES",
    "DISABLED",
    "GROUP_HEADINGS",
    "ICONS",
    "LONGEST_NOTE",
    "TITLES",
    "Above",
    "After",
    "Amount",
    "Before",
    "Below",
    "Button",
    "Column",
    "Css",
    "Dated",
    "Dropping",
    "Either",
    "ElementLocator",
    "Embedded",
    "Exists",
    "Filled",
    "Inside",
    "Into",
    "Joined",
    "JsonLd",
    "Label",
    "Locator",
    "Matching",
    "Meta",
    "Nth",
    "OnPage",
    "Outer",
    "PageUrl",
    "Parameter",
    "Parts",
    "Path",
    "Position",
    "Runs",
    "Saying",
    "Split",
    "Step",
    "Transposed",
    "Trimmed",
    "Under",
    "Unescaped",
    "Unnumbered",
    "Unwrapped",
    "WithoutHeadings",
    "Zipped",
    "button_of",
    "days_in",
    "enclosing",
    "grid_of",
    "is_a_summary",
    "is_all",
    "is_heading",
    "is_spacer",
    "markup_at",
    "parameters_of",
    "years_in",
]  # fmt: skip
