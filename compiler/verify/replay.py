"""Pass 6, verify: run the emitted script on the saved pages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from ...runtime.document import objects_in
from ...runtime.extract import DISAGREES
from ...runtime.fetch import Fetcher
from ...runtime.outcome import Outcome, WithheldRecord
from ...runtime.paging import Page
from ...runtime.runner import Row, Workflow, load_workflow, parse_baselines
from ..emit import emit_script
from ..ground import is_same, pairing, unmatched
from ..needs import Declined
from ..plan import Hop, Param, Plan, Reading, Source
from ..slice import Part
from ..trace import Replay, Trace
from ..values import rows_of, shown

_RECORDS_FOR_AN_ODD_ONE = 4


def loaded(script: str, schema: Any, baselines: str = "") -> Workflow:
    """A script that is not in a folder yet."""
    workflow = load_workflow("skill", script)
    workflow.schema, workflow.baselines = schema, parse_baselines(baselines)
    return workflow


def replayed(
    script: str, schema: Any, trace: Trace, params: Mapping[str, object] | None = None
) -> tuple[Outcome, Replay]:
    replay = Replay(trace)
    return loaded(script, schema).run(params, fetcher=replay), replay


def as_learned(sources: Sequence[Source]) -> dict[int, int | None]:
    """For `Replay`: the pages that the routes were learned on, and not the linked pages that were left unread."""
    unread = [number for follow in Plan("one", list(sources)).follows for number in follow.unread]
    return {**dict.fromkeys(unread), **{hop.fetch: hop.fetch for source in sources for hop in source.hops}}


def passes(outcome: Outcome) -> bool:
    """Whether a run on saved pages was ok, or only withheld a few of many records, or those on which rivals differ."""
    if outcome.reason != "odd-records":
        return outcome.status == "ok"
    given = len(list(objects_in(outcome.data)))
    odd = [record for record in outcome.withheld if DISAGREES not in record.why]
    return bool(outcome.withheld and given) and _RECORDS_FOR_AN_ODD_ONE * len(odd) <= given


def data_of(outcome: Outcome, given: Sequence[Row] = ()) -> Any:
    """Raises `Declined` unless the run `passes`. `given` are the examples, which it is no use to ask for."""
    if outcome.status == "bug":
        raise RuntimeError(outcome.problems[0])
    if not passes(outcome):
        odd = outcome.withheld[0] if outcome.withheld else None
        advice = _way_on(odd, given) if outcome.reason in ("changed", "odd-records") else ""
        fields = [odd.field] if odd and odd.field else []
        raise Declined(
            f"The script does not pass its own checks: {outcome.problems[0]} {advice}".rstrip(), fields
        )
    return outcome.data


def _way_on(odd: WithheldRecord | None, given: Sequence[Row]) -> str:
    """What to do about the first record that a run on the examples' own pages withholds."""
    if odd is None:
        return "Try examples with other fields, or from another page of this kind."
    if not _is_an_example(odd, given):
        return f"Add the record {odd.shows[:60]!r} as an example, with null for what it lacks."
    if odd.field is None:
        return "That record is an example, and is unlike the others. Take an ordinary record in its place."
    return (
        f"That record is an example already, but no run could be sure of its {odd.field}. Give {odd.field} as the "
        "whole text that the page shows there, take another record as the example, or leave the field out."
    )


def _is_an_example(odd: WithheldRecord, given: Sequence[Row]) -> bool:
    """Whether an example has the values that are certain of the record."""
    certain = {name: value for name, value in odd.record.items() if value is not None}
    compared = ([(row[name], value) for name, value in certain.items() if name in row] for row in given)
    return any(
        all(str(a) == str(b) or a == b for a, b in pairs) for pairs in compared if pairs or len(given) == 1
    )


def notes_on_withheld(outcome: Outcome, given: Sequence[Row]) -> list[str]:
    """What the author should know of the records that the saved pages lack in the data."""
    if all(DISAGREES in record.why for record in outcome.withheld):  # A question tells of those.
        return []
    first, more = outcome.withheld[0], len(outcome.withheld) - 1
    which = f"{first.shows[:60]!r} and {more} more are" if more else f"{first.shows[:60]!r} is"
    advice = (
        _way_on(first, given)
        if _is_an_example(first, given)
        else "Add it as an example with `wellworn learn --add`."
    )
    return [f"{which} withheld, so runs exit 1: {first.why} {advice}"]


def verified(trace: Trace, source: Source, reading: Reading, part: Part) -> Any:
    """What a reading gives by itself, before any step. Raises `Declined` unless that has every example."""
    bare = replace(reading, key=None, steps=None, single=False)
    # Another example's page stands in for the route's own below, which looks like a redirect.
    hops = [
        replace(h, keywords=h.keywords | {"redirects": True}) if h.verb in ("get", "render") else h
        for h in source.hops
    ]
    plan = Plan("one", [replace(source, hops=hops, readings=[bare])])
    workflow = loaded(emit_script(plan, trace.task), True)
    data = data_of(workflow.run(fetcher=Replay(trace, as_learned([source]))), part.rows)
    examples = part.examples
    if part.inner:
        return data
    if bare.is_list:
        examples = [(n, cast("list[Row]", e if isinstance(e, list) else [e])) for n, e in examples]
        if not unmatched([row for _, rows in examples for row in rows], data, trace.page(part.first)):
            return data
    for number, expected in examples:
        page = trace.page(number)
        if expected and not is_same(expected, data, page):
            # It is for another page of this kind, or for an earlier state of the same page.
            there = workflow.run(
                fetcher=Replay(trace, as_learned([source]) | {source.hops[-1].fetch: number})
            )
            if not is_same(expected, found := there.data or data_of(there, rows_of(expected)), page):
                miss = _miss(expected, found, page)
                raise Declined(f"No script was found that gives every example on {page.url}. {miss}")
    return data


def verify_linked(trace: Trace, reading: Reading, depth: int, parts: Sequence[Part]) -> None:
    """Raises `Declined` unless what is read `depth` links further on gives the parts' examples on their pages."""
    readings = [reading]
    for _ in range(depth):
        readings = readings[0].follow.readings if readings[0].follow else []
    for inner, part in zip(readings, parts, strict=True):
        fetch = trace.fetches[part.first]
        options = {"via": fetch.via} if fetch.via == "firecrawl" else {}
        hop = Hop("get" if fetch.via == "http" else "render", [Param("url")], options, "", part.first)
        verified(trace, Source("site", "url", fetch.url, [hop], [inner]), inner, part)


def first_pages(plan: Plan, trace: Trace, fetcher: Fetcher | None = None) -> Iterator[Outcome]:
    """What each reading gives on its first page alone: live, or with no `fetcher` as it was learned."""
    for source in plan.sources:
        for reading in source.readings:
            bare = Plan("one", [replace(source, readings=[Reading(reading.extractor)])], logins=plan.logins)
            workflow = loaded(emit_script(bare, trace.task), True)
            yield workflow.run(fetcher=fetcher or Replay(trace, as_learned([source])))


def _miss(expected: Any, data: Any, page: Page) -> str:
    if isinstance(expected, list) and isinstance(data, list):
        rows = cast("list[Any]", expected)
        lost = rows[pairing(rows, cast("list[Any]", data), page).index(None)]
        alike = (row for row in cast("list[Any]", data) if _differing(lost, row, page) != list(lost))
        nearest = min(alike, key=lambda row: len(_differing(lost, row, page)), default=None)
        if nearest is None or not _differing(lost, nearest, page):
            return f"The best one has no record for {shown(lost, 200)}. Take that example out, or learn it by itself."
        expected, data = lost, nearest
    if not (names := _differing(expected, data, page)):
        return f"The best one gives {shown(data, 200)}. Check the example against the page."
    wanted, found = cast("Row", expected), cast("Row", data)
    return (
        f"For {shown(wanted)}, the best one gives {names[0]} as {shown(found.get(names[0]))}, not "
        f"{shown(wanted[names[0]])}. Give that, take another record as the example, or leave the field out."
    )


def _differing(expected: Any, found: Any, page: Page) -> list[str]:
    """The fields in which two records differ. What is no record has none."""
    if not (isinstance(expected, dict) and isinstance(found, dict)):
        return []
    fields, row = cast("Row", expected).items(), cast("Row", found)
    return [name for name, value in fields if not is_same(value, row.get(name), page)]
