"""A name for each column: the page's own word for it, or the usual one for its part in a record."""

import re
from collections.abc import Sequence

from ...runtime.document import Document, Element, name_words
from ...runtime.lexicon.field_names import FEED_NAMES, MARKUP_WORDS
from ...runtime.lexicon.identifiers import TITLE_NAMES
from ...runtime.readers import noun_counted, qualifier_in, shape_of
from ..ground import JsonPlace
from ..induction.fields import classes_of, is_readable_class
from .values import Typed

_NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "data-label", "data-title")
_LEVELS = 3  # from a text up to the element that names it
_MOST_WORDS = 5
_DESCRIPTION = 70  # characters
_BY_KIND = {"link": "link", "number": "number", "date": "date", "boolean": "in_stock", "text": "text"}


def names_for(page: Document, columns: Sequence[Typed]) -> list[str]:
    """A name for each, and no name twice."""
    roles = _roles(columns) if page.kind == "html" and any(c.slot.around for c in columns) else {}
    wished = [roles.get(id(column)) or _own_name(page, column) for column in columns]
    taken, names = set(roles.values()), list[str]()
    for column, wish in zip(columns, wished, strict=True):
        name, count = wish, 1
        while name in taken and id(column) not in roles:
            name = f"{wish}_{(count := count + 1)}"
        taken.add(name)
        names.append(name)
    return names


def as_name(words: str) -> str:
    """The words in snake case."""
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z][a-z])", " ", words.replace("#", " number ").replace("%", " percent ")
    )
    name = "_".join(re.findall(r"[^\W_]+", spaced.casefold())[:_MOST_WORDS])
    return name if not name or name.isidentifier() else f"column_{name}"


def _roles(columns: Sequence[Typed]) -> dict[int, str]:
    """The record's title, link, picture, price and date, by the id of their columns. A label goes before a role."""
    labels = {as_name(column.slot.label or "") for column in columns if column.kind != "link"}
    plain = [column for column in columns if not column.slot.label]
    has_title = any(label in TITLE_NAMES for label in labels)
    title = _title(columns)
    found = {
        "title": None if has_title or (title and title.slot.label) else title,
        "url": _url(columns, title),
        "image": next((column for column in columns if column.slot.holds == "image"), None),
        "price": _price(plain),
        "date": next((column for column in plain if column.kind == "date"), None),
    }
    return {id(column): name for name, column in found.items() if column and name not in labels}


def _title(columns: Sequence[Typed]) -> Typed | None:
    """The words that differ most from record to record, in a heading or a link if there is one."""

    def likelihood(column: Typed) -> float:
        around = column.slot.around
        is_named = any(word in TITLE_NAMES for word in name_words(column.slot.label or _markup_name(around)))
        is_heading = any(re.fullmatch(r"h\d", element.tag) for element in around)
        is_linked = any(element.tag == "a" for element in around) or around[0].select_one("a") is not None
        is_long = _mean_length(column) > 2 * _DESCRIPTION
        return column.distinct * (1 + is_named + is_heading + is_linked / 2 - is_long / 2)

    texts = [
        column for column in columns if column.kind == "text" and not column.is_price and _is_words(column)
    ]
    return max(texts, key=likelihood, default=None)


def _is_words(column: Typed) -> bool:
    values = list(column.values.values())
    return 2 * sum(isinstance(value, str) and shape_of(value) == "words" for value in values) > len(values)


def _url(columns: Sequence[Typed], title: Typed | None) -> Typed | None:
    """The title's link, or else the first of those that differ most."""
    links = [column for column in columns if column.slot.holds == "link"]
    most = max((link.distinct for link in links), default=0)
    own = [
        link
        for link in links
        if title and link.slot.around[:1] and link.slot.around[0] in title.slot.around[:-1]
    ]
    return next((link for link in [*own, *links] if link.distinct > 0.7 * most), None)


def _price(columns: Sequence[Typed]) -> Typed | None:
    """The one column that may be the price to pay. Of several, the page must call just one so."""
    prices = [column for column in columns if column.is_price and not _qualifier(column)]
    if len(prices) > 1:
        prices = [column for column in prices if _markup_name(column.slot.around) == "price"]
    return prices[0] if len(prices) == 1 else None


def _qualifier(column: Typed) -> str | None:
    """A word such as "save" or "month" that makes the column something other than a plain price."""
    return qualifier_in(next(iter(column.slot.cells.values())).raw, "$")


def _own_name(page: Document, column: Typed) -> str:
    slot = column.slot
    first = next(iter(slot.cells.values()))
    if isinstance(first.place, JsonPlace):
        keys = (slot.label or "").split(" ")
        return keys[0] if len(keys) == 1 and keys[0].isidentifier() else as_name(" ".join(keys)) or "value"
    if page.kind == "xml":
        name = as_name(re.sub(r"\w+:", "", slot.label or slot.around[0].tag)) or "value"
        return next((usual for usual, words in FEED_NAMES.items() if name in words), name)
    name = as_name(slot.label or "") or _markup_name(slot.around)
    if slot.holds != "text":
        ending = "url" if slot.holds == "link" else "image"
        return (
            f"{name}_{ending}"
            if name and not name.endswith(ending)
            else _BY_KIND["link"]
            if ending == "url"
            else ending
        )
    if column.kind == "boolean":
        return "in_stock"
    if column.is_price and not slot.label:  # It is not known to be what there is to pay.
        return name if name and name != "price" else as_name(f"price {_qualifier(column) or 'shown'}")
    if not name and column.kind == "number":
        name = as_name(noun_counted(first.raw) or "")
    return name or (
        "description"
        if _mean_length(column) > _DESCRIPTION and column.kind == "text"
        else _BY_KIND[column.kind]
    )


def _markup_name(around: Sequence[Element]) -> str:
    """What the nearest element with a telling class or attribute is called, without the name of its record."""
    shared = {word for name in classes_of(around[-1]) for word in name_words(name)} if around else set[str]()
    for element in around[:-1][:_LEVELS]:
        attributes = filter(None, map(element.attr, _NAMING_ATTRIBUTES))
        for name in (*attributes, *filter(is_readable_class, classes_of(element))):
            words = [word for word in name_words(name.rpartition("__")[2]) if word not in MARKUP_WORDS]
            if words := [word for word in words if word not in shared and len(word) > 2]:
                return "_".join(words[-2:])
    return ""


def _mean_length(column: Typed) -> float:
    return sum(len(str(value)) for value in column.values.values()) / len(column.values)
