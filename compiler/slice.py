"""Pass 2, slice: keep the pages that the values stand on, and say which values are whose."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, cast

from ..runtime.fetch import origin_of
from ..runtime.next_link import is_same_list
from .generalise.learned import scalars_of, spread
from .ground import Target, area_of, nearest_text
from .needs import Declined
from .plan import Shape
from .trace import Answer, Drop, Example, Trace

Row = dict[str, Any]

VALUE = "value"  # the field that holds an answer which is no record


@dataclass(slots=True)
class Part:
    """Examples for one reading, each with its page's number. The route is that of the first."""

    examples: list[tuple[int, Any]]
    key: str | None = None
    # For a list whose rows the agent read from pages of their own: each row's page.
    details: list[int] = field(default_factory=list[int])

    @property
    def first(self) -> int:
        return self.examples[0][0]


def sliced(trace: Trace) -> tuple[Shape, list[Part]]:
    dropped = {name for drop in trace.all(Drop) for name in drop.fields}
    if answers := trace.all(Answer):
        return _of_answer(trace, without(answers[-1].data, dropped))
    sites: dict[object, Part] = {}
    for example in trace.all(Example):
        if not example.reply:
            _, host, port = origin_of(trace.fetches[example.fetch].url) or ("", "", 0)
            site = sites.setdefault((host.removeprefix("www."), port not in (80, 443) and port), Part([]))
            site.examples.append((example.fetch, without(example.expected, dropped)))
    if not any(scalars_of(expected) for part in sites.values() for _, expected in part.examples):
        raise Declined("The trace has no example value and no answer, so there is nothing to compile.")
    return "one" if len(sites) == 1 else "list", list(sites.values())


def without(data: Any, names: set[str], path: str = "") -> Any:
    if isinstance(data, list):
        return [without(item, names, path) for item in cast("list[Any]", data)]
    if not isinstance(data, dict):
        return data
    kept = ((name, value) for name, value in cast("Row", data).items() if not {name, path + name} & names)
    return {name: without(value, names, f"{path}{name}.") for name, value in kept}


def _is_on(trace: Trace, number: int, value: Any) -> bool:
    area = area_of(page := trace.page(number), page.root)
    return value == page.url or bool(area.places(Target(value, area.kind_of(value))))


def _pages(trace: Trace) -> list[int]:
    """The pages that the agent saw. Of one that it fetched twice, the later."""
    numbers = (
        trace.number_of(fetch.request) for fetch in trace.fetches if fetch.ok and fetch.source != "compiler"
    )
    return [number for number in dict.fromkeys(numbers) if number is not None]


def check_grounded(trace: Trace, data: Any) -> None:
    """Raises `Declined` for each field with a value that is on no fetched page."""
    pages = [number for number, fetch in enumerate(trace.fetches) if fetch.ok]
    if not pages:
        raise Declined("No page was fetched, so no value can be on one.", invented=True)
    lost: dict[str, Any] = {}
    for name, value in scalars_of(data):
        if not isinstance(value, bool) and name not in lost:
            if (at := next((n for n in pages if _is_on(trace, n, value)), None)) is None:
                lost[name] = value
            else:
                pages.insert(0, pages.pop(pages.index(at)))  # Neighbours are likely to be on the same page.
    if lost:
        page = trace.page(pages[0])
        lines = [
            not_found(name or VALUE, value, "any fetched page", nearest_text(page, value))
            for name, value in lost.items()
        ]
        raise Declined("\n".join(lines), list(lost), invented=True)


def not_found(name: str, value: object, where: str, nearest: str | None) -> str:
    return f"{name}: {value!r:.120} is not on {where}." + (
        f" The nearest text is {nearest!r}." if nearest else ""
    )


def _best_page(trace: Trace, data: Any, pages: list[int]) -> int:
    values = [value for _, value in spread(scalars_of(data), 40)]
    return max(pages, key=lambda number: (sum(_is_on(trace, number, value) for value in values), -number))


def _is_records(data: Any) -> bool:
    return isinstance(data, list) and any(isinstance(item, dict) for item in cast("list[Any]", data))


def _of_answer(trace: Trace, data: Any) -> tuple[Shape, list[Part]]:
    pages = _pages(trace)
    if not scalars_of(data) or not pages:
        raise Declined("The answer holds no value from a page, so there is nothing to learn from.")
    if _is_records(data):
        parts = _of_rows(trace, data, pages)
        return "one" if len(parts) == 1 and isinstance(parts[0].examples[0][1], list) else "list", parts
    if not isinstance(data, dict):
        return "value", [Part([(_best_page(trace, data, pages), {VALUE: data})])]
    record = cast("Row", data)
    plain = {name: value for name, value in record.items() if not _is_records(value)}
    parts: list[Part] = []
    while plain:
        page = _best_page(trace, plain, pages)
        here = [
            name
            for name in plain
            if all(_is_on(trace, page, v) for _, v in spread(scalars_of(plain[name]), 10))
        ]
        parts.append(Part([(page, {name: plain.pop(name) for name in here or list(plain)})]))
    for name, rows in record.items():
        for part in _of_rows(trace, rows, pages) if _is_records(rows) else ():
            parts.append(Part(part.examples, name, part.details))
    return "one" if len(parts) == 1 and parts[0].key is None else "object", parts


def _of_rows(trace: Trace, rows: list[Row], pages: list[int]) -> list[Part]:
    if not all(isinstance(row, dict) for row in cast("list[Any]", rows)):
        raise Declined("The answer's list mixes records with plain values. Make every item a record.")
    homes = [_best_page(trace, row, pages) for row in rows]
    if len(set(homes)) == len(rows) and (listing := _list_behind(trace, homes, rows, pages)) is not None:
        return [Part([(listing, rows)], details=homes)]
    parts: list[Part] = []
    for page, group in groupby(
        sorted(zip(homes, rows, strict=True), key=lambda pair: homes.index(pair[0])), lambda pair: pair[0]
    ):
        own = [row for _, row in group]
        if earlier := next((part for part in parts if _continues(trace, part, page)), None):
            earlier.examples = sorted(
                [(n, e if isinstance(e, list) else [e]) for n, e in [*earlier.examples, (page, own)]],
                key=lambda e: e[0],
            )
        else:
            parts.append(Part([(page, own if len(own) > 1 or len(rows) == 1 else own[0])]))
    for part in parts:  # The answer may have none of the first page's records, such as after a filter.
        for number in pages:
            if (
                number < part.first
                and isinstance(part.examples[0][1], list)
                and is_same_list(trace.page(number).url, trace.page(part.first).url)
            ):
                part.examples.insert(0, (number, []))
                break
    return parts


def _continues(trace: Trace, part: Part, number: int) -> bool:
    """Whether this page is another page of the part's list."""
    fetch, own = trace.fetches[number], [page for page, _ in part.examples]
    return any(
        is_same_list(trace.page(page).url, fetch.url)
        or ((fetch.parent == page or trace.fetches[page].parent == number)
        and origin_of(fetch.url) == origin_of(trace.page(page).url)
        and any(isinstance(expected, list) for _, expected in part.examples))
        for page in own
    )


def _list_behind(trace: Trace, homes: list[int], rows: list[Row], pages: list[int]) -> int | None:
    """The page that lists the rows, if the agent went from there to a page for each."""
    fetches = [trace.fetches[home] for home in homes]
    if any(fetch.source == "user" or fetch.url in trace.task.urls for fetch in fetches):
        return None
    for number in pages:
        if number not in homes and number < min(homes):
            linked = [_is_on(trace, number, fetch.url) for fetch in fetches]
            named = [
                any(_is_on(trace, number, v) for _, v in scalars_of(row) if len(str(v)) > 3) for row in rows
            ]
            if linked[0] or all(named[:2]):
                later = [n for n in pages if number < n < min(homes) and _is_on(trace, n, fetches[0].url)]
                if not later or is_same_list(trace.page(number).url, trace.page(later[0]).url):
                    return number
    return None
