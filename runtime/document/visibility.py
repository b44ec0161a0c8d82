"""What a visitor does not see, or sees struck out. Neither is the value."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ..lexicon.prices import STRUCK_PRICE_PARTS, STRUCK_PRICE_WORDS
from .dom import Element, Node, text_of, texts_of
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


class Visibility:
    """Which elements of a tree are hidden or struck out.

    `struck` are the struck-out ones, `hidden_roots` those and the hidden ones, and `hidden` these with all inside
    them. `unread` is what a text goes without: `hidden_roots`, badges and the marks of footnotes.
    """

    def __init__(self, scope: Node | SelectorIndex, sheets: Sequence[str] = ()) -> None:
        self._hiding, self._striking = _styled_classes(*sheets)
        self.struck: set[Element] = set()
        self.hidden_roots: set[Element] = set()
        self.hidden: set[Element] = set()
        self.unread: set[Element] = set()
        self.add(scope)

    def add(self, scope: Node | SelectorIndex) -> None:
        """Takes in the elements of another tree."""
        select = scope.in_any_order if isinstance(scope, SelectorIndex) else scope.select
        struck = select(_STRUCK + self._striking) + _struck_by_class(scope)
        self.struck.update(struck)
        self.unread.update(select(_BADGES), filter(is_a_mark, select(MAYBE_MARKS)))
        for root in (*select(HIDDEN + self._hiding), *struck):
            if root.tag not in ("html", "body"):
                self.hidden_roots.add(root)
                self.unread.add(root)
                if root not in self.hidden:
                    self.hidden.update(root.iter_elements(include_self=True))

    def text(self, element: Node, without: str | None = None) -> str:
        """What a visitor reads in the element: without its badges and marks, unless it has nothing else."""
        text = text_of(element, without, self.unread) or text_of(element, without, self.hidden_roots)
        return without_typed_mark(text, element) if text[-1:] in LAST_CHARACTERS else text

    def texts(self, elements: Sequence[Element]) -> list[str]:
        """The same for a column, much sooner; but "" for an element that has nothing else."""
        texts = texts_of(elements, self.unread)
        if LAST_CHARACTERS.isdisjoint([text[-1:] for text in texts]):
            return texts
        return list(map(without_typed_mark, texts, elements))

    def hides(self, element: Element, within: Node | None = None) -> bool:
        """Whether the element is hidden. In a record that is itself folded away, only what that hides counts."""
        if element not in self.hidden:
            return False
        if within not in self.hidden:
            return True
        for node in (element, *element.ancestors):
            if node == within or node in self.hidden_roots:
                return node != within
        return False


def may_be_hidden(element: Element) -> bool:
    """Whether a class hints that it is hidden. It is still read, but is a poor place to learn a value from."""
    return re.search(_PREFIXED_HIDDEN, element.attr("class") or "") is not None


def _struck_by_class(scope: Node | SelectorIndex) -> list[Element]:
    """The prices whose class says that a style sheet strikes them out."""
    if isinstance(scope, SelectorIndex):
        old = STRUCK_PRICE_WORDS.words
        names = [name for name in scope.classes if "price" in name or "strik" in name or name in old]
        if not any(map(_says_struck, names)):
            return []
    return [
        element
        for element in scope.select(_MAYBE_STRUCK)
        if _says_struck(element.attr("class") or "") and len(element.text.strip()) < _LONGEST_PRICE
    ]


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
