"""What a skill's pages were like when it was learned. It holds digests and figures, and no text of theirs."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self


class FieldBaseline(NamedTuple):
    """One field: the `shape` of most values, the share of records `filled`, and in a lone record where it stood."""

    shape: str | None = None
    filled: float = 0.0
    surroundings: frozenset[str] = frozenset()
    regions: frozenset[str] = frozenset()


class Baseline(NamedTuple):
    """One record or list. With no `page_sizes` it was made from no page, and knows nothing.

    `kinds`, `parts` and `regions` are those of the records, and `neighbours` the outlines of the other things that
    stood beside them. `exclusions` are those that the script had. `page_sizes` has the records on each page, and
    `second_page` what changed in the address from the first page to the second, if that was a figure.
    """

    fields: Mapping[str, FieldBaseline] = MappingProxyType({})
    kinds: frozenset[str] = frozenset()
    parts: frozenset[str] = frozenset()
    regions: frozenset[str] = frozenset()
    neighbours: frozenset[str] = frozenset()
    exclusions: frozenset[str] = frozenset()
    page_sizes: tuple[int, ...] = ()
    second_page: str | None = None

    def of(self, name: str) -> FieldBaseline:
        """What is known of a field, which may be nothing."""
        return self.fields.get(name, _UNKNOWN)

    def as_json(self) -> dict[str, Any]:
        return _as_json(self) | {"fields": {name: _as_json(known) for name, known in self.fields.items()}}

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Raises `KeyError`, `TypeError` or `AttributeError` if the data is no baseline."""
        known = {name: FieldBaseline(**_with_sets(each)) for name, each in data["fields"].items()}
        return cls(**_with_sets(data))._replace(fields=known, page_sizes=tuple(data["page_sizes"]))


_UNKNOWN = FieldBaseline()


def _as_json(baseline: Baseline | FieldBaseline) -> dict[str, Any]:
    values: dict[str, Any] = baseline._asdict()
    return {name: sorted(values[name]) if type(v) is frozenset else v for name, v in values.items()}


def _with_sets(data: dict[str, Any]) -> dict[str, Any]:
    return {name: frozenset(data[name]) if type(value) is list else value for name, value in data.items()}
