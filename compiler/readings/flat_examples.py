"""Examples whose rows join two lists: a record of one, and a record of the list that it links to."""

from ...runtime.extract import is_whole
from ...runtime.runner import Row
from ..induction.fields import Case
from ..induction.records import learn_records
from ..needs import Context
from ..slice import Part, holds_all, is_about
from ..values import scalars_of
from .lists import Examples

FLAT = "linked records"  # the field that holds them while the outer list is learned

_PAGES_TRIED = 3
_MOSTLY = 0.8


def grouped(context: Context, examples: Examples) -> Examples | None:
    """The examples with one row for those that differ only in what their page lacks. None if there are no such."""
    nested = [(number, _grouped(context, number, rows)) for number, rows in examples]
    if sum(len(rows) for _, rows in nested) == sum(len(rows) for _, rows in examples):
        return None
    return nested if all(FLAT in row for _, rows in nested for row in rows) else None


def _grouped(context: Context, number: int, rows: list[Row]) -> list[Row]:
    page, names = context.trace.page(number), list(dict.fromkeys(name for row in rows for name in row))
    here = [name for name in names if all(holds_all(page, row.get(name)) for row in rows)]
    texts = [name for name in here if any(isinstance(row.get(name), str) for row in rows)]
    if not texts or here == names:
        return rows
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(repr([row.get(name) for name in texts]), []).append(row)
    outer = [
        name
        for name in here
        if any(not isinstance(value, bool) for row in rows for _, value in scalars_of(row.get(name)))
        and all(row.get(name) == group[0].get(name) for group in groups.values() for row in group)
    ]
    return [
        {name: value for name, value in group[0].items() if name in outer}
        | {FLAT: [{name: value for name, value in row.items() if name not in outer} for row in group]}
        for group in groups.values()
    ]


def are_listed(context: Context, part: Part) -> int:
    """How many records of its like an example stands among, on a page that is not about it. Else 0."""
    for number, row in part.examples[:_PAGES_TRIED]:
        page = context.trace.page(number)
        if len(row) < 2 or is_about(page, row):
            return 0
        learned = learn_records([Case(page, page.root, [row])], {})
        if learned and len(learned.extractor.own_fields) >= min(2, len(row) - len(learned.unread)):
            rows = learned.extractor.unchecked(page, page.root)
            whole = sum(is_whole(each.values()) for each in rows)
            if learned.extractor.own_fields and whole >= max(2, _MOSTLY * len(rows)):
                return len(rows)
    return 0
