"""The `extract` tool: from a few records of a list, the compiler reads all of them into a file."""

import json
from typing import Any, ClassVar, cast
from urllib.parse import urlsplit

from pydantic import Field

from ...compiler import Declined, Skill, Steps, Through, check_grounded
from ...compiler.induction.records import claimed_total
from ...compiler.values import rows_of
from ...runtime import Failure, Usage
from .answers import answer_in, wanted_of, without_hints
from .completeness import blanks
from .context import ToolContext
from .drafts import learned
from .files import File, Recipe, dumped
from .format_output import AnswerArguments, FormatOutput
from .scrape import failure_text
from .steps import StepArguments, only_repeats, unasked
from .tool import Arguments
from .untrusted_text import as_untrusted
from .view import shown

_EXAMPLES = 20
_LINE = 300  # characters of a record
_OWN_PAGE = "through names this very page. To read the pages that it links to, scrape one, and extract there."


class _Records(Arguments):
    url: str = Field(description="The list's page, which you have scraped.")
    records: list[Any] | dict[str, Any] | str = Field(
        description='Its first three records, with their values, as in [{"title": "Emma", "year": 1815}, ...].'
    )


class _Arguments(StepArguments, _Records):
    pass


class Extract:
    name: ClassVar[str] = "extract"
    description: ClassVar[str] = (
        "Read a whole list, on all its pages, into a file, from three records with every field that the task wants. "
        "Filter, sort or aggregate only if the task asks for it."
    )
    arguments: ClassVar[type[Arguments]] = _Arguments

    def __init__(self, context: ToolContext, worker: str | None = None) -> None:
        self._context, self._worker = context, worker

    def __call__(self, arguments: _Arguments) -> str:
        context, trace = self._context, self._context.trace
        if context.review:
            context.review.objection = "It had begun another answer."
        records, steps = (
            _records(answer_in(trace, arguments.records)),
            context.steps or arguments.steps(trace),
        )
        if is_echoed := not context.steps and only_repeats(trace, steps, len(records)):
            steps = steps.model_copy(update={"top": None})
        try:
            through = arguments.lists(context)
            number = context.page(arguments.url)
        except Failure as failure:
            return failure_text(failure)
        if empty := [name for name, count in blanks(records).items() if count == len(records)]:
            context.tried |= dict.fromkeys(empty)
            raise Usage(
                f"No record has a value for {', '.join(empty)}. If it is on the records' own pages, scrape those and "
                "fill it in. If it is further down the list, add that record. If it is nowhere, leave it out."
            )
        own = [each for each in through.lists if each.fetch == number]
        if any(each.steps != Steps() for each in own):
            return f"Error: {_OWN_PAGE} To pick its own records, give where, sort and top outside through."
        through = Through(lists=[each for each in through.lists if each not in own])
        leading = wanted_of(trace, through)
        records = [leading | record for record in records]
        try:
            check_grounded(trace, records)
            skill, number = learned(context, number, records, steps, through)
        except Declined as declined:
            context.tried |= dict.fromkeys(filter(None, declined.fields))
            if declined.invented and number not in context.shown:
                return (
                    f"Error: those records are not on the page. Copy some from it.\n{shown(context, number)}"
                )
            advice = "Scrape the page, and copy its records exactly." if declined.invented else "Mend this."
            return f"Error: {without_hints(str(declined))}\n{advice} Then call extract again."
        data = skill.data
        rows = None if steps.aggregate and type(data) is dict else rows_of(skill.data)
        about = "one figure" if rows is None else f"{_counted(rows)} of {', '.join(records[0])}"
        recipe = Recipe(number, records, steps, through, skill, len(trace.fetches))
        file = File(dumped(skill.data), "extract", about, recipe, self._worker)
        address = urlsplit(arguments.url.strip())
        path = context.files.add(
            address.path.strip("/").rpartition("/")[2] or address.hostname or "", ".json", file
        )
        remarks = self._remarks(number, rows, steps, through) if rows is not None else []
        remarks += [
            f"{note} If it is not wanted, extract again without it." for note in unasked(context, steps)
        ]
        if own:
            remarks.append(f"{_OWN_PAGE} Here it was left out.")
        if is_echoed:
            remarks.append(
                "top is left out, as the task names no such count. If it does, give one record more."
            )
        earlier, onward = context.review, self._onward(arguments, path, in_doubt=bool(remarks))
        is_reviewed = context.review not in (None, earlier)  # A review shows more than a sample does.
        sample = [] if is_reviewed else [as_untrusted(_sample(skill, rows))]
        return "\n".join([f"Saved {about} to {path}.", *sample, *remarks, onward])

    def _onward(self, arguments: Any, path: str, *, in_doubt: bool) -> str:
        if self._worker:
            return "Name it in your report."
        return f'To answer, call {self._context.answer_tool} with data="{path}".'

    def _remarks(self, number: int, rows: list[Any], steps: Steps, through: Through) -> list[str]:
        remarks = [f"{name} is empty in {count:,} of them." for name, count in blanks(rows).items()]
        total = None if through.lists else claimed_total(self._context.trace.page(number))
        if total and total != len(rows) and steps == Steps() and not self._context.trace.task.max_pages:
            remarks.append(f"The page claims {total:,} records.")
        return remarks


class _FinalArguments(_Arguments):
    is_answer: bool = Field(False, description="True ends the task with this list as its answer.")


class ExtractToAnswer(Extract):
    """The main agent's `extract`. Where the list is the whole answer, it saves a step, and so a third of the
    tokens.
    """

    arguments: ClassVar[type[Arguments]] = _FinalArguments

    def __init__(self, context: ToolContext, format_output: FormatOutput) -> None:
        super().__init__(context)
        self._format_output = format_output

    def _onward(self, arguments: _FinalArguments, path: str, *, in_doubt: bool) -> str:
        if (
            arguments.is_answer
            and (self._context.wants_skill or not in_doubt)
            and len(self._context.trace.task.urls) < 2
        ):
            return self._format_output(AnswerArguments.model_validate({"data": path}))
        return super()._onward(arguments, path, in_doubt=in_doubt)


def _records(given: Any) -> list[Any]:
    records = cast("list[Any]", given) if isinstance(given, list) else [given]
    if not records or not all(isinstance(record, dict) and record != {} for record in records):
        raise Usage('records is a list of objects, such as [{"name": "Tin kettle", "price": 12.35}, ...].')
    return records[:_EXAMPLES]


def _counted(rows: list[Any]) -> str:
    return "1 record" if len(rows) == 1 else f"{len(rows):,} records"


def _sample(skill: Skill, rows: list[Any] | None) -> str:
    """The ends of the list, and what the compiler was unsure of."""
    ends = [skill.data] if rows is None else rows if len(rows) <= 3 else [rows[0], ..., rows[-1]]
    lines = ["..." if row is ... else json.dumps(row, ensure_ascii=False)[:_LINE] for row in ends]
    doubts = [f"{question} The file has the first, or lacks that record." for question in skill.questions[:2]]
    return "\n".join([*lines, *doubts, *skill.notes[:2]])
