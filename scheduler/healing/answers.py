"""A person's FIELD=VALUE words, as values of the types that a skill's fields have."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...compiler.selection import parse_value
from ...runtime import Field, Record, Records, Row, Usage, Workflow
from ...runtime.readers import Boolean, Number


def fields_of(extractor: Record | Records, prefix: str = "") -> Iterator[tuple[str, Field]]:
    """Its fields at any depth, by their dotted names."""
    for name, member in extractor.fields.items():
        if isinstance(member, Field):
            yield prefix + name, member
        else:
            yield from fields_of(member, f"{prefix}{name}.")


def records_from(workflow: Workflow, words: Sequence[str]) -> list[Row]:
    """A field that comes again begins the next record, unless it is a list. Raises `Usage`."""
    fields = {name: field for each in workflow.extractors.values() for name, field in fields_of(each)}
    rows: list[Row] = [{}]
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise Usage(
                f"{word!r} is not FIELD=VALUE. Put quotes around a value with spaces: name='Copper kettle'."
            )
        if name not in fields:
            raise Usage(f"The skill has no field {name!r}. It has: {', '.join(fields)}.")
        value = _typed(name, fields[name], text)
        if fields[name].many and value is not None:
            rows[-1][name] = [*(rows[-1].get(name) or []), value]
        elif name in rows[-1]:
            rows.append({name: value})
        else:
            rows[-1][name] = value
    return [row for row in rows if row]


def _typed(name: str, field: Field, text: str) -> Any:
    value = parse_value(text)
    if value is None:
        return None
    if not text.strip():
        raise Usage(f"{name} has no value. If the page has none, write {name}=null.")
    if isinstance(field.read, Number) and type(value) not in (int, float):
        raise Usage(f"{name} is a number. Give its figures alone, such as {name}=1249.50.")
    if isinstance(field.read, Boolean) and not isinstance(value, bool):
        raise Usage(f"{name} is a yes or no. Give {name}=true or {name}=false.")
    return value if isinstance(field.read, Number | Boolean) or isinstance(value, str) else text
