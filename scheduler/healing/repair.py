"""Repairing a script with no model: run it, change what broke, and run it again."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...compiler import Declined
from ...compiler.induction.records import rebuilt
from ...compiler.induction.relearn import (
    InsufficientEvidence,
    Pages,
    Relearned,
    Reviewed,
    relearn,
    relearn_from,
)
from ...compiler.slice import count_on
from ...compiler.verify import PageRead, script_hash
from ...explorer.recording import Recorder
from ...runtime import Page, Record, Records, Row
from ...runtime.document import items_of, objects_in
from .answers import fields_of
from .errors import NoRepair
from .exclusions import with_leave_outs, without_other_kinds
from .forms import with_form
from .observed_run import ObservedRun
from .paging import with_paging
from .result import Params
from .saved_pages import PAGES, ROUNDS, Revisited, SavedPages, unseen_fields
from .script_edits import with_extractor
from .text_blocks import doubts_about_blocks, with_blocks


@dataclass
class Repairer:
    """Makes one repair of a skill's script. Each page is fetched once, through `recorder`.

    `values` are a person's word on the fields, and `review` is the run of a script that the agent has made.
    With `mends_nulls`, it also looks for what a record lacks. Afterwards `doubts` has what is not proved, by
    extractor, and `unmended` why something that does not stop the run is still wrong. `redesigned` names the
    extractors that were relearned for another layout, and `revisited` has today's versions of the other saved pages
    that each was learned from.
    """

    saved: SavedPages
    recorder: Recorder
    last_good: Any
    params: Params | None = None
    values: Sequence[Row] = ()
    review: ObservedRun | None = None
    mends_nulls: bool = True
    gone: Collection[str] = ()  # the fields that the agent has not found on the site
    doubts: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    redesigned: set[str] = field(default_factory=set[str])
    revisited: dict[str, list[Page]] = field(default_factory=dict[str, list[Page]])
    unmended: NoRepair | None = None
    _trouble: dict[str, dict[object, Page]] = field(default_factory=dict[str, dict[object, Page]])

    def repair(self, script: str) -> ObservedRun:
        """The run of the script when nothing more can be mended, or its page is gone. Raises `NoRepair` if stale."""
        for _ in range(ROUNDS):
            run = ObservedRun(self.saved.skill, script, self.recorder, self.params, None, self.redesigned)
            if run.outcome.status == "bug":
                raise NoRepair(run.outcome.problems[0])
            if run.outcome.reason == "gone" or not run.exchanges:
                return run
            script = self._next_script(run)
            run.free_trees()
            if script_hash(script) != script_hash(run.script):
                continue
            if run.outcome.status == "stale":
                raise NoRepair(run.problem, _named_in(run))
            return run
        raise NoRepair("each repair leads to another")

    def _next_script(self, run: ObservedRun) -> str:
        """The run's script with one thing repaired, or as it is."""
        if (script := with_leave_outs(run, [self.last_good, list(self.values)])) != run.script:
            return script
        if (script := self._with_whole_texts(run)) != run.script:
            return script
        if run.failed:
            return self._relearned(run, run.failed[0].name, run.failed[:1])
        for name in dict.fromkeys(read.name for read in run.reads):
            if name not in self._trouble and self._is_answered(name):
                return self._relearned(
                    run, name, [read for read in [*run.odd, *run.lacking] if read.name == name]
                )
        try:
            script = with_paging(run, self.recorder)
        except Declined as declined:
            raise NoRepair(str(declined).rstrip(".")) from None
        if script != run.script:
            return script
        return self._for_a_stale_run(run) if run.outcome.status == "stale" else self._for_single_values(run)

    def _with_whole_texts(self, run: ObservedRun) -> str:
        """The script with one extractor made to read the blocks that its texts have gained, or as it is."""
        for name in dict.fromkeys(read.name for read in [*run.failed, *run.odd]):
            if not self._is_answered(name) and (new := with_blocks(run, name)):
                old = run.extractors[name]
                self.doubts[f"{name} blocks"] = list(doubts_about_blocks(old, new, self.saved.read_by(name)))
                return with_extractor(run.script, name, run.script, old, new)
        return run.script

    def _for_a_stale_run(self, run: ObservedRun) -> str:
        """No one page failed: a form is lost, a field that may be missing is so everywhere, or the schema is broken."""
        if (script := with_form(run, self.saved.trace)) != run.script:
            return script
        for name in dict.fromkeys(read.name for read in run.reads):
            script = self._relearned(run, name, [])
            if script_hash(script) != script_hash(run.script):
                break
        return script

    def _for_single_values(self, run: ObservedRun) -> str:
        """The script with an extractor relearned that withholds a record or lacks a value, if one can be."""
        reads = [*run.odd, *(run.lacking if self.mends_nulls else ())]
        for name in dict.fromkeys(read.name for read in reads):
            own = [
                read
                for read in reads
                if read.name == name and read.page.request not in self._trouble.get(name, ())
            ]
            try:
                script = self._relearned(run, name, own[:PAGES]) if own else run.script
            except NoRepair as reason:
                self.unmended = reason
                continue
            if script_hash(script) != script_hash(run.script):
                return script
        script, others = without_other_kinds(run)
        if others:
            self.doubts[""] = [f"{others[0]!r:.80} would be left out, and nothing says that it is no record"]
        if script != run.script:
            self._trouble.clear()
        return script

    def _is_answered(self, name: str) -> bool:
        """Whether the person's values are for this extractor."""
        own = dict(fields_of(self.saved.before.extractors[name]))
        return any(own.keys() & row for row in self.values)

    def _relearned(self, run: ObservedRun, name: str, in_trouble: Sequence[PageRead]) -> str:
        """The run's script with one extractor relearned. It starts from the skill's own, which reads the old pages."""
        trouble = self._trouble.setdefault(name, {})
        trouble.update(
            {read.page.request: Page(read.page.response, read.page.request) for read in in_trouble}
        )
        if not (old := self.saved.read_by(name)):
            raise NoRepair(f"the skill's evidence has no page that {name} reads")
        pages = run.pages(name)
        answered = [
            max(pages, key=lambda page: count_on(page, row)) for row in self.values if self._is_answered(name)
        ]
        new = {page.request: page for page in [*pages[:PAGES], *answered]} | trouble
        extractor = self.saved.before.extractors[name]
        if added := [each for each in run.extractors[name].exclusions if each not in extractor.checks]:
            extractor = rebuilt(extractor, [*added, *extractor.checks])
        try:
            alike = self.saved.like(name, pages[0])
            relearned = self._search(run, name, extractor, Pages(old, list(new.values()), alike))
        except InsufficientEvidence as reason:
            raise NoRepair(
                str(reason), reason.fields or _named_in(run), reason.gone, reason.guesses
            ) from None
        if run.gives_data and _count(relearned.extractor, new.values()) < _count(extractor, new.values()):
            raise NoRepair(run.problem if run.odd else "the repair would lose records", run.unknown)
        self.doubts[name] = relearned.doubts
        if not alike and relearned.extractor.fingerprint != extractor.fingerprint:
            self.redesigned.add(name)
        return with_extractor(run.script, name, self.saved.before.script, extractor, relearned.extractor)

    def _search(self, run: ObservedRun, name: str, extractor: Record | Records, pages: Pages) -> Relearned:
        if self.review is None:
            return self._with_no_model(name, extractor, pages)
        given = {read.page.url: read.data for read in self.review.reads if read.data}
        for page in self._trouble[name].values():
            if page.url not in given:
                raise NoRepair(f"it did not read {page.url}")
        read = [page for page in pages.new if page.url in given]
        examples = [given[page.url] for page in read]
        theirs = next((each.name for each in self.review.reads if read and each.page.url == read[0].url), "")
        reviewed = Reviewed(self.review.extractors.get(theirs), examples, self.gone)
        return relearn_from(extractor, Pages(pages.old, read, pages.alike), reviewed, _named_in(run))

    def _with_no_model(self, name: str, extractor: Record | Records, pages: Pages) -> Relearned:
        """Relearn from the run's pages, and from the other saved ones if those are few, weak or lack a field."""
        good = list(objects_in(self.last_good))
        try:
            relearned = relearn(extractor, pages, good, self.values)
        except InsufficientEvidence:
            others = self.saved.revisit(name, pages.new[0], self.recorder)
            if wider := self._proved_by(others, name, extractor, pages):
                return wider
            raise
        unseen = unseen_fields(relearned.extractor, pages.new)
        is_redesign_of_few = not pages.alike and len(pages.new) < PAGES
        if not (relearned.doubts or unseen or is_redesign_of_few):
            return relearned
        others = self.saved.revisit(name, pages.new[0], self.recorder)
        if wider := self._proved_by(others, name, extractor, pages):
            return wider
        still_unseen = unseen_fields(relearned.extractor, [*pages.new, *(each.now for each in others)])
        lost = {own: each.now.url for each in others for own in still_unseen if items_of(each.row[own])}
        doubts = [f"{own} is not found on {url}, which had it" for own, url in lost.items()]
        return replace(relearned, doubts=relearned.doubts or ([] if self.values else doubts))

    def _proved_by(
        self, others: list[Revisited], name: str, extractor: Record | Records, pages: Pages
    ) -> Relearned | None:
        """The extractor that is proved with the other saved pages, of which these are still there. Else None."""
        if not (saved := self.saved.others(name)):
            return None
        new = {page.request.url: page for page in [*pages.new, *(each.now for each in others)]}
        wider = Pages([*pages.old, *saved], list(new.values()), pages.alike)
        good = list(objects_in(self.last_good))
        rows = [*good, *(each.row for each in others if each.row not in good)]
        try:
            relearned = relearn(extractor, wider, rows, self.values)
        except InsufficientEvidence:
            return None
        if relearned.doubts:
            return None
        self.revisited[name] = [each.now for each in others]
        return relearned


def _count(extractor: Record | Records, pages: Iterable[Page]) -> int:
    """How many records a list finds on these pages, whether it can read them or not."""
    return (
        sum(len(extractor.scopes(page, page.root)) for page in pages) if isinstance(extractor, Records) else 0
    )


def _named_in(run: ObservedRun) -> list[str]:
    """The fields that a run has found fault with."""
    outcome = run.outcome
    said = re.sub(r"https?://\S+", "", " ".join(outcome.problems))
    faulted = {each.field for each in [*outcome.withheld, *outcome.nulls]}
    names = dict.fromkeys(name for each in run.extractors.values() for name, _ in fields_of(each))
    return [
        name
        for name in names
        if name in faulted or re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", said)
    ]
