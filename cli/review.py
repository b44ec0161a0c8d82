"""wellworn review, and the same review at the end of `learn`."""

import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from ..compiler import Declined, Skill, Trace, compile_trace
from ..compiler.review import (
    AtPlace,
    Review,
    ReviewAnswer,
    answered,
    as_lines,
    by_locator,
    markup_around,
    review_of,
    review_of_folder,
)
from ..compiler.trace import Fixed
from ..compiler.verify import is_edited
from ..runtime import Usage, load_workflow
from ..runtime.runner.terminal import say
from .authoring import confirmer, tell_declined, tell_written, write_skill
from .skill_type import SKILL

_HOW = (
    "Press Enter to accept. Or type FIELD N to read a field at place [N], FIELD css:SELECTOR (or label:, column:, "
    "path:), look N for the markup there, or no to write nothing."
)


@click.command("review")
@click.argument("skill", type=SKILL)
@click.argument("field", required=False)
@click.argument("where", required=False, metavar="[PLACE|LOCATOR]")
@click.option("--look", type=click.IntRange(1), metavar="PLACE", help="Print the markup around this place.")
@click.option("--force", is_flag=True, help="Correct a script that has been edited, and lose those edits.")
def command(skill: Path, field: str | None, where: str | None, look: int | None, force: bool) -> int:
    """Show what a skill does, and where it reads each field on its saved pages. This fetches nothing.

    To correct a field, give it with a place's number, or with a css:, label:, column: or path: locator. The skill is
    then learned again.

    \b
      wellworn review workflows/shop
      wellworn review workflows/shop price 3
      wellworn review workflows/shop price 'label:Our price'
    """
    from ..explorer import learn_more

    review, trace = review_of_folder(skill := load_workflow(skill).folder)
    if look:
        say(markup_around(trace, review.place(look)), err=False)
        return 0
    if field is None:
        say("\n".join(_lines(review)), err=False)
        return 0
    if where is None:
        raise Usage(f"Say where {field} is: a place's number, or a locator such as css:.price.")
    if is_edited(skill) and not force:
        raise Usage(f"The script in {skill} has been edited. Add --force to lose those edits.")
    try:
        answer = _answer(review, field, where)
        corrected = learn_more(skill, [], answer=answer, confirm=confirmer(False), tell=say)
        corrected.write(skill, replace=True)
    except Declined as declined:
        say(f"{skill} is unchanged. {declined}")
        return 1
    tell_written(corrected, skill)
    return 0


def write_reviewed(skill: Skill, folder: Path, *, replace: bool) -> int:
    """Writes a skill that was just learned, after its review if there is a terminal. Gives the exit code."""
    try:
        if sys.stdin.isatty() and sys.stderr.isatty():
            skill = _reviewed(skill)
        write_skill(skill, folder, replace=replace)
    except Declined as declined:
        return tell_declined(declined)
    tell_written(skill, folder)
    return 0


def _reviewed(skill: Skill) -> Skill:
    """The skill that the user accepts. Raises `Declined` if there is none."""
    while True:
        review = review_of(skill)
        say("\n".join(_lines(review)))
        if any(doubt.blocks for doubt in skill.doubts) and click.confirm("Is that meant so?", err=True):
            skill.trace.append(Fixed())
            skill = _compiled(skill.trace)
        skill.check_settled()
        say(_HOW)
        if (corrected := _asked(skill, review)) is None:
            return skill
        skill = corrected


def _asked(skill: Skill, review: Review) -> Skill | None:
    """Asks until the user accepts, which is None, or a correction holds."""
    while (said := click.prompt("Review", default="", show_default=False, err=True).strip()) not in (
        "",
        "y",
        "yes",
    ):
        if said in ("n", "no"):
            raise Declined(
                f"Its trace is in {shlex.quote(str(skill.trace.folder))}." if skill.trace.folder else ""
            )
        try:
            if not (words := re.fullmatch(r"(.+?)\s+(\[?\d{1,9}\]?|\w+:.*)", said)):
                raise Usage(_HOW)
            if words[1] == "look" and words[2].isdecimal():
                say(markup_around(skill.trace, review.place(int(words[2]))))
            else:
                return answered(skill.trace, skill, _answer(review, words[1], words[2]), _compiled)
        except (Usage, Declined) as refusal:
            say(str(refusal))
    return None


def _answer(review: Review, field: str, where: str) -> ReviewAnswer:
    if not (number := re.fullmatch(r"\[?(\d{1,9})\]?", where)):
        return by_locator(field, where)
    place = review.place(int(number[1]))
    return AtPlace(field, place.fetch, place.address)


def _compiled(trace: Trace) -> Skill:
    skill = compile_trace(trace)
    assert isinstance(skill, Skill)
    return skill


def _lines(review: Review) -> Iterator[str]:
    yield from as_lines(review)
    if doubts := [*map(str, review.doubts), *review.notes]:
        yield "Doubts:"
        yield from (f"  {doubt}" for doubt in doubts)
