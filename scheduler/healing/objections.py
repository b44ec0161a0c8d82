"""The reasons why a person must look at a repair that works."""

import ast
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from ...compiler import Evidence, Steps
from ...compiler.ground import unmatched
from ...runtime import Outcome
from ...runtime.document import items_of, objects_in
from .observed_run import ObservedRun
from .paging import lost_pages
from .same_records import has_same_records, is_identifiable_record
from .script_edits import calls_of


def about_the_records(
    before: ObservedRun, run: ObservedRun, evidence: Evidence, good: Any, *, by_agent: bool
) -> Iterator[str]:
    """That the repair of a stale skill may give other records than the skill is for, or only some."""
    steps = evidence.trace.all(Steps)
    is_whole = isinstance(evidence.output, list) and (not steps or steps[-1] == Steps())
    yield from lost_pages(before, run, len(good) if is_whole else None)
    # The agent can take any record on a page for the page's own, such as one that is offered instead.
    may_be_others = _route(run) != _route(before) or (by_agent and is_identifiable_record(good))
    if may_be_others and not has_same_records(good, run.outcome.data):
        yield f"{run.exchanges[0][1].url} does not show the records that the skill gave before."
    for name in _lost_fields(good, run.outcome):
        yield f"{name} is null in every record, and the last good data had it."


def _lost_fields(good: Any, outcome: Outcome) -> list[str]:
    """The fields that nothing takes the place of in any record, and that most of the last good ones had."""
    then, now = list(objects_in(good)), list(objects_in(outcome.data))
    names = dict.fromkeys(null.field for null in outcome.nulls if null.words is None)
    had = [name for name in names if 2 * sum(row.get(name) is not None for row in then) > len(then)]
    return [name for name in had if all(row.get(name) is None for row in now)]


def _route(run: ObservedRun) -> object:
    """What decides where a run gets its data: its first address, its defaults and its forms."""
    start = urlsplit(run.exchanges[0][1].url if run.exchanges else "")
    forms = [ast.unparse(call) for call in calls_of(run.script, "submit")]
    return (
        start.netloc.removeprefix("www."),
        start.path.rstrip("/"),
        start.query,
        run.workflow.defaults,
        forms,
    )


def about_the_certain_values(found: ObservedRun, run: ObservedRun) -> Iterator[str]:
    """That the repair of a skill which still ran changes or drops what was certain. Both have read the same pages."""
    after = {(read.name, read.page.url): list(objects_in(read.data)) for read in run.reads}
    for read in found.reads:
        rows = after.get((read.name, read.page.url), [])
        for row in objects_in(read.data):
            certain = [(name, value) for name, value in row.items() if value not in (None, [])]
            if row not in rows and not any(all(each.get(n) == v for n, v in certain) for each in rows):
                yield f"The repair changes or drops a record that was read without doubt: {row!r:.200}."
                return


def about_the_reviewed_values(review: ObservedRun, run: ObservedRun) -> Iterator[str]:
    """That the repair reads a page otherwise than the script which the agent has reviewed."""
    given = {read.page.url: read.data for read in review.reads if read.data}
    for read in (read for read in run.reads if read.data and read.page.url in given):
        theirs, ours = items_of(given[read.page.url]), items_of(read.data)
        shared = theirs[0].keys() & ours[0].keys()
        if shared and (lost := unmatched(theirs, ours, read.page, shared)):
            yield f"On {read.page.url}, the agent read {lost[0]!r:.200}, which the repair does not give."
            return
