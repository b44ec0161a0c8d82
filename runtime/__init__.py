"""Replays a skill. Committed workflows import these names, so they are a stored format."""

from typing import TYPE_CHECKING

from .checks import Allow, Empty, Total
from .days import Day
from .extract import Field, LeaveOut, Row
from .locators import (
    Above,
    Below,
    Button,
    Column,
    Css,
    Dated,
    Either,
    Embedded,
    Filled,
    Inside,
    JsonLd,
    Label,
    Meta,
    OnPage,
    Outer,
    PageUrl,
    Parts,
    Path,
    Position,
    Runs,
    Saying,
    Transposed,
    Under,
    Zipped,
)
from .outcome import Failure, Missing, Outcome, Partial, Stale, Usage
from .paging import AnyNext, Cursor, NextButton, NextClick, Offset, Page, PageNumber
from .readers import Boolean, Choice, Date, Link, Money, Number, Text
from .runner import Record, Records, Run, Workflow, load_workflow, workflow

# Locators
above, column, css, either, embedded, json_ld, label = Above, Column, Css, Either, Embedded, JsonLd, Label
meta, on_page, page_url, path, runs, saying, under = Meta, OnPage, PageUrl, Path, Runs, Saying, Under
button, dated, filled, outer, parts = Button, Dated, Filled, Outer, Parts
below, position, transposed, zipped = Below, Position, Transposed, Zipped
inside = Inside
# Readers
boolean, choice, date, number = Boolean, Choice, Date, Number
link, money, text = Link(), Money(), Text()
# Parameters
day = Day
# Checks
allow, empty, leave_out, total = Allow, Empty, LeaveOut, Total
# Paging
any_next, cursor, next_button, offset, page_number = AnyNext, Cursor, NextButton, Offset, PageNumber
next_click = NextClick
# Actions in a browser, a page's whole text and output files, which other replays do not wait for
if TYPE_CHECKING:
    from .fetch.actions import Click, Fill, Scroll, Select, Wait
    from .page_text import FeedItems, Noise, PageText
    from .runner.saving import OutputFile

    noise = Noise
    click, fill, scroll, select, wait = Click, Fill, Scroll, Select, Wait
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(name)
        if name == "OutputFile":
            from .runner.saving import OutputFile

            return OutputFile
        if name in ("FeedItems", "PageText", "noise"):
            from . import page_text

            return getattr(page_text, name[0].upper() + name[1:])
        from .fetch import actions

        return getattr(actions, name.title())


__all__ = [
    "Failure",
    "FeedItems",
    "Field",
    "Missing",
    "Outcome",
    "OutputFile",
    "Page",
    "PageText",
    "Partial",
    "Record",
    "Records",
    "Row",
    "Run",
    "Stale",
    "Usage",
    "Workflow",
    "above",
    "allow",
    "any_next",
    "below",
    "boolean",
    "button",
    "choice",
    "click",
    "column",
    "css",
    "cursor",
    "date",
    "dated",
    "day",
    "either",
    "embedded",
    "empty",
    "fill",
    "filled",
    "inside",
    "json_ld",
    "label",
    "leave_out",
    "link",
    "load_workflow",
    "meta",
    "money",
    "next_button",
    "next_click",
    "noise",
    "number",
    "offset",
    "on_page",
    "outer",
    "page_number",
    "page_url",
    "parts",
    "path",
    "position",
    "runs",
    "saying",
    "scroll",
    "select",
    "text",
    "total",
    "transposed",
    "under",
    "wait",
    "workflow",
    "zipped",
]  # fmt: skip
