"""Locators say where on a page a value, or a record, is."""

from .column import Column
from .css import Button, Css, Meta, Saying
from .dated import Dated
from .embedded import Embedded
from .filled import Filled
from .json_ld import JsonLd
from .label import Label
from .locator import Either, ElementLocator, Locator, OnPage, PageUrl
from .outer import Outer
from .path import Path
from .sections import Above, Parts, Runs
from .under import Under

__all__ = [
    "Above", "Button", "Column", "Css", "Dated", "Either", "ElementLocator", "Embedded", "Filled", "JsonLd",
    "Label", "Locator", "Meta", "OnPage", "Outer", "PageUrl", "Parts", "Path", "Runs", "Saying", "Under",
]  # fmt: skip
