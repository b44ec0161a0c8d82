"""What a skill's pages were like when it was learned. It holds digests and figures, and no text of theirs."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from .unread import PartKind


class LinkHolder(NamedTuple):
    """The `kind` of element that holds a linked value, or "" if that is all of a cell or follows a label.

    `before` and `after` are the digests of the words on each side of the link, and `classes` that of its classes.
    """

    kind: str
    before: str = ""
    after: str = ""
    classes: str = ""


class FieldBaseline(NamedTuple):
    """One field: the `shape` of most values, and in a lone record where it stood.

    `kinds` are the kinds of part that could be taken for it, `places` those of the parts that showed it, and
    `captions` what named the other values in its line. A yes or no has the `states` that were seen. A price has its
    `currency`, the fewest `signs` of that around it, and the most `prices` in each place there. A short text has the
    kinds of `inner_parts` of its element.
    """

    shape: str | None = None
    surroundings: frozenset[str] = frozenset()
    ways: frozenset[str] = frozenset()  # down to it or its label, whatever the page's state
    areas: frozenset[str] = frozenset()  # the same, to what holds its neighbours too
    texts: frozenset[str] = frozenset()  # that it had in a lone record
    lead_in: str | None = None  # the words that always stood before it
    boxes: frozenset[str] = frozenset()  # the nearest elements around it, each with its caption
    regions: frozenset[str] = frozenset()
    kinds: tuple[PartKind, ...] = ()
    places: frozenset[str] = frozenset()
    captions: frozenset[str] = frozenset()
    states: frozenset[bool] = frozenset()
    was_undenied: bool = False  # A record had "Add to cart", and no "Sold out" beside it.
    link: LinkHolder | None = None
    shortest: int = 0  # characters of its values
    wording: frozenset[str] | None = None  # the words that all its figures stood among
    was_shown: bool = False  # as a price, on each page, though the script reads it from unseen markup
    inner_parts: frozenset[str] | None = None
    placeholders: frozenset[str] | None = None  # such as "-", which a text had as values
    signs_beside: frozenset[str] = frozenset()  # such as ▲ or 万, which the examples passed over
    has_addresses: bool = False  # Each value was a mail address.
    currency: str | None = None
    signs: int = 0
    prices: Mapping[str, int] = MappingProxyType({})
    skipped: frozenset[str] = frozenset()  # the kinds of block among its paragraphs that were not read


class Baseline(NamedTuple):
    """One record or list. With no `page_sizes` it was made from no page, and knows nothing.

    `kinds`, `parts` and `regions` are those of the records, and `neighbours` the outlines of the other things that
    stood beside them. `exclusions` are those that the script had. `page_sizes` has the records on each page, and
    `second_page` what changed in the address from the first page to the second, if that was a figure. `unread` has,
    for each kind of part, the most that no field read in each place. `names` are the digests of a lone record's texts.
    """

    fields: Mapping[str, FieldBaseline] = MappingProxyType({})
    kinds: frozenset[str] = frozenset()
    parts: frozenset[str] = frozenset()
    regions: frozenset[str] = frozenset()
    neighbours: frozenset[str] = frozenset()
    exclusions: frozenset[str] = frozenset()
    page_sizes: tuple[int, ...] = ()
    second_page: str | None = None
    unread: Mapping[str, Mapping[str, int]] = MappingProxyType({})
    names: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()  # of a lone record's facts, be they blank
    titles: frozenset[str] = frozenset()  # each page's address, with its title and heading
    encodings: frozenset[str] = frozenset()
    boxes: frozenset[str] = frozenset()  # the classes that only the element around a list's own has
    scripts: int = 0  # the most on a page of a list
    text_if_empty: int = 0  # the most characters that such a page's content would have with no records

    def of(self, name: str) -> FieldBaseline:
        """What is known of a field, which may be nothing."""
        return self.fields.get(name, _UNKNOWN)

    def as_json(self) -> dict[str, Any]:
        return _as_json(self) | {"fields": {name: _as_json(known) for name, known in self.fields.items()}}

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Raises `KeyError`, `TypeError` or `AttributeError` if the data is no baseline."""
        known = {name: _field_from(each) for name, each in data["fields"].items()}
        return cls(**_with_sets(data))._replace(fields=known, page_sizes=tuple(data.get("page_sizes", ())))


_UNKNOWN = FieldBaseline()


def _as_json(baseline: Baseline | FieldBaseline) -> dict[str, Any]:
    """The entries that differ from their defaults."""
    defaults: dict[str, Any] = type(baseline)()._asdict()
    values: dict[str, Any] = {name: v for name, v in baseline._asdict().items() if v != defaults[name]}
    return {name: sorted(values[name]) if type(v) is frozenset else v for name, v in values.items()}


def _field_from(data: dict[str, Any]) -> FieldBaseline:
    link = LinkHolder(*data["link"]) if "link" in data else None
    return FieldBaseline(**_with_sets(data))._replace(kinds=tuple(data.get("kinds", ())), link=link)


def _with_sets(data: dict[str, Any]) -> dict[str, Any]:
    return {name: frozenset(data[name]) if type(value) is list else value for name, value in data.items()}
