"""Repairing the way to a list's next page, and noticing when it stays lost."""

import ast
from collections.abc import Iterator

from ...compiler import NeedList, NeedPages
from ...compiler.navigation import WalkedList, walk
from ...compiler.needs import Context
from ...explorer.recording import Recorder
from ...runtime import Records
from .observed_run import ObservedRun, PageRead
from .script_edits import calls_of, with_call

_ROUNDS = 20


def with_paging(run: ObservedRun, recorder: Recorder) -> str:
    """The script with a new `next`, if that leads to more pages than the run read. Raises `Declined`."""
    script = run.script
    for call in calls_of(script, "pages"):
        name = _extractor_after(script, call)
        if not isinstance(records := run.extractors.get(name), Records) or not (pages := run.pages(name)):
            continue
        stopped = any(read.page.listing.stopped for read in run.reads if read.name == name)
        first = recorder.trace.number_of(pages[0].request)
        if first is None or (stopped and run.outcome.status == "ok"):
            continue
        walked = _walk_from(first, records, recorder)
        if walked and len(walked.pages) > len(pages):
            how = walked.how
            options = {"next": how.next, "size": how.size, "decoys": how.decoys, "end": how.end}
            return with_call(script, call, {}, options | {"second": how.second})
    return script


def _extractor_after(script: str, call: ast.Call) -> str:
    """The name of the first extractor that the script uses from this call on, or ""."""
    for reading in calls_of(script, "on"):
        if reading.lineno >= call.lineno:
            return getattr(getattr(reading.func, "value", None), "id", "")
    return ""


def _walk_from(first: int, records: Records, recorder: Recorder) -> WalkedList | None:
    """The list's pages from this fetch on, as the compiler finds them. Pages that it needs are fetched."""
    for _ in range(_ROUNDS):
        try:
            return walk(Context(recorder.trace, final=False), first, records)
        except (NeedPages, NeedList) as need:
            recorder.meet(need)
    return None


def lost_pages(before: ObservedRun, after: ObservedRun, last_count: int | None) -> Iterator[str]:
    """An objection, if a list of several pages is now one page with fewer records, and no total confirms that.

    `last_count` is the number of records in the last good run, where its data tells.
    """
    then, now = _lists(before), _lists(after)
    paged = [pages for pages in then if len(pages) > 1]
    if len(paged) <= sum(len(pages) > 1 or pages[0].page.listing.claimed is not None for pages in now):
        return
    had, has = (sum(len(read.data) for pages in lists for read in pages) for lists in (then, now))
    had = had if last_count is None else last_count
    if has < had > len(paged[0][0].data):
        yield (
            f"The list had several pages and at least {had} records. Now it has {has}, and no next page was "
            "found: the rest may load by script."
        )


def _lists(run: ObservedRun) -> list[list[PageRead]]:
    """For each list that a run read, its pages that had records."""
    lists: dict[tuple[str, int], list[PageRead]] = {}
    for read in run.reads:
        if isinstance(run.extractors[read.name], Records) and read.data:
            lists.setdefault((read.name, id(read.page.listing)), []).append(read)
    return list(lists.values())
