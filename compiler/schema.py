"""JSON Schemas: the one that a plan's data fits, and the one that a user gives."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from ..runtime.field import Field
from ..runtime.files import parse_json, read_text
from ..runtime.outcome import Usage
from ..runtime.readers import Boolean, Choice, Date, Link, Number, Raw
from ..runtime.records import Member, Record, Records
from .plan import Plan, Reading
from .trace import Steps

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")


def schema_of(plan: Plan) -> Schema:
    readings = [reading for source in plan.sources for reading in source.readings]
    if plan.shape == "list":
        rows = [_row(reading) for reading in readings]
        schema = _after(plan.steps, _any_of(rows))
    elif plan.shape == "object":
        fields: Schema = {}
        for reading in readings:
            if reading.key is None:
                fields |= _row(reading)["properties"]
            else:
                rows = [_row(other) for other in readings if other.key == reading.key]
                fields[reading.key] = _after(reading.steps, _any_of(rows))
        schema = _object(fields)
    elif plan.shape == "value":
        schema = next(iter(_row(readings[0])["properties"].values()))
    else:
        one = readings[0].single or isinstance(readings[0].extractor, Record)
        schema = _row(readings[0]) if one else _after(readings[0].steps, _row(readings[0]))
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


def _object(fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields)}


def _row(reading: Reading) -> Schema:
    fields = {name: _member(member) for name, member in reading.extractor.fields.items()}
    if detail := reading.detail:
        unlinked = "null" in fields[detail.link]["type"]
        fields |= {
            name: _nullable(_member(m)) if unlinked else _member(m)
            for name, m in detail.record.fields.items()
        }
        if not detail.shown:
            del fields[detail.link]
    return _object(fields)


def _member(member: Member) -> Schema:
    if not isinstance(member, Field):
        row = _object({name: _member(inner) for name, inner in member.fields.items()})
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
    return _nullable(schema) if member.optional or member.rare else schema


def _nullable(schema: Schema) -> Schema:
    return schema | {"type": [schema["type"], "null"]} if isinstance(schema["type"], str) else schema


def read_schema(path: Path) -> Schema:
    """A JSON Schema, or an example of the data with empty placeholders such as "", 0 and null."""
    from jsonschema import Draft202012Validator, SchemaError

    given = parse_json(read_text(path), path)
    if not isinstance(given, dict | list) or not given:
        raise Usage(f'{path} is neither a JSON Schema nor an example such as {{"name": "", "price": 0}}.')
    if not _is_schema(given):
        return {"$schema": DIALECT, **_of_example(given)}
    schema = cast("Schema", given) | {"$schema": DIALECT}
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        place = ".".join(map(str, error.absolute_path)) or "its top"
        raise Usage(
            f"{path} is not a valid JSON Schema: at {place}, {error.message}. Mend it and try again."
        ) from None
    import jsonschema_rs

    try:
        jsonschema_rs.validator_for(schema, offline=True)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        raise Usage(
            f"{path} cannot be used: {str(error).splitlines()[0]}. A $ref must point inside the file."
        ) from None
    return schema


def _is_schema(given: Any) -> bool:
    if not isinstance(given, dict):
        return False
    keys = cast("Schema", given)
    typed = bool(keys.get("type")) and (keys["type"] in _TYPES or bool(keys.keys() & {"properties", "items"}))
    described = isinstance(fields := keys.get("properties"), dict) and bool(cast("Schema", fields))
    return (
        typed
        or bool(keys.keys() & {"$schema", "$ref", "$defs", "anyOf", "oneOf", "allOf"})
        or (described and all(map(_is_schema, cast("Schema", fields).values())))
    )


def _of_example(value: Any) -> Schema:
    if isinstance(value, dict):
        return _object({name: _of_example(inner) for name, inner in cast("Schema", value).items()})
    if isinstance(value, list):
        return {"type": "array", **({"items": _of_example(value[0])} if value else {})}
    if value is None:
        return {}
    return _nullable(
        {"type": "boolean" if isinstance(value, bool) else "string" if isinstance(value, str) else "number"}
    )


def schema_problems(schema: Schema, data: Any) -> list[str]:
    """Where and how the data breaks the schema. Nothing is fetched for a $ref."""
    from jsonschema import Draft202012Validator
    from referencing import Registry

    errors = cast("Any", Draft202012Validator(schema, registry=Registry())).iter_errors(data)
    return [f"{error.json_path}: {error.message[-200:]}" for error, _ in zip(errors, range(5), strict=False)]


def enums_of(schema: Any, name: str = "") -> Iterator[tuple[str, list[Raw]]]:
    """The allowed values of each field that lists them."""
    if isinstance(schema, dict):
        keys = cast("Schema", schema)
        if allowed := [value for value in keys.get("enum", ()) if isinstance(value, str | int | float)]:
            yield name, allowed
        yield from enums_of(keys.get("items"), name)
        for key, inner in keys.get("properties", {}).items():
            yield from enums_of(inner, key)


def schema_without(schema: Any, names: set[str]) -> Any:
    if not isinstance(schema, dict):
        return schema
    keys = dict(cast("Schema", schema))
    if "items" in keys:
        keys["items"] = schema_without(keys["items"], names)
    if "properties" in keys:
        keys["properties"] = {
            k: schema_without(v, names) for k, v in keys["properties"].items() if k not in names
        }
    if "required" in keys:
        keys["required"] = [name for name in keys["required"] if name not in names]
    return keys
