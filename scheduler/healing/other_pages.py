"""What a skill's other saved pages, fetched anew, say about a page of one record on which it fails."""

from typing import NamedTuple

from ...compiler.induction.records import has_same_layout
from ...runtime import Page, Record
from ...runtime.fetch import Fetcher
from ...runtime.runner import baselines_as_text, baselines_of, is_url_parameter
from .observed_run import ObservedRun
from .saved_pages import SavedPages, is_a_record, unseen_fields


class Renewal(NamedTuple):
    """Today's `pages` of an extractor, by its name, and the content of a baseline.json that is made from them."""

    pages: dict[str, list[Page]]
    baselines: str


def fails_on_them(saved: SavedPages, learned: ObservedRun, given: ObservedRun, fetcher: Fetcher) -> bool:
    """Whether the script also fails on a page that it was learned from, which is laid out like the given one.

    Its own page then works only because it lacks the field that broke.
    """
    if not given.failed:
        return False
    read = given.failed[0]
    is_alike = any(has_same_layout(own, read.page) for own in learned.pages(read.name)[:1])
    return is_alike and any(run.failed for run in _runs_on_them(saved, given, fetcher))


def renewal_from_them(
    saved: SavedPages, learned: ObservedRun, given: ObservedRun, fetcher: Fetcher
) -> Renewal | None:
    """A baseline from those that still pass every check, if between them they have each field that they used to.

    After a change of design that the script survives, the old baseline takes any new text for a missing value.
    """
    if not given.failed:
        return None
    name, page = given.failed[0].name, given.failed[0].page
    extractor = given.extractors[name]
    is_lone = isinstance(extractor, Record) and len(given.extractors) == 1
    if not is_lone or not is_a_record(extractor.rows(page, [page.root])[0]):
        return None
    healthy = (run for run in [learned, *_runs_on_them(saved, given, fetcher)] if run.outcome.status == "ok")
    pages = [own for run in healthy for own in run.pages(name) if has_same_layout(own, page)]
    if not pages or set(unseen_fields(extractor, pages)) - set(unseen_fields(extractor, saved.all_of(name))):
        return None
    return Renewal({name: pages}, baselines_as_text(baselines_of([extractor], pages)))


def _runs_on_them(saved: SavedPages, failed: ObservedRun, fetcher: Fetcher) -> list[ObservedRun]:
    """The script's run on each, if it reads one page whose address is its only parameter."""
    names, read = list(failed.workflow.defaults), failed.failed[0]
    if len(names) != 1 or not is_url_parameter(names[0]) or len(failed.extractors) > 1:
        return []
    urls = (each.now.request.url for each in saved.revisit(read.name, read.page, fetcher))
    return [ObservedRun(saved.skill, failed.script, fetcher, {names[0]: url}) for url in urls]
