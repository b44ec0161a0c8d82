"""The `review` tool: accept a compiled script, look closer at it, or correct it."""

import json
from typing import Annotated, ClassVar

from pydantic import BeforeValidator

from ...compiler import Declined
from ...compiler.review import (
    AtPlace,
    ReviewAnswer,
    ValueOn,
    answered,
    by_locator,
    markup_around,
    sample_line,
    tried_on,
)
from ...runtime import Failure, Usage
from .answers import without_hints
from .context import OpenReview, ToolContext
from .reviewing import accept, reject, show_review
from .scrape import failure_text
from .tool import Arguments
from .untrusted_text import as_untrusted


def _as_text(given: object) -> object:
    return given if isinstance(given, str) else json.dumps(given)


class _Arguments(Arguments):
    accept: bool = False
    reject: str = ""
    look: int = 0
    url: str = ""
    field: str = ""
    place: int = 0
    locator: str = ""
    value: Annotated[str, BeforeValidator(_as_text)] = ""
    record: Annotated[str, BeforeValidator(_as_text)] = ""


class ReviewScript:
    """Its description is short, as that is sent on every step. A review explains the arguments."""

    name: ClassVar[str] = "review"
    description: ClassVar[str] = "Answer the review of a script, once you are shown one."
    arguments: ClassVar[type[Arguments]] = _Arguments

    def __init__(self, context: ToolContext) -> None:
        self._context = context

    def __call__(self, arguments: _Arguments) -> str:
        context = self._context
        if (review := context.review) is None:
            raise Usage(f"There is no script to review. Give your answer to {context.answer_tool} first.")
        if arguments.field:
            return self._corrected(review, arguments)
        if arguments.place or arguments.locator or arguments.value:
            raise Usage("Name the field that is to be corrected.")
        if arguments.reject:
            return reject(context, arguments.reject)
        if arguments.look:
            return as_untrusted(markup_around(context.trace, review.shown.place(arguments.look)))
        if arguments.url and not arguments.accept:
            return self._tried(review, arguments.url)
        if not arguments.accept:
            raise Usage("Give accept=true, a correction, or reject with the reason.")
        return accept(context, review)

    def _tried(self, review: OpenReview, url: str) -> str:
        try:
            number = self._context.page(url)
        except Failure as failure:
            return failure_text(failure)
        samples, count, problem = tried_on(self._context.trace, review.skill.plan.extractors, number)
        lines = [*map(sample_line, samples), *filter(None, [problem and f"A run would fail: {problem}"])]
        return f"Records read there: {count:,}.\n" + as_untrusted("\n".join(lines))

    def _corrected(self, review: OpenReview, arguments: _Arguments) -> str:
        context, recorder = self._context, self._context.recorder
        try:
            answer = self._answer(review, arguments)
            skill = answered(context.trace, review.skill, answer, lambda view: recorder.compile(of=view))
        except (Declined, Usage) as refusal:
            review.objection = str(refusal)
            said = as_untrusted(without_hints(str(refusal)))
            return f"Error: the script is unchanged.\n{said}\nCorrect it another way, or accept or reject it."
        return show_review(context, skill, list(review.calls), review)

    def _answer(self, review: OpenReview, arguments: _Arguments) -> ReviewAnswer:
        if arguments.place:
            place = review.shown.place(arguments.place)
            return AtPlace(arguments.field, place.fetch, place.address)
        if arguments.locator:
            return by_locator(arguments.field, arguments.locator)
        if not (arguments.url and arguments.value):
            raise Usage('With field, give place, locator, or url and value. For no value, that is "null".')
        return ValueOn(arguments.field, self._context.page(arguments.url), arguments.value, arguments.record)
