"""Opening an address, and what may be collected there."""

from dataclasses import dataclass
from typing import Literal

from ...compiler import Declined
from ...compiler.ground import TextPlace
from ...compiler.page_text import LITTLE_TEXT, TextSkill, length_of
from ...compiler.proposals import Proposal, proposals_for
from ...compiler.teaching import Pages, Taught, from_proposal
from ...runtime import Missing
from ...runtime.checks import error_from_body, error_from_payload, error_from_title
from ...runtime.document import Document
from ...runtime.fetch import Request
from ...runtime.page_text import Noise
from ..examples import has_scripts, open_page
from ..recording import Recorder

_NAMES_SHOWN = 3


@dataclass(frozen=True, slots=True, eq=False)
class WholeText:
    """All of a page's text but its `noise`. `looked` is the skill that several looks gave, once they are taken."""

    first: int
    noise: tuple[Noise, ...] = ()
    looked: TextSkill | None = None


@dataclass(frozen=True, slots=True)
class Subject:
    """A thing to collect: a `proposal`, or with none, a list or a record whose fields are all still to be clicked."""

    kind: Literal["list", "record", "text"]
    words: str
    proposal: Proposal | None = None

    def begun(self, first: int) -> Taught | WholeText:
        if self.kind == "text":
            return WholeText(first)
        return from_proposal(self.proposal, first) if self.proposal else Taught(first, self.kind == "list")


def opened(recorder: Recorder, pages: Pages) -> tuple[int, list[str]]:
    """The number of the task's page, in a browser if its scripts make it, and what to say of it. Raises a `Failure`."""
    task, notes = recorder.trace.task, list[str]()
    number = open_page(recorder, Request(task.urls[0], via=recorder.via(task.urls[0])), None)
    if notice := error_from_title(page := pages[number]) or error_from_payload(page):
        raise Declined(notice.message)
    if task.fetcher == "auto" and is_a_shell(page):
        try:
            shown = open_page(recorder, Request(task.urls[0], via="browser"), None)
            number = shown if length_of(pages[shown]) > length_of(page) else number
        except (Missing, Declined) as failure:
            notes.append(f"What the page's scripts add is not shown. {failure}")
    if said := error_from_body(pages[number]):
        notes.append(f"Check that this is the page that you meant: {said.message}")
    return number, notes


def is_a_shell(page: Document) -> bool:
    """Whether its scripts may make what it is about: it shows little text, and nothing to propose."""
    if not has_scripts(page) or length_of(page) >= LITTLE_TEXT:
        return False
    places = (place for each in proposals_for(page) for column in each.columns for place in column.places)
    return not any(isinstance(place, TextPlace) and not place.element.closest("head") for place in places)


def subjects_on(page: Document) -> list[Subject]:
    """The proposals, the best first, and then what any page has."""
    return [
        *map(_proposed, proposals_for(page)),
        Subject("record", "One record: I click its values"),
        Subject("list", "A list: I click its values"),
        Subject("text", "All of the page's text"),
    ]


def _proposed(proposal: Proposal) -> Subject:
    names = ", ".join(proposal.names[:_NAMES_SHOWN]) + ("…" if proposal.names[_NAMES_SHOWN:] else "")
    if proposal.subject == "list":
        return Subject("list", f"A list of {len(proposal.scopes):,}: {names}", proposal)
    return Subject("record", f"This {proposal.subject}: {names}", proposal)
