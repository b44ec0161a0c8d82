"""What the compiler gives instead of a skill: a need that the explorer can meet, or a refusal."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, Literal

from ..runtime.fetch import Request
from ..runtime.locators import Locator
from ..runtime.outcome import Failure
from ..runtime.paging import Paging
from ..runtime.runner import Records
from .trace import Trace
from .values import shown


@dataclass
class NeedPages(Exception):
    """These pages, which page number `parent` leads to."""

    requests: Sequence[Request]
    parent: int


@dataclass
class NeedList(Exception):
    """The rest of the lists that begin on the pages with the numbers `firsts`."""

    firsts: Sequence[int]
    records: Records
    next: Locator | Paging | None


Need = NeedPages | NeedList


class Declined(Failure):
    """No skill can be made from this. `fields` are the ones at fault, which the user may drop."""

    status = "partial"

    def __init__(self, message: str, fields: Sequence[str] = (), *, invented: bool = False) -> None:
        super().__init__(message, "declined")
        self.fields = list(fields)
        # Whether a value is on no page at all, so that the data itself is not to be trusted.
        self.invented = invented


class Undecided(Declined):
    """Two readings differ on too many records for a skill to keep both. A reply to a question may settle it."""

    def __init__(self, questions: "Sequence[Question]") -> None:
        super().__init__(f"{questions[0]} Add that record as an example, with the right value.")
        self.questions = list(questions)


class CutShort(Declined):
    """A browser could not follow a list, so what plain requests give may be only its start."""


@dataclass(frozen=True, slots=True)
class Question:
    """Readings of `field` agree on the examples, and give these `options` on page number `fetch`.

    `record` has the other fields there. The first option is the one that the skill gives.
    """

    field: str
    fetch: int
    url: str
    record: dict[str, Any]
    in_list: bool
    options: tuple[Any, ...]

    def __str__(self) -> str:
        names = (shown(value, 50) for value in self.record.values() if isinstance(value, str))
        hint = next((f" in the record {name}" for name in names), "")
        texts = ["nothing" if option is None else repr(option) for option in self.options]
        # Long options that begin alike are shown from where they part.
        alike = next((at for at, marks in enumerate(zip_longest(*texts)) if len(set(marks)) > 1), 0)
        options = " or ".join(f"…{text[alike - 20 :]:.80}" if alike > 60 else text[:80] for text in texts)
        return f"{self.field} could be {options}{hint if self.in_list else ''} on {self.url}."


@dataclass(frozen=True, slots=True)
class Doubt:
    """Something that the skill may have wrong on later days. `remedy` says how a model's tool call settles it.

    frozen: it repeats a choice that was made from today's list. incomplete: it reads only some of a list's links.
    unclear: several rules give the answer. guess: it goes by the likeliest. `fetch` is the number of the list's page.
    """

    kind: Literal["frozen", "incomplete", "unclear", "guess"]
    text: str
    remedy: str = ""
    fetch: int | None = None

    @property
    def blocks(self) -> bool:
        """Whether no skill is written until it is settled."""
        return self.kind != "guess"

    def __str__(self) -> str:
        return self.text


class Unsettled(Declined):
    """The skill gives today's data, and these doubts keep it from being written."""

    def __init__(self, doubts: Sequence[Doubt]) -> None:
        super().__init__("\n".join(f"{doubt.text} {doubt.remedy}".rstrip() for doubt in doubts))
        self.doubts = list(doubts)


@dataclass
class Context:
    """What the passes share. When `final`, nothing more will be fetched, so they make do with the trace."""

    trace: Trace
    final: bool
    notes: list[str] = field(default_factory=list[str])
    questions: list[Question] = field(default_factory=list[Question])
    doubts: list[Doubt] = field(default_factory=list[Doubt])
    # For the first pages of lists, how they go on, where a browser has shown that.
    paging: dict[int, Paging | None] = field(default_factory=dict[int, Paging | None])

    @property
    def may_fetch(self) -> bool:
        return not self.final and self.trace.task.max_pages != 1

    def apart(self) -> "Context":
        """A context for an attempt whose remarks count only if it succeeds."""
        return replace(self, notes=[], questions=[], doubts=[])

    def take_in(self, other: "Context") -> None:
        if other is not self:
            self.notes += other.notes
            self.questions += other.questions
            self.doubts += other.doubts

    def fetched(self, requests: Sequence[Request], parent: int) -> list[int | None]:
        """Each request's page number, or None where there is no page. Raises `NeedPages` for untried ones."""
        numbers = [self.trace.number_of(request) for request in requests]
        untried = [request for request, number in zip(requests, numbers, strict=True) if number is None]
        if untried and self.may_fetch:
            raise NeedPages(list(dict.fromkeys(untried)), parent)
        return [
            number if number is not None and self.trace.fetches[number].ok else None for number in numbers
        ]
