"""Learning with no examples: a proposal is chosen, and compiled without the columns that do not hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from ...compiler import Declined, Example, Skill, Steps, Undecided
from ...compiler.proposals import Choose, Lesson, Proposal, lesson_for, proposals_for
from ...runtime import Page
from ...runtime.checks import error_from_body, error_from_payload, error_from_title
from ..recording import Recorder
from .fetching import LOG_IN

_BY_EXAMPLE = "Give some of its values as the page shows them, such as name='Copper kettle' price=349.50."
ESSENTIAL = ("title", "name", "url", "price", "date")
UNSTEADY = "it is not read alike on all the pages"


@dataclass
class Proposer:
    """Learns what a page is about. `wanted` are fields that the skill must have, and `drop` ones that it must not."""

    wanted: Sequence[str] = ()
    drop: Sequence[str] = ()
    choose: Choose | None = None
    steps: Steps | None = None
    _lesson: Lesson | None = None  # A second try, in a browser, keeps what was chosen.

    def learn(self, recorder: Recorder, number: int) -> Skill:
        """The skill for page number `number`. Raises `Declined`."""
        lesson = self._lesson = self._lesson or lesson_for(self._chosen(recorder.trace.page(number)))
        if self.steps:
            recorder.trace.append(self.steps)
        skill = self._compiled(recorder, number, lesson)
        recorder.trace.append(Example(fetch=number, expected=lesson.expected))
        skill.notes[:0] = lesson.notes
        return skill

    def _chosen(self, page: Page) -> Proposal:
        if notice := error_from_title(page) or error_from_payload(page):
            raise Declined(notice.message)
        proposals = proposals_for(page)
        if (best := next(proposals, None)) is None:
            raise _nothing_on(page)
        offered = self._offered(best, proposals)
        if (first := next(offered, None)) is None:
            raise Declined(
                f"No {' and '.join(self._needed) or 'list'} was found for the {best.subject} on {page.url}, which has "
                f"{', '.join(best.names)}. {_BY_EXAMPLE}",
                invented=True,
            )
        first = first.drop(*self.drop) if self.drop else first
        if (chosen := self.choose(chain([first], offered)) if self.choose else first) is None:
            raise Declined(f"No proposal was taken. {_BY_EXAMPLE}")
        return chosen

    def _offered(self, best: Proposal, others: Iterator[Proposal]) -> Iterator[Proposal]:
        """Those with the wanted fields. A lesser list, or one on a product's page, has other things' prices."""
        proposals = (each for each in chain([best], others) if each.subject == "list" or not self.steps)
        if self._needed:
            is_a_thing = best.subject not in ("list", "article", "record") and not self.steps
            proposals = islice(proposals, 1 if is_a_thing or best.subject == "list" else 2)
        return filter(None, (proposal.having(self._needed) for proposal in proposals))

    @property
    def _needed(self) -> list[str]:
        steps = self.steps or Steps()
        named = [*self.wanted, *steps.fields, steps.of]
        return list(dict.fromkeys(filter(None, named)))

    def _compiled(self, recorder: Recorder, number: int, lesson: Lesson) -> Skill:
        """Compiles until no column is at fault. Each try is on a view, and leaves only its pages in the trace."""
        while True:
            self._check_complete(lesson)
            view = recorder.trace.seen_as(recorder.trace.task)
            view.events = [*view.events, Example(fetch=number, expected=lesson.expected)]
            spare = [name for name in lesson.names if name not in (*ESSENTIAL, *self._needed)]
            try:
                skill = recorder.compile(of=view)
            except Declined as declined:
                at_fault = [name for name in _at_fault(declined, spare) if name in lesson.names]
                if not at_fault or len(at_fault) == len(lesson.names):
                    declined.fields = []  # The user named none, so has none to correct.
                    raise
            else:
                unsteady = {*skill.withheld, *(question.field for question in skill.questions)}
                at_fault = [name for name in spare if name in unsteady]
                if not at_fault or len(at_fault) == len(lesson.names):
                    return skill
            lesson.leave_out(at_fault, UNSTEADY)

    def _check_complete(self, lesson: Lesson) -> None:
        lost = [name for name in lesson.left_out if name in self._needed or not lesson.names]
        if lost:
            raise Declined(f"{lost[0]} could not be learned: {lesson.left_out[lost[0]]}. {_BY_EXAMPLE}")


def _at_fault(declined: Declined, spare: list[str]) -> list[str]:
    """The fields that a refusal names. If it names none, and is not about the list's length: the spare ones."""
    if isinstance(declined, Undecided):
        return [question.field for question in declined.questions]
    is_about_fields = type(declined) is Declined and "--max-pages" not in str(declined)
    return declined.fields or (spare if is_about_fields else [])


def _nothing_on(page: Page) -> Declined:
    if notice := error_from_body(page):
        return Declined(LOG_IN) if notice.kind == "logged-out" else Declined(notice.message, invented=True)
    return Declined(
        f"{page.url} shows no list, product, job, event or article to propose. {_BY_EXAMPLE}", invented=True
    )
