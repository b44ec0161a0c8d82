"""A compiled skill's way through its review: shown to the model, then accepted, turned down or left unanswered."""

from collections.abc import Iterator

from pydantic import BaseModel

from ...compiler import Skill
from ...compiler.review import Review, as_lines, review_of
from .context import OpenReview, ToolContext
from .untrusted_text import as_untrusted

_OPENING = (
    "A script gives your answer today. Review it: it will run on later days, when records have come and gone. "
    "Check that it does what the task means, and that each field is read from the right place."
)
_ANSWERS = """\
If it is right, call review with accept=true. To change its records or steps, answer again with other arguments. \
Or call review with:
- look=N, for the markup around place [N]; or url, to try the script on another page
- field and one of: place=N; locator="css:…", "label:…", "column:…" or "path:…"; url and value (and in a list, \
record: some of its words)
- reject="why", if it is wrong and you cannot mend it"""
_NOTES = 4


def show_review(
    context: ToolContext, skill: Skill, calls: list[BaseModel], earlier: OpenReview | None
) -> str:
    """Opens the skill's review, and gives it as a tool's result. Making one of the `calls` again accepts it."""
    review = review_of(skill)
    context.review = OpenReview(skill, review, calls, context.turn)
    context.answer, context.refusal = skill.data, None
    lines = ["The script now:" if earlier else _OPENING, as_untrusted("\n".join(as_lines(review)))]
    if earlier and earlier.skill.script == skill.script:
        if earlier.blocking and not review.doubts:  # The model has seen it, and has answered the doubt.
            return accept(context, context.review)
        lines = ["The script is the same as before."]
    onward = "Call review with accept=true, or correct it." if earlier else _ANSWERS
    return "\n".join([*lines, *_doubts(review, [*review.notes, *context.notes]), onward])


def _doubts(review: Review, notes: list[str]) -> Iterator[str]:
    if said := [*(doubt.text for doubt in review.doubts), *list(dict.fromkeys(notes))[:_NOTES]]:
        yield "Doubts:\n" + as_untrusted("\n".join(said))
    yield from dict.fromkeys(doubt.remedy for doubt in review.doubts if doubt.remedy)
    if any(doubt.blocks for doubt in review.doubts):
        yield "Unless you answer again so, no script is written."
    if review.choices:
        yield "Where two readings differ, give the right one's place. Until then, such records are withheld."


def accept(context: ToolContext, review: OpenReview) -> str:
    """Ends the task with the reviewed skill; or with only the answer, if a doubt blocks the skill."""
    context.review, context.accepted = None, True
    if blocking := review.blocking:
        context.refusal = blocking
        return "Accepted, with no script."
    context.skill = review.skill
    return "Accepted."


def reject(context: ToolContext, why: str) -> str:
    """Ends the task with the answer, and no skill."""
    context.review, context.accepted = None, True
    context.refusal = f"The agent found the script wrong: {context.masked(' '.join(why.split())):.400}"
    return "Accepted, with no script."


def close_unanswered(context: ToolContext) -> None:
    """For a conversation that has ended at a review. The skill is kept unless something speaks against it."""
    if (review := context.review) is None:
        return
    context.review = None
    if review.blocking or review.objection:
        context.refusal = review.blocking or f"The agent could not correct the script: {review.objection}"
        return
    context.skill, context.is_reviewed = review.skill, False
    context.notes.append(
        f"The script is verified, but the agent did not review it. {context.stop_reason or ''}".strip()
        + " Look at it with `wellworn review`."
    )
