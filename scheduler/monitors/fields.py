"""Whether a skill has the fields that a monitor names, and whether its conditions can compare them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, cast

from ...runtime import Usage
from ...runtime.readers import Unreadable
from ..alerts import parse
from ..changes import Flat, amount, bare_amount, decimal_mark_in
from .settings import Monitor

FieldKind = Literal["number", "price", "date", "boolean", "text"]  # A price is a text that is one.


class Fields:
    """A skill's fields and their types. `sample` has records that the skill gave."""

    def __init__(self, schema: Any, sample: Sequence[Flat] = ()) -> None:
        self._kinds: dict[str, set[str]] = {}
        self._sample = sample
        for name, kind in _kinds(schema):
            self._kinds.setdefault(name, set()).add(kind)

    def kinds_of(self, name: str, option: str) -> set[str]:
        if name not in self._kinds and "*" not in self._kinds:
            fields = ", ".join(self._kinds) or "none"
            raise Usage(f"{option} names the field {name!r:.60}, which the skill lacks. It has: {fields}.")
        return self._kinds.get(name, {"any"})

    def comparable(self) -> dict[str, FieldKind]:
        """The fields that a condition can name, each with how it is best compared."""
        listed = [name for name, has in self._kinds.items() if name != "*" and has - {"object", "null"}]
        unlisted = [name for record in self._sample for name in record] if "*" in self._kinds else []
        return {name: self._kind_of(name) for name in dict.fromkeys(listed + unlisted)}

    def _kind_of(self, name: str) -> FieldKind:
        has = self._kinds.get(name, set())
        values = [value for record in self._sample if (value := record.get(name)) is not None]
        if "boolean" in has or bool in map(type, values):
            return "boolean"
        if "number" in has or {int, float} & set(map(type, values)):
            return "number"
        if values and all(re.match(r"\d{4}-\d\d-\d\d", str(value)) for value in values):
            return "date"
        mark = decimal_mark_in(values)
        return "price" if any(bare_amount(value, mark) is not None for value in values) else "text"

    def check_conditions(self, monitor: Monitor) -> None:
        """Raises `Usage` for one that could never hold."""
        tests = [(text, test) for text in monitor.when for test in parse(text).tests() if test.field]
        for text, test in tests:
            has = self.kinds_of(name := test.field, "A condition")
            if name in monitor.ignore:
                raise Usage(f"{name} is ignored, so the condition {text!r} would never hold.")
            if isinstance(test.value, str) and not has & {"string", "any"}:
                raise Usage(
                    f"In {text!r}, {name} is not a text in this skill. Give a plain number, or true or false."
                )
            if test.is_numeric and not has & {"number", "any"}:
                if "string" not in has:
                    raise Usage(f"In {text!r}, {name} is not a number in this skill.")
                self._check_amounts(name, text)

    def _check_amounts(self, name: str, text: str) -> None:
        values = [value for record in self._sample if (value := record.get(name)) is not None]
        if not values:
            return
        mark, found = decimal_mark_in(values), False
        problem = f"{values[0]!r:.60}, which holds no number"
        for value in values:
            try:
                found |= amount(value, mark) is not None
            except Unreadable as why:
                problem = f"{value!r:.60}, which {why}"
        if not found:
            raise Usage(
                f"In {text!r}, {name} is a text such as {problem}. Learn it as a number, as in price=1299."
            )


def _kinds(schema: Any, name: str = "value", prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each field with a type that it can have, named as in a diff. "*" stands for fields that are not listed."""
    part = cast("dict[str, Any]", schema) if isinstance(schema, dict) else {}
    options = [option for word in ("anyOf", "oneOf", "allOf") for option in part.get(word, ())]
    for option in options:
        yield from _kinds(option, name, prefix)
    given: Any = part.get("type", [] if options else "any")
    for kind in [given] if isinstance(given, str) else given:
        if "$ref" in part or (kind == "object" and "properties" not in part):
            yield "*", "any"
        elif kind == "array":
            if prefix:
                yield name, "string"  # as `contains` sees it
            yield from _kinds(part.get("items"), name)
        elif "properties" in part:
            if prefix:
                yield name, "object"
            for field, inner in part["properties"].items():
                yield from _kinds(inner, prefix + field, f"{prefix}{field}.")
        else:
            yield name, "number" if kind == "integer" else kind
