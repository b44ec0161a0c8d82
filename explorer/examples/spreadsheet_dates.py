"""Dates as a spreadsheet rewrites them when it saves an examples file, such as 3/25/2026 or 25-Mar-26."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ...runtime import Usage
from ...runtime.readers import Date, Order, Unreadable

# With dots or dashes the year must be whole, as 1.2.10 is as likely a version.
_DAY = (
    r"\d\d?/\d\d?/\d\d|\d\d?([-./])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([-./])\d\d?\2\d\d?"
    r"|\d\d?-[A-Za-z]{3}-(?:\d\d){1,2}"
)
_CELL = re.compile(rf"(?:{_DAY})(?P<time> \d\d?:\d\d(?::\d\d)?(?: [AP]M)?)?")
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
