"""JSON Schemas: the one that a plan's data fits, and the one that a user gives."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, cast

from ...runtime.document import objects_in
from ...runtime.extract import Field, Row
from ...runtime.files import parse_json, read_text
from ...runtime.identity import identifying_fields
from ...runtime.lexicon.identifiers import OWN_NAMES
from ...runtime.outcome import Usage
from ...runtime.readers import Boolean, Choice, Date, Link, Number, Raw
from ...runtime.runner import Member, Records
from ..plan import Plan, Reading
from ..trace import Steps

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
_CHOICES = ("anyOf", "oneOf", "allOf")


def schema_of(plan: Plan, data: Any) -> Schema:
    """The schema of a plan's data. Every field may be null but the one that identifies its records in `data`."""
    readings, records = plan.readings, list(objects_in(data))
    if plan.shape == "list":
        rows = [_row(reading, records) for reading in readings]
        schema = _after(plan.steps, _any_of(rows))
    elif plan.shape == "object":
        fields: Schema = {}
        for reading in readings:
            if reading.key is None:
                fields |= _row(reading, records)["properties"]
            else:
                rows = [_row(other, records) for other in readings if other.key == reading.key]
                fields[reading.key] = _after(reading.last_steps, _any_of(rows))
        schema = _object(fields)
    elif plan.shape == "value":
        schema = next(iter(_row(readings[0], records)["properties"].values()))
    else:
        one = not readings[0].is_list
        schema = (
            _row(readings[0], records) if one else _after(readings[0].last_steps, _row(readings[0], records))
        )
    return {"$schema": DIALECT, **schema}


def _any_of(rows: list[Schema]) -> Schema:
    distinct = [row for place, row in enumerate(rows) if row not in rows[:place]]
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def _after(steps: Steps | None, row: Schema) -> Schema:
    if steps and steps.aggregate:
        return _object(
            {
                aggregate_name(steps): {
                    "type": "number" if steps.aggregate in ("sum", "count") else ["number", "null"]
                }
            }
        )
    return {"type": "array", "items": row}


def aggregate_name(steps: Steps) -> str:
    return steps.called or ("count" if steps.aggregate == "count" else f"{steps.aggregate}_{steps.of}")


def record_fields(schema: Schema | None) -> list[str]:
    """The fields of each record, if the schema is that of a list of them."""
    items: Any = (schema or {}).get("items")
    return list(cast("Schema", items).get("properties", ())) if isinstance(items, dict) else []


def unshown_fields(schema: Schema | None, steps: Steps) -> list[str]:
    """The fields that the steps pick records by, and that the user's list of records lacks."""
    if steps.aggregate or not (wanted := record_fields(schema)):
        return []
    return [name for name in steps.fields if name not in wanted]


def _object(fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields)}


def _row(reading: Reading, records: list[Row]) -> Schema:
    """A row has the fields of the reading and of the pages that its link leads to, and their nested lists."""
    members: dict[str, Member] = {}
    nested: Schema = {}
    for level in _joined(reading):
        if level.key is None or level is reading:
            members |= {name: level.extractor.fields[name] for name in level.own_names}
        else:
            nested[level.key] = _after(level.last_steps, _row(level, records))
    fields = _record(members, records, is_listed=reading.is_list or reading.single)["properties"] | nested
    return _object({name: fields[name] for name in reading.field_names})


def _joined(reading: Reading) -> Iterator[Reading]:
    """The readings that give a row's own members."""
    yield reading
    for inner in reading.follow.readings if reading.follow else ():
        yield from _joined(inner) if inner.key is None else [inner]


def _record(members: Mapping[str, Member], records: list[Row], *, is_listed: bool) -> Schema:
    key = _identifying(members, records, is_listed=is_listed)
    return _object({name: _member(each, records, is_key=name == key) for name, each in members.items()})


def _identifying(members: Mapping[str, Member], records: list[Row], *, is_listed: bool) -> str | None:
    """The field that tells these records apart. A lone record has one only in its own id or name."""
    required = [name for name, member in members.items() if isinstance(member, Field) and member.is_required]
    rows = [{name: row[name] for name in required} for row in records if row.keys() >= members.keys()]
    names = (name for name in identifying_fields(rows) if all(row[name] is not None for row in rows))
    return next((name for name in names if is_listed or name in OWN_NAMES), None)


def _member(member: Member, records: list[Row], *, is_key: bool) -> Schema:
    if not isinstance(member, Field):
        row = _record(member.fields, records, is_listed=isinstance(member, Records))
        return {"type": "array", "items": row} if isinstance(member, Records) else row
    match member.read:
        case Number():
            schema: Schema = {"type": "number"}
        case Boolean():
            schema = {"type": "boolean"}
        case Choice(meanings=meanings):
            schema = {"type": "string" if isinstance(next(iter(meanings.values())), str) else "number"}
        case Date(time=False):
            schema = {"type": "string", "format": "date"}
        case Link():
            schema = {"type": "string", "format": "uri"}
        case _:
            schema = {"type": "string"}
    if member.many:
        return {"type": "array", "items": schema}
    return schema if is_key else _nullable(schema)


def _nullable(schema: Schema) -> Schema:
    return schema | {"type": [schema["type"], "null"]} if isinstance(schema["type"], str) else schema


def read_schema(path: Path) -> Schema:
    return schema_from(parse_json(read_text(path), path), path)


def schema_from(given: Any, where: object) -> Schema:
    """A JSON Schema, or an example of the data with empty placeholders such as "", 0 and null."""
    from jsonschema import Draft202012Validator, SchemaError

    if not isinstance(given, dict | list) or not given:
        raise Usage(f'{where} is neither a JSON Schema nor an example such as {{"name": "", "price": 0}}.')
    if not _is_schema(given):
        return {"$schema": DIALECT, **_of_example(given)}
    schema = cast("Schema", given) | {"$schema": DIALECT}
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        place = ".".join(map(str, error.absolute_path)) or "its top"
        raise Usage(
            f"{where} is not a valid JSON Schema: at {place}, {error.message}. Mend it and try again."
        ) from None
    import jsonschema_rs

    try:
        jsonschema_rs.validator_for(schema, offline=True)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        raise Usage(
            f"{where} cannot be used: {str(error).splitlines()[0]}. A $ref must point inside the file."
        ) from None
    for sample in (None, Schema(), [Schema()]):
        schema_problems(schema, sample)
    return schema


def _is_schema(given: Any) -> bool:
    """An example may well have fields called `type`, `items` or `properties`."""
    if not isinstance(given, dict):
        return False
    keys = cast("Schema", given)
    if keys.keys() & {"$schema", "$ref", "$defs", *_CHOICES}:
        return True
    fields = keys.get("properties")
    if keys.get("type") and (isinstance(fields, dict) or isinstance(keys.get("items"), dict)):
        return True
    if isinstance(fields, dict) and fields:
        return all(map(_is_schema, cast("Schema", fields).values()))
    # {"type": "string", "price": "number"} names the types of two fields.
    others = [value for key, value in keys.items() if key != "type"]
    return keys.get("type") in _TYPES and not any(value in (*_TYPES, "", None) for value in others)


def _of_example(value: Any) -> Schema:
    if isinstance(value, dict):
        fields = cast("Schema", value)
        return _object({name: _of_example(inner) for name, inner in fields.items()})
    if isinstance(value, list):
        return {"type": "array", **({"items": _of_example(value[0])} if value else {})}
    if value is None:
        return {}
    if isinstance(value, str):
        return _nullable({"type": value if value in ("number", "integer", "boolean") else "string"})
    return _nullable({"type": "boolean" if isinstance(value, bool) else "number"})


def schema_problems(schema: Schema, data: Any) -> list[str]:
    """Where and how the data breaks the schema. Nothing is fetched for a $ref."""
    from jsonschema import Draft202012Validator
    from referencing import Registry

    errors = cast("Any", Draft202012Validator(schema, registry=Registry())).iter_errors(data)
    try:
        return [f"{error.json_path}: {error.message[-200:]}" for error in islice(errors, 5)]
    except RecursionError:
        raise Usage("The schema has a $ref that leads back to itself. Mend it and try again.") from None


def enums_of(
    schema: Any, name: str = "", root: Any = None, entered: tuple[str, ...] = ()
) -> Iterator[tuple[str, list[Raw]]]:
    """The allowed values of each field that lists them, also behind a $ref or a choice, as pydantic writes them."""
    if not isinstance(schema, dict):
        return
    keys = cast("Schema", schema)
    root = root or keys
    if allowed := [value for value in keys.get("enum", ()) if isinstance(value, str | int | float)]:
        yield name, allowed
    for inner in [keys.get("items"), *(option for word in _CHOICES for option in keys.get(word, ()))]:
        yield from enums_of(inner, name, root, entered)
    for key, inner in keys.get("properties", {}).items():
        yield from enums_of(inner, key, root, entered)
    if (ref := keys.get("$ref", "")).count("/") == 2 and ref not in entered:
        _, holder, key = ref.split("/")
        yield from enums_of(root.get(holder, {}).get(key), name, root, (*entered, ref))


def schema_without(schema: Any, names: set[str]) -> Any:
    if not isinstance(schema, dict):
        return schema
    keys = dict(cast("Schema", schema))
    if "items" in keys:
        keys["items"] = schema_without(keys["items"], names)
    for word in keys.keys() & _CHOICES:
        keys[word] = [schema_without(option, names) for option in keys[word]]
    for word in keys.keys() & {"$defs", "definitions", "properties"}:
        kept = (key for key in keys[word] if word != "properties" or key not in names)
        keys[word] = {key: schema_without(keys[word][key], names) for key in kept}
    if "required" in keys:
        keys["required"] = [name for name in keys["required"] if name not in names]
    return keys
