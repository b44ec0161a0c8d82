"""Mending the way to a list's next page."""

from ...compiler import NeedList, NeedPages
from ...compiler.generalise.paging import walk
from ...compiler.needs import Context
from ...explorer.recorder import Recorder
from ...runtime import Records
from .splice import calls_of, with_call
from .watch import Watched

_ROUNDS = 20


def with_paging(run: Watched, recorder: Recorder) -> str:
    """The script with a new `next`, if that leads to more pages than the run read. Raises `Declined`."""
    script = run.script
    for call in calls_of(script, "pages"):
        readers = (on.func for on in calls_of(script, "on") if on.lineno >= call.lineno)
        name = next((getattr(getattr(reader, "value", None), "id", "") for reader in readers), "")
        if not isinstance(records := run.extractors.get(name), Records) or not (pages := run.pages(name)):
            continue
        stopped = run.outcome.status == "ok" and any(
            v.page.listing.stopped for v in run.visits if v.name == name
        )
        if stopped or (first := recorder.trace.number_of(pages[0].request)) is None:
            continue
        for _ in range(_ROUNDS):
            try:
                went = walk(Context(recorder.trace, final=False), first, records)
            except (NeedPages, NeedList) as need:
                recorder.meet(need)
                continue
            if len(went.pages) > len(pages):
                return with_call(
                    script,
                    call,
                    {},
                    {"next": went.how.next, "size": went.how.size, "decoys": went.how.decoys},
                )
            break
    return script
