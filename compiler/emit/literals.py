"""Values and runtime objects as Python source. Every text in a script passes through `literal`."""

import dataclasses
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from keyword import iskeyword
from typing import Any, cast

from ...runtime.days import ISO, Day
from ...runtime.extract import Field
from ...runtime.locators import Locator
from ...runtime.readers import Link, Money, Text
from ...runtime.runner import Record, Records

WIDTH = 88


def literal(value: str | int | float | bool | None) -> str:
    if not isinstance(value, str):
        return repr(value)
    if "\\" in value and value.isprintable() and '"' not in value and not value.endswith("\\"):
        return f'r"{value}"'
    quote = "'" if value.count('"') > value.count("'") else '"'
    escaped = (c if c.isprintable() and c != "\\" else c.encode("unicode_escape").decode() for c in value)
    return quote + "".join(escaped).replace(quote, "\\" + quote) + quote


@dataclass(frozen=True, slots=True)
class Group:
    """Source in brackets, which is spread over lines if it does not fit on one. `then` follows it."""

    opening: str
    items: Sequence[tuple[str, "Code"]]  # each with what goes before it, such as "name="
    closing: str = ")"
    then: "Group | None" = None
    always_spread: bool = False


@dataclass(frozen=True, slots=True)
class Name:
    """Source that the compiler made itself, such as a variable."""

    source: str


@dataclass(frozen=True, slots=True)
class Comprehension:
    clauses: tuple[str, ...]
    brackets: str


Code = Group | Name | Comprehension


def comprehension(*clauses: str, lazy: bool = False) -> Comprehension:
    return Comprehension(clauses, "()" if lazy else "[]")


def call(function: str, /, *arguments: Any, **keywords: Any) -> Group:
    return Group(
        f"{function}(",
        [*(("", code_of(a)) for a in arguments), *((f"{k}=", code_of(v)) for k, v in keywords.items())],
    )


def code_of(value: Any) -> Code:
    if isinstance(value, Code):
        return value
    if isinstance(value, Day):
        return call("day", str(value), *([] if value.spelling == ISO else [value.spelling]))
    if value is None or isinstance(value, str | int | float):
        return Name(literal(value))
    if isinstance(value, Mapping):
        return Group(
            "{", [(f"{literal(k)}: ", code_of(v)) for k, v in cast("Mapping[str, Any]", value).items()], "}"
        )
    if isinstance(value, list | tuple):
        return Group("[", [("", code_of(item)) for item in cast("Sequence[Any]", value)], "]")
    if isinstance(value, Link | Money | Text):
        return Name(_name_of(value))
    if isinstance(value, Field):
        options = {name: option for name, option in vars(value).items() if option and option != Text()}
        return call("Field", *options.pop("locators"), **options)
    if isinstance(value, Record | Records):
        return _records(value)
    return _dataclass(value, _name_of(value))


def _name_of(value: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(value).__name__).lower()


def _records(value: Record | Records) -> Group:
    first = [value.locator] if isinstance(value, Records) else []
    # Python would fold two spellings of a name that is not ASCII into one.
    if all(
        name.isidentifier() and name.isascii() and not iskeyword(name) and name != "__debug__"
        for name in value.fields
    ):
        group = call(type(value).__name__, *first, *value.checks, **value.fields)
    else:
        group = call(type(value).__name__, *first, *value.checks, value.fields)
    return dataclasses.replace(group, always_spread=len(group.items) > 1)


def _dataclass(value: Any, name: str) -> Group:
    arguments: list[Any] = []
    keywords: dict[str, Any] = {}
    for field in sorted(dataclasses.fields(value), key=lambda field: field.name == "read"):
        if (given := getattr(value, field.name)) != field.default and field.name != "chain":
            if field.kw_only:
                keywords[field.name] = given
            else:
                arguments.append(given)
    calls = [call(name, *arguments, **keywords)]
    if isinstance(value, Locator):
        calls += [_dataclass(step, f".{_name_of(step)}") for step in value.chain]
    while len(calls) > 1:
        calls[-2:] = [dataclasses.replace(calls[-2], then=calls[-1])]
    return calls[0]


def _flat(code: Code) -> str:
    if isinstance(code, Name):
        return code.source
    if isinstance(code, Comprehension):
        return " ".join(code.clauses).join(code.brackets)
    items = ", ".join(before + _flat(item) for before, item in code.items)
    return f"{code.opening}{items}{code.closing}{_flat(code.then) if code.then else ''}"


def _must_spread(code: Code) -> bool:
    return isinstance(code, Group) and (
        code.always_spread or any(_must_spread(item) for _, item in code.items)
    )


def fits(line: str, used: int = 0) -> bool:
    """Whether it fits on a line that has `used` other columns. A Chinese character takes two."""
    return used + _columns(line) <= WIDTH


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def expression(value: Any, indent: int = 0, used: int = 0) -> str:
    """The value as source, on a line that is indented by `indent` and has `used` other columns.

    It is laid out as ruff's formatter would leave it.
    """
    code, margin = code_of(value), " " * indent
    if isinstance(code, Name) or (fits(_flat(code), indent + used) and not _must_spread(code)):
        return _flat(code)
    if isinstance(code, Comprehension):
        lines = _clause_lines(code.clauses, indent + 4)
        return ("\n" + "".join(f"{margin}    {line}\n" for line in lines) + margin).join(code.brackets)
    return _spread(code, indent, used)


def _spread(code: Group, indent: int, used: int) -> str:
    """A call or a bracket that does not fit on its line, over several."""
    head, margin = dataclasses.replace(code, then=None), " " * indent
    if code.then and code.then.then:  # A long chain has a line for each call.
        return f"\n{margin}".join(
            _call_in_chain(link, indent, used if link is code else 0) for link in _chain(code)
        )
    if code.then and (
        not code.items or (code.then.items and fits(_flat(head) + code.then.opening, indent + used - 1))
    ):
        return _flat(head) + expression(code.then, indent, used + _columns(_flat(head)))
    if not code.items:
        return _flat(code)
    lines = [
        f"{margin}    {before}{expression(item, indent + 4, _columns(before) + 1)},\n"
        for before, item in code.items
    ]
    rest = expression(code.then, indent, 2) if code.then else ""
    return f"{code.opening}\n{''.join(lines)}{margin}{code.closing}{rest}"


def _clause_lines(clauses: Sequence[str], indent: int) -> list[str]:
    if fits(whole := " ".join(clauses), indent):
        return [whole]
    if clauses[-1].startswith("and ") and fits(test := " ".join(clauses[-2:]), indent):
        return [*clauses[:-2], test]
    return list(clauses)


def _chain(code: Group) -> list[Group]:
    return [code, *(_chain(code.then) if code.then else ())]


def _call_in_chain(link: Group, indent: int, used: int) -> str:
    """Only the last call has a comma after it, which `used` counts."""
    return expression(dataclasses.replace(link, then=None), indent, max(0, used - 1) + (link.then is None))
