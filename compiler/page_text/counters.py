"""Learns the counters that a quick look does not move: those of other pages' views, and those of distinct visitors."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ...runtime.document import Document, Element, text_of
from ...runtime.lexicon.noise import VISITS
from ...runtime.page_text import Noise, PageText, possible_headers
from ...runtime.paging import Page
from ..navigation import followable_links
from .spans import labelled_counters, learn_spans

_LEVELS = 3  # from a counter up to its record
_MOST_TRIED = 20

# A counter's figures, by the words of their row and by how many with those words stand before.
Figures = dict[tuple[str, int], int]


def learn_columns(looks: Sequence[Document], known: Sequence[Noise]) -> Iterator[Noise]:
    """The columns with a header such as "Views" in which a row's number has moved."""
    for noise in (noise for noise in _columns(looks[0]) if noise not in known):
        first, *others = (_figures(noise, look) for look in looks)
        if any(first.get(row, figure) != figure for other in others for row, figure in other.items()):
            yield noise


def learn_since(earlier: Document, page: Document, known: Sequence[Noise], now: float) -> list[Noise]:
    """The counters that have risen since an earlier day's look. Whatever else differs is news."""
    found = [*learn_columns([page, earlier], known), *learn_spans([page, earlier], known, now)]
    counters = (noise for noise in found if noise.kind == "counter")
    return [noise for noise in counters if _has_risen(_figures(noise, earlier), _figures(noise, page))]


def counted_link(page: Page, known: Sequence[Noise]) -> str | None:
    """The address of a record that has a count of views beside it. If a visit moves that, it is a counter."""
    if page.kind != "html":
        return None
    cells = (cell for noise in _columns(page) if noise not in known for cell in noise.cells(page))
    counters = list(
        islice(chain(cells, labelled_counters(page, PageText(*known).read(page)[0])), _MOST_TRIED)
    )
    links = {link: url for link, url in followable_links(page) if url != page.url} if counters else {}
    for counter in counters:
        for record in (counter, *islice(counter.ancestors, _LEVELS)):
            if not isinstance(record, Element) or not _is_one_of_several(record, counters):
                continue
            if own := [link for link in record.select("a") if link in links]:
                return links[max(own, key=lambda link: len(text_of(link)))]
    return None


def _is_one_of_several(record: Element, counters: Sequence[Element]) -> bool:
    return any(record != other and record not in other.ancestors for other in counters)


def _columns(page: Document) -> list[Noise]:
    headers = dict.fromkeys(map(text_of, possible_headers(page)))
    return [Noise("counter", column=header) for header in headers if VISITS.fullmatch(header)]


def _figures(noise: Noise, page: Document) -> Figures:
    if noise.column:
        texts = [
            (re.sub(r"\d[\d.,]*", "", text_of(cell.parent or cell)), text_of(cell))
            for cell in noise.cells(page)
        ]
    else:
        passages = PageText().read(page)[0]
        texts = [("", passages[number].text[start:end]) for number, start, end in noise.spans(page, passages)]
    figures, seen = Figures(), Counter[str]()
    for words, text in texts:
        figures[words, seen[words]] = int(re.sub(r"\D", "", text)[:20])
        seen[words] += 1
    return figures


def _has_risen(then: Figures, now: Figures) -> bool:
    steps = [figure - then[key] for key, figure in now.items() if key in then]
    return any(steps) and min(steps) >= 0
