"""Compiling what has been taught, on all the pages that it leads to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ...compiler import Declined, Example, Skill, Undecided
from ...compiler.review import Review, review_of
from ...compiler.teaching import Taught, adopted
from ...compiler.trace import NoValue, Pin
from ...compiler.values import rows_of
from ...runtime.fetch import Request
from ..examples import open_page, with_browser_fallback
from ..examples.proposed import ESSENTIAL, UNSTEADY
from ..recording import Recorder


@dataclass(frozen=True, slots=True)
class Checked:
    """`pages` are the numbers of a list's pages, or of those that are like a lone record's."""

    taught: Taught
    skill: Skill
    review: Review
    pages: list[int]


def checked(taught: Taught, recorder: Recorder, second: Callable[[], Recorder]) -> Checked:
    """The skill, without the proposed fields that do not hold. `second` records in a browser. Raises a `Failure`."""
    while True:
        try:
            skill = _compiled(taught, recorder, second)
        except Declined as declined:
            asked = (
                [question.field for question in declined.questions] if isinstance(declined, Undecided) else []
            )
            if not (at_fault := _spare(taught, declined.fields) or _spare(taught, asked, but=ESSENTIAL)):
                raise
        else:
            unsteady = [*skill.withheld, *(question.field for question in skill.questions)]
            if not (at_fault := _spare(taught, unsteady, but=ESSENTIAL)):
                break
        taught = replace(
            taught.without(at_fault), left_out={**taught.left_out, **dict.fromkeys(at_fault, UNSTEADY)}
        )
    skill.check_settled()
    if skill.trace.fetches is recorder.trace.fetches and (same := adopted(taught, skill.plan)):
        return Checked(same, skill, review_of(skill), sorted(skill.plan.readings[0].seen))
    return Checked(taught, skill, review_of(skill), [taught.first])


def _spare(taught: Taught, names: Iterable[str], but: Iterable[str] = ()) -> set[str]:
    """Those that were only proposed, unless the list has no others."""
    spare = set(names) & taught.proposed - set(but)
    return spare if taught.own_fields.keys() - spare else set()


def _compiled(taught: Taught, recorder: Recorder, second: Callable[[], Recorder]) -> Skill:
    events, trace = list(taught.events()), recorder.trace
    if trace.fetches[taught.first].via == "browser":
        return _with_events(recorder, events)

    def in_browser() -> Skill:
        """Places on the plain page mean nothing there, so they are not given."""
        other, request = second(), Request(trace.task.urls[0], via="browser")
        number = other.trace.number_of(request)
        if number is None or not other.trace.fetches[number].ok:
            number = open_page(other, request, None)
        rows = [row for event in events if isinstance(event, Example) for row in rows_of(event.expected)]
        example = Example(fetch=number, expected=rows if taught.is_list else rows[0])
        return _with_events(other, [example, *taught.no_values])

    return with_browser_fallback(lambda: _with_events(recorder, events), in_browser, trace, lambda _: None)


def _with_events(recorder: Recorder, events: Iterable[Example | Pin | NoValue]) -> Skill:
    """Compiles a view of the trace, so that only its pages stay there."""
    view = recorder.trace.seen_as(recorder.trace.task)
    view.events = [view.task, *view.events[1:], *events]
    return recorder.compile(of=view)
