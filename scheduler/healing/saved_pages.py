"""A skill's saved pages, and what has become of those that a run does not fetch."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...compiler import Evidence
from ...compiler.induction.records import has_same_layout
from ...compiler.trace import Replay
from ...runtime import Failure, Page, Record, Records, Row
from ...runtime.checks import leads_elsewhere
from ...runtime.document import Document, items_of
from ...runtime.extract import Doubt, is_value
from ...runtime.fetch import Fetcher, origin_text
from .exclusions import with_leave_outs
from .observed_run import ObservedRun

ROUNDS = 8
PAGES = 3


class Revisited(NamedTuple):
    """The `row` that a saved page of one record gave, and the same address today."""

    row: Row
    now: Page


class SavedPages:
    """`before` is a skill's own script, run on the pages in its evidence, with the exclusions that those need."""

    def __init__(self, skill: Path, script: str, evidence: Evidence) -> None:
        self.skill, self.trace = skill, evidence.trace
        self.before = ObservedRun(skill, script, Replay(evidence.trace), self.trace.task.arguments)
        for _ in range(ROUNDS):
            if (script := with_leave_outs(self.before, evidence.output)) == self.before.script:
                break
            self.before = ObservedRun(skill, script, Replay(evidence.trace), self.trace.task.arguments)

    def read_by(self, name: str) -> list[Page]:
        """The first few pages on which the run of this extractor gave data."""
        with_data = [read.page.request for read in self.before.reads if read.name == name and read.data]
        return [page for page in self.before.pages(name) if page.request in with_data][:PAGES]

    def like(self, name: str, page: Page) -> list[Page]:
        """Those of the extractor's pages, with the siblings and earlier pages, that are laid out like this one."""
        return [own for own in self.all_of(name) if has_same_layout(own, page)]

    def others(self, name: str) -> dict[Page, Row]:
        """A lone record's saved pages that its run does not read, each with its row. The fullest come first."""
        extractor, own = self.before.extractors[name], self.read_by(name)
        if not isinstance(extractor, Record) or not own:
            return {}
        read = {page.request.url for page in own}
        pages = {page.request.url: page for page in self.like(name, own[0]) if page.request.url not in read}
        rows = {page: extractor.rows(page, [page.root])[0] for page in pages.values()}
        whole = [(page, _plain(row)) for page, row in rows.items() if is_a_record(row)]
        whole.sort(key=lambda pair: -sum(bool(items_of(value)) for value in pair[1].values()))
        return dict(whole[: 2 * PAGES])

    def revisit(self, name: str, like: Document, fetcher: Fetcher) -> list[Revisited]:
        """A few of the `others`, fetched anew, that are laid out `like` this page. None is paid for or may write."""
        if self.before.workflow.writes:
            return []
        rows = {page: row for page, row in self.others(name).items() if _may_be_fetched_beside(page, like)}
        pairs = _fetched_anew(list(rows), fetcher)
        return list(
            islice((Revisited(rows[then], now) for then, now in pairs if has_same_layout(now, like)), PAGES)
        )

    def all_of(self, name: str) -> list[Page]:
        """The saved pages that no other extractor reads."""
        read = {self.trace.number_of(each.page.request): each.name for each in self.before.reads}
        numbers = (n for n, fetch in enumerate(self.trace.fetches) if fetch.ok and read.get(n, name) == name)
        return list(map(self.trace.page, numbers))


def unseen_fields(extractor: Record | Records, pages: Sequence[Document]) -> list[str]:
    """A lone record's fields that have no value on any of these pages."""
    if not isinstance(extractor, Record):
        return []
    rows = [extractor.rows(page, [page.root])[0] for page in pages]
    return [name for name in extractor.fields if not any(is_value(r[name]) and r[name] != [] for r in rows)]


def _may_be_fetched_beside(page: Page, other: Document) -> bool:
    request = page.request
    is_plain = request.method == "GET" and not request.actions and request.via != "firecrawl"
    return is_plain and origin_text(request.url) == origin_text(other.request.url)


def is_a_record(row: Row) -> bool:
    """Whether most of its fields have a value."""
    return 2 * sum(map(is_value, row.values())) > len(row)


def _plain(row: Row) -> Row:
    return {name: None if isinstance(value, Doubt) else value for name, value in row.items()}


def _fetched_anew(pages: Sequence[Page], fetcher: Fetcher) -> Iterator[tuple[Page, Page]]:
    """Each page that is still there, with what it is now."""
    for page in pages:
        try:
            response = fetcher.fetch(page.request)
        except Failure:
            continue
        if response.status == 200 and not leads_elsewhere(page.request.url, response.url):
            yield page, Page(response, page.request)
