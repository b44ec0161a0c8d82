"""The `format_output` tool: check an answer and compile it, or send it back with the reason."""

import json
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, cast

from pydantic import BeforeValidator, Field

from ...compiler import Answer, Declined, Example, Fixed, Skill, Steps, Through, Trace
from ...compiler.slice import holds_all
from ...compiler.trace import Days
from ...compiler.values import scalars_of
from ...runtime import Usage
from ...runtime.fetch import origin_of
from ..examples import with_browser_fallback
from .addresses import site_of
from .answers import (
    answer_in,
    as_shown,
    check_fits,
    check_given,
    check_read_once,
    check_same,
    is_for_the_user,
    wanted_schema,
    without_hints,
)
from .completeness import empty_fields, lists_in, missing_records
from .context import ToolContext
from .drafts import AnswerEvent, rendered_again, view_of
from .files import Recipe
from .former_prices import struck_out
from .provenance import obstacles, shell_step
from .references import Resolved, resolved
from .requested_fields import left_out
from .reviewing import show_review
from .steps import StepArguments, applied, combined, unasked
from .tool import Arguments, keyed, listed

ATTEMPTS = 5

_COPY = (
    "Copy values exactly from a page that you scraped. If one is on another page, scrape that page first. "
    "For a sum or a count, give three records and use aggregate."
)
_SAMPLE = "The answer has only some examples of the list."
_EXAMPLES = 20  # records


class _Data(Arguments):
    data: dict[str, Any] | list[Any] | str | int | float = Field(
        description="A record, a list of records, or the path of a file in /data. Paths may stand in a list or object."
    )
    only_examples: bool = Field(False, description="True if data has only some records of a wanted list.")
    days: Annotated[dict[str, str], BeforeValidator(keyed)] = Field(
        {}, description='Dates in addresses that move on: {"since": "7 days ago"}.'
    )


class AnswerArguments(StepArguments, _Data):
    fixed: bool = Field(False, description="Only to answer a doubt.")
    no_fields: Annotated[list[str], BeforeValidator(listed)] = Field(
        [], description="Only to answer a doubt."
    )


class _Incomplete(Exception):
    """The answer has gaps that the model has not been told of yet."""

    pass


class FormatOutput:
    name: ClassVar[str] = "format_output"
    description: ClassVar[str] = (
        "Give the answer, with values copied from pages. Use the other options only if the task asks for them."
    )
    arguments: ClassVar[type[Arguments]] = AnswerArguments

    def __init__(self, context: ToolContext) -> None:
        self._context = context
        self._attempts = 0
        self._warned: set[str] = set()
        self._has_doubted = False  # whether the model has been told of a doubt
        self._guessed: set[str] = set()  # words of the task that were taken for fields
        self._no_fields: list[str] = []  # those of them that the model says are none
        self._stands = False  # whether the latest answer is good, but for compiling

    def __call__(self, arguments: AnswerArguments) -> str:
        context = self._context
        self._attempts, self._stands = self._attempts + 1, False
        earlier, context.review = context.review, None
        if earlier:
            context.notes = []  # They were about the answer before.
        for name in sorted(self._guessed.intersection(arguments.no_fields).difference(self._no_fields)):
            self._no_fields.append(name)
            context.tried.pop(name, None)
        try:
            skill = self._compiled(arguments)
        except _Incomplete as gaps:
            context.tell(f"Sent back: {gaps}")
            return (
                f"Error: the answer looks incomplete. {gaps}\nMend that (extract reads a whole list). If it cannot "
                "be mended, or the task wants it so, make the same call again."
            )
        except (Declined, Usage) as refusal:
            return self._sent_back(refusal if isinstance(refusal, Declined) else Declined(str(refusal)))
        context.gaps += [remark for remark in struck_out(context, context.answer) if remark in self._warned]
        if skill and (context.wants_skill or skill.questions):
            return show_review(context, skill, [arguments], earlier)
        context.skill, context.accepted, context.refusal = skill, True, None
        return "Accepted."

    def _compiled(self, arguments: AnswerArguments) -> Skill | None:
        context, trace = self._context, self._context.trace
        if arguments.days:
            trace.append(Days(named=arguments.days))
        given, own = resolved(context.files, answer_in(trace, arguments.data)), arguments.steps(trace)
        recipes = [file.recipe for file in given.files if file.recipe and file.recipe.through.lists]
        if not (through := arguments.lists(context)).lists and recipes:
            through = recipes[0].through
        if through.lists != trace.through:
            trace.append(through)
        if (
            arguments.fixed and self._has_doubted and not trace.all(Fixed)
        ):  # Small models fill in every option.
            trace.append(Fixed())
        if any(file.made_by != "worker" for file in given.files):
            return self._of_files(given, own)
        return self._of_values(given.whole, own, only_examples=arguments.only_examples)

    def _of_values(self, data: Any, own: Steps, *, only_examples: bool) -> Skill | None:
        """The model wrote the answer's values out. `own` are the steps that it asked for."""
        context, trace = self._context, self._context.trace
        steps = context.steps or (own if only_examples or own != Steps() else None)
        in_force = steps or next(reversed(trace.all(Steps)), None)
        if totalled := bool(in_force and in_force.aggregate):
            data = _records_in(data)
        else:
            is_lone = steps and isinstance(data, dict) and (wanted_schema(trace) or {}).get("type") == "array"
            data = [cast("Any", data)] if is_lone else cast("Any", data)
            check_fits(trace, as_shown(trace, data, in_force), sample=in_force is not None)
        told: list[AnswerEvent] = [*filter(None, [in_force]), Answer(data=data)]
        try:
            blocked = obstacles(context, data)
            missing = (
                [_SAMPLE]
                if in_force or trace.through
                else list(missing_records(trace, data, list(context.shown)))
            )
            if not totalled:
                self._keep(data, missing)
                self._check_asked(data)
            self._check_complete([*empty_fields(data), *struck_out(context, data)])
            if not context.wants_skill and in_force is None and not trace.through:
                return self._check_complete(missing)
            if blocked:
                raise Declined("\n".join(blocked))
            skill = self._past_the_first_screen(self._skill(self._view(told)), data, told)
        finally:
            for event in told:
                trace.append(event)
        if in_force in (None, Steps()):
            check_given(trace, skill, data)
        return self._kept(skill, None if totalled else data)

    def _past_the_first_screen(self, skill: Skill, data: Any, told: list[AnswerEvent]) -> Skill:
        """If a browser shows that scripts load more of the list, that is the skill, and `told` becomes its examples."""
        context, trace = self._context, self._context.trace
        events: list[AnswerEvent] = []

        def in_browser() -> Skill:
            others, number = skill.plan.readings[1:], skill.plan.sources[0].hops[-1].fetch
            if others or lists_in(data) != [data] or trace.all(Answer) or trace.all(Example):
                raise Declined("Give the list to extract to have that checked.")
            rows = [row for row in data if holds_all(trace.page(number), row)][:_EXAMPLES] or data[:_EXAMPLES]
            events[:] = (
                Example(fetch=rendered_again(context, number), expected=rows),
                skill.plan.stated or Steps(),
            )
            return self._skill(self._view(events))

        if (best := with_browser_fallback(lambda: skill, in_browser, trace, context.tell)) is not skill:
            told[:] = events
        return best

    def _of_files(self, given: Resolved, own: Steps) -> Skill | None:
        """The files already hold the whole answer. The skill has to give the same from their examples."""
        context, trace = self._context, self._context.trace
        recipes = [file.recipe for file in given.files if file.recipe]
        steps = combined(recipes[0].steps, own) if recipes else own
        whole = as_shown(trace, applied(own, given.whole), steps)
        check_fits(trace, whole, is_a_figure=bool(steps.aggregate))
        blocked = obstacles(context, given.examples)
        blocked = [shell_step(file.about) for file in given.files if file.made_by == "shell"] or blocked
        self._keep(whole, [])
        if not own.aggregate:
            self._check_asked(given.examples)
        self._check_complete([*empty_fields(whole), *struck_out(context, given.examples)])
        if not context.wants_skill:
            return None
        if blocked or not recipes:
            raise Declined(
                "\n".join(blocked) or "The answer is one of the user's files, and a skill reads only pages."
            )
        if any(recipe.steps != recipes[0].steps for recipe in recipes):
            raise Declined(
                f"The files were made with different options. Give the options to {self.name} instead."
            )
        return self._kept(self._of_recipes(recipes, steps, given.examples, whole), None)

    def _of_recipes(self, recipes: list[Recipe], steps: Steps, examples: Any, whole: Any) -> Skill:
        """A plain list is learned on the very pages that `extract` used. Any other shape is an answer like the rest."""
        trace = self._context.trace
        is_plain = examples == [row for recipe in recipes for row in recipe.examples]
        sites = {site_of(trace.fetches[recipe.page].url) for recipe in recipes}
        if is_plain and len(sites) == len(recipes) and not (trace.all(Answer) or trace.all(Example)):
            events = [*(Example(fetch=recipe.page, expected=recipe.examples) for recipe in recipes), steps]
            [first, *others] = recipes
            is_same = not others and (steps, trace.through) == (first.steps, first.through.lists)
            drafted = first.skill_for(trace) if is_same and not trace.all(Fixed) else None
            check_same(trace, skill := drafted or self._skill(self._view(events)), whole)
            for event in events:
                trace.append(event)
            return skill
        trace.append(steps)
        trace.append(Answer(data=examples))
        check_same(trace, skill := self._skill(), whole)
        return skill

    def _view(self, events: Sequence[AnswerEvent]) -> Trace:
        trace = self._context.trace
        return view_of(trace, trace.task, [*trace.all(Through)[-1:], *events])

    def _skill(self, view: Trace | None = None) -> Skill:
        skill = self._context.recorder.compile(of=view)
        is_a_figure = any(steps.aggregate for steps in skill.plan.all_steps)
        check_fits(self._context.trace, skill.data, is_a_figure=is_a_figure)
        check_read_once(self._context.trace, skill)
        return skill

    def _keep(self, data: Any, missing: list[str]) -> None:
        """This is the answer, even if no skill comes of it."""
        self._context.answer, self._context.gaps = data, [*missing, *empty_fields(data)]
        self._stands = _SAMPLE not in missing

    def _kept(self, skill: Skill, data: Any) -> Skill:
        self._keep(skill.data, [])
        self._has_doubted |= bool(skill.doubts)
        self._context.notes += self._omissions(skill, data)
        return skill

    def _check_asked(self, data: Any) -> None:
        """No skill is made without a field that the task asks for, unless the user drops it."""
        context = self._context
        if not (names := left_out(context.trace, data, context.tried, self._no_fields)):
            return
        context.gaps.append(gap := f"The task asks for {', '.join(names)}, which the answer lacks.")
        self._guessed.update(name for name in names if name not in context.tried)
        if context.wants_skill:
            raise Declined(f"{gap} Each field needs the task's word for it as its name.", names)
        self._check_complete([gap])

    def _check_complete(self, gaps: list[str]) -> None:
        """Each gap is sent back once. If the model holds to its answer, the user is told of it."""
        if not self._warned.issuperset(gaps):
            self._warned.update(gaps)
            raise _Incomplete(" ".join(gaps))

    def _omissions(self, skill: Skill, data: Any) -> Iterator[str]:
        """What the user may have wanted, and the skill does not give."""
        trace = self._context.trace
        for steps in trace.all(Steps)[-1:]:
            yield from unasked(self._context, steps)
        if (
            any(file.made_by == "user" for file in self._context.files.values())
            and self.name == FormatOutput.name
        ):
            yield "The skill does not read your files. If they change, explore again."
        kept = {name.rpartition(".")[2] for name, _ in scalars_of(data)}
        if kept and (lost := [name for name in self._context.tried if name.rpartition(".")[2] not in kept]):
            yield f"The agent left out {', '.join(lost)}, which could not be read from the pages."
        read = {
            origin_of(trace.fetches[hop.fetch].url) for source in skill.plan.sources for hop in source.hops
        }
        if self._no_fields:
            yield f"The agent took the task's words {', '.join(self._no_fields)} for no field."
        if len(trace.task.urls) > 1:
            for url in trace.task.urls:
                if origin_of(url) not in read:
                    yield f"The skill reads nothing from {url}."

    def _sent_back(self, declined: Declined) -> str:
        context, again = self._context, str(declined) == self._context.refusal
        context.refusal, context.fields = str(declined), [name for name in declined.fields if name]
        context.tried |= dict.fromkeys(context.fields)
        given = [name for answer in context.trace.all(Answer)[-1:] for name, _ in scalars_of(answer.data)]
        if given and set(given) <= set(context.fields):
            context.fields = []  # Dropping them would leave nothing.
        if again and self._stands:
            context.accepted = True
            return "Accepted, with no script."
        if is_for_the_user(declined):
            context.stop_reason = "The answer does not compile."
        elif self._attempts >= ATTEMPTS:
            context.stop_reason = f"The agent's answer was refused {ATTEMPTS} times. The last time:"
        return self._advice(declined)

    def _advice(self, declined: Declined) -> str:
        """The tool's result for a refused answer: why, and what to do next."""
        context, refusal = self._context, str(declined)
        lines = ["Error: " + without_hints(refusal)]
        if declined.invented:
            lines.append(_COPY)
        if not context.steps and any(steps != Steps() for steps in context.trace.all(Steps)[-1:]):
            lines.append(
                "Your options stay in force until you give others. For none, give only_examples=true."
            )
        if guessed := sorted(self._guessed.intersection(declined.fields)):
            lines.append(
                f"If those words name no field at all, add no_fields={json.dumps(guessed, ensure_ascii=False)}."
            )
        lines += [gap for gap in context.gaps if self._stands and gap not in refusal]
        lines.append(f"Mend this, and call {self.name} again.")
        if self._stands:
            lines.append("If it cannot be mended, make the same call again: the answer then has no script.")
        return "\n".join(lines)


def _records_in(data: Any) -> Any:
    if isinstance(data, dict):
        return next(iter(lists_in(data)), [cast("Any", data)])
    if not isinstance(data, list):
        raise Declined("With aggregate, data is a few of the records to add up, not the figure itself.")
    return cast("Any", data)
