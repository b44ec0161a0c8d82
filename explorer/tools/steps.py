"""A list's filter, sort, top N and aggregate, and the lists that lead to it, as options of a tool."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any, Literal, cast

from pydantic import BeforeValidator, Field
from pydantic.json_schema import SkipJsonSchema

from ...compiler import Condition, Declined, Steps, Through, Trace
from ...compiler.emit import aggregate_name, record_fields
from ...compiler.prompt import counts_in, figures_in, said_in
from ...compiler.selection import check_steps, kept_by, parse_steps
from ...compiler.trace import Listed
from ...runtime import Row
from ...runtime.days import day_meant
from .answers import wanted_schema
from .context import ToolContext
from .tool import Arguments, keyed, listed


class _Picking(Arguments):
    where: Annotated[list[str], BeforeValidator(listed)] = Field([])
    sort: str = ""
    descending: SkipJsonSchema[bool] = False  # Not offered, but models send it.
    top: int = Field(0, ge=0)

    def picking(self) -> Steps:
        is_descending = self.descending and self.sort[:1] not in ("", "-")
        return parse_steps(self.where, f"-{self.sort}" if is_descending else self.sort, self.top)


class _List(_Picking):
    url: str
    record: Annotated[dict[str, Any], BeforeValidator(keyed)] = Field(
        {}, description="What it shows of the item you opened: the fields to pick by or keep."
    )


def _as_lists(given: object) -> object:
    """Models give a list's address bare."""
    items = listed(given)
    if not isinstance(items, list):
        return items
    return [{"url": each} if isinstance(each, str) else each for each in cast("list[object]", items)]


class StepArguments(_Picking):
    where: Annotated[list[str], BeforeValidator(listed)] = Field(
        [], description="Such as 'price < 900', 'state != sold', 'name contains tin', 'date >= 7 days ago'."
    )
    sort: str = Field("", description="A field; -field for highest first.")
    aggregate: Literal["none", "min", "max", "sum", "count"] = "none"
    of: str = Field("", description="The field to aggregate.")
    through: Annotated[list[_List], BeforeValidator(_as_lists)] = Field(
        [], description="Lists whose links led here, outermost first. Each run follows all, or those picked."
    )

    def steps(self, trace: Trace) -> Steps:
        how = None if self.aggregate == "none" else self.aggregate
        if how not in (None, "count") and not self.of:
            raise Declined(f"aggregate={how} needs `of`, the field to take it from.")
        schema = wanted_schema(trace) or {}
        names = list(schema.get("properties", ())) or record_fields(schema)
        figure = {
            "aggregate": how,
            "of": self.of if how not in (None, "count") else None,
            "called": names[0] if how and len(names) == 1 else None,
        }
        return self.picking().model_copy(update=figure)

    def lists(self, context: ToolContext) -> Through:
        """The lists that lead to the data. Raises `Failure` if one's page cannot be had."""
        lists = (
            Listed(fetch=context.page(each.url), record=each.record, steps=each.picking())
            for each in self.through
        )
        return Through(lists=list(lists))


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
    rows = [rows[place] for place in kept_by(steps, rows, names)]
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


def only_repeats(trace: Trace, steps: Steps, given: int) -> bool:
    """Whether `top` is just the number of records `given`. Told to give three, a small model asks for the top three."""
    return steps.top == given > 1 and not steps.sort and given not in counts_in(said_in(trace.task))


def unasked(context: ToolContext, steps: Steps) -> Iterator[str]:
    """Notes on figures that the task does not name. Small models fill in every option that they are offered."""
    if steps == context.steps:
        return
    said = said_in(context.trace.task)
    named = figures_in(said) | counts_in(said)
    for condition in steps.where:
        if type(condition.value) in (int, float) and condition.value not in {0, *named}:
            yield f"The task does not name the filter {condition.field} {condition.operator} {condition.value}."
    if steps.top not in {None, 1, *named}:
        yield f"The task does not say to keep only {steps.top} records."
