"""The passes in order: from a trace to a verified skill."""

import builtins
import re
from dataclasses import replace
from keyword import iskeyword
from typing import Any, cast
from urllib.parse import urlsplit

from .. import runtime
from ..runtime.records import Records
from ..runtime.script import is_url_parameter
from .compare import is_same, pairing
from .emit import emit_script
from .evidence import gather
from .generalise.readings import reading_of
from .generalise.routes import parameters_used, route_to
from .generalise.steps import check_steps, inferred
from .needs import Context, Declined, Need, NeedList, NeedPages
from .plan import Plan, Source
from .schema import enums_of, schema_of, schema_without
from .skill import Skill
from .slice import Part, sliced
from .trace import Answer, Drop, Example, Steps, Trace
from .verify import replayed

# Names that a script uses for itself.
_TAKEN = {
    "run",
    "url",
    "first",
    "page",
    "pages",
    "row",
    "rows",
    "carried",
    "data",
    "found",
    "values",
    "address",
    "part",
    "collect",
}
_TAKEN |= {
    "dict",
    "str",
    "object",
    "list",
    "len",
    "sum",
    "min",
    "max",
    "round",
    "css",
    "path",
    "cursor",
    "saying",
}
_TAKEN |= {"offset", "page_number", "next_button", "int", "float"}


def compile_trace(trace: Trace, *, final: bool = True) -> Skill | Need:
    """No network and no clock: the same trace gives the same bytes. Raises `Declined`.

    Unless `final`, it may ask for more pages, to be appended to the trace before it is called again.
    """
    try:
        return _compiled(Context(trace, final))
    except (NeedPages, NeedList) as need:
        return need


def check_parameter_name(name: str) -> None:
    if (
        not re.fullmatch(r"[a-z][a-z0-9_]*", name)
        or iskeyword(name)
        or name in _TAKEN
        or is_url_parameter(name)
    ):
        free = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
        raise runtime.Usage(
            f"A parameter cannot be called {name!r}, as it becomes a Python name. Try 'my_{free}_value'."
        )


def _compiled(context: Context) -> Skill:
    trace, task = context.trace, context.trace.task
    for name in task.params:
        check_parameter_name(name)
    shape, parts = sliced(trace)
    plan, choices = Plan(shape, []), dict(enums_of(task.json_schema))
    by_page: dict[int, list[Part]] = {}
    for part in parts:
        by_page.setdefault(part.first, []).append(part)
    for number, own in by_page.items():
        source = _source(trace, number, plan.sources, alone=len(by_page) == 1)
        source.readings = [reading_of(context, part, choices) for part in own]
        plan.sources.append(source)
    parts = [part for own in by_page.values() for part in own]
    rows = _checked_rows(trace, plan, parts)
    _add_steps(context, plan, parts, rows)
    _check_parameters(trace, plan)
    dropped = {name.rpartition(".")[2] for drop in trace.all(Drop) for name in drop.fields}
    totalled = any(steps.aggregate for steps in trace.all(Steps)[-1:])
    schema = (
        schema_without(task.json_schema, dropped) if task.json_schema and not totalled else schema_of(plan)
    )
    script = emit_script(plan, task)
    data = _data(script, schema, trace)
    examples = [
        Example(fetch=number, expected=expected)
        for part in parts
        for number, expected in part.examples
        if expected
    ]
    examples += [reply for reply in trace.all(Example) if reply.reply]
    hops = [hop.fetch for source in plan.sources for hop in source.hops]
    tokens = [token for source in plan.sources for token in source.tokens]
    evidence = gather(trace, script, schema, hops, examples, tokens)
    return Skill(plan, script, schema, evidence, data, context.notes, context.questions)


def _source(trace: Trace, number: int, earlier: list[Source], alone: bool) -> Source:
    labels = (urlsplit(trace.fetches[number].url).hostname or "").removeprefix("www.").split(".")
    name = re.sub(r"[^a-z0-9]+", "_", "_".join(labels[:-1] or labels)).strip("_")
    if (
        not name[:1].isalpha()
        or iskeyword(name)
        or name in {*_TAKEN, *runtime.__all__, *vars(builtins), *trace.task.params}
    ):
        name = "site"
    taken = {source.name for source in earlier} | {"site"}
    name = next(free for free in (name, *(f"{name}_{n}" for n in range(1, 999))) if free not in taken)
    return route_to(trace, number, name, "url" if alone else f"{name}_url")


def _data(script: str, schema: Any, trace: Trace, params: dict[str, str] | None = None) -> Any:
    outcome, _ = replayed(script, schema, trace, params)
    if outcome.status == "bug":
        raise RuntimeError(outcome.problems[0])
    if outcome.status != "ok":
        raise Declined(
            f"The script does not pass its own checks: {outcome.problems[0]} Add that record as an example."
        )
    return outcome.data


def _checked_rows(trace: Trace, plan: Plan, parts: list[Part]) -> list[Any]:
    """What each part's reading gives by itself, before any step, checked against its examples."""
    readings = [(source, reading) for source in plan.sources for reading in source.readings]
    results: list[Any] = []
    for part, (source, reading) in zip(parts, readings, strict=True):
        alone = Plan(
            "one", [replace(source, readings=[replace(reading, key=None, steps=None, single=False)])]
        )
        script = emit_script(alone, trace.task)
        results.append(data := _data(script, True, trace))
        for number, expected in part.examples:
            page = trace.page(number)
            expected = (
                [expected]
                if isinstance(reading.extractor, Records) and isinstance(expected, dict)
                else expected
            )
            if expected and not is_same(expected, data, page):
                elsewhere = number != part.first and len(source.hops) == 1
                other = (
                    _data(script, True, trace, {source.url_parameter: page.request.url})
                    if elsewhere and page.request.body is None
                    else None
                )
                if other is None and number != part.first and not reading.detail:
                    other = reading.extractor.on(runtime.Page(page.response, page.request))
                if not is_same(expected, other, page):
                    raise Declined(
                        f"No script was found that gives every example on {page.url}. {_miss(expected, data if other is None else other, page)}"
                    )
    return results


def _miss(expected: Any, data: Any, page: runtime.Page) -> str:
    if isinstance(expected, list) and isinstance(data, list):
        rows = cast("list[Any]", expected)
        lost = rows[pairing(rows, cast("list[Any]", data), page).index(None)]
        return f"The best one misses {lost!r:.200}. Check that these values belong to one record."
    return f"The best one gives {data!r:.200}."


def _add_steps(context: Context, plan: Plan, parts: list[Part], results: list[Any]) -> None:
    trace = context.trace
    readings = [reading for source in plan.sources for reading in source.readings]
    lists = [reading for reading in readings if isinstance(reading.extractor, Records) and not reading.single]
    listed = [
        (part, cast("list[Any]", rows))
        for part, rows in zip(parts, results, strict=True)
        if isinstance(part.examples[0][1], list)
    ]
    if (given := trace.all(Steps)) and given[-1] != Steps():
        if plan.shape == "list":
            plan.steps = given[-1]
        elif len(lists) == 1:
            lists[0].steps = given[-1]
        else:
            raise Declined("Filters, ranks and sums need one list of records. Give the examples as a list.")
        everything = [
            row for rows in results for row in (cast("list[Any]", rows) if isinstance(rows, list) else [rows])
        ]
        check_steps(given[-1], everything if plan.shape == "list" else listed[0][1])
    elif trace.all(Answer) and not given:
        for reading, (part, rows) in zip(lists, listed, strict=False):
            answer = [row for _, some in part.examples for row in some]
            picked = [place for place in pairing(answer, rows, trace.page(part.first)) if place is not None]
            if (steps := inferred(rows, picked, trace.task.prompt)) is not None:
                reading.steps = steps if steps != Steps() else None
            elif sorted(picked) == list(range(len(picked))):
                context.notes.append(
                    f"The answer has the first {len(picked)} records; the skill gives all {len(rows)}."
                )
            else:
                raise Declined(
                    f"The answer has {len(picked)} of the list's {len(rows)} records, and no filter or rank "
                    "explains which. Say how they were picked, or that they are only examples."
                )


def _check_parameters(trace: Trace, plan: Plan) -> None:
    steps = [plan.steps, *(reading.steps for source in plan.sources for reading in source.readings)]
    compared = {str(condition.value) for some in steps if some for condition in some.where}
    used = {name for source in plan.sources for name in parameters_used(source)}
    for name, value in trace.task.params.items():
        if name not in used and value not in compared:
            raise Declined(
                f"The parameter {name}={value!r} is in no address, form or filter that leads to the data, so changing it would change nothing."
            )
