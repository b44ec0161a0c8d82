"""Running a script while noting which of its extractors read which pages."""

import gc
from collections.abc import Collection, Mapping
from datetime import date
from pathlib import Path

from ...compiler.verify import FOLDER, PageRead, observe
from ...runtime import Outcome, Page, Workflow, load_workflow
from ...runtime.checks import Baseline
from ...runtime.document import items_of
from ...runtime.fetch import Fetcher, Request, Response
from ...runtime.runner import BASELINE, parse_baselines

_LARGE = 2_000_000  # bytes


def baselines_in(files: Mapping[str, bytes]) -> str:
    """The baselines among a skill's files."""
    return files[f"{FOLDER}/{BASELINE}"].decode()


class ObservedRun:
    """One run of `script` in place of the skill's own. `exchanges` are its requests, in order.

    `baselines` is the content of a baseline.json to take the place of the skill's. The saved pages say nothing of
    those that the `redesigned` extractors read, so these have no baseline.
    """

    def __init__(
        self, skill: Path, script: str, fetcher: Fetcher, params: Mapping[str, object] | None = None,
        baselines: str | None = None, redesigned: Collection[str] = (),
    ) -> None:  # fmt: skip
        self.script, self._fetcher, self.params = script, fetcher, params or {}
        self.today: date = getattr(fetcher, "today", None) or date.today()
        self.workflow: Workflow = load_workflow(skill, script)
        if baselines is not None:
            self.workflow.baselines = parse_baselines(baselines)
        self.extractors = self.workflow.extractors
        for name in redesigned:
            self.workflow.baselines[self.extractors[name].fingerprint] = Baseline()
        self.reads = observe(self.workflow)
        self.exchanges: list[tuple[Request, Response]] = []
        self.outcome: Outcome = self.workflow.run(params, fetcher=self)
        self.free_trees()

    def free_trees(self) -> None:
        """Free the trees of large pages, which stand in cycles and are many times their pages' size."""
        if any(len(response.body) > _LARGE for _, response in self.exchanges):
            gc.collect()

    def fetch(self, request: Request) -> Response:
        self.exchanges.append((request, response := self._fetcher.fetch(request)))
        return response

    @property
    def works(self) -> bool:
        """Whether all is well, but perhaps for a few dead links or odd records, which are not the script's fault."""
        if self.outcome.reason == "odd-records":
            records = sum(len(items_of(read.data)) for read in self.reads if read.data)
            return records >= 3 * len(self.outcome.withheld)
        if self.outcome.reason != "linked-page":
            return self.outcome.status == "ok"
        names = [read.name for read in self.reads if read.data]
        return set(names) == set(self.extractors) and len(names) > 4 * len(self.outcome.problems)

    @property
    def gives_data(self) -> bool:
        """Whether nothing is wrong beyond single records."""
        return self.outcome.status == "ok" or self.outcome.reason == "odd-records"

    @property
    def unknown(self) -> list[str]:
        """The fields that cost a record, and those that a lone record gave as null."""
        outcome = self.outcome
        nulls = outcome.nulls if isinstance(outcome.data, dict) else []
        return list(dict.fromkeys(each.field for each in [*outcome.withheld, *nulls] if each.field))

    @property
    def failed(self) -> list[PageRead]:
        """The reads that made the run stale."""
        is_stale = self.outcome.status == "stale"
        return [read for read in self.reads if is_stale and read.reason == "changed"]

    @property
    def odd(self) -> list[PageRead]:
        """The reads of pages on which a record was withheld."""
        urls = {record.url for record in self.outcome.withheld}
        withheld = [read for read in self.reads if read.page.url in urls]
        return withheld if self.outcome.reason == "odd-records" else []

    @property
    def lacking(self) -> list[PageRead]:
        """The reads of one record that gave a null, with no words of the page in its place."""
        urls = {null.url for null in self.outcome.nulls if null.words is None}
        return [read for read in self.reads if read.page.url in urls and isinstance(read.data, dict)]

    @property
    def problem(self) -> str:
        """The run's first problem, as a clause."""
        return self.outcome.problems[0].rstrip(".")

    def pages(self, name: str) -> list[Page]:
        """The pages that an extractor was given, as they were before anything read them."""
        return [Page(read.page.response, read.page.request) for read in self.reads if read.name == name]
