"""A list's filter, sort, top N and aggregate, as options of a tool. Unlike a shell command, they compile."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any, Literal, cast

from pydantic import BeforeValidator, Field
from pydantic.json_schema import SkipJsonSchema

from ...compiler import Condition, Declined, Steps, Trace
from ...compiler.emit import aggregate_name
from ...compiler.prompt import numbers_in
from ...compiler.selection import check_steps, holds, parse_condition
from ...runtime import Row
from ...runtime.days import day_meant
from .answers import wanted_schema
from .context import ToolContext
from .tool import Arguments, listed


class StepArguments(Arguments):
    where: Annotated[list[str], BeforeValidator(listed)] = Field(
        [], description="Such as 'price < 900', 'name contains tin', 'date >= 7 days ago'."
    )
    sort: str = Field("", description="A field; -field for highest first.")
    descending: SkipJsonSchema[bool] = False  # Not offered, but models send it.
    top: int = Field(0, ge=0)
    aggregate: Literal["none", "min", "max", "sum", "count"] = "none"
    of: str = Field("", description="The field to aggregate.")

    def steps(self, trace: Trace) -> Steps:
        how = None if self.aggregate == "none" else self.aggregate
        if how not in (None, "count") and not self.of:
            raise Declined(f"aggregate={how} needs `of`, the field to take it from.")
        names = list((wanted_schema(trace) or {}).get("properties", ()))
        # Told to give the first three records, a small model also asks for just the top three.
        is_meant = self.sort or self.top in {1, *_named(trace)}
        return Steps(
            where=list(map(parse_condition, self.where)), sort=self.sort.removeprefix("-") or None,
            descending=bool(self.sort) and (self.descending or self.sort[0] == "-"),
            top=self.top if self.top and is_meant else None, aggregate=how,
            of=self.of if how not in (None, "count") else None,
            called=names[0] if how and len(names) == 1 else None,
        )  # fmt: skip


def applied(steps: Steps, data: Any) -> Any:
    """What a skill with these steps makes of these records. Raises `Declined`."""
    if steps == Steps():
        return data
    if not isinstance(data, list) or not all(isinstance(row, dict) for row in cast("list[Any]", data)):
        raise Declined("Filters, ranks and sums need one list of records.")
    rows = cast("list[Row]", data)
    names: Row = dict.fromkeys(name for row in rows for name in row)
    steps = steps.model_copy(update={"where": list(map(_with_its_date, steps.where))})
    check_steps(steps, rows := [names | row for row in rows])
    try:
        rows = [row for row in rows if all(holds(condition, row) for condition in steps.where)]
        if name := steps.sort:
            rows = sorted(
                (r for r in rows if r[name] is not None), key=lambda r: r[name], reverse=steps.descending
            )
    except TypeError:
        raise Declined("A field has both text and numbers, so it cannot be compared.") from None
    rows = rows[: steps.top]
    return {aggregate_name(steps): _aggregated(steps, rows)} if steps.aggregate else rows


def _with_its_date(condition: Condition) -> Condition:
    day = day_meant(str(condition.value), date.today())
    return condition.model_copy(update={"value": str(day)}) if day else condition


def _aggregated(steps: Steps, rows: list[Row]) -> Any:
    if steps.aggregate == "count":
        return len(rows)
    values = [row[steps.of or ""] for row in rows if row[steps.of or ""] is not None]
    if steps.aggregate == "sum":
        return round(sum(values), 9)
    return (min if steps.aggregate == "min" else max)(values, default=None)


def combined(first: Steps, then: Steps) -> Steps:
    """One set of steps for two in a row. Where that means something else, the skill's data will show it."""
    later = {name: value for name, value in then if value}
    later |= {"descending": then.descending} if then.sort else {}
    return first.model_copy(update=later | {"where": [*first.where, *then.where]})


def _named(trace: Trace) -> set[float]:
    return set(numbers_in(" ".join([trace.task.prompt, *trace.task.params.values()])))


def unasked(context: ToolContext, steps: Steps) -> Iterator[str]:
    """Notes on figures that the task does not name. Small models fill in every option that they are offered."""
    if steps == context.steps:
        return
    named = _named(context.trace)
    for condition in steps.where:
        if type(condition.value) in (int, float) and condition.value not in {0, *named}:
            yield f"The task does not name the filter {condition.field} {condition.operator} {condition.value}."
    if steps.top not in {None, 1, *named}:
        yield f"The task does not say to keep only {steps.top} records."
