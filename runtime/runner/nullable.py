"""Which fields a skill's schema lets be null."""

from collections.abc import Collection
from typing import Any

from ..document import objects_in


class Nullable:
    """Answers for a field by its name and those of its record, wherever the script puts that record in its data."""

    def __init__(self, schema: Any) -> None:
        self._schema = schema
        self._answers: dict[tuple[str, ...], bool] = {}

    def __call__(self, name: str, record: Collection[str]) -> bool:
        if (key := (name, *record)) not in self._answers:
            self._answers[key] = self._allows_null(name, record)
        return self._answers[key]

    def _allows_null(self, name: str, record: Collection[str]) -> bool:
        """Whether the likeliest object of the schema takes null for it. A field that it does not name may be null."""
        import jsonschema_rs

        objects = [
            each["properties"]
            for each in objects_in(self._schema)
            if isinstance(each.get("properties"), dict)
        ]
        naming = [fields for fields in objects if name in fields]
        if not naming:
            return True
        own = max(naming, key=lambda fields: len(fields.keys() & record))[name]
        shared = {key: self._schema[key] for key in ("$defs", "definitions") if key in self._schema}
        try:
            return jsonschema_rs.validator_for({**shared, "allOf": [own]}, offline=True).is_valid(None)
        except (ValueError, jsonschema_rs.ReferencingError):  # It refers to another part of the schema.
            return False
