"""A filter's conditions: reading them as a person writes them, and trying them on a record."""

import json
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, cast

from ...runtime.outcome import Usage
from ...runtime.runner import Row, Run
from ..trace import Condition, Steps

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<=": operator.le, ">=": operator.ge, "<": operator.lt,
    ">": operator.gt, "contains": operator.contains,
}  # fmt: skip
ORDERING = ("<", "<=", ">", ">=")
_CONDITION = r"(?s)\s*(.+?)\s*(==|!=|<=|>=|<|>|=|(?<=\s)contains(?=\s))\s*([^\s<>=].*?)\s*"


def parse_value(text: str) -> Any:
    """What a person means by a value on the command line: a number, true, false, "quoted text", or text."""
    if re.fullmatch(r'-?(?:0|[1-9]\d{0,14})(?:\.\d+)?|true|false|null|".*"', text.strip(), re.DOTALL):
        with suppress(ValueError):
            return json.loads(text)
    return text


def parse_condition(text: str) -> Condition:
    """The condition that a text such as "price < 900" stands for. Raises `Usage`."""
    if not (found := re.fullmatch(_CONDITION, text)):
        raise Usage(f"{text!r} is no condition. Write one such as 'price < 900' or 'name contains kettle'.")
    field, sign, given = found.groups()
    value = given[1:-1] if re.fullmatch("'.*'", given) else parse_value(given)
    if value is None:
        raise Usage(
            f"{text!r} compares with null. Records that lack the field pass only a condition with !=."
        )
    return Condition(field=field, operator=cast("Any", "==" if sign == "=" else sign), value=value)


def parse_steps(where: Iterable[str], sort: str | None, top: int | None) -> Steps:
    """The steps for conditions as a person writes them, and a field with a minus for highest first. Raises `Usage`."""
    field, descending = (sort or "").removeprefix("-"), (sort or "").startswith("-")
    return Steps(
        where=list(map(parse_condition, where)), sort=field or None, descending=descending, top=top or None
    )


def holds(condition: Condition, row: Row) -> bool:
    value = row[condition.field]
    if value is None:
        return condition.operator == "!="
    if condition.operator in ORDERING:
        return _OPERATORS[condition.operator](rank_of(value), rank_of(condition.value))
    return _OPERATORS[condition.operator](value, condition.value)


def rank_of(value: Any) -> Any:
    """What a script sorts and compares this value by."""
    return Run.natural(value) if isinstance(value, str) else value


def parameter_for(condition: Condition, params: Mapping[str, str]) -> str | None:
    """The parameter whose value the condition compares with."""
    if isinstance(wanted := condition.value, bool):
        return None
    for name, given in params.items():
        if wanted == (given if isinstance(wanted, str) else parse_value(given)):
            return name
    return None
