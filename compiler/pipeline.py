"""The passes in order: from a trace to a verified skill."""

from dataclasses import replace
from typing import Any

from ..runtime.extract import DISAGREES
from ..runtime.fetch import is_same_site, lowest_rate, origin_of
from ..runtime.fetch.access import Login
from .cheapest_route import Attempt, by_the_cheapest_route
from .days import doubt_fixed_days, with_days
from .emit import (
    check_parameter_name,
    emit_script,
    enums_of,
    schema_of,
    schema_problems,
    schema_without,
    site_name,
    unshown_fields,
)
from .navigation import check_writes, doubts_about, parameters_used, route_to
from .needs import Context, Declined, Doubt, Need, NeedList, NeedPages, Undecided
from .plan import Plan, Shape
from .prompt import rank_in, said_in
from .readings import Wanted, lists_on_the_way, parts_behind, reading_of, reading_through, with_their_records
from .review import hints_in, with_corrections
from .selection import add_steps, parameter_for
from .skill import Skill
from .slice import Part, slice_trace
from .trace import Answer, Fixed, Listed, LoggedIn, Replay, SiteRate, Steps, Task, Trace, key_notes
from .verify import as_learned, data_of, gather, loaded, notes_on_withheld, verified, verify_linked


def compile_trace(trace: Trace, *, final: bool = True) -> Skill | Need:
    """The skill for a trace: with no network and no clock, so always the same bytes. Raises `Declined`.

    Unless `final`, it may ask for more pages, to be appended to the trace before it is called again.
    """
    try:
        trace = with_days(trace)
        for name in trace.task.params:
            check_parameter_name(name)
        corrected = with_corrections(trace)
        if all(fetch.via == "http" for fetch in trace.fetches):
            skill = _compiled(Context(corrected, final), *slice_trace(corrected))
        else:
            skill = by_the_cheapest_route(corrected, final, _compiled)
        return replace(skill, trace=trace)
    except (NeedPages, NeedList) as need:
        return need


def _compiled(context: Context, shape: Shape, given: list[Part], attempt: Attempt | None = None) -> Skill:
    lists = lists_on_the_way(context, given, may_infer=attempt is None)
    plan, parts = _planned_through(context, lists, given) if lists else _planned(context, shape, given)
    _doubt_routes(context, plan)
    try:
        return _skill(context, plan, parts, attempt)
    except Declined as declined:
        if context.questions and DISAGREES in str(declined):
            raise Undecided(context.questions) from declined
        raise


def _skill(context: Context, plan: Plan, parts: list[Part], attempt: Attempt | None) -> Skill:
    """The verified skill for a plan."""
    trace = context.trace
    pairs = [(source, reading) for source in plan.sources for reading in source.readings]
    results = [verified(trace, *pair, part) for pair, part in zip(pairs, parts, strict=True)]
    if attempt:
        attempt.check(plan, parts, results)
    add_steps(context, plan, parts, results)
    plan.unshown = unshown_fields(trace.task.json_schema, _wanted(trace).steps)
    _check_parameters(trace, plan)
    doubt_fixed_days(context, plan)
    plan.logins, plan.writes = _logins(trace, plan), check_writes(trace, plan)
    plan.rate = _rate(trace, plan)
    context.notes += key_notes(trace.task)
    schema, script = _schema(trace, plan, results), emit_script(plan, trace.task)
    given = [row for part in parts for row in part.rows]
    replay = Replay(trace, as_learned(plan.sources))
    outcome = loaded(script, schema).run(fetcher=replay)
    data = data_of(outcome, given)
    evidence = gather(trace, plan, parts, script, schema, replay.used)
    if outcome.withheld:
        outcome = loaded(script, schema, evidence.baselines).run(
            fetcher=Replay(trace, as_learned(plan.sources))
        )
        data = data_of(outcome, given)
        context.notes += notes_on_withheld(outcome, given)
    withheld = frozenset(record.field for record in outcome.withheld if record.field)
    return Skill(
        trace,
        plan,
        script,
        schema,
        evidence,
        data,
        context.notes,
        context.questions,
        doubts=context.doubts,
        withheld=withheld,
    )


def for_task(skill: Skill, task: Task) -> Skill | None:
    """The skill as it would be for a task that differs from its own only in the schema. None if that cannot be told."""
    own, old = skill.evidence.trace.task, skill.evidence.trace
    same_choices = dict(enums_of(own.json_schema)) == dict(enums_of(task.json_schema))
    if (
        not same_choices
        or own.model_copy(update={"json_schema": task.json_schema, "today": task.today}) != task
    ):
        return None
    sample = old.seen_as(task.model_copy(update={"today": own.today}))
    sample.events = [sample.task, *old.events[1:]]
    schema = _schema(sample, skill.plan, skill.data)
    if task.json_schema and (
        schema_problems(schema, skill.data) or schema_problems(schema, skill.evidence.output)
    ):
        return None
    return replace(skill, schema=schema, evidence=replace(skill.evidence, trace=sample), notes=[*skill.notes])


def _logins(trace: Trace, plan: Plan) -> list[Login]:
    """The latest login for each site that is read. One site alone may have its login at another."""
    logins = list({(origin_of(e.url), bool(e.headers)): e.login for e in trace.all(LoggedIn)}.values())
    urls = [trace.fetches[hop.fetch].url for hop in plan.hops]
    own = [login for login in logins if any(is_same_site(login.url, url) for url in urls)]
    return logins[-1:] if not own and len(plan.sources) == 1 else own


def _rate(trace: Trace, plan: Plan) -> str | None:
    """The lowest of the user's rate and those of the sites that are read."""
    numbers = [hop.fetch for hop in plan.hops]
    numbers += [number for follow in plan.follows for number in follow.examples]
    fetches = [trace.fetches[number] for number in numbers]
    urls = [url for fetch in fetches for url in (fetch.url, fetch.final_url) if url]
    noted = [site.rate for site in trace.all(SiteRate) if any(is_same_site(site.url, url) for url in urls)]
    return lowest_rate([trace.task.rate, *noted])


def _planned(context: Context, shape: Shape, parts: list[Part]) -> tuple[Plan, list[Part]]:
    """The plan, and the part that each of its readings was learned from."""
    trace, plan = context.trace, Plan(shape, [])
    by_page: dict[int, list[Part]] = {}
    for part in parts:
        by_page.setdefault(part.first, []).append(part)
    for number, own in by_page.items():
        name = site_name(trace.fetches[number].url, [*trace.task.params, *(s.name for s in plan.sources)])
        parameter = "url" if len(by_page) == 1 else f"{name}_url"
        source = route_to(
            trace, number, name, parameter, is_list=len(by_page) > 1 or any(p.is_list for p in own)
        )
        others = (trace.fetches[other] for part in own for other, _ in part.examples)
        if source.hops[-1].verb in ("get", "render") and any(fetch.redirects for fetch in others):
            source.hops[-1].keywords["redirects"] = True
        source.readings = [reading_of(context, part, _wanted(trace)) for part in own]
        plan.sources.append(source)
    return plan, [part for own in by_page.values() for part in own]


def _planned_through(context: Context, lists: list[Listed], given: list[Part]) -> tuple[Plan, list[Part]]:
    """The plan that goes through the lists to the parts' pages, and one part for it all."""
    trace = context.trace
    key = given[0].key if len({part.key for part in given}) == 1 else None  # It names the whole result.
    parts = [replace(part, key=None) if key else part for part in given]
    lists = with_their_records(trace, lists, parts, _wanted(trace).steps)
    inner = parts_behind(context, lists, parts)
    reading = reading_through(context, lists, left := [replace(part) for part in inner], _wanted(trace))
    reading.key = key
    may_be_one = key is None and (trace.task.json_schema or {}).get("type") != "array"
    reading.single &= may_be_one
    is_the_first = _wanted(trace).steps.top == 1 and not any(part.is_list for part in given)
    first = reading.seen[0]
    source = route_to(
        trace, first, site_name(trace.fetches[first].url, trace.task.params), "url", is_list=True
    )
    source.readings = [reading]
    verify_linked(trace, reading, len(lists), left)
    is_single = any(part.single for part in given) or (may_be_one and is_the_first)
    is_one_record = len(given) == 1 and not given[0].is_list and len(given[0].examples) == 1
    if reading.is_list and is_one_record and trace.all(Answer) and not trace.all(Steps):
        text = (
            f"The answer is one record, and the skill gives one for each link on {trace.fetches[first].url}."
        )
        context.doubts.append(Doubt("guess", text, "For only one, give top=1 inside through.", first))
    part = Part([(first, [])], key, single=is_single, inner=inner)
    return Plan("object" if key else "one", [source], through=lists), [part]


def _wanted(trace: Trace) -> Wanted:
    return Wanted(hints_in(trace), *trace.all(Steps)[-1:])


def _doubt_routes(context: Context, plan: Plan) -> None:
    """Raises doubts about the addresses that a run would start from or pick, where an agent chose them."""
    trace = context.trace
    if not any(doubt.kind == "incomplete" for doubt in context.doubts):
        for source in plan.sources:
            context.doubts += doubts_about(trace, source, leads_on=bool(plan.through))
    named = {origin_of(fetch.url) for fetch in trace.fetches if fetch.source == "user" and fetch.ok}
    is_one_of_several = len(named) > 1 and len(plan.sources) == 1 and trace.all(Answer)
    if is_one_of_several and rank_in(said_in(trace.task)) and not trace.all(Fixed):
        text = "The answer comes from one of several sites, and another may win next time."
        remedy = "Give a list with a record from each site, and say how to sort them."
        context.doubts.append(Doubt("frozen", text, remedy))


def _schema(trace: Trace, plan: Plan, data: Any) -> Any:
    if trace.task.json_schema and not any(steps.aggregate for steps in trace.all(Steps)[-1:]):
        dropped = {name.rpartition(".")[2] for name in trace.dropped}
        return schema_without(trace.task.json_schema, dropped)
    return schema_of(plan, data)


def _check_parameters(trace: Trace, plan: Plan) -> None:
    """Raises `Declined` for a parameter that the plan does not use."""
    params = trace.task.params
    used = {parameter_for(condition, params) for steps in plan.all_steps for condition in steps.where}
    used |= {name for source in plan.sources for name in parameters_used(source)}
    for name, value in params.items():
        if name not in used and name in trace.task.days:
            raise Declined(
                f"{name}={trace.task.days[name][0]!r} is {value} on {trace.task.today}, and no address, form or "
                "filter that leads to the data has that date. Use that day in the example, or name the one that it has."
            )
        if name not in used:
            raise Declined(
                f"The parameter {name}={value!r} is in no address, form or filter that leads to the data, so "
                "changing it would change nothing. Give its value as it stands there."
            )
