"""Repairing a script that met an advertisement, a total or the like, by naming that in it."""

from typing import Any

from ...compiler.induction.fields import exclusions
from ...compiler.induction.records import rebuilt, with_exclusions
from ...runtime import Records
from ...runtime.checks import text_shown
from ...runtime.document import objects_in, regions_of
from ...runtime.extract import LeaveOut
from .observed_run import ObservedRun
from .script_edits import with_extractor


def with_leave_outs(run: ObservedRun, last_good: Any) -> str:
    """The run's script with a `leave_out` for what is foreign on the pages in trouble, or as it is.

    A record that is in the `last_good` data is not left out.
    """
    good = list(objects_in(last_good))
    for name in dict.fromkeys(read.name for read in [*run.failed, *run.odd]):
        old, pages = run.extractors[name], run.pages(name)
        examples = [(page, [row for row in good if row.keys() & old.fields]) for page in pages]
        new = with_exclusions(old, pages, examples, run.workflow.baselines.get(old.fingerprint))
        if new is not old:
            return with_extractor(run.script, name, run.script, old, new)
    return run.script


def without_other_kinds(run: ObservedRun) -> tuple[str, list[str]]:
    """The run's script with a `leave_out` for the records of another kind in one list.

    Unless they stand among the page's suggestions, that is a guess, and what they show is given too.
    """
    shown = [record.shows for record in run.outcome.withheld if record.field is None]
    for read in run.odd:
        records, page = run.extractors[read.name], read.page
        if not isinstance(records, Records) or page.kind != "html":
            continue
        scopes = records.scopes(page, page.root)
        others = [scope for scope in scopes if any(map(text_shown(scope).startswith, filter(None, shown)))]
        own = [scope for scope in scopes if scope not in others]
        if others and (marks := exclusions(page, page.root, own, others)):
            are_offers = all("suggestions" in regions_of(page, scope) for scope in others)
            what = "suggestions" if are_offers else "records of another kind"
            new = rebuilt(records, [LeaveOut(what, ", ".join(marks)), *records.checks])
            script = with_extractor(run.script, read.name, run.script, records, new)
            return script, [] if are_offers else list(map(text_shown, others))
    return run.script, []
