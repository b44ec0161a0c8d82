"""A name for each column: the page's own word for it, or the usual one for its part in a record."""

import re
from collections.abc import Sequence

from ...runtime.document import ANY_HEADING, Document, Element, name_words
from ...runtime.lexicon.field_names import FEED_NAMES, FIGURE_KEYS, MARKUP_WORDS, PRICE_NAMES
from ...runtime.lexicon.identifiers import TITLE_NAMES
from ...runtime.readers import current_price, is_price, noun_counted, prices_in, qualifier_in, shape_of
from ..ground import JsonPlace
from ..induction.fields import classes_of, is_readable_class
from .values import Typed

_NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "data-label", "data-title")
_LEVELS = 3  # from a text up to the element that names it
_MOST_WORDS = 5
_DESCRIPTION = 70  # characters


def names_for(page: Document, columns: Sequence[Typed]) -> list[str]:
    """A name for each, and no name twice."""
    roles = _roles_in_a_feed(columns) if page.kind == "xml" else {}
    if page.kind != "xml" and not any(map(_is_in_json, columns)):
        roles = _roles(columns)
    taken, names = set(roles.values()), list[str]()
    own = [own_name(page, column) for column in columns]
    for column, wish in zip(columns, own, strict=True):
        is_plain = column.kind in ("text", "number") and not (column.slot.label or column.is_price)
        if is_plain and own.count(wish) > 1 and page.kind == "html":
            wish = _name_by_values(column)  # A class that several values have is a style.
        name = wish = roles.get(id(column)) or wish
        count = 1
        while name in taken and id(column) not in roles:
            name = f"{wish}_{(count := count + 1)}"
        taken.add(name)
        names.append(name)
    return names


def _is_in_json(column: Typed) -> bool:
    return isinstance(next(iter(column.slot.cells.values())).place, JsonPlace)


def _roles_in_a_feed(columns: Sequence[Typed]) -> dict[int, str]:
    by_tag = {column.slot.label: column for column in reversed(columns)}
    found = {
        name: next((by_tag[tag] for tag in tags if tag in by_tag), None) for name, tags in FEED_NAMES.items()
    }
    return {id(column): name for name, column in found.items() if column and name not in by_tag}


def as_name(words: str) -> str:
    """The words in snake case."""
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z][a-z])",
        " ",
        words.replace("(s)", "").replace("\xad", "").replace("#", " number ").replace("%", " percent "),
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
        is_heading = column.slot.stands_in(ANY_HEADING)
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
    holder = next((each for each in title.slot.around if each.tag == "a"), None) if title else None
    address = (holder.attr("href") or "").strip() if holder else None
    own = [
        link
        for link in links
        if any(cell.raw == address for cell in link.slot.cells.values())
        or (title and link.slot.around[:1] and link.slot.around[0] in title.slot.around[:-1])
    ]
    return next((link for link in [*own, *links] if link.distinct > 0.7 * most), None)


def _price(columns: Sequence[Typed]) -> Typed | None:
    """The one column that may be the price to pay. Of several, just one must be a bare amount, or be called so."""
    prices = [column for column in columns if column.is_price and not _qualifier(column)]
    prices = [
        column for column in prices if all(len(prices_in(str(value))) < 2 for value in column.values.values())
    ]
    bare = [column for column in prices if is_price(next(iter(column.slot.cells.values())).raw)]
    named = [column for column in bare if _markup_name(column.slot.around) in PRICE_NAMES]
    return next((some[0] for some in (prices, bare, named) if len(some) == 1), None)


def _qualifier(column: Typed) -> str | None:
    """A word such as "save" or "month" that makes the column something other than a plain price."""
    return qualifier_in(current_price(next(iter(column.slot.cells.values())).raw), "$")


def own_name(page: Document, column: Typed) -> str:
    slot = column.slot
    if _is_in_json(column):
        return _name_by_keys(slot.label or "")
    if page.kind == "xml":
        return as_name(re.sub(r"\w+:", "", slot.label or slot.around[0].tag)) or "value"
    name = as_name(slot.label or "") or _icon_name(column) or _markup_name(slot.around)
    if slot.holds != "text":
        ending = "url" if slot.holds == "link" else "image"
        return name if name.endswith(ending) else f"{name or 'other'}_{ending}"
    if column.kind == "boolean":
        return "in_stock"
    if column.is_price and not slot.label and name in ("", "price"):  # It may not be what there is to pay.
        return as_name(f"price {_qualifier(column) or 'shown'}")
    return name or _name_by_values(column)


def _name_by_keys(label: str) -> str:
    """A key as it is spelled, or the last keys down to a nested value."""
    keys = label.split(" ")
    while len(keys) > 1 and len(name_words(" ".join(keys))) > _MOST_WORDS:
        keys = keys[1:]
    label = " ".join(keys)
    if len(keys) == 2 and keys[0] in PRICE_NAMES and keys[1] in FIGURE_KEYS:
        return keys[0]
    return label if label.isidentifier() else as_name(label) or "value"


def _name_by_values(column: Typed) -> str:
    if column.kind == "number":
        return as_name(noun_counted(next(iter(column.slot.cells.values())).raw) or "") or "number"
    return "description" if column.kind == "text" and _mean_length(column) > _DESCRIPTION else column.kind


def _icon_name(column: Typed) -> str:
    """What the icon beside a number is called for those who cannot see it."""
    icon = column.kind == "number" and column.slot.around[0].select_one(
        "svg[aria-label], i[aria-label], i[title]"
    )
    return as_name(icon.attr("aria-label") or icon.attr("title") or "") if icon else ""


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
