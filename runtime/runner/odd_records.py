"""Carries out a verdict on a page's rows: sets values to null, withholds records, and tells the run of both."""

import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from ..checks import Finding, Verdict, text_shown
from ..extract import Cell, Column, Doubt, Extraction, Row
from ..outcome import Failure, NullValue, Outcome, WithheldRecord
from ..paging import Listing, Page

_LONGEST_SHOWN = 200  # characters of a record's text, or of the words in a value's place
_LONGEST_VALUE = 100  # characters that are worth typing
_MOST_NOTES = 10


def carry_out(verdict: Verdict, found: Extraction, page: Page) -> set[int]:
    """Changes the rows in place, and returns the places of those that are withheld.

    Inside a lone record, a nested list loses its odd record. Inside a list, the outer record is withheld whole.
    """
    table = _Table(found)
    # Where the schema forbids null, a placeholder is given as the page shows it.
    absent = [each for each in verdict.absent if each.kind != "placeholder" or table.allows_null(each, page)]
    for finding in (*verdict.moved, *absent, *verdict.odd):
        table.set_values(finding)
    forbidden = (table.forbidden_null(finding, page) for finding in absent)
    odd = [*verdict.odd, *filter(None, forbidden)]
    withheld = _note_withheld(odd, table, page)
    _note_missed(odd, found, page)
    for finding in absent:
        [cell] = table.cells(finding)
        if id(_record_of(found, cell)) not in withheld:
            words = finding.words and finding.words[:_LONGEST_SHOWN]
            page.listing.nulls.append(NullValue(finding.field or "", words, page.url, found.rows[cell.place]))
    return _taken_out(found, list(withheld.values()))


class _Table:
    """A page's values, by the findings that are about them."""

    def __init__(self, found: Extraction) -> None:
        self.found = found
        self._columns: dict[str | None, Column] = {column.name: column for column in found.columns}
        self._cells = {name: found.cells(column) for name, column in self._columns.items()}
        self._cells[None] = [Cell(place, row, row) for place, row in enumerate(found.rows)]

    def cells(self, finding: Finding) -> list[Cell]:
        return [self._cells[finding.field][place] for place in finding.records]

    def set_values(self, finding: Finding) -> None:
        """Put the finding's value, which is mostly None, in the place of those that it is about."""
        if column := self._columns.get(finding.field):
            for cell in self.cells(finding):
                cell.row[column.path[-1]] = finding.value

    def allows_null(self, finding: Finding, page: Page) -> bool:
        """Whether the schema lets the value that the finding is about be null."""
        column, [cell] = self._columns[finding.field], self.cells(finding)
        return column.field.many or page.allows_null(column.path[-1], cell.row.keys())

    def forbidden_null(self, finding: Finding, page: Page) -> Finding | None:
        """The finding about an absent value, with advice, if the schema does not let that be null."""
        if self.allows_null(finding, page):
            return None
        return _with_advice(finding, self._columns[finding.field], self.cells(finding)[0].row, page.url)

    def scope(self, finding: Finding, place: int) -> Any:
        """What the record was read from that a finding at this place costs."""
        if self.found.locator or finding.field is None:
            return self.found.scopes[self._cells[finding.field][place].place]
        return self._columns[finding.field].scopes[place]


def _note_withheld(odd: list[Finding], table: _Table, page: Page) -> dict[int, Cell]:
    """Name each record once that the findings cost. Returns a cell of each, by the record's id."""
    withheld: dict[int, Cell] = {}
    for finding in odd:
        for place, cell in zip(finding.records, table.cells(finding), strict=True):
            if id(record := _record_of(table.found, cell)) not in withheld:
                withheld[id(record)] = cell
                shows = _shown(page, table.scope(finding, place))
                page.listing.withheld.append(
                    WithheldRecord(finding.field, finding.message, shows, page.url, record)
                )
    return withheld


def withhold_item(listing: Listing, item: object, failure: Failure, *, is_own: bool) -> None:
    """Enter a list's record whose own page was odd, with what the list and that page give of it.

    `listing` is that of the page if it `is_own`, and else the list's.
    """
    row = cast("Row", item) if isinstance(item, dict) else {}
    if is_own and listing.withheld:
        first = listing.withheld[0]
        listing.withheld[:] = [replace(first, record=row | first.record)]
    else:
        shows = text_shown(row)[:_LONGEST_SHOWN]
        listing.withheld.append(WithheldRecord(None, str(failure), shows, listing.url, row))


def naming(skill: Path | str, problem: str) -> str:
    """The problem with the skill's folder in its advice, which a workflow does not know."""
    return problem.replace("--out SKILL ", f"--out {shlex.quote(str(skill))} ", 1)


def null_notes(outcome: Outcome) -> list[str]:
    """A line for each field that is null, with the page's words and the first such record."""
    groups: dict[tuple[str, str | None], list[NullValue]] = {}
    for null in outcome.nulls:
        groups.setdefault((null.field, null.words), []).append(null)
    notes: list[str] = []
    for (name, words), nulls in list(groups.items())[:_MOST_NOTES]:
        known = next((value for value in nulls[0].record.values() if isinstance(value, str)), None)
        where = f"of {known!r:.60} on {nulls[0].url}" if known else f"on {nulls[0].url}"
        more = f", and so in {len(nulls) - 1} more" if len(nulls) > 1 else ""
        notes.append(f"{name} {where} {f'says {words!r:.80}' if words else 'is not there'}{more}.")
    if len(groups) > _MOST_NOTES:
        notes.append(f"... and {len(groups) - _MOST_NOTES} more; --report lists them.")
    return notes


def _record_of(found: Extraction, cell: Cell) -> Row:
    """The record that an odd value in this cell costs."""
    return found.rows[cell.place] if found.locator else cell.item


def _taken_out(found: Extraction, cells: list[Cell]) -> set[int]:
    """Takes nested records out of their lists, and returns the places of the page's own."""
    places = set[int]()
    for cell in cells:
        _clear_doubts(_record_of(found, cell))
        if found.locator or cell.siblings is None:
            places.add(cell.place)
        else:
            cell.siblings[:] = [item for item in cell.siblings if item is not cell.item]
    return places


def _note_missed(odd: list[Finding], found: Extraction, page: Page) -> None:
    """Name what looks like a record and gave no row."""
    missed = {finding.element: finding for finding in odd if finding.element and not finding.records}
    for row, (element, finding) in zip(found.read(list(missed)), missed.items(), strict=True):
        _clear_doubts(row)
        page.listing.withheld.append(
            WithheldRecord(None, finding.message, _shown(page, element), page.url, row)
        )


def _clear_doubts(value: Any) -> None:
    if isinstance(value, dict):
        row = cast("Row", value)
        row.update({name: None for name, inner in row.items() if isinstance(inner, Doubt)})
        _clear_doubts(list(row.values()))
    elif isinstance(value, list):
        for item in cast("list[Any]", value):
            _clear_doubts(item)


def _shown(page: Page, scope: Any) -> str:
    if scope is page.root and page.kind == "html":
        scope = (
            scope.select_one("main") or scope.select_one("head > title") or scope.select_one("body") or scope
        )
    return text_shown(scope)[:_LONGEST_SHOWN]


def _with_advice(finding: Finding, column: Column, row: Row, url: str) -> Finding:
    """The finding about a null that the schema forbids, with the command that allows it."""
    message = f"{finding.message} The schema does not let it be null."
    if len(column.path) > 1:
        return finding._replace(message=message)
    given = {n: v for n, v in row.items() if isinstance(v, str | int | float) and not isinstance(v, bool)}
    short = {name: value for name, value in given.items() if len(str(value)) <= _LONGEST_VALUE} or given
    words = [url, *(f"{name}={_as_typed(value)}" for name, value in short.items()), f"{column.name}=null"]
    command = f"wellworn learn --add --out SKILL {shlex.join(words)}"
    return finding._replace(message=f"{message} To give such records with null, run: {command}")


def _as_typed(value: object) -> object:
    """The value as `learn` takes it: digits, true, false and null are text only in double quotes."""
    if isinstance(value, str) and re.fullmatch(r"[-+]?[\d.]+|true|false|null", value):
        return f'"{value}"'
    return value
