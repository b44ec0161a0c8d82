"""The `report` tool: an answer in the model's own words, with its sources. It is also how a worker ends."""

from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from ...compiler import Declined, Reported
from ...compiler.values import without_fields
from ...runtime import Usage
from .addresses import site_of, urls_in
from .answers import answer_in, check_fits, wanted_schema, without_hints
from .completeness import empty_fields, missing_records
from .context import ToolContext
from .files import File, dumped
from .format_output import AnswerArguments, FormatOutput
from .provenance import obstacles
from .references import resolved
from .tool import Arguments, listed

_REPLY = 1_200  # characters of a worker's words that the main agent is shown
_OWN_WORDS = "The answer is in the agent's own words, which no script can repeat."


class _Findings(Arguments):
    text: str = Field(min_length=1)
    data: dict[str, Any] | list[Any] | str | None = Field(
        None, description="Values copied from pages, if any."
    )


class _Arguments(_Findings):
    sources: Annotated[list[str], BeforeValidator(listed)] = Field(
        [], description="The pages that it rests on."
    )
    judged: Annotated[list[str], BeforeValidator(listed)] = Field(
        [], description="The fields of data that are your own judgement."
    )


def pages_read(context: ToolContext) -> list[str]:
    return list(dict.fromkeys(context.trace.page(number).url for number in list(context.shown)))


class Report:
    """The main agent's `report`, which ends the task."""

    name: ClassVar[str] = "report"
    description: ClassVar[str] = (
        "Answer in Markdown, only if the task asks for research, a summary or a judgement. It makes no script."
    )
    arguments: ClassVar[type[Arguments]] = _Arguments

    def __init__(self, context: ToolContext, format_output: FormatOutput) -> None:
        self._context, self._format_output = context, format_output
        self._warned = False

    def __call__(self, arguments: _Arguments) -> str:
        context, trace = self._context, self._context.trace
        sources, data, gaps = self._sources(arguments), None, list[str]()
        if (count := len(set(map(site_of, sources)))) < context.least_sources and context.least_sources > 1:
            sites = "1 site" if count == 1 else f"{count} sites"
            gaps.append(f"It rests on {sites}, and the playbook asks for {context.least_sources}.")
        if arguments.data not in (None, "", [], {}):
            if not arguments.judged:  # It is all from pages, so it may compile.
                said = self._format_output(AnswerArguments.model_validate({"data": arguments.data}))
                if context.accepted or context.review:
                    self._accepted(arguments.text, sources)
                return said
            check_fits(trace, data := resolved(context.files, answer_in(trace, arguments.data)).whole)
            _check_copied(context, without_fields(data, set(arguments.judged)))
            gaps += [*missing_records(trace, data, list(context.shown)), *empty_fields(data)]
        elif wanted_schema(trace):
            raise Usage("The task has a schema, so the answer needs data that fits it.")
        if gaps and not self._warned:
            self._warned = True
            raise Usage(
                f"the answer looks incomplete. {' '.join(gaps)} Read on, or else make the same call again."
            )
        context.answer, context.gaps, context.accepted, context.fields = data, gaps, True, arguments.judged
        context.review = None
        context.refusal = _OWN_WORDS if context.wants_skill else None
        if data is not None:
            context.notes.append(
                f"Not from any page, but the agent's own judgement: {', '.join(arguments.judged)}."
            )
        return self._accepted(arguments.text, sources)

    def _accepted(self, text: str, sources: list[str]) -> str:
        context = self._context
        context.text, context.sources = context.masked(text.encode(errors="replace").decode()), sources
        context.trace.append(Reported(text=context.text, sources=sources))
        return "Accepted."

    def _sources(self, arguments: _Arguments) -> list[str]:
        """Raises `Usage` unless they were read. With none named: those in the text, or else all that were."""
        context = self._context
        read = pages_read(context)
        known = {url.rstrip("/") for url in (*read, *context.seen)}
        if not known and not context.shell:
            raise Usage("No page has been read, so this answer is from memory. Scrape your sources first.")
        named = [url.partition("#")[0] for source in arguments.sources for url in urls_in(source)]
        if unread := [url for url in named if url.rstrip("/") not in known]:
            raise Usage(f"These sources were not read: {', '.join(unread)}. Scrape them, or leave them out.")
        cited = [url.partition("#")[0] for url in urls_in(arguments.text)]
        return list(dict.fromkeys(named + [url for url in cited if url.rstrip("/") in known])) or read


class WorkerReport:
    """A worker's `report`. `reply` is what the main agent is then shown."""

    name: ClassVar[str] = "report"
    description: ClassVar[str] = (
        "End your work: say in a few lines what you found, where, and what you could not get."
    )
    arguments: ClassVar[type[Arguments]] = _Findings

    def __init__(self, context: ToolContext, worker: str) -> None:
        self._context, self._worker = context, worker
        self.reply: str | None = None

    def __call__(self, arguments: _Findings) -> str:
        context, text = self._context, arguments.text.encode(errors="replace").decode().strip()
        if len(text) > _REPLY:
            path = context.files.add(self._worker, ".md", File(text.encode(), "worker", worker=self._worker))
            text = f"{text[:_REPLY]}... (the whole is in {path})"
        if arguments.data not in (None, "", [], {}):
            given = resolved(context.files, answer_in(context.trace, arguments.data))
            if not given.files:
                _check_copied(context, given.whole)
                content = dumped(given.whole)
                context.files.add(self._worker, ".json", File(content, "worker", worker=self._worker))
                if len(content) <= _REPLY:
                    text += f"\n{content.decode().strip()}"
        self.reply = text
        return "Accepted."


def _check_copied(context: ToolContext, data: Any) -> None:
    try:
        if context.shown or data:
            obstacles(context, data)
    except Declined as declined:
        raise Usage(
            f"{without_hints(str(declined))}\nCopy values exactly from a page that you scraped."
        ) from None
