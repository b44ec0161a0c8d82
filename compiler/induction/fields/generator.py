"""The one generator: from a place on a page to the locators that may find it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse

from ....runtime.document import (
    BLOCKS,
    Document,
    Element,
    Node,
    blocks_of,
    header_of,
    is_furniture,
    may_be_hidden,
    name_likeness,
    normalise,
    per_page,
    regions_of,
)
from ....runtime.locators import Button, Css, Label, PageUrl, button_of, parameters_of
from ....runtime.readers import prices_in, shape_of
from ...ground import AttrPlace, JsonPlace, Place, Target, TextPlace
from ..features import F, Features
from ..ranker import Candidate
from .atoms import Selector, atoms, identifier
from .captions import captioned
from .cases import Case, FieldSpec
from .declared import in_json, in_meta
from .items import wraps_one_link
from .labels import labelled
from .names import is_a_copy, is_another_figure, is_of_a_state
from .selectors import ancestors_in, by_any_class, distinct, is_among_paragraphs, selectors
from .text_options import options_for, same_text, with_options

ONLY_TAGS = re.compile(r"(?!.*h1|title|header |hgroup )[a-z0-9 >]+(?::not\(\[class\]\))?")

_STYLING = ":is(font, span[style], b, strong, u, small, nobr):not([class])"
_MAY_HOLD_VALUES = frozenset({"header", "basket"})  # as a form that adds to the basket does
# What a page declares about a video or a recording that it only embeds.
_OF_MEDIA = ":is([itemtype$=VideoObject], [itemtype$=AudioObject]):not(:has(h1)) > meta"
_MOST_PLACES = 14
_FEWEST_WORDS = 5  # of a sentence


def candidates_for(
    case: Case, target: Target, spec: FieldSpec, is_unfit: Callable[[Place], bool] | None = None
) -> Iterator[Candidate]:
    """The locators for the likeliest places of a value in the case's scope, other than those that are unfit."""
    other_values = case.beside if case.is_record else []
    places = case.area.places(target)
    for place in likeliest(
        case.page, list(filterfalse(is_unfit, places)) if is_unfit else places, target, spec.name
    ):
        value = place.text.strip() if target.kind == "boolean" else str(target.value)
        for candidate in candidates_at(case, place, spec, value):
            if not (isinstance(candidate.locator, Label) and candidate.locator.text in other_values):
                yield candidate
    if target.kind == "link" and target.equals(case.page.url, case.page):
        yield Candidate(PageUrl(), F.declared, PageUrl)
    if case.is_record and not spec.many and target.kind in ("link", "date"):
        yield from _in_queries(case, target, spec)


def candidates_at(case: Case, place: Place, spec: FieldSpec, value: str = "") -> Iterator[Candidate]:
    """The locators for one place in the case's scope. Classes that spell the `value` are not relied on."""
    if isinstance(place, JsonPlace):
        return _named(in_json(case.page, place, spec), place, spec)
    if isinstance(place, AttrPlace) and not case.is_record and (tag := _meta_name(place.element)):
        return _named(in_meta(tag, spec), place, spec)
    known = _generated(case.page)
    key = (case.scope, place, place.extras if isinstance(place, TextPlace) else (), spec, value)
    if key not in known:
        known[key] = list(_named(_in_element(case.page, case.scope, place, spec, value), place, spec))
    return iter(known[key])


@per_page
def _generated(page: Document) -> dict[object, list[Candidate]]:
    """The locators that have been made for a page's places. Each draft and each round asks for them again."""
    return {}


def _named(found: Iterable[Candidate], place: Place, spec: FieldSpec) -> Iterator[Candidate]:
    """The candidates with their place, and with what their words say against the field's name."""
    for candidate in found:
        words = str(candidate.locator)
        named = F.copy.when(is_a_copy(spec.name, words)) + F.other_name.when(
            is_another_figure(spec.name, words)
        )
        yield Candidate(candidate.locator, candidate.features + named, place)


def place_name(page: Document, place: Place) -> str:
    """What the page calls a place: its last keys, or the names of its element, its parent and its attribute."""
    if isinstance(place, JsonPlace):
        return " ".join(map(str, place.keys[-2:]))
    around = [place.element, *ancestors_in(place.element, page.root)[:1]]
    names = [atom.css for element in around for atom in atoms(page, element)]
    return " ".join([*names, place.name] if isinstance(place, AttrPlace) else names)


def likeliest(page: Document, places: list[Place], target: Target, name: str) -> list[Place]:
    """The few places worth generating locators for, by a rough guess at what these would cost."""

    def guess(place: Place) -> Features:
        if isinstance(place, JsonPlace):
            features = F.longer * len(place.keys) + F.incidental.when(place.source.marker)
        else:
            features = F.weaker_part * atoms(page, place.element)[0].cost
            features += F.furniture.when(is_furniture(page, place.element, but=_MAY_HOLD_VALUES))
        more = min(15, abs(len(normalise(place.text)) - len(target.normalised)))
        return features + F.like_name * name_likeness(name, place_name(page, place)) + F.leftover * more

    return places if len(places) <= _MOST_PLACES else sorted(places, key=guess)[:_MOST_PLACES]


def _meta_name(element: Element) -> str | None:
    return element.attr("property") or element.attr("name") if element.tag == "meta" else None


def _in_queries(case: Case, target: Target, spec: FieldSpec) -> Iterator[Candidate]:
    """For a value in a link's query, such as the address that a redirect leads to."""
    for element, attribute, address in case.area.attributes:
        if attribute not in ("href", "src"):
            continue
        for key, text in parameters_of(address):
            if target.spans(text, case.page) == [(0, len(text))]:
                for candidate in candidates_at(case, AttrPlace(element, attribute), spec):
                    # A search engine sends only some of its links through the redirect.
                    locator = candidate.locator.parameter(key, optional=target.kind == "link")
                    yield replace(candidate.plus(F.safe_step), locator=locator)


def _in_element(
    page: Document, scope: Node, place: TextPlace | AttrPlace, spec: FieldSpec, value: str
) -> Iterator[Candidate]:
    where = _place_features(page, scope, place, spec)
    if isinstance(place, TextPlace) and not spec.many:
        yield from (candidate.plus(where) for candidate in captioned(page, scope, place, spec))
    holders, is_text = _holders(page, scope, place, spec), isinstance(place, TextPlace)
    is_block = place.element.tag in BLOCKS or place.element.closest("li, p") is not None
    for holder in holders:
        is_styling = holder != holders[-1] and holder.matches(_STYLING)
        features = (
            where + F.longer.when(holder != place.element) + F.styling.when(is_styling and not spec.many)
        )
        # What holds a record's heading gains a badge or a second link.
        features += F.incidental.when(scope is not page.root and is_text and holder.select_one("h2, h3, h4"))
        options = options_for(page, scope, place, holder)
        for candidate in labelled(page, holder, scope, spec):
            # A label leads to one block, and a longer list may have several.
            labels_a_list = spec.many and (
                (is_block and isinstance(candidate.locator, Label))
                or wraps_one_link(page, scope, candidate.locator)
            )
            yield from with_options(candidate.plus(features + F.page_words.when(labels_a_list)), options)
        for candidate in _by_css(page, scope, place, holder, spec, value):
            yield from with_options(candidate.plus(features), options)


def _holders(page: Document, scope: Node, place: TextPlace | AttrPlace, spec: FieldSpec) -> list[Element]:
    """The elements from which the place may be read, from the inside out."""
    holders = same_text(page, place, scope)
    if spec.kind == "boolean" and (button := button_of(page, place.element)) and button in holders:
        return [button]
    if spec.many and (items := [each for each in holders if each.tag in ("a", "li", "p")]):
        return holders[: holders.index(items[-1]) + 1]  # What holds one item today holds two tomorrow.
    return holders


def _place_features(page: Document, scope: Node, place: TextPlace | AttrPlace, spec: FieldSpec) -> Features:
    """What any locator pays for reading the value here."""
    element = place.element
    regions = regions_of(page, element) - regions_of(page, scope) - _MAY_HOLD_VALUES
    in_furniture = regions - {"carousel"} if spec.kind == "link" else regions  # A gallery is a carousel.
    if isinstance(place, TextPlace) and _is_the_opening_post(page, element):
        in_furniture -= {"comments"}
    is_button = spec.kind == "boolean" and button_of(page, element)  # It says less than a line does.
    features = F.furniture.when(in_furniture) + F.incidental.when(is_button)
    features += F.hidden.when(isinstance(place, TextPlace) and may_be_hidden(element))
    features += F.other_name.when(scope is page.root and element.matches(_OF_MEDIA))
    features += F.one_entry.when(scope is page.root and not spec.many and _is_in_a_log(page, element))
    return features + F.copy.when(_is_copy(page, scope, place, spec))


def _is_in_a_log(page: Document, element: Element) -> bool:
    """Whether it stands under a column's header, in a row that has a date."""
    if page.kind != "html" or (row := element.closest("tr")) is None or not header_of(page, element):
        return False
    return any(shape_of(page.text(cell)) == "date" for cell in row.select(":scope > td"))


def _is_the_opening_post(page: Document, element: Element) -> bool:
    """Whether it is a sentence of the first comment. A thread's own text is marked up as its replies are."""
    if "comments" not in regions_of(page, element) or len(element.text.split()) < _FEWEST_WORDS:
        return False
    return not set(blocks_of(page, "comments")[:1]).isdisjoint((element, *element.ancestors))


def _is_copy(page: Document, scope: Node, place: TextPlace | AttrPlace, spec: FieldSpec) -> bool:
    """Whether it is an address in a link's words, or a value in an address or kept for a script."""
    if isinstance(place, TextPlace):
        return page.kind == "html" and (spec.kind == "link" or may_be_hidden(place.element))
    if spec.kind == "number" and place.name in ("href", "src"):
        return True
    if scope is page.root:
        return False
    if spec.kind == "link":
        return _is_in_data(place) and place.element.tag != "img"
    return spec.kind == "text" and (_is_in_data(place) or place.name in ("href", "src"))


def _by_css(
    page: Document, scope: Node, place: TextPlace | AttrPlace, element: Element, spec: FieldSpec, value: str
) -> Iterator[Candidate]:
    is_button = (
        spec.kind == "boolean" and element == button_of(page, element) and isinstance(place, TextPlace)
    )
    is_paragraph = spec.many and is_among_paragraphs(element)
    is_price = scope is page.root and _is_in_a_price(page, element)
    is_unseen = page.kind == "html" and (element.tag == "title" or _is_in_data(place))
    found = _selectors_at(page, scope, place, element, spec, value)
    for selector in distinct(page, scope, found, spec.name, unseen=is_unseen):
        features = selector.features + F.one_state.when(is_price and is_of_a_state(spec.name, selector.css))
        yield Candidate((Button if is_button else Css)(selector.css), features)
        if is_paragraph:
            yield Candidate(Css(selector.css, running_text=True), features + F.ready)


def _selectors_at(
    page: Document, scope: Node, place: Place, element: Element, spec: FieldSpec, value: str
) -> list[Selector]:
    found = [
        selector.plus(_lone_by_chance(page, scope, selector.css))
        for selector in selectors(page, element, scope, avoid=value, repeated=spec.many)
        # An item's type stands on all of the item, of which this value is only a part.
        if not re.search(r"\[itemtype[^ ]*\Z", selector.css)
    ]
    if spec.kind == "boolean" and isinstance(place, TextPlace):
        found += by_any_class(page, element)
    if isinstance(place, AttrPlace) and _is_in_data(place) and element != scope and element.tag != "img":
        found.insert(0, Selector(f"[{identifier(place.name)}]", F.id))
    return found


def _lone_by_chance(page: Document, scope: Node, css: str) -> Features:
    """The features of going by a tag of which the scope may get a second."""
    if scope is page.root:
        return F.incidental.when(page.kind == "html" and ONLY_TAGS.fullmatch(css))
    # The last run of a group also holds the next group's heading, often in the tag that a run starts with.
    starts_a_run = isinstance(scope, Element) and scope in page.anchors and css == page.anchors[scope].tag
    if starts_a_run:
        return F.incidental
    return F.lone_link.when(css == "a") + F.longer.when(css == "span")  # Any class of its own says more.


def _is_in_a_price(page: Document, element: Element) -> bool:
    if not re.search(r"\d", element.text[:200]):
        return False
    return any(prices_in(page.text(each)[:100]) for each in (element, element.parent or element))


def _is_in_data(place: Place) -> bool:
    return isinstance(place, AttrPlace) and place.name.startswith("data-")
