"""Which of an example's values belong to the lists that lead to its page."""

from collections.abc import Sequence

from ...runtime.runner import Row
from ..needs import Declined
from ..slice import Part, holds_all
from ..trace import Listed, Steps, Trace
from ..values import rows_of

_TELLING = 3  # characters of a value that is unlikely to be on a page by chance


def with_their_records(
    trace: Trace, lists: Sequence[Listed], parts: Sequence[Part], steps: Steps
) -> list[Listed]:
    """The lists, each with the example's values that only it shows, and one for each field that picks its links.

    `steps` are those for the data. Raises `Declined`.
    """
    number, example = _first_example(parts)
    taken = {name for listed in lists for name in listed.record}
    left = {name: value for name, value in example.items() if name not in taken}
    page, whole = trace.page(number), list[Listed]()
    for listed in reversed(lists):
        shown = {name: value for name, value in left.items() if holds_all(trace.page(listed.fetch), value)}
        telling = {name: value for name, value in shown.items() if len(str(value)) >= _TELLING}
        own = {name: value for name, value in telling.items() if not holds_all(page, value)}
        record = listed.record | own | _picking_values(trace, listed, shown)
        left = {name: value for name, value in left.items() if name not in record}
        whole.insert(0, listed.model_copy(update={"record": record}))
    in_the_data = {name for part in parts for row in part.rows for name in row}
    for name in steps.fields:
        if name not in in_the_data and any(name in listed.record for listed in whole):
            raise Declined(
                f"{name} is no field of the data. To pick links by it, give where, sort and top inside through."
            )
    return whole


def _first_example(parts: Sequence[Part]) -> tuple[int, Row]:
    """The first page with an example, and the plain values that all of its examples have in common."""
    pages = ((number, expected) for part in parts if part.key is None for number, expected in part.examples)
    number, expected = next((pair for pair in pages if pair[1]), (parts[0].first, Row()))
    first, *others = rows_of(expected)
    plain = {name: value for name, value in first.items() if type(value) in (str, int, float)}
    return number, {
        name: value for name, value in plain.items() if all(row.get(name) == value for row in others)
    }


def _picking_values(trace: Trace, listed: Listed, shown: Row) -> Row:
    """A value for each field that the list's steps name and its record lacks, from a condition or the example."""
    known = shown | {each.field: each.value for each in listed.steps.where if each.operator == "=="}
    names = [name for name in listed.steps.fields if name not in listed.record]
    if unknown := [name for name in names if name not in known]:
        raise Declined(
            f"The links on {trace.fetches[listed.fetch].url} are to be picked by {unknown[0]}, which has no example. "
            f'In through, give what that list shows for the link that was opened: "record": {{"{unknown[0]}": ...}}.'
        )
    return {name: known[name] for name in names}
