"""The lists that lead to the examples' pages: as they were stated, or as the agent's way through the site shows."""

from collections.abc import Sequence
from contextlib import suppress

from ...runtime.runner import Row
from ..ground import pairing
from ..induction.fields import Case
from ..induction.records import learn_records
from ..navigation import ListedLinks, listed_links, remedy_for, walk
from ..needs import Context, Declined, Doubt
from ..prompt import said_in
from ..selection import Inferred, infer_steps
from ..slice import Part, first_page_of, holds_all, is_on, seen_pages
from ..trace import Fixed, Listed, Trace


def lists_on_the_way(context: Context, parts: Sequence[Part], *, may_infer: bool) -> list[Listed]:
    """The lists whose links each run is to follow to the parts' pages, the outermost first."""
    trace = context.trace
    if trace.through:
        return _without_gaps(trace, trace.through, parts[0].first)
    if trace.task.author != "agent" or trace.all(Fixed):
        return []
    starts = list(dict.fromkeys(part.first for part in parts))
    fetch = trace.fetches[max(starts)]
    is_one_record = all(not part.is_list and part.key is None and len(part.examples) == 1 for part in parts)
    if is_one_record and set(starts) <= {max(starts), fetch.parent} and len(parts) == len(starts):
        return _list_that_ranks(context, max(starts), parts) if may_infer else []
    return _list_of_all(context, parts, starts, may_infer=may_infer)


def _without_gaps(trace: Trace, lists: list[Listed], target: int) -> list[Listed]:
    """The lists from their first pages, and the pages that the agent went through between them."""
    whole: list[Listed] = []
    for listed, after in zip(lists, [*(each.fetch for each in lists[1:]), target], strict=True):
        between: list[int] = []
        while not is_on(trace.page(listed.fetch), trace.fetches[after].url):
            if (after := trace.fetches[after].parent) is None:
                between = []
                break
            if first_page_of(trace, after) == first_page_of(trace, listed.fetch):
                break
            between.insert(0, after)
        whole += [listed, *(Listed(fetch=number) for number in between)]
    return whole


def _list_of_all(
    context: Context, parts: Sequence[Part], starts: list[int], *, may_infer: bool
) -> list[Listed]:
    """The list whose every link leads to a part of one kind. Raises a doubt if the parts are only some of a list's."""
    trace = context.trace
    linked = [number for number in starts if trace.fetches[number].source == "link"]
    for pages in (starts, linked) if linked else ():
        urls = [trace.fetches[number].url for number in pages]
        if len(urls) < 2 or not (found := _list_with(trace, urls)):
            continue
        parent, listed = found
        url = trace.fetches[parent].url
        if all(listed.is_named(each, said_in(trace.task)) for each in urls):
            return []
        is_one_kind = len({(part.key, frozenset(part.rows[0])) for part in parts}) == 1
        if may_infer and is_one_kind and pages == starts and len(urls) == len(listed.names):
            context.notes.append(
                f"The answer is from every link of a list on {url}. Each run follows all there."
            )
            return [Listed(fetch=parent)]
        if len({frozenset(part.rows[0]) for part in parts if part.first in pages}) == 1:
            text = f"Every run would read the same {len(urls)} addresses, from a list of {len(listed.names)} on {url}."
            context.doubts.append(Doubt("incomplete", text, remedy_for(url), parent))
        break
    return []


def _list_with(trace: Trace, urls: list[str]) -> tuple[int, ListedLinks] | None:
    """The first page that the agent saw with a list of these links. One where they are no menu is better."""
    lists = [
        (number, found) for number in seen_pages(trace) if (found := listed_links(trace.page(number), urls))
    ]
    return min(lists, key=lambda pair: pair[1].is_menu, default=None)


def _list_that_ranks(context: Context, number: int, parts: Sequence[Part]) -> list[Listed]:
    """The list from which a filter or a rank picks page `number`, by fields of the record that the parts make up."""
    trace, fetch = context.trace, context.trace.fetches[number]
    if fetch.source != "link" or fetch.parent is None:
        return []
    page, said = trace.page(fetch.parent), said_in(trace.task)
    listed = listed_links(page, [fetch.url])
    if listed is None or listed.is_menu or listed.is_named(fetch.url, said):
        return []
    values = {name: value for part in parts for name, value in part.rows[0].items()}
    if next(iter(listed.names)) == fetch.url and trace.task.params:  # It is a search's first hit.
        return []
    record = {name: value for name, value in values.items() if value is not None and holds_all(page, value)}
    with suppress(Declined):
        if record and (found := _ranked(context, fetch.parent, record)):
            record, inferred = found
            context.doubts += filter(None, [inferred.doubt])
            steps = inferred.steps.model_copy(update={"top": 1})
            return [Listed(fetch=fetch.parent, record=record, steps=steps)]
    return []


def _ranked(context: Context, number: int, values: Row) -> tuple[Row, Inferred] | None:
    """The values that are the list's, and the steps that pick them, unless it is plainly the first record."""
    trace, page = context.trace, context.trace.page(number)
    if (learned := learn_records([Case(page, page.root, [values])], {})) is None:
        return None
    records, found = learned.extractor, None
    record = {name: value for name, value in values.items() if name in records.own_fields}
    for is_whole in (False, True):  # The other pages are fetched only if this one has a reason.
        pages = walk(context.apart(), first_page_of(trace, number), records).pages if is_whole else [number]
        rows = [row for each in map(trace.page, pages) for row in records.unchecked(each, each.root)]
        [place] = pairing([record], rows, page)
        found = None if place is None else infer_steps(rows, [place], said_in(trace.task), lone=True)
        if not record or found is None or not (found.doubt or found.steps.sort or found.steps.where):
            return None
    return (record, found) if found else None
