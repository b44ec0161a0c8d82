"""An MCP client's exploration: the agent's tools, with `start`, `compile`, `run` and `heal` around them."""

import shlex
from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, cast

from pydantic import BeforeValidator, Field

from ...compiler import Credits, Trace, check_destination
from ...explorer.agent import RunSpec, Settings, about_secrets, check_inputs, tool_context_for
from ...explorer.recording import new_trace
from ...explorer.tools import (
    AnswerArguments,
    Arguments,
    Described,
    File,
    FormatOutput,
    ReviewScript,
    Tool,
    ToolContext,
    as_untrusted,
    build_tools,
    call,
    dumped,
    listed,
    lists_in,
    parsed,
    parts_of,
)
from ...runtime import Failure, Outcome, Usage, load_workflow
from ...runtime.runner import SCRIPT, null_notes
from ...runtime.runner.terminal import say
from ...scheduler.healing.versions import forget_removed
from .heal import Heal
from .skills import allowed_for, existing_folder, folder_for

_DEFAULT_TASK = "Collect the data."


class _Start(Arguments):
    task: str = Field(description="What the user wants, in the user's words.")
    urls: Annotated[list[str], BeforeValidator(listed)] = Field(
        [], description="Where to start, if that is known."
    )
    params: dict[str, str] = Field({}, description="Values in the task that later runs will change, by name.")
    json_schema: dict[str, Any] | list[Any] | None = Field(None, description="A JSON Schema, or an example.")
    max_pages: int | None = Field(None, description="Read at most this many pages of a list.")


class Start:
    """The `start` tool, which `Session` itself carries out."""

    name: ClassVar[str] = "start"
    description: ClassVar[str] = "Begin an exploration, and forget the last one. Call it first."
    arguments: ClassVar[type[Arguments]] = _Start


class _Compile(AnswerArguments):
    name: str = Field(description="The skill's name, in lower case with hyphens.")
    replace: bool = Field(False, description="Replace the skill of that name.")


class Compile(FormatOutput):
    """The `compile` tool: `format_output`, and writing the skill once its review is accepted."""

    name: ClassVar[str] = "compile"
    description: ClassVar[str] = (
        "Give the answer, with values copied from pages, for a verified skill that collects it again. Use the "
        "options for a filter, sort, top N or aggregate only if the task asks for them."
    )
    arguments: ClassVar[type[Arguments]] = _Compile

    def __init__(self, context: ToolContext, workflows: Path) -> None:
        super().__init__(context)
        self._workflows = self._folder = workflows

    def __call__(self, arguments: Any) -> str:
        context, folder = self._context, folder_for(self._workflows, arguments.name)
        if (folder / SCRIPT).exists() and not arguments.replace:
            raise Usage(
                f"{folder} already holds a skill. Give another name, or replace=true if the user wants that."
            )
        check_destination(folder, replace=True)
        context.notes = []
        self._folder = folder
        return super().__call__(arguments)

    def written(self) -> str:
        """Writes the skill of an answer that has just been accepted, and says so."""
        context, folder = self._context, self._folder
        if (skill := context.skill) is None:
            return f"Error: no skill was written. {context.refusal}"
        forget_removed(folder)
        skill.write(folder, replace=True)
        command = f"wellworn run {shlex.quote(str(folder))}"
        return f"Wrote {folder}. Replay it with the run tool, or `{command}`.\n{_shown(context, skill.data)}"


class _Run(Arguments):
    name: str = Field(description="A skill's name.")
    params: dict[str, str | int | float] = Field({}, description="Its parameters, by name.")


class Run:
    """The `run` tool, which replays one of the server's skills."""

    name: ClassVar[str] = "run"
    description: ClassVar[str] = (
        "Replay a skill on the live site, with no model. Use one if it exists: it is free."
    )
    arguments: ClassVar[type[Arguments]] = _Run

    def __init__(self, context: ToolContext, workflows: Path, settings: Settings) -> None:
        self._context, self._workflows, self._settings = context, workflows, settings

    def __call__(self, arguments: _Run) -> str:
        workflow = load_workflow(existing_folder(self._workflows, arguments.name))
        allowed = allowed_for(workflow, self._settings)
        with closing(workflow.fetcher(arguments.params, allowed=allowed)) as fetcher:
            outcome = workflow.run(arguments.params, fetcher=fetcher)
        status = f"{outcome.status} (exit {outcome.exit_code})."
        lines = [status if outcome.status == "ok" else f"Error: {status}"]
        if outcome.problems:
            lines.append(as_untrusted("\n".join(outcome.problems[:5])))
        if outcome.nulls or outcome.withheld:
            lines += self._gaps(arguments.name, outcome)
        if outcome.status == "stale" or outcome.reason == "odd-records":
            lines.append("Repair it with the heal tool, or `wellworn heal`.")
        if outcome.data is not None:
            path = self._context.files.add(arguments.name, ".json", File(dumped(outcome.data), "user"))
            lines += [_shown(self._context, outcome.data), f"All of it is in {path}, for bash."]
        return "\n".join(lines)

    def _gaps(self, name: str, outcome: Outcome) -> list[str]:
        """Lines on the nulls and the withheld records, which are left in a file."""
        gaps = {"nulls": list(map(asdict, outcome.nulls)), "withheld": list(map(asdict, outcome.withheld))}
        path = self._context.files.add(f"{name}-gaps", ".json", File(dumped(gaps), "user"))
        lines = [
            f"nulls: {len(outcome.nulls)}, withheld: {len(outcome.withheld)}. They are listed in {path}."
        ]
        if outcome.nulls:
            lines.append(as_untrusted("\n".join(null_notes(outcome))))
        return lines


class Session:
    """One client's tools and its current exploration.

    Use it on one thread. The client is a model that reads pages, so only allowed origins may be private.
    """

    def __init__(self, settings: Settings, workflows: Path) -> None:
        self._settings, self._workflows = replace(settings, restricted=True), workflows
        self._blank = check_inputs(self._settings, _DEFAULT_TASK, {})
        self._context: ToolContext | None = None
        self._tools: dict[str, Tool] = {}
        self._heal = Heal(workflows, self._settings)
        self._credits = 0

    @property
    def pages_fetched(self) -> int:
        """In this exploration. Any thread may ask."""
        return len(self._context.trace.fetches) if self._context else 0

    def offered(self) -> list[Described]:
        context = tool_context_for(self._blank, Trace(self._blank.task), say)
        with closing(context.recorder):
            return [Start(), *self._tools_for(context).values()]

    def call(self, name: str, given: Mapping[str, Any]) -> str:
        try:
            if name == Start.name:
                return self._started(parsed(Start(), given))
            if self._context is None:
                urls = [given["url"]] if isinstance(given.get("url"), str) else []
                self._begin(check_inputs(self._settings, _DEFAULT_TASK, {"urls": urls}))
        except Failure as failure:
            return f"Error: {failure}"
        if self._context is None or name not in self._tools:
            return f"Error: There is no tool {name!r:.80}. There are: start, {', '.join(self._tools)}."
        self._context.turn += 1
        said = call(self._context, self._tools[name], given)
        if self._context.accepted:
            said = self._written(self._context)
        if said.startswith("Error") and "which you did not name" in said:
            return f"{said} The user can allow its origin with `wellworn mcp --allow ORIGIN`."
        return said

    def _written(self, context: ToolContext) -> str:
        try:
            return cast("Compile", self._tools[Compile.name]).written()
        except Failure as failure:
            return f"Error: {failure}"
        finally:
            context.reopen()

    def close(self) -> None:
        if self._context:
            self._context.recorder.close()

    def _started(self, start: _Start) -> str:
        inputs: Any = {"urls": start.urls, "params": start.params, "schema": start.json_schema}
        context = self._begin(
            spec := check_inputs(self._settings, start.task, inputs | {"max_pages": start.max_pages})
        )
        playbooks = [f"- {each.name}: {each.description}" for each in spec.library.playbooks.values()]
        return "\n".join(
            ["Started. Scrape an address, or search. Playbooks:", *playbooks, *about_secrets(context)]
        )

    def _begin(self, spec: RunSpec) -> ToolContext:
        if self._context:  # The cap on credits is for the whole session.
            self.close()
            self._credits += sum(event.credits for event in self._context.trace.all(Credits))
        left = max(self._settings.max_credits - self._credits, 0)
        spec = replace(spec, settings=replace(spec.settings, max_credits=left))
        self._context = tool_context_for(spec, new_trace(spec.task), say)
        self._tools = self._tools_for(self._context)
        self._settings.credentials.apply(self._context.recorder)
        return self._context

    def _tools_for(self, context: ToolContext) -> dict[str, Tool]:
        context.answer_tool = Compile.name
        own: list[Tool] = [
            Compile(context, self._workflows),
            ReviewScript(context),
            Run(context, self._workflows, self._settings),
            self._heal,
        ]
        return build_tools(context) | {tool.name: tool for tool in own}


def _shown(context: ToolContext, data: Any) -> str:
    first, *rest = parts_of(dumped(data).decode()[: context.page_tokens * 20], context.page_tokens // 2)
    count = sum(map(len, lists_in(data))) or 1
    records = "1 record" if count == 1 else f"{count:,} records"
    return f"{records}{', which begin' if rest else ''}:\n{as_untrusted(first)}"
