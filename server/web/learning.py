"""Learning a skill from example values, with no model."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ...compiler import Declined, Question
from ...compiler.emit import words_for
from ...explorer import Given, learn
from ...explorer.examples import typed_rows
from ...runtime import Row, Usage
from ...runtime.fetch import FreePick
from ..addresses import check_reachable
from ..errors import Error
from ..replies import Json
from ..service import Served
from .request_limits import STRICT, Line, Params, Word, as_texts

router = APIRouter(prefix="/v1", tags=["skills"])

Value = Line | bool | int | float | None
Record = Annotated[dict[Word, Value | list[Value]], Field(min_length=1, max_length=100)]


class Example(BaseModel):
    model_config = STRICT

    url: Line
    values: Record | Annotated[list[Record], Field(min_length=1, max_length=100)]
    """One record that the page describes; or, in a list, some of the page's records, to collect all of them."""


class Answer(BaseModel):
    model_config = STRICT

    question: Line
    """A question's `text`."""
    option: Annotated[int, Field(ge=0, le=100)]
    """The place of the right one in its `options`, from 0."""


class Lesson(BaseModel):
    model_config = STRICT

    examples: Annotated[list[Example], Field(min_length=1, max_length=20)]
    name: Word | None = None
    """By default from the address. No skill is replaced: the next of that name is NAME-2."""
    typed: bool = False
    """Read texts as the command line does, so that "20.25" is a number."""
    params: Params = {}
    public: Annotated[list[Word], Field(max_length=100)] = []
    """Names in the addresses whose values look like keys, and may be stored."""
    drop: Annotated[list[Word], Field(max_length=100)] = []
    max_pages: Annotated[int, Field(ge=1, le=100_000)] | None = None
    fetcher: FreePick = "auto"
    ask: bool = False
    """Keep no skill while there are questions. Send the request again with `answers`."""
    answers: Annotated[list[Answer], Field(max_length=50)] = []


@dataclass(frozen=True, slots=True)
class Asked:
    """The examples allow several readings of `field` at `url`, beside `record`."""

    text: str
    field: str
    url: str
    record: dict[str, Any]
    options: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Learned:
    """`name` is None if nothing was kept, for `ask`. `data` is what the script gave."""

    name: str | None
    data: Any
    script: str
    notes: list[str]
    questions: list[Asked]


class Refusal(Error):
    """`fields` are those at fault, which may go in `drop`."""

    fields: list[str]


@router.post("/learn", response_model=Learned, responses={422: {"model": Refusal}})
def learn_skill(asked: Lesson, service: Served) -> Response:
    examples = [_given(example, asked.typed) for example in asked.examples]
    check_reachable((example.url for example in examples), service.settings.allow)
    answers = {answer.question: answer.option for answer in asked.answers}

    def answer(question: Question) -> int | None:
        if (option := answers.get(str(question))) is not None and option >= len(question.options):
            raise Usage(f"The question on {question.field} has no option {option}. They count from 0.")
        return option

    try:
        with service.jobs:
            skill = learn(
                examples, params=as_texts(asked.params), drop=asked.drop, max_pages=asked.max_pages,
                fetcher=asked.fetcher, public=asked.public, allowed=service.settings.allow, ask=answer,
            )  # fmt: skip
    except Declined as declined:
        return Json(
            Refusal(error=service.mask(str(declined)), reason="declined", fields=declined.fields), 422
        )
    questions = [Asked(str(q), q.field, q.url, q.record, q.options) for q in skill.questions]
    waiting = [question for question in questions if asked.ask and question.text not in answers]
    name = None if waiting else service.shelf.add(skill, asked.name or words_for(examples[0].url))
    notes = list(map(service.mask, skill.notes))
    return Json(Learned(name, skill.data, skill.script, notes, waiting or questions))


def _given(example: Example, typed: bool) -> Given:
    rows: list[Row] = list(example.values) if isinstance(example.values, list) else [example.values]
    if not any(value not in (None, "", []) for row in rows for value in row.values()):
        raise Usage("Give some values as the page shows them, such as a name and a price.")
    if typed:
        texts = typed_rows(
            [{name: cell for name, cell in row.items() if isinstance(cell, str)} for row in rows]
        )
        rows = [row | read for row, read in zip(rows, texts, strict=True)]
    return Given(example.url.strip(), rows if isinstance(example.values, list) else rows[0])
