"""What a visitor does not see, or sees struck out. Neither is the value."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from ..lexicon.prices import STRUCK_PRICE_PARTS, STRUCK_PRICE_WORDS
from .dom import Element, Node, lines_of, matching, text_of, texts_of
from .footnotes import LAST_CHARACTERS, MAYBE_MARKS, is_a_mark, without_typed_mark
from .selector_index import SelectorIndex

HIDDEN = (
    # React sends the later parts of a page hidden, under ids such as S:1, and its script puts them in place.
    '[hidden]:not([id^="S:"]), [style*="display:none" i], [style*="display: none" i], [style*="display : none" i], '
    '[style*="visibility:hidden" i], [style*="visibility: hidden" i], template, noscript, '
    '[style*="left:-999"], [style*="left: -999"], .slick-cloned, .swiper-slide-duplicate, '
    # On an element with others inside, a size of 0 only closes the gaps between them.
    '[style*="font-size:0"]:not([style*="font-size:0."]):not(:has(*)), '
    "dialog:not([open]), [role=dialog], "
    # Utility classes hide an element unless another one shows it at some screen width.
    '.hidden:not([class*=":"]), .d-none:not([class*="d-sm-"], [class*="d-md-"], [class*="d-lg-"])'
)
# Such as "is-hidden" and "tw-hidden". Pages also put these on what a script or a wider screen shows.
_PREFIXED_HIDDEN = r"(?<!\S)[a-z]{1,2}-hidden(?!\S)"
_STRUCK = 'del, s, strike, [style*="line-through"], .line-through, .text-decoration-line-through'
# These can be read by themselves, and are no part of the text around them.
_BADGES = ".badge, .sr-only, .screen-reader-text, .visually-hidden, .visuallyhidden"
_OLD = STRUCK_PRICE_WORDS.pattern
_MAYBE_STRUCK = (
    "".join(f".{word}, " for word in STRUCK_PRICE_WORDS) + '[class*="strik" i], [class*="price" i]'
)
_STRUCK_CLASS = (
    rf"(?i){_OLD}|(?:\S*[-_])?(?:strike-?(?:through|out|d)|striked?[-_]?price)\S*|strike|(?!has|no|with)"
    rf"(?=\S*price)\S*(?:(?<![a-z]){_OLD}(?:price|(?![a-z]))|price{_OLD}|{STRUCK_PRICE_PARTS.pattern}|strik)\S*"
)
# A class says "old price" of a price. On something longer it means something else.
_LONGEST_PRICE = 60
_COLUMNS = 4  # A column seldom comes alone, so there must be looks left for so many like it.

_Select = Callable[[str], list[Element]]


class Visibility:
    """Which elements of a page are hidden or struck out.

    A record's few values are judged by what stands around and in them. The whole page is searched only once
    about `looks` elements have been asked about, or one of the sets is.
    """

    def __init__(self, index: SelectorIndex, sheets: Sequence[str] = (), looks: int = 0) -> None:
        self._index, self._looks = index, looks
        self._is_searched = self._has_all_struck = False
        hiding, striking = _styled_classes(*sheets)
        self._hiding, self._striking = HIDDEN + hiding, _STRUCK + striking
        self._any = ", ".join([self._hiding, self._striking, _MAYBE_STRUCK, _BADGES, MAYBE_MARKS])
        self._seen: set[Node] = set()  # with all that holds them
        self._struck: set[Element] = set()
        self._hidden_roots: set[Element] = set()
        self._hidden: set[Element] = set()
        self._unread: set[Element] = set()

    @property
    def struck(self) -> set[Element]:
        """The elements that are struck out."""
        self._search_for_struck()
        return self._struck

    @property
    def hidden_roots(self) -> set[Element]:
        """The hidden and the struck-out elements."""
        self._search()
        return self._hidden_roots

    @property
    def hidden(self) -> set[Element]:
        """The `hidden_roots`, with all inside them."""
        self._search()
        return self._hidden

    @property
    def unread(self) -> set[Element]:
        """What a text goes without: the `hidden_roots`, badges and the marks of footnotes."""
        self._search()
        return self._unread

    def add(self, scope: Node) -> None:
        """Takes in the elements inside the scope, which may be another tree."""
        self._take(scope.select(self._any))

    def add_copy(self, copy: Element) -> None:
        """Takes in a copy of some of the page, unless the page is known to hide nothing."""
        if self._may_look_at(1) or self._unread:
            self.add(copy)

    def text(self, element: Node, without: str | None = None) -> str:
        """What a visitor reads in the element: without its badges and marks, unless it has nothing else."""
        self._look_in([element])
        text = text_of(element, without, self._unread) or text_of(element, without, self._hidden_roots)
        return without_typed_mark(text, element) if text[-1:] in LAST_CHARACTERS else text

    def texts(self, elements: Sequence[Element]) -> list[str]:
        """The same for a column, much sooner; but "" for an element that has nothing else."""
        self._look_in(elements)
        texts = texts_of(elements, self._unread)
        if LAST_CHARACTERS.isdisjoint([text[-1:] for text in texts]):
            return texts
        return list(map(without_typed_mark, texts, elements))

    def lines(self, element: Element, without: str | None = None) -> list[str]:
        """The lines that show in the element."""
        self._look_in([element])
        return lines_of(element, without, self._hidden_roots)

    def hides_any(self, elements: Sequence[Element]) -> bool:
        """Whether one of them is hidden, or stands in something that is."""
        self._look_around(elements)
        return bool(self._hidden) and not self._hidden.isdisjoint(elements)

    def hides(self, element: Element, within: Node | None = None) -> bool:
        """Whether the element is hidden. In a record that is itself folded away, only what that hides counts."""
        if not self._is_searched:
            self._look_around([element])
        if element not in self._hidden:
            return False
        if within not in self._hidden:
            return True
        for node in (element, *element.ancestors):
            if node == within or node in self._hidden_roots:
                return node != within
        return False

    def strikes(self, element: Element) -> bool:
        """Whether the element is struck out, or stands in something that is."""
        self._look_around([element])
        return not self._struck.isdisjoint((element, *element.ancestors))

    def _look_in(self, elements: Sequence[Node]) -> None:
        if not self._is_searched and self._may_look_at(len(elements)):
            for element in elements:
                self.add(element)

    def _look_around(self, elements: Sequence[Element]) -> None:
        if self._is_searched or self._seen.issuperset(elements) or not self._may_look_at(len(elements)):
            return
        new: list[Element] = []
        for node in elements:
            while node is not None and node not in self._seen:
                self._seen.add(node)
                if isinstance(node, Element):  # A template's content stands in a fragment.
                    new.append(node)
                node = node.parent
        self._take(matching(new, self._any))

    def _may_look_at(self, count: int) -> bool:
        """Whether so many more elements may be looked at. If not, the page is searched."""
        if count * _COLUMNS > self._looks:
            self._search()
        self._looks -= count
        return not self._is_searched

    def _search(self) -> None:
        if not self._is_searched:
            self._is_searched = True
            self._search_for_struck()
            self._enter_unread(self._index.in_any_order)

    def _search_for_struck(self) -> None:
        if self._has_all_struck:
            return
        self._has_all_struck, select, old = True, self._index.in_any_order, STRUCK_PRICE_WORDS.words
        names = [name for name in self._index.classes if "price" in name or "strik" in name or name in old]
        self._enter_struck(select, select(_MAYBE_STRUCK) if any(map(_says_struck, names)) else [])

    def _take(self, elements: list[Element]) -> None:
        if elements:
            select = partial(matching, elements)
            self._enter_struck(select, select(_MAYBE_STRUCK))
            self._enter_unread(select)

    def _enter_struck(self, select: _Select, prices: list[Element]) -> None:
        """Enters what is struck out by its tag or style, and those of the `prices` that are by their class."""
        struck = [*select(self._striking), *filter(_is_struck_by_class, prices)]
        self._struck.update(struck)
        self._enter_hidden(struck)

    def _enter_unread(self, select: _Select) -> None:
        self._unread.update(select(_BADGES), filter(is_a_mark, select(MAYBE_MARKS)))
        self._enter_hidden(select(self._hiding))

    def _enter_hidden(self, roots: list[Element]) -> None:
        for root in roots:
            if root.tag not in ("html", "body"):
                self._hidden_roots.add(root)
                self._unread.add(root)
                if root not in self._hidden:
                    self._hidden.update(root.iter_elements(include_self=True))


def may_be_hidden(element: Element) -> bool:
    """Whether a class hints that it is hidden. It is still read, but is a poor place to learn a value from."""
    return re.search(_PREFIXED_HIDDEN, element.attr("class") or "") is not None


def _is_struck_by_class(element: Element) -> bool:
    """Whether it is a price whose class says that a style sheet strikes it out."""
    return _says_struck(element.attr("class") or "") and len(element.text.strip()) < _LONGEST_PRICE


@lru_cache(4096)
def _says_struck(classes: str) -> bool:
    return any(re.fullmatch(_STRUCK_CLASS, name) for name in classes.split())


@lru_cache(16)
def _styled_classes(*sheets: str) -> tuple[str, str]:
    """Selectors for the classes that the page's own style sheets hide, and strike out, with no exception."""
    styles = "".join(sheets)
    return _classes_with("display ?: ?none", styles), _classes_with("line-through", styles)


def _classes_with(declaration: str, styles: str) -> str:
    selectors = ""
    depth = place = 0
    for effect in re.finditer(declaration, styles):
        depth += styles.count("{", place, effect.start()) - styles.count("}", place, effect.start())
        place = effect.start()
        if depth != 1:  # A media query holds on some screens only.
            continue
        opening = styles.rfind("{", 0, place)
        for name in map(str.strip, styles[styles.rfind("}", 0, opening) + 1 : opening].split(",")):
            if re.fullmatch(r"\.[A-Za-z_][\w-]*", name) and name != ".hidden" and styles.count(name) == 1:
                selectors += f", {name}"
    return selectors
