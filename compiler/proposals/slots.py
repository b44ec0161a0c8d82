"""Aligning records: the places that hold the same thing in each of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any, Literal

from ...runtime.document import (
    ANY_HEADING,
    BLOCKS,
    PICTURE_SOURCES,
    Element,
    is_placeholder_link,
    json_of,
    leads_nowhere,
    parse_fragment,
    text_of,
)
from ...runtime.readers import KNOWN_CURRENCY, is_price, prices_in, shape_of, stock_meaning
from ..ground import FROM_JSON, AttrPlace, JsonPlace, JsonSource, Place, TextPlace, leaves
from ..induction.fields import classes_of, is_readable_class
from .pieces import Piece, with_labels

Group = dict[int, Piece]  # by the record's number


_MOST = 0.8
_FEWEST = 0.2  # of the records, for a slot with no label
_PROSE = 60  # characters of bare text
_CAPTION = 15  # characters of bare text
_HIGHLIGHTS = ("b", "i", "em", "strong", "mark")
_CONTROL = "a, button, :is(a, button) > span"
_DEEPEST = 40
_BLOCKS = ", ".join(sorted(BLOCKS))
_ADDRESSES: dict[Literal["link", "image"], str] = {"link": "a[href]", "image": "img"}


@dataclass(frozen=True, slots=True)
class Cell:
    """What one record has in a slot: a text, a JSON value, or a list of those."""

    raw: Any
    place: Place


@dataclass(slots=True)
class Slot:
    """`cells` are by the record's number. `label` is what the page calls it: a header, a label, a tag or keys."""

    holds: Literal["text", "link", "image"]
    cells: dict[int, Cell]
    label: str | None = None
    # The elements around its first cell, from the inside out, up to the record.
    around: list[Element] = field(default_factory=list[Element])
    is_repeat: bool = (
        False  # whether it is in a second link or item like one before it, as in a group of records
    )

    def stands_in(self, selector: str) -> bool:
        return any(element.matches(selector) for element in self.around)


def slots_in_json(records: Sequence[Any]) -> list[Slot]:
    """A slot for each path of keys. A list of plain values is one value, and a list of objects is passed over."""
    slots: dict[tuple[str, ...], Slot] = {}
    for number, record in enumerate(records):
        source = JsonSource(record)
        for keys, raw in leaves(record):
            names = tuple(key for key in keys if isinstance(key, str))
            if not names or keys[: len(names)] != names or len(keys) > len(names) + 1 or raw == "":
                continue
            if json_of(raw) is not None:  # Its own values follow.
                continue
            words = [name for name in names if name != FROM_JSON]
            label = " ".join(words[1:] if words[1:] and list(record) == ["key", "value"] else words)
            cells = slots.setdefault(names, Slot("text", {}, label)).cells
            if len(keys) == len(names):
                cells[number] = Cell(raw, JsonPlace(source, keys))
            else:
                cells.setdefault(number, Cell([], JsonPlace(source, keys))).raw.append(raw)
    return [slots[names] for names in sorted(slots, key=len)]


def slots_in(records: Sequence[Piece]) -> list[Slot]:
    """The slots of records in HTML or XML, in the order in which they stand."""
    group = dict(enumerate(records))
    outer = {n: link for n, piece in group.items() if (link := piece.element.closest("a[href]"))}
    found = [addresses("link", outer, None, []), *_slots(group, None, [], len(records))]
    return [slot for slot in found if slot.cells]


def _slots(group: Group, label: str | None, around: list[Element], total: int) -> Iterator[Slot]:
    first = next(iter(group.values()))
    around = around if first.is_line else [first.element, *around]
    if first.page.kind == "xml":
        yield from _attributes(group, label, around)
    elif not first.is_line:
        own = {number: piece.element for number, piece in group.items()}
        yield addresses("link", {n: each for n, each in own.items() if each.tag == "a"}, label, around)
        yield addresses("image", {n: each for n, each in own.items() if each.tag == "img"}, label, around)
    children = _aligned(group)
    if len(around) > _DEEPEST or _is_one_value(
        group, children, is_record=len(around) == 1 and not first.is_line
    ):
        yield from _as_one_value(group, label, around)
        return
    caption: str | None = None
    pieces = [piece for child in children.values() for piece in child.values()]
    # A box may open with a labelled line, and have other things below it.
    elements = [piece for piece in pieces if not piece.is_line]
    is_a_box = any(piece.label == label for piece in elements) and any(
        piece.element.tag in BLOCKS for piece in elements
    )
    for key, child in children.items():
        own_label = next((piece.label for piece in child.values() if piece.label), None)
        is_rare = not own_label and len(child) < max(_FEWEST * total, min(2, total))
        if is_rare and not any(prices_in(piece.text[:_PROSE]) for piece in child.values()):
            continue  # A price is kept: it may be that of the one record on sale.
        name = own_label or caption or (None if is_a_box else label)
        if first.page.kind == "xml" and label and own_label:
            name = f"{label} {own_label}"
        if items := _items(group, child):
            if key[1] == 0:
                yield from _as_a_list(items, name, around)
            continue
        said = None if own_label or len(children) == 1 else _caption(child)
        is_repeat = key[1] > 0 and not own_label and _are_entries(children.get((key[0], 0), {}), child)
        for slot in _slots(child, name, around, total):
            if not said or slot.holds != "text" or stock_meaning(said) is not None:
                yield replace(slot, is_repeat=True) if is_repeat else slot
        is_a_control = said and next(iter(child.values())).element.matches(_CONTROL)
        caption = said if len(children) == 2 and said != label and not is_a_control else None


def _are_entries(firsts: Group, others: Group) -> bool:
    """Whether the two are links or linked things that are built alike, as the records of an inner list are."""
    number, other = next(iter(others.items()))
    if other.is_line or other.position is not None or (first := firsts.get(number)) is None:
        return False
    is_linked = other.element.tag in ("a", "li") or other.element.select_one("a") is not None
    return is_linked and [part.mark for part in first.parts] == [part.mark for part in other.parts]


def _aligned(group: Group) -> dict[tuple[object, int], Group]:
    """The parts of these pieces, by their label or mark, and by how many like them stand before."""
    rows = dict(zip(group, with_labels([piece.parts for piece in group.values()]), strict=True))
    # What fills a place alone is one thing, whether it is a link, bare text, or in another state's class.
    alone = Counter(row[0].mark for row in rows.values() if len(row) == 1 and not row[0].label)
    children: dict[tuple[object, int], Group] = {}
    for number, row in sorted(rows.items(), key=lambda item: -len(item[1])):
        seen = Counter[object]()
        for part in row:
            mark = part.label or part.mark
            if len(row) == 1 and not part.label and part.position is None:
                mark = alone.most_common(1)[0][0]
            children.setdefault((mark, seen[mark]), {})[number] = part
            seen[mark] += 1
    return {key: dict(sorted(child.items())) for key, child in children.items()}


def _is_one_value(group: Group, children: dict[tuple[object, int], Group], *, is_record: bool) -> bool:
    """Whether the pieces are each one text, although they may hold emphasis, links or line breaks."""
    pieces = [piece for piece in group.values() if piece.text]
    if not children or (len(children) == 1 and all(p.is_line for c in children.values() for p in c.values())):
        return True
    if not pieces or pieces[0].page.kind == "xml":
        return False
    parts = [child for child in children.values() if any(piece.text for piece in child.values())]
    inner = [piece for child in parts for piece in child.values()]
    bare = median(sum(len(part.text) for part in piece.parts if part.is_line) for piece in pieces)
    is_regular = any(sum(not p.is_line for p in child.values()) >= _MOST * len(pieces) for child in parts)
    if is_record:
        return bare > _PROSE and not is_regular
    if pieces[0].element.matches(f":is({ANY_HEADING}) > a") and bare > 0:
        return True
    if 2 * sum(map(_is_a_figure, pieces)) > len(pieces):
        return not any(map(_has_several_prices, pieces))
    if len(parts) > 1 and any(piece.label not in (None, pieces[0].label) for piece in inner):
        return False
    is_highlighted = bare > _CAPTION and all(p.is_line or p.element.tag in _HIGHLIGHTS for p in inner)
    if (bare > _PROSE or is_highlighted) and not any(piece.element.select_one(_BLOCKS) for piece in pieces):
        return True
    return not is_regular and (bare > 0 or pieces[0].position is not None)


def _has_several_prices(piece: Piece) -> bool:
    """Whether it has them in elements of their own, as one on sale has."""
    if piece.is_line or len(re.findall(KNOWN_CURRENCY, piece.text)) < 2:
        return False
    return any(not part.is_line for part in piece.parts)


def _is_a_figure(piece: Piece) -> bool:
    """Whether it is a price or a date, which pages often spread over several elements."""
    if is_price(piece.text):
        return True
    is_date = shape_of(piece.text) == "date" and len(piece.text.split()) < 4 and ":" not in piece.text
    return is_date and not any(shape_of(part.text) == "date" for part in piece.parts)


def _as_one_value(group: Group, label: str | None, around: list[Element]) -> Iterator[Slot]:
    """The pieces' text, and the first link and picture in them."""
    cells = {
        n: Cell(text, TextPlace(piece.element))
        for n, piece in group.items()
        if (text := _value(piece, label))
    }
    yield Slot("text", cells, label, around)
    elements = {number: piece.element for number, piece in group.items() if not piece.is_line}
    for holds, selector in _ADDRESSES.items():
        inner = {n: found for n, element in elements.items() if (found := element.select_one(selector))}
        yield addresses(holds, inner, label, around)


def _value(piece: Piece, label: str | None) -> str:
    if piece.page.kind == "xml" and "</" in piece.text:  # A feed's description is often HTML.
        return text_of(parse_fragment(piece.text))
    opening = piece.opening_label
    text = opening[1] if opening and opening[0] == label else piece.text
    return (
        text.strip(" ,;|·•").removeprefix(". ").removeprefix("- ").removeprefix("– ")
        if piece.is_line
        else text
    )


def addresses(
    holds: Literal["link", "image"], elements: dict[int, Element], label: str | None, around: list[Element]
) -> Slot:
    cells: dict[int, Cell] = {}
    for number, element in elements.items():
        for name in ("href",) if holds == "link" else PICTURE_SOURCES:
            address = (element.attr(name) or "").strip()
            if address and not leads_nowhere(address) and not is_placeholder_link(address):
                cells[number] = Cell(address, AttrPlace(element, name))
                break
    return Slot(holds, cells, label, around)


def _attributes(group: Group, label: str | None, around: list[Element]) -> Iterator[Slot]:
    """The attributes of XML elements, of which those with a text of their own only describe that."""
    slots: dict[str, Slot] = {}
    for number, piece in group.items():
        for name in piece.element.attrs if piece.parts or not piece.text else ():
            if (text := piece.element.attr(name)) and not name.startswith("xmlns"):
                own = label if name in ("href", "url", "term") and label else f"{label or ''} {name}".strip()
                slots.setdefault(name, Slot("text", {}, own, around)).cells[number] = Cell(
                    text, AttrPlace(piece.element, name)
                )
    yield from slots.values()


def _items(group: Group, child: Group) -> dict[int, list[Piece]]:
    """Each record's like pieces, if they are the items of a list, such as its tags: short, and varying in number."""
    first = next(iter(child.values()))
    is_xml, element = first.page.kind == "xml", first.element
    is_item = element.tag in ("a", "li") or any(map(is_readable_class, classes_of(element)[:1]))
    if first.is_line or first.position is not None or not (is_xml or (is_item and not first.label)):
        return {}
    like = {
        number: [part for part in piece.parts if part.mark == first.mark] for number, piece in group.items()
    }
    items = {number: own for number, own in like.items() if own}
    counts = Counter(map(len, items.values()))
    if max(counts.values(), default=0) >= (1 if is_xml else _MOST) * counts.total():
        return {}
    every = [item for own in items.values() for item in own]
    are_plain = all(len(item.parts) < 2 or element.tag == "li" for item in every)
    return items if are_plain and all(_item_text(item) and not item.opening_label for item in every) else {}


def _item_text(item: Piece) -> str:
    """Its text, which an Atom category has as its `term`."""
    return item.text or item.element.attr("term") or ""


def _as_a_list(items: dict[int, list[Piece]], label: str | None, around: list[Element]) -> Iterator[Slot]:
    firsts = {number: own[0] for number, own in items.items()}
    first = next(iter(firsts.values()))
    slots = (_as_one_value if first.text else _attributes)(firsts, label, [first.element, *around])
    for slot in slots:
        if slot.holds == "text" and slot.label == label:
            slot.cells = {
                n: replace(cell, raw=list(map(_item_text, items[n]))) for n, cell in slot.cells.items()
            }
        yield slot


def _caption(group: Group) -> str | None:
    """The few words that these pieces all say, which name the piece after them."""
    texts = {piece.text for piece in group.values()}
    text = texts.pop() if len(texts) == 1 and len(group) > 1 else ""
    return text if 0 < len(text.split()) < 4 and len(text) > 2 and not any(map(str.isdigit, text)) else None
