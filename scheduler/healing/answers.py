"""A person's FIELD=VALUE words, as values of the types that a skill's fields have."""

from collections.abc import Iterator, Sequence

from ...compiler.review import typed_value
from ...runtime import Field, Record, Records, Row, Usage, Workflow


def fields_of(extractor: Record | Records, prefix: str = "") -> Iterator[tuple[str, Field]]:
    """Its fields at any depth, by their dotted names."""
    for name, member in extractor.fields.items():
        if isinstance(member, Field):
            yield prefix + name, member
        else:
            yield from fields_of(member, f"{prefix}{name}.")


def _fields_in(workflow: Workflow) -> dict[str, Field]:
    return {name: field for each in workflow.extractors.values() for name, field in fields_of(each)}


def check_fields(workflow: Workflow, rows: Sequence[Row]) -> None:
    """Raises `Usage` for a value whose field the skill lacks."""
    fields = _fields_in(workflow)
    for name in (name for row in rows for name in row if name not in fields):
        raise Usage(f"The skill has no field {name!r:.80}. It has: {', '.join(fields)}.")


def records_from(workflow: Workflow, words: Sequence[str]) -> list[Row]:
    """A field that comes again begins the next record, unless it is a list. Raises `Usage`."""
    fields = _fields_in(workflow)
    rows: list[Row] = [{}]
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise Usage(
                f"{word!r} is not FIELD=VALUE. Put quotes around a value with spaces: name='Copper kettle'."
            )
        check_fields(workflow, [{name: text}])
        value = typed_value(name, fields[name], text)
        if fields[name].many and value is not None:
            rows[-1][name] = [*(rows[-1].get(name) or []), value]
        elif name in rows[-1]:
            rows.append({name: value})
        else:
            rows[-1][name] = value
    return [row for row in rows if row]
