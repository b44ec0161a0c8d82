"""The list that a link stands in, and whether an address from there may be kept for good."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote, urldefrag, urlsplit

from ...runtime.document import ANY_HEADING, Document, Element, kind_of_link, regions_of, text_of
from ...runtime.paging import is_same_list
from ..ground import AttrPlace, JsonPlace, Target, area_of
from ..induction.fields import Case
from ..needs import Doubt
from ..plan import Carried, Source
from ..prompt import has_text, said_in, singles_out
from ..trace import Fetch, Fixed, Trace
from .made_addresses import ids_held

FIRST_LINK = "Follow the first link of its list."

_MENU_WORDS = 2
_TITLE_WORDS = 3
_LONGEST_ITEM = 2_000  # characters that are searched for a date
# A year or a version: what tells the issues of a series apart.
_ISSUE = re.compile(
    r"(?<![\d.,$€£])(?:19|20)\d\d(?:\d{4})?(?![\d]|[.,]\d\d(?![\d.]))|\d+\.\d+\.\d+|\bv\d+\.\d+"
)


@dataclass(frozen=True, slots=True)
class ListedLinks:
    """Links that stand alike, in page order, each with the texts that name it.

    A menu's are the site's own. A series' are told apart by a date or a version, so that new ones come.
    """

    names: dict[str, list[str]]
    is_menu: bool
    is_series: bool

    def is_named(self, url: str, said: str) -> bool:
        """Whether the task singles this link out. Of a series, it takes a figure or a whole title."""
        others = [name for other, names in self.names.items() if other != url for name in names]
        own = [name for name in self.names[url] if singles_out(said, name, others)]
        if self.is_series:
            return any(
                has_text(said, name) and (_ISSUE.search(name) or len(name.split()) >= _TITLE_WORDS)
                for name in own
            )
        return bool(own)


def listed_links(page: Document, urls: Sequence[str]) -> ListedLinks | None:
    """The list of links that has all these addresses and at least two. One that is no menu comes first."""
    found: list[ListedLinks] = []
    for place in area_of(page, page.root).places(Target(urls[0], "link")):
        if isinstance(place, JsonPlace):
            found.append(_in_json(page, place))
        elif isinstance(place, AttrPlace) and place.element.tag == "a":
            found.append(_in_html(page, place.element))
    whole = [each for each in found if len(each.names) > 1 and each.names.keys() >= set(urls)]
    return min(whole, key=lambda each: each.is_menu, default=None)


def _in_html(page: Document, link: Element) -> ListedLinks:
    place, own = _place_of(link), _address(page, link)
    alike = [other for other in page.root.select("a[href]") if _place_of(other) == place]
    kin = [other for other in alike if kind_of_link(_address(page, other)) == kind_of_link(own)]
    alike = kin if len({_address(page, other) for other in kin}) > 1 else alike
    links = {_address(page, other): other for other in reversed(alike)}
    items = _items(dict(reversed(links.items())))
    names = {url: _names(links[url], item, url) for url, item in items.items()}
    is_menu = bool(regions_of(page, link) & {"navigation", "header", "footer"}) or all(
        re.fullmatch(r"/[^/\d]*/?", urlsplit(url).path + urlsplit(url).query)
        and len(text_of(item).split()) <= _MENU_WORDS
        for url, item in items.items()
    )
    texts = [f"{urlsplit(url).path} {text_of(item)[:_LONGEST_ITEM]}" for url, item in items.items()]
    is_series = _are_issues(texts) or all(item.select_one("time") for item in items.values())
    return ListedLinks(names, is_menu, is_series)


def _address(page: Document, link: Element) -> str:
    return urldefrag(page.absolute(link.attr("href") or "")).url


def _place_of(link: Element) -> list[object]:
    """The tags above a link, with the column of each cell among them."""
    above = [each for each in link.ancestors if isinstance(each, Element)]
    cells = [each for each in above if each.tag == "td"][:1]
    columns = [sum(isinstance(other, Element) for other in cell.previous_siblings) for cell in cells]
    return [*(each.tag for each in above), *columns]


def _items(links: dict[str, Element]) -> dict[str, Element]:
    """For each address, the largest element that has its link and none of the others'."""
    held: dict[object, int] = {}
    for link in links.values():
        for above in link.ancestors:
            held[above] = held.get(above, 0) + 1
    return {
        url: [link, *(above for above in link.ancestors if held[above] == 1 and isinstance(above, Element))][
            -1
        ]
        for url, link in links.items()
    }


def _names(link: Element, item: Element, url: str) -> list[str]:
    """A link's text, its item's heading or first cell, and the words of its address."""
    title = item.select_one(ANY_HEADING) or item.select_one("td, th, b, strong")
    slug = re.sub(r"[-_+]", " ", unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2]))
    return list(dict.fromkeys(filter(None, [text_of(link), text_of(title) if title else "", slug])))


def _in_json(page: Document, place: JsonPlace) -> ListedLinks:
    """The same key in each item of the innermost array. Each item's other texts name it."""
    depth = max((at for at, key in enumerate(place.keys) if isinstance(key, int)), default=len(place.keys))
    urls, texts = dict[object, str](), dict[object, list[str]]()
    for _, keys, raw in area_of(page, page.root).json_leaves():
        if len(keys) > depth and keys[:depth] == place.keys[:depth] and isinstance(raw, str):
            texts.setdefault(keys[depth], []).append(raw)
            if keys[depth + 1 :] == place.keys[depth + 1 :]:
                urls[keys[depth]] = page.absolute(raw)
    names = {url: [text for text in texts[item] if page.absolute(text) != url] for item, url in urls.items()}
    return ListedLinks(names, is_menu=False, is_series=_are_issues([" ".join(texts[item]) for item in urls]))


def _are_issues(texts: list[str]) -> bool:
    return 2 * sum(bool(_ISSUE.search(text)) for text in texts) > len(texts)


# Doubts


def doubts_about(trace: Trace, source: Source, *, leads_on: bool) -> Iterator[Doubt]:
    """A doubt for each address that the agent took from a list and the source keeps, unless the task names it.

    With `leads_on`, the source's last page is only the way to others.
    """
    if trace.all(Fixed):
        return
    is_list = not leads_on and any(reading.is_list for reading in source.readings)
    for hop in source.hops:
        fetch, is_last = trace.fetches[hop.fetch], hop is source.hops[-1]
        if any(isinstance(each, Carried) for each in hop.arguments):
            if hop.words.startswith(FIRST_LINK[:-1]) and not trace.task.params and fetch.parent is not None:
                url = trace.fetches[fetch.parent].url
                text = f"Each run follows whichever link is first in the list on {url}: today, {fetch.url}."
                yield Doubt("guess", text, remedy_for(url), fetch.parent)
        elif not hop.keywords.get("fill") and fetch.method == "GET" and fetch.url not in trace.task.urls:
            yield from _frozen(trace, hop.fetch, is_on_the_way=leads_on or not is_last, is_list=is_list)


def _frozen(trace: Trace, number: int, *, is_on_the_way: bool, is_list: bool) -> Iterator[Doubt]:
    fetch, said = trace.fetches[number], said_in(trace.task)
    if fetch.source == "model" and (parent := _page_with_id(trace, number, said)) is not None:
        yield _doubt(trace, fetch, parent, "is made from one record's id")
    if (
        fetch.source != "link"
        or fetch.parent is None
        or is_same_list(trace.page(fetch.parent).url, fetch.url)
    ):
        return
    listed = listed_links(trace.page(fetch.parent), [fetch.url])
    if listed and listed.is_named(fetch.url, said):
        return
    issue = _ISSUE.search(unquote(fetch.url.split("/", 3)[-1]))
    if listed and not listed.is_menu:
        doubt = _doubt(trace, fetch, fetch.parent, f"is one of {len(listed.names)} links in a list")
        yield replace(doubt, kind="guess") if is_on_the_way and not listed.is_series else doubt
    elif issue and issue[0] not in said:
        yield _doubt(trace, fetch, fetch.parent, "has a date or a version, and is linked")
    elif listed and is_list and not is_on_the_way and _are_sections(list(listed.names)):
        doubt = _doubt(trace, fetch, fetch.parent, f"is one of {len(listed.names)} like links in a menu")
        yield replace(doubt, kind="guess")


def _are_sections(urls: list[str]) -> bool:
    """Whether the addresses differ only in a last part or a query, below the top level, as categories' do."""
    stems = {url.partition("?")[0] if "?" in url else url.rstrip("/").rpartition("/")[0] for url in urls}
    return len(stems) == 1 and bool(urlsplit(stems.pop()).path)


def _page_with_id(trace: Trace, number: int, said: str) -> int | None:
    """The latest earlier page with a JSON list that has an id of this address, which the task does not."""
    for earlier in reversed(range(number)):
        if not trace.fetches[earlier].ok or (page := trace.page(earlier)).kind != "json":
            continue
        whole = Case(page, page.root, None)
        ids = {
            each.value for each in ids_held(whole, trace.fetches[number].url) if _is_an_id(each.text, said)
        }
        if any(
            raw in ids and any(isinstance(key, int) for key in keys)
            for _, keys, raw in whole.area.json_leaves()
        ):
            return earlier
    return None


def _is_an_id(text: str, said: str) -> bool:
    return len(text) > 2 and bool(re.search(r"\d", text)) and not has_text(said, text)


def _doubt(trace: Trace, fetch: Fetch, parent: int, why: str) -> Doubt:
    url = trace.fetches[parent].url
    return Doubt(
        "frozen", f"Every run would read {fetch.url}, which {why} on {url}.", remedy_for(url), parent
    )


def remedy_for(url: str) -> str:
    return (
        f'To follow that page\'s links anew on each run, give through=[{{"url": "{url}"}}], with record, where, sort '
        "and top if only some are meant. If the task means this very choice for good, give fixed=true."
    )
