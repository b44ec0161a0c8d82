"""Repairing a script with no model: run it, change what went stale, and run it again."""

from pathlib import Path
from typing import Any

from ...compiler import Declined, Evidence
from ...compiler.induction.relearn import InsufficientEvidence, relearn
from ...compiler.trace import Replay
from ...compiler.verify import script_hash
from ...explorer.recording import Recorder
from ...runtime import Page
from ...runtime.document import objects_in
from .errors import NoRepair
from .exclusions import with_leave_outs
from .forms import with_form
from .observed_run import ObservedRun
from .paging import with_paging
from .script_edits import with_extractor

_ROUNDS = 8
_PAGES = 3


class Repairer:
    """Repairs versions of one skill's script. Each page is fetched once, through `recorder`.

    `before` is the skill's own script, run on the pages in its evidence, with the exclusions that those need.
    """

    def __init__(
        self, skill: Path, script: str, evidence: Evidence, last_good: Any, recorder: Recorder
    ) -> None:
        self._skill, self._evidence, self._last_good, self._recorder = skill, evidence, last_good, recorder
        self._doubts: dict[str, list[str]] = {}
        self.before = ObservedRun(skill, script, Replay(evidence.trace))
        for _ in range(_ROUNDS):
            if (script := with_leave_outs(self.before, evidence.output)) == self.before.script:
                break
            self.before = ObservedRun(skill, script, Replay(evidence.trace))

    @property
    def doubts(self) -> list[str]:
        """What is not proved of the last repair."""
        return [doubt for doubts in self._doubts.values() for doubt in doubts]

    def repair(self, script: str) -> ObservedRun:
        """The run of the first repaired script that is not stale, or whose page is gone. Raises `NoRepair`."""
        failed_pages: dict[str, list[Page]] = {}
        self._doubts = {}
        for _ in range(_ROUNDS):
            run = ObservedRun(self._skill, script, self._recorder)
            if run.outcome.status == "bug":
                raise NoRepair(run.outcome.problems[0])
            if run.outcome.reason == "gone" or not run.exchanges:
                return run
            script = self._next_script(run, failed_pages)
            run.free_trees()
            if script_hash(script) != script_hash(run.script):
                continue
            if run.outcome.status == "stale":
                raise NoRepair(run.problem)
            return run
        raise NoRepair("each repair leads to another")

    def _next_script(self, run: ObservedRun, failed_pages: dict[str, list[Page]]) -> str:
        """The run's script with one thing repaired, or as it is."""
        if (script := with_leave_outs(run, self._last_good)) != run.script:
            return script
        failed = [read for read in run.reads if read.reason == "changed"]
        if failed and run.outcome.status == "stale":
            name = failed[0].name
            failed_pages.setdefault(name, []).append(failed[0].page)
            return self._relearned(run, name, failed_pages[name])
        try:
            script = with_paging(run, self._recorder)
        except Declined as declined:
            raise NoRepair(str(declined).rstrip(".")) from None
        if script != run.script or run.outcome.status != "stale":
            return script
        if (script := with_form(run, self._evidence.trace)) != run.script:
            return script
        # No one page failed: a field that may be missing is missing everywhere, or the schema is broken.
        for name in dict.fromkeys(read.name for read in run.reads):
            script = self._relearned(run, name, [])
            if script_hash(script) != script_hash(run.script):
                break
        return script

    def _relearned(self, run: ObservedRun, name: str, failed_pages: list[Page]) -> str:
        """The run's script with one extractor relearned. It starts from the skill's own, which reads the old pages."""
        with_data = [read.page.request for read in self.before.reads if read.name == name and read.data]
        old = [page for page in self.before.pages(name) if page.request in with_data][:_PAGES]
        if not old:
            raise NoRepair(f"the skill's evidence has no page that {name} reads")
        new = {page.request: page for page in run.pages(name)[:_PAGES]}
        for page in failed_pages:
            new[page.request] = Page(page.response, page.request)
        extractor = self.before.extractors[name]
        try:
            relearned = relearn(extractor, old, list(new.values()), list(objects_in(self._last_good)))
        except InsufficientEvidence as reason:
            raise NoRepair(str(reason)) from None
        self._doubts[name] = relearned.doubts
        return with_extractor(run.script, name, self.before.script, extractor, relearned.extractor)
