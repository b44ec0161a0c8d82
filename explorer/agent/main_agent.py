"""The main agent's conversation: its tools, and what is made of a turn with no call."""

from ..tools import (
    Diagnose,
    ExtractToAnswer,
    FormatOutput,
    LoadPlaybook,
    Report,
    ReviewScript,
    Tool,
    build_tools,
    call,
    pages_read,
)
from .budget import BudgetAccount, Halted
from .chat import Chat
from .conversation import Conversation
from .events import Note
from .prompts import PROSE, PROSE_AT_REVIEW, system_prompt, task_prompt
from .run_context import RunContext
from .settings import MAIN_STEPS
from .workers import SpawnAgents

_IN_A_ROW = 3


class MainAgent:
    """The agent that is given the task, and whose answer ends the run."""

    def __init__(self, run: RunContext, chat: Chat) -> None:
        self._run, self.account = run, BudgetAccount(chat, run.spec.settings.max_steps or MAIN_STEPS)
        self._format_output = FormatOutput(run.tool_context)
        self._report = Report(run.tool_context, self._format_output)
        self.tools = self._chosen_tools()

    def system_prompt(self) -> str:
        spec = self._run.spec
        loader = LoadPlaybook(self._run.tool_context, spec.instructions)
        playbooks = [loader.loaded(spec.library.named(name)) for name in spec.skills]
        return system_prompt(spec, [tool.name for tool in self.tools], playbooks)

    async def explore(self) -> None:
        """Hold the conversation. What comes of it is in the run's `tool_context`."""
        run, context = self._run, self._run.tool_context
        conversation = Conversation(run, self.account, lambda: context.is_over)
        for tool in self.tools:
            if isinstance(tool, SpawnAgents):
                conversation.offer_async(tool, tool)
            else:
                conversation.offer(tool)
        try:
            await conversation.converse(self.system_prompt(), task_prompt(context, run.spec), self._on_prose)
        except Halted as halted:
            context.stop_reason = str(halted)

    def _chosen_tools(self) -> list[Tool | SpawnAgents]:
        run, settings = self._run, self._run.spec.settings
        tools: dict[str, Tool | SpawnAgents] = {
            **build_tools(run.tool_context, instructions=run.spec.instructions)
        }
        tools[ExtractToAnswer.name] = ExtractToAnswer(run.tool_context, self._format_output)
        tools[Report.name] = self._report
        if settings.max_workers:
            tools[SpawnAgents.name] = SpawnAgents(run)
        chosen = [tool for name, tool in tools.items() if settings.tools is None or name in settings.tools]
        for_a_heal = [Diagnose(run.tool_context)] if run.spec.is_repair else []
        return [*chosen, self._format_output, ReviewScript(run.tool_context), *for_a_heal]

    async def _on_prose(self, misses: list[str]) -> str | None:
        run, context, said = self._run, self._run.tool_context, misses[-1]
        if context.review:
            if len(misses) == 1:
                return PROSE_AT_REVIEW
            context.stop_reason = f"It only said: {' '.join(max(misses, key=len).split()):.300}"
            return None
        if context.diagnosis:  # No field is left to give.
            return None
        if context.answer is not None and context.refusal and not context.gaps and said:
            context.accepted = True  # It has no better answer than the one that did not compile.
            return None
        in_words = run.spec.format == "markdown" and not context.trace.task.json_schema
        if (
            said
            and in_words
            and (len(misses) > 1 or not context.wants_skill)
            and context.shown
            and not context.refusal
        ):
            await run.executor.run(lambda: call(context, self._report, {"text": max(misses, key=len)}))
            if context.accepted:
                return None
        urls = context.trace.task.urls
        if said and urls and not context.shown and all(url in context.failed_urls for url in urls):
            context.stop_reason = f"No page could be had. The agent said: {' '.join(said.split()):.400}"
            return None
        if len(misses) <= _IN_A_ROW:
            run.emit(Note("The model made no usable tool call, and is asked again."))
            return PROSE if context.shown or not urls else f"Only tool calls count. Call scrape on {urls[0]}"
        words = max(misses, key=len)
        if context.refusal:
            context.stop_reason = "The agent's answer was refused, and it gave no better one:"
        else:
            advice = (
                f"It said: {' '.join(words.split()):.400}"
                if words
                else "Choose one that supports tool calling."
            )
            context.stop_reason = f"The model made no usable tool call {len(misses)} times in a row. {advice}"
            if words and context.shown and not context.trace.task.json_schema and not context.files:
                context.text, context.sources = (
                    context.masked(words),
                    await run.executor.run(lambda: pages_read(context)),
                )
                context.gaps = ["The model only wrote these words. They were not checked against the pages."]
        return None
