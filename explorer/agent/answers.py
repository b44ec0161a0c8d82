"""Reading the model's answer, and holding it against the user's schema."""

import json
import re
from typing import Any, cast

from ...compiler import Declined, Drop, Trace, schema_problems
from ...compiler.schema import schema_without
from ...compiler.slice import without


def dropped(trace: Trace) -> set[str]:
    return {name for drop in trace.all(Drop) for name in drop.fields}


def wanted_schema(trace: Trace) -> dict[str, Any] | None:
    return schema_without(trace.task.json_schema, {name.rpartition(".")[2] for name in dropped(trace)})


def answer_in(trace: Trace, given: Any) -> Any:
    """The data without the dropped fields. Many models send it as a string of JSON. Raises `Declined`."""
    data = given
    try:
        if isinstance(given, str):
            text = re.sub(r"\A```(?:json)?|```\Z", "", given.strip()).strip()
            schema = wanted_schema(trace)
            if text[:1] in ("{", "[") or (schema and schema_problems(schema, given) and text[:1].isdigit()):
                data = json.loads(text)
        json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
        return without(data, dropped(trace))
    except (ValueError, RecursionError) as error:
        raise Declined(f"The data is not valid JSON: {error}.") from None


def check_fits(trace: Trace, data: Any, *, sample: bool = False) -> None:
    """Raises `Declined`. A `sample` of a list need not have the length that the schema asks of the whole."""
    schema = wanted_schema(trace)
    if schema and (problems := schema_problems(_of_any_length(schema) if sample else schema, data)):
        raise Declined("\n".join(["The data does not fit the schema.", *problems]))


def _of_any_length(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    keys = cast("dict[str, Any]", schema).items()
    return {key: _of_any_length(inner) for key, inner in keys if key not in ("minItems", "maxItems")}
