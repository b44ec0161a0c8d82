"""Whether values are on a page, and what is said of those that are on none."""

from typing import Any

from ...runtime.document import Document
from ..ground import area_of, how_to_give
from ..needs import Declined
from ..trace import Trace
from ..values import literal_values, scalars_of, shown, spread, without_positions
from .parts import VALUE

_VALUES_TRIED = 40


def is_on(page: Document, value: Any) -> bool:
    return value == page.url or area_of(page, page.root).has(value)


def count_on(page: Document, data: Any) -> int:
    """How many of the data's values are on the page. Of long data, only a sample is looked for."""
    return sum(is_on(page, value) for value in spread(literal_values(data), _VALUES_TRIED))


def holds_all(page: Document, data: Any) -> bool:
    return all(is_on(page, value) for value in spread(literal_values(data), _VALUES_TRIED))


def check_grounded(trace: Trace, data: Any) -> None:
    """Raises `Declined` for each field with a value that is on no fetched page."""
    pages = [number for number, fetch in enumerate(trace.fetches) if fetch.ok]
    if not pages:
        raise Declined("No page was fetched, so no value can be on one.", invented=True)
    lost: dict[str, Any] = {}
    for name, value in scalars_of(without_positions(data)):
        if isinstance(value, bool) or name in lost:
            continue
        if (found := next((number for number in pages if is_on(trace.page(number), value)), None)) is None:
            lost[name] = value
        else:
            pages.insert(0, pages.pop(pages.index(found)))  # Neighbours are likely to be on the same page.
    if lost:
        page = trace.page(pages[0])
        lines = [not_found(name or VALUE, value, page, "any fetched page") for name, value in lost.items()]
        raise Declined("\n".join(lines), list(lost), invented=True)


def not_found(name: str, value: Any, page: Document, where: str | None = None) -> str:
    """The message for a value that is not there, with what the page has instead."""
    return f"{name}: {shown(value)} is not on {where or page.url}. {how_to_give(area_of(page, page.root), value)}"
