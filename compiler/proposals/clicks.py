"""The value that a person means by clicking something, and names for its field."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from ...runtime.document import (
    Document,
    Element,
    Node,
    children_of,
    header_of,
    is_furniture,
    is_sentence,
    kind_of_link,
    label_of,
    main_paragraphs,
    normalise,
    words_in,
)
from ...runtime.outcome import Usage
from ...runtime.readers import is_price
from ..ground import AttrPlace, JsonPlace, Place, TextPlace
from .naming import as_name, own_name
from .pieces import Piece
from .slots import Cell, Slot, addresses, slots_in
from .values import Typed, typed

_LONGEST = 20_000  # characters
_LONGEST_PRICE = 200  # characters, with the spaces in its markup
_LEVELS = 6
_LABEL_WORDS = 3


@dataclass(frozen=True, slots=True)
class Clicked:
    """The `value` stands at the `place`. Its field may have any of the `names`, the best first."""

    value: Any
    place: Place
    names: list[str]


def value_at(page: Document, place: Place, words: str, records: Sequence[Sequence[Element]]) -> Clicked:
    """What a click means that hit these `words` of the place. Raises `Usage`.

    In a list, `records` has the elements of the place's record and then of others, which show the value's type.
    """
    if isinstance(place, JsonPlace):
        return _in_json(place)
    if isinstance(place, AttrPlace):
        return _from_slot(page, Slot("text", {0: Cell(place.text, place)}, place.name, [place.element]))
    if not (text := page.text(place.element)):
        return address_at(page, place, of_a_link=not place.element.matches("img, :has(img)"))
    if len(text) > _LONGEST:
        raise Usage("That is too much for one value. Click a smaller part of it.")
    pieces = [Piece(page, parts[0], tuple(parts) if parts[1:] else None) for parts in records]
    fitting = [
        slot for slot in (slots_in(pieces) if pieces else ()) if _fits(slot, place.element, text, words)
    ]
    return _from_slot(page, fitting[0] if fitting else _by_itself(page, place.element))


def address_at(page: Document, place: Place, *, of_a_link: bool) -> Clicked:
    """The address of the link or the picture at a place. Raises `Usage`."""
    holds, selector = ("link", "a[href]") if of_a_link else ("image", "img")
    around = None if isinstance(place, JsonPlace) else place.element
    if around is not None and (element := around.closest(selector) or around.select_one(selector)):
        column = typed(page, addresses(holds, {0: element}, None, _around(element)))
        if column.values:
            return _clicked(page, column)
    raise Usage(f"There is no {'link' if of_a_link else 'picture'} there.")


def _in_json(place: JsonPlace) -> Clicked:
    *_, holder, value = place.chain()
    if value in (None, ""):
        raise Usage("There is no value there. Click one that this field has in another record.")
    if isinstance(holder, list) and not any(
        isinstance(item, dict | list) for item in cast("list[Any]", holder)
    ):
        value, place = cast("list[Any]", holder), JsonPlace(place.source, (*place.keys[:-1], 0))
    keys = [key for key in place.keys if isinstance(key, str)]
    return Clicked(value, place, [as_name(" ".join(keys[-depth:])) or "value" for depth in (1, 2)])


def _fits(slot: Slot, element: Element, text: str, words: str) -> bool:
    """Whether the slot has what was clicked, in the first record, and no other words."""
    cell = slot.cells.get(0)
    if slot.holds != "text" or cell is None or not isinstance(cell.place, TextPlace):
        return False
    holder = cell.place.element
    if not isinstance(cell.raw, str):
        return any(each == holder.parent for each in element.ancestors) and text in cell.raw
    if holder != element and holder not in element.ancestors:
        return False
    if holder == element and not children_of(element):
        return True
    is_the_line = bool(words) and normalise(cell.raw) in normalise(words)
    return is_the_line or normalise(cell.raw) == normalise(text) or (is_price(cell.raw) and text in cell.raw)


def _by_itself(page: Document, element: Element) -> Slot:
    """The element's text without its label; or the whole price, text or row of links that it is a part of."""
    if page.kind == "html" and (items := _links_beside(page, element) or _blocks_at(page, element)):
        cell = Cell(list(map(page.text, items)), TextPlace(items[0]))
        return Slot("text", {0: cell}, label_of(items[0], page.root) or None, _around(items[0]))
    for holder in _around(element)[1:3]:
        if (
            len(holder.text) < _LONGEST_PRICE
            and not is_price(page.text(element))
            and is_price(page.text(holder))
        ):
            element = holder
    label, text = Piece(page, element).opening_label or ("", "")
    if not text or element.closest("h1, h2, h3, h4") or len(label.split()) > _LABEL_WORDS:
        label, text = (
            header_of(page, element) or label_of(element, page.root) if page.kind == "html" else element.tag,
            page.text(element),
        )
    return Slot("text", {0: Cell(text, TextPlace(element))}, label or None, _around(element))


def _links_beside(page: Document, element: Element) -> list[Element]:
    """The links of one kind that stand in a row with this one, as an article's tags do."""
    link = element.closest("a[href]:not([href^='#'])")
    if link is None or link.parent is None or is_furniture(page, link, but=("sidebar", "header", "footer")):
        return []
    holder = (
        link.parent.parent if isinstance(link.parent, Element) and link.parent.tag == "li" else link.parent
    )
    links = [each for each in (holder or link).select("a[href]") if page.text(each)]
    kinds = {kind_of_link(page.absolute(each.attr("href") or "")) for each in links}
    return links if len(links) > 1 and len(kinds) == 1 and _is_only(page, holder or link, links) else []


def _blocks_at(page: Document, element: Element) -> list[Element]:
    """The items of a list that was clicked beside them; or all of the page's main text, for one of its paragraphs."""
    if element.tag in ("ul", "ol"):
        return [each for each in children_of(element) if page.shows(each) and page.text(each)]
    paragraphs = main_paragraphs(page) if element.tag == "p" and is_sentence(page.text(element)) else []
    return list(paragraphs) if len(paragraphs) > 1 and element in paragraphs else []


def _is_only(page: Document, holder: Node, links: Sequence[Element]) -> bool:
    """Whether it has little but the links: commas, and perhaps a label."""
    words = [len(words_in(page.text(each))) for each in (holder, *links)]
    return words[0] - sum(words[1:]) <= _LABEL_WORDS


def _around(element: Element) -> list[Element]:
    return [each for each in (element, *element.ancestors) if isinstance(each, Element)][:_LEVELS]


def _from_slot(page: Document, slot: Slot) -> Clicked:
    column = typed(page, slot)
    return _clicked(page, column if 0 in column.values else Typed(slot, "text", {0: slot.cells[0].raw}))


def _clicked(page: Document, column: Typed) -> Clicked:
    slot, usual = column.slot, list[str]()
    if slot.holds != "text":
        usual = ["url" if slot.holds == "link" else "image"]
    elif not slot.label and (column.is_price or column.kind == "date"):
        usual = ["price" if column.is_price else "date"]
    elif not slot.label and column.kind == "text" and slot.around[0].closest("h1, h2, h3, h4"):
        usual = ["title"]
    return Clicked(column.values[0], slot.cells[0].place, [*usual, own_name(page, column)])
