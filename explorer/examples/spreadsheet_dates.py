"""Dates as a spreadsheet rewrites them when it saves an examples file, such as 3/25/2026, 25 Mar 2026 or 46106."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, time, timedelta

from ...compiler.slice import is_on
from ...runtime import Page, Row, Usage
from ...runtime.lexicon.dates import LANGUAGES
from ...runtime.readers import MONTH_NAME, Date, Order, Unreadable

# With dots or dashes the year must be whole, as 1.2.10 is as likely a version.
_DAY = (
    r"\d\d?/\d\d?/\d\d|\d\d?([-./])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([-./])\d\d?\2\d\d?"
    r"|\d\d?-[A-Za-z]{3}-(?:\d\d){1,2}"
)
_CELL = re.compile(rf"(?:{_DAY})(?P<time> \d\d?:\d\d(?::\d\d)?(?: [AP]M)?)?")
# With a month's name: "25 Mar 2026", "25. März 2026", "Wednesday, March 25, 2026".
_IN_WORDS = re.compile(
    rf"(?:[^\W\d]+,? )?(?:\d\d?\.? {MONTH_NAME}\.?,?|{MONTH_NAME}\.? \d\d?,?) (?:19|20)\d\d"
)
_DAY_ZERO = datetime(1899, 12, 30)  # Spreadsheets count days from here, for any day since March 1900.
_FIRST_SERIAL, _LAST_SERIAL = 10_000, 73_051  # The years 1927 to 2099.
_ORDERS: tuple[Order, ...] = ("dmy", "mdy")


def iso_dates(column: Sequence[str], where: str) -> list[str]:
    """The column in ISO 8601 if it holds only dates, and otherwise as it is. Raises `Usage` if they are ambiguous."""
    cells = {cell: _CELL.fullmatch(cell) for cell in column if cell}
    if not all(cells.values()):
        return list(column)
    has_times = any(
        found and found["time"] and not re.fullmatch(r" (?:0?0:00(?::00)?|12:00(?::00)? AM)", found["time"])
        for found in cells.values()
    )
    readings: list[list[str]] = []
    for order in _ORDERS[:1] if all("." in cell for cell in cells) else _ORDERS:
        with suppress(Unreadable):
            readings.append([Date(order, time=has_times)(cell) or "" for cell in column])
    if not readings:
        return list(column)
    for cell, one, other in zip(column, readings[0], readings[-1], strict=True):
        if one != other:
            raise Usage(
                f"{where}: {cell} could be {one} or {other}. Write it as the one that you mean, "
                "or add an example whose day is after the 12th."
            )
    return readings[0]


def with_the_pages_dates(expected: Row | list[Row], page: Page) -> Row | list[Row]:
    """The example, with ISO dates for each field whose values the page has as dates, and not as they are given.

    Only the page can tell whether 46106 is a count or a day, and "25 Mar 2026" its own text or a spreadsheet's.
    """
    rows = [dict(row) for row in (expected if isinstance(expected, list) else [expected])]
    for name in dict.fromkeys(name for row in rows for name in row):
        filled = [row for row in rows if row.get(name) is not None]
        if all(is_on(page, row[name]) for row in filled if _may_be_a_day(row[name])):
            continue
        days = [_day_on(page, row[name]) for row in filled]
        if all(days):
            for row, day in zip(filled, days, strict=True):
                row[name] = day
    return rows if isinstance(expected, list) else rows[0]


def _may_be_a_day(value: object) -> bool:
    if isinstance(value, int | float):
        return _FIRST_SERIAL <= value < _LAST_SERIAL
    return isinstance(value, str) and bool(_IN_WORDS.fullmatch(value) or re.fullmatch(_DAY, value))


def _day_on(page: Page, value: str | float) -> str | None:
    """The one date of the page that a value can stand for."""
    if not _may_be_a_day(value):
        return None
    if not isinstance(value, str):
        moment = _DAY_ZERO + timedelta(minutes=round(value * 24 * 60))
        day = (moment.date() if moment.time() == time() else moment).isoformat()
        return day if is_on(page, day) else None
    for language in ("en", *LANGUAGES):
        days = set[str | None]()
        for order in _ORDERS:
            with suppress(Unreadable):
                days.add(Date(order, language=language)(value))
        if shown := [day for day in days if is_on(page, day)]:
            return None if shown[1:] else shown[0]
    return None
