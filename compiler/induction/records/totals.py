"""Where a page says how many records its list has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ....runtime.checks import Total
from ....runtime.document import (
    NO_TEXT,
    Document,
    Element,
    Node,
    Text,
    is_furniture,
    normalise,
    per_page,
    text_of,
)
from ....runtime.lexicon import totals as words
from ....runtime.locators import Css, Locator, Path
from ....runtime.paging import outside_lists
from ....runtime.readers import prices_in
from ....runtime.runner import Records
from ...ground import area_of, member
from ..fields import ancestors_in, selectors
from .rows import rows_on

_COUNT = r"\d+(?:[.,' ]\d{3})*"
_COUNTER = '[class*="count" i]:not([class*="discount" i], [class*="countdown" i]), [class*="total" i], [id*="count" i]'
_DEEPEST_KEY = 3
_SHORT = 120  # characters


@dataclass(frozen=True, slots=True)
class _Claim:
    """A figure that may be the list's length. One that is not `explicit` counts only if it equals that."""

    locator: Locator
    explicit: bool


def claimed_total(page: Document) -> int | None:
    """The length that a page gives its list, if it names just one."""
    counts = {Total(claim.locator).claimed(page) for claim in _claims(page, []) if claim.explicit} - {None}
    return counts.pop() if len(counts) == 1 else None


def total_check(records: Records, page: Document, count: int | None) -> Total | None:
    """The check for a first page that states the list's length: `count`, or if that is not known, one figure."""
    here = len(rows_on(page, records))
    scopes = [page.place_of(s) for s in records.locator.nodes(page, page.root) if isinstance(s, Element)]
    found: dict[int, Total] = {}
    for claim in sorted(_claims(page, scopes), key=lambda claim: not claim.explicit):
        claimed = Total(claim.locator).claimed(page)
        if claimed is not None and (
            claimed == count or (count is None and claim.explicit and claimed >= here)
        ):
            found.setdefault(claimed, Total(claim.locator))
    return found.popitem()[1] if len(found) == 1 else None


def _claims(page: Document, records: list[Element]) -> Iterator[_Claim]:
    return _in_json(page) if page.kind == "json" else _in_text(page, records)


@per_page
def _longest_list(page: Document) -> int:
    leaves = area_of(page, page.root).json_leaves()
    return max((key + 1 for _, keys, _ in leaves for key in keys[:4] if isinstance(key, int)), default=0)


def _in_json(page: Document) -> Iterator[_Claim]:
    longest = _longest_list(page)
    for keys, value in outside_lists(page.root, _DEEPEST_KEY):
        if not keys or not str(value).isdecimal():
            continue
        # A `count` may be this page's own, or the number asked for. Beside `next`, a larger one is the list's.
        is_larger = keys == ("count",) and "next" in page.root and int(value) > longest
        is_total = bool(longest) and (is_larger or bool(words.TOTAL_KEYS.fullmatch(keys[-1])))
        if is_total or words.COUNT_KEYS.fullmatch(keys[-1]):
            yield _Claim(Path(".".join(map(member, keys))), is_total)


def _in_text(page: Document, records: list[Element]) -> Iterator[_Claim]:
    start = min((page.order.get(record, 0) for record in records), default=0)
    for holder in dict.fromkeys(_holders_of_figures(page.root, set(records))):
        for element in [holder, *ancestors_in(holder, page.root)[:1]]:
            # Below the list, a bare count is of something else.
            if claim := _claim_in(page, element, may_be_bare=page.order[holder] < start):
                yield claim
                break


def _holders_of_figures(root: Node, records: set[Element]) -> Iterator[Element]:
    """The elements outside the records that have a short text of their own with a figure."""
    pending: list[Node] = [root]
    while pending:
        if isinstance(node := pending.pop(), Text):
            if (
                isinstance(node.parent, Element)
                and re.search(r"\d", text := normalise(node.data))
                and len(text) < _SHORT
            ):
                yield node.parent
        elif node not in records and getattr(node, "tag", None) not in NO_TEXT:
            pending += reversed(node.children)


def _claim_in(page: Document, element: Element, *, may_be_bare: bool) -> _Claim | None:
    if len(element.text) > 400 or words.NO_TOTAL.search(text := text_of(element)):
        return None
    pattern, explicit = _worded_count(text) or (_bare_count(element, text) if may_be_bare else None, False)
    if not pattern or not page.shows(element) or element.closest("select, a, button, label"):
        return None
    if is_furniture(page, element, but=("pager", "header")):
        return None
    for selector in selectors(page, element, page.root)[:30]:
        locator = Css(selector.css).matching(pattern)
        if not selector.positional and len(locator.find(page, page.root)) == 1:
            return _Claim(locator, explicit)
    return None


def _worded_count(text: str) -> tuple[str, bool] | None:
    """The pattern for the count in "1-20 of 134" or "134 results", and whether the text is about that alone."""
    span = rf"(?i)\d ?(?:-|–|{words.TO.pattern}) ?{_COUNT} (?:\w+ )?({words.OF.pattern}) {_COUNT}"
    if found := re.search(span, text):
        return rf"{found[1]} ({_COUNT})", True
    counted = rf"(?i)(?<![\dA-Za-z_~+.,-]){_COUNT} ?((?:[^\W\d]+ )?{words.RECORDS.pattern})(?![a-z])"
    if found := re.search(counted, text):
        is_first = not any(map(str.isalpha, text[: found.start()]))
        return rf"({_COUNT}) ?{_stem(found[1])}", is_first or bool(words.FOUND.search(text))
    return None


def _bare_count(element: Element, text: str) -> str | None:
    """The pattern for a short text's one figure, where it may count things of any name."""
    if len(text) > 60 or len(re.findall(_COUNT, text)) != 1 or "%" in text or prices_in(text):
        return None
    if element.matches("h1, h2, h3, caption") and re.search(rf"\({_COUNT}\)\Z", text):
        return rf"\(({_COUNT})\)"
    return f"({_COUNT})" if words.FOUND.search(text) or element.matches(_COUNTER) else None


def _stem(noun: str) -> str:
    """The noun without a plural's ending, so that "1 result" is read too."""
    return re.sub(rf"{words.PLURAL_ENDINGS.pattern}\Z", "", noun)
