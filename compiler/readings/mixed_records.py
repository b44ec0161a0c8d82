"""Refusing an example whose values are from different records, which a script could only repeat."""

from ...runtime.document import Document
from ...runtime.extract import is_outside
from ...runtime.locators import Runs
from ...runtime.runner import Records, Row
from ..ground import pairing
from ..induction.fields import Case
from ..induction.records import is_only_in_a_menu, learn_records, of_other_records, rows_on
from ..needs import Declined

_ROWS_CHECKED = 8


def check_listed(page: Document, rows: list[Row], records: Records | None) -> None:
    """Raises `Declined` for a mixed example of a list. Values within one of several wrappers belong together.

    `records` is what was learned from the examples, if anything was.
    """
    inside = [name for name, field in records.fields.items() if not is_outside(field)] if records else []
    is_alone = records is None or len(rows_on(page, records)) < 2
    has_wrappers = records is not None and not is_alone and not isinstance(records.locator, Runs)
    for row in rows[:_ROWS_CHECKED]:
        if has_wrappers and row.keys() <= set(inside):
            continue
        if mixed := of_other_records(page, row):
            raise _mixed(page, row, *mixed)
        if names := _menu_entries(page, row, rows, inside, is_alone=is_alone):
            raise Declined(
                f"{names[0]}: {row[names[0]]!r:.80} is one entry of a menu on {page.url}, and nothing there ties it "
                "to the example's other values. Learn from the page that the entry leads to, or leave the field out.",
                names,
            )


def _menu_entries(
    page: Document, row: Row, rows: list[Row], inside: list[str], *, is_alone: bool
) -> list[str]:
    """The row's fields whose value all the rows share, and that stands only in a menu."""
    texts = [name for name, value in row.items() if isinstance(value, str)]
    in_menus = [name for name in texts if is_only_in_a_menu(page, row[name])]
    shared = [name for name in in_menus if all(other.get(name) == row[name] for other in rows)]
    # A record may have a menu of its own, such as its tags, but it is not named by one.
    is_named_so = is_alone and in_menus == texts and len(row) > len(texts)
    return [name for name in shared if name not in inside or is_named_so]


def check_lone(page: Document, row: Row) -> None:
    """Raises `Declined` for a lone record that has the name of one record of a list, and all else from others."""
    mixed = of_other_records(page, row)
    if mixed and len(mixed[1]) == len(row) - 1 and not any(isinstance(row[name], str) for name in mixed[1]):
        raise _mixed(page, row, *mixed)


def _mixed(page: Document, row: Row, own: str, others: list[str]) -> Declined:
    return Declined(
        f"{others[0]}: {row[others[0]]!r:.80} belongs to another record than {row[own]!r:.80} on {page.url}. "
        f"{_own_value(page, row, own, others[0])}Take all of an example's values from one record.",
        others,
    )


def _own_value(page: Document, row: Row, own: str, other: str) -> str:
    """A sentence on what the record that `own` names has as its `other`, if each record of the page has both."""
    columns: list[list[Row]] = []
    for name in (own, other):
        learned = learn_records([Case(page, page.root, [{name: row[name]}])], {})
        columns.append(learned.extractor.unchecked(page, page.root) if learned and not learned.unread else [])
    names, values = columns
    [place], [owner] = pairing([{own: row[own]}], names, page), pairing([{other: row[other]}], values, page)
    if place is None or owner is None or len(names) != len(values) or place == owner:
        return ""
    return f"It is that of {names[owner][own]!r:.80}, and {row[own]!r:.80} has {values[place][other]!r:.80}. "
