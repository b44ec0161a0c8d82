"""Which of a record's links leads to its own page, and how each record's is read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, takewhile
from urllib.parse import unquote, urldefrag, urlsplit

from ...runtime.document import Element, is_harmless, is_readable_file
from ...runtime.extract import Field
from ...runtime.fetch import Request, Via, origin_of
from ...runtime.locators import Css
from ...runtime.readers import Link
from ...runtime.runner import Row
from ..ground import Target
from ..induction.fields import Case, Hint, choose_field, choose_pinned
from ..needs import Context
from ..slice import is_on
from ..trace import Trace
from ..values import scalars_of, spread
from .made_addresses import address_from_ids, ids_held

_LINKS_TRIED = 6
_RECORDS_SEEN = 30
_GOES_TO = r"""\blocation(?:\.href|\.assign)? *[=(] *['"]([^'"]+)"""


def detail_link(
    context: Context, record: Case, values: Row, others: Sequence[Case], parent: int, hint: Hint
) -> tuple[Field, Via] | None:
    """The field for the link to the page with the record's `values`, and how that page is fetched.

    `others` are more records of the list, which begins on page number `parent`.
    """
    if (found := _own_page(context, record, values, parent)) is None:
        return None
    url, via = found
    field = _link_field(replace(record, value=url), others, hint)
    return (field, via) if field else None


def link_beside(
    context: Context, record: Case, values: Row, others: Sequence[Case], parent: int
) -> str | None:
    """The link to the page with the `values`, if the record is only a part of a card that has that link."""
    scopes = [
        other.scope for other in others if other.page is record.page and isinstance(other.scope, Element)
    ]
    if not scopes or not isinstance(record.scope, Element):
        return None
    shared = {above for scope in scopes for above in scope.ancestors}
    around = list(takewhile(lambda above: above not in shared, record.scope.ancestors))
    if not around:
        return None
    card = replace(record, scope=around[-1])
    found = _own_page(context, card, values, parent)
    return _links_in(card).get(found[0]) if found else None


def _own_page(context: Context, record: Case, values: Row, parent: int) -> tuple[str, Via] | None:
    # A list that needs a browser may link to pages that do not.
    vias: list[Via] = ["http", context.trace.fetches[parent].via]
    for via in dict.fromkeys(vias):
        if url := _page_with(context, record, values, parent, via):
            return url, via
    return None


def link_to(trace: Trace, url: str, cases: Sequence[Case], hint: Hint) -> tuple[Field, int] | None:
    """The field for each record's link, and the place of the one that leads to the address, by a link or by its ids."""
    number = trace.number_of(Request(url))
    leads = (
        (place, link)
        for place, case in enumerate(cases)
        for link in _links_in(case)
        if link == url or (number is not None and trace.number_of(Request(link)) == number)
    )
    for place, link in chain(leads, _with_most_ids(cases, url)):
        others = spread([*cases[:place], *cases[place + 1 :]], _RECORDS_SEEN)
        if field := _link_field(replace(cases[place], value=link), others, hint):
            return field, place
    return None


def _with_most_ids(cases: Sequence[Case], url: str) -> Iterator[tuple[int, str]]:
    held = [sum(len(each.text) for each in ids_held(case, url)) for case in cases]
    if any(held):
        yield held.index(max(held)), url


def _page_with(context: Context, record: Case, values: Row, parent: int, via: Via) -> str | None:
    """The one of the record's addresses whose page has most of the values."""
    best, most = None, 0
    for url in _addresses(context.trace, record):
        [number] = context.fetched([Request(url, via=via)], parent)
        if number is not None:
            found = [is_on(context.trace.page(number), value) for _, value in scalars_of(values)]
            if all(found):
                return url
            if sum(found) > most:
                best, most = url, sum(found)
    return best


def _addresses(trace: Trace, record: Case) -> list[str]:
    """The addresses that may be the record's own page: those that the agent visited first."""
    urls, site = _links_in(record), origin_of(record.page.url)
    visited = [fetch.url for fetch in trace.fetches if fetch.ok and fetch.source in ("link", "model")]
    # The agent may have put the address together from an id in the record.
    own = [
        u for u in visited if u in urls or any(record.area.places(Target(i, "text")) for i in _ids_in(u)[:1])
    ]
    harmless = sorted(filter(is_harmless, urls), key=lambda url: origin_of(url) != site)
    files = list(filter(is_readable_file, urls))
    return list(dict.fromkeys(own + harmless + files))[: _LINKS_TRIED + len(own)]


def _links_in(record: Case) -> dict[str, str]:
    """The addresses that the record leads to, each with the first link that has it, which may add a fragment."""
    page, area = record.page, record.area
    texts = [str(raw) for _, _, raw in area.json_leaves()]
    if page.kind == "xml":
        texts += [text for _, text in area.nodes]
    links = [text for _, name, text in area.attributes if name in ("href", "data-href", "data-url")]
    handlers = (text for _, name, text in area.attributes if name == "onclick")
    links += [found[1] for code in handlers if (found := re.search(_GOES_TO, code))]
    links += [link.attr("href") or "" for link in _links_around(record)]
    links += [text for text in texts if re.match(r"https?://|/\w", text)]
    leads: dict[str, str] = {}
    for link in map(page.absolute, links):
        if origin_of(url := urldefrag(link).url) and url != page.url:
            leads.setdefault(url, link)
    return leads


def _links_around(record: Case) -> list[Element]:
    """The link that the record stands in, or those in a wrapper that adds no text to it, such as a card's cover."""
    if not isinstance(scope := record.scope, Element):
        return []
    if link := scope.closest("a[href]"):
        return [link]
    wrappers = takewhile(lambda above: above.text.strip() == scope.text.strip(), scope.ancestors)
    return [link for wrapper in wrappers for link in wrapper.select("a[href]")]


def _ids_in(url: str) -> list[str]:
    """The path segments and query values that may be an id, the last first."""
    parts = urlsplit(url)
    found = [
        *(part.removesuffix(".json") for part in parts.path.split("/")),
        *re.findall(r"=([^&]+)", parts.query),
    ]
    return [unquote(part) for part in reversed(found) if part]


def _link_field(record: Case, others: Sequence[Case], hint: Hint) -> Field | None:
    """The field for the record's value: an address that it holds, or one that is made from an id in it."""
    if pinned := choose_pinned("link", [record, *others], hint):
        return pinned.field
    url, link = record.value, _links_in(record).get(record.value)
    record = replace(record, value=link or url)
    own = Field(Css(":scope", attr="href"), read=Link())
    if own.column("link", record.page, [record.scope]) == [record.value]:
        own.optional = any(own.column("link", case.page, [case.scope]) == [None] for case in others)
        return own
    if not link and (made := address_from_ids(record, others)):
        return made
    if chosen := choose_field("link", [record, *others]):
        return chosen.field
    for part in _ids_in(url)[:2]:
        before, found, after = url.rpartition(part)
        if found and (chosen := choose_field("id", [replace(record, value=part), *others], certain=True)):
            locator = chosen.field.locators[0].into(f"{before}{{}}{after}")
            made = Field(locator, read=Link(), optional=chosen.field.optional, rare=chosen.field.rare)
            if not link or all(_leads_there_too(made, other) for other in others):
                return made
    return None


def _leads_there_too(made: Field, record: Case) -> bool:
    """Whether the address that is made for a record is one that it has. More than the id may differ between records."""
    [url] = made.column("link", record.page, [record.scope])
    return not isinstance(url, str) or url in _links_in(record)
