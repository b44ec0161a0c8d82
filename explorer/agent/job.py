"""One run, on a thread of its own, from checked inputs to its result."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING, Literal
from uuid import uuid4

from ...compiler import Declined, Drop, Found, Trace
from ...runtime import Usage
from ..recording import Recorder, Tell, new_trace
from ..token_usage import TokenUsage
from ..tools import ToolContext, ToolExecutor, close_unanswered, lists_in, pages_read
from .chat import Chat
from .events import Done, Event, Failed, Note, Spent, WorkerProgress
from .inputs import RunSpec
from .models import chat_model
from .result import Result, exported, in_columns, name_for

if TYPE_CHECKING:
    from .run_context import RunContext

# A plan and a probe of the model fetch nothing, and keep no trace.
Kind = Literal["explore", "plan", "probe"]


class Job:
    """A run that can be waited for or cancelled. Raises `Missing` if a model cannot be used.

    `on_event` is called on the job's threads, one event at a time.
    """

    def __init__(
        self, spec: RunSpec, on_event: Callable[[Event], None] | None = None, *, kind: Kind = "explore"
    ) -> None:
        self.id = uuid4().hex[:8]
        self.future = Future[Result]()
        self.workers: dict[str, WorkerProgress] = {}
        self._spec, self._on_event, self._kind = spec, on_event, kind
        self._chat, self._chats = _chats_for(spec)
        task = spec.task.model_copy(update={"model": self._chat.name})
        self._trace = new_trace(task) if kind == "explore" else Trace(task)
        self._lock, self._cancelled, self._ended = Lock(), False, False
        self._interrupt: Callable[[], object] = lambda: None
        self._book = spec.book or TokenUsage().counter()
        self._started = time.monotonic()

    def begin(self) -> None:
        self.future.set_running_or_notify_cancel()
        Thread(target=copy_context().run, args=(self._run,), daemon=True, name="wellworn-agent").start()

    def cancel(self) -> None:
        """From any thread. Requests under way are broken off, no other is made, and the result tells what was spent."""
        self._cancelled = True
        with suppress(RuntimeError):  # It has ended.
            self._interrupt()

    def result(self, timeout: float | None = None) -> Result:
        return self.future.result(timeout)

    def _emit(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, WorkerProgress):
                self.workers = self.workers | {event.id: event}
            if isinstance(event, Spent):
                self._book(event.usage.total_tokens)
            if self._on_event and not self._ended:
                self._ended = isinstance(event, Done)
                self._on_event(event)

    def _tell(self, line: str) -> None:
        self._emit(Note(line))

    def _run(self) -> None:
        try:
            result = asyncio.run(self._explored())
            if not result.has_answer:
                self._emit(Failed(result.problem or "The agent gave no answer."))
            self._emit(Done(result))
        except BaseException as error:
            self.future.set_exception(error)
        else:
            self.future.set_result(result)

    async def _explored(self) -> Result:
        from .budget import Budget
        from .run_context import RunContext

        settings, executor, context = self._spec.settings, ToolExecutor(), None
        try:
            context = await executor.run(lambda: tool_context_for(self._spec, self._trace, self._tell))
            budget = Budget(self._trace, settings, self._tell)
            run = RunContext(self._spec, context, executor, budget, self._chats, self._emit)
            await self._within_time(context, self._conversation(run))
        finally:
            await asyncio.to_thread(executor.close, context and context.recorder.close)
            for chat in {id(chat): chat for chat in (self._chat, *self._chats.values())}.values():
                await chat.close()
        if not self._cancelled:
            close_unanswered(run.tool_context)
        run.tell_spend()
        return self._result(run)

    async def _conversation(self, run: "RunContext") -> None:
        from .main_agent import MainAgent
        from .planner import plan
        from .probe import probe

        if self._kind == "plan":
            return await plan(run, self._chat)
        if self._kind == "probe":
            return await probe(run, self._chat)
        try:
            await run.executor.run(lambda: self._spec.settings.credentials.apply(run.tool_context.recorder))
        except Declined as declined:
            run.tool_context.stop_reason = str(declined)
            return None
        return await MainAgent(run, self._chat).explore()

    async def _within_time(self, context: ToolContext, conversation: Awaitable[None]) -> None:
        task, loop = asyncio.ensure_future(conversation), asyncio.get_running_loop()
        self._interrupt = lambda: loop.call_soon_threadsafe(task.cancel)
        if self._cancelled:
            task.cancel()
        timer = loop.call_later(seconds := self._spec.settings.max_seconds, task.cancel)
        try:
            await task
        except asyncio.CancelledError:
            late = f"The agent reached the limit of {seconds:g} seconds. Raise it with --max-seconds."
            context.stop_reason = "The run was cancelled." if self._cancelled else late
        timer.cancel()

    def _result(self, run: "RunContext") -> Result:
        spec, context, task = self._spec, run.tool_context, self._trace.task
        skill, folder = context.skill, spec.export if isinstance(spec.export, Path) else None
        sources, notes = context.sources, [*context.notes, *context.privacy.notes]
        if skill:
            skill.notes.extend(notes)
            read = [self._trace.fetches[source.hops[-1].fetch].url for source in skill.plan.sources]
            sources, notes = sources or read, list(skill.notes)
            try:
                if folder:
                    skill.write(folder)
            except Usage as error:  # The answer has been paid for, and is not lost with the folder.
                folder, notes = None, [*notes, str(error)]
        elif context.answer is not None:
            sources = (
                sources
                or pages_read(context)
                or [url for found in self._trace.all(Found) for url in found.urls]
            )
        kept = skill if spec.export else None
        return Result(
            text=context.text or _summary(context.answer), data=in_columns(context.answer, spec.columns),
            format=spec.format, sources=sources, steps=run.steps, usage=run.budget.spend,
            duration=time.monotonic() - self._started,
            model=self._chat.name, skill=kept, problem=context.problem, fields=() if skill else context.fields,
            exported_skill=kept and exported(kept, name_for(task.prompt, task.urls), folder),
            gaps=context.gaps, notes=notes, cancelled=self._cancelled and not context.accepted, trace=self._trace,
            is_reviewed=bool(skill) and context.is_reviewed, diagnosis=context.diagnosis,
            files={path: file.content for path, file in context.files.items() if file.made_by != "user"},
        )  # fmt: skip


def tool_context_for(spec: RunSpec, trace: Trace, tell: Tell) -> ToolContext:
    """Call it on the tools' thread, to which the recorder is bound."""
    settings = spec.settings
    if spec.drop:
        trace.append(Drop(fields=list(spec.drop)))
    named = [*settings.allow, *filter(None, [settings.login])]
    recorder = Recorder(
        trace, named, tell, allowed=settings.allow if settings.restricted else None,
        max_credits=settings.max_credits, confirm=settings.confirm, library=spec.library, paid=spec.paid,
    )  # fmt: skip
    return ToolContext(
        recorder, tell, spec.steps, spec.library, spec.files, bool(spec.export), settings.page_tokens,
        settings.lookups,
    )  # fmt: skip


def _chats_for(spec: RunSpec) -> tuple[Chat, dict[str, Chat]]:
    settings = spec.settings
    main = chat_model(settings.model)
    usual = chat_model(settings.subagent_model) if settings.subagent_model else main
    return main, {"": usual} | {s.name: chat_model(s.model) if s.model else usual for s in settings.subagents}


def _summary(data: object) -> str:
    if data is None:
        return ""
    count = sum(map(len, lists)) if (lists := lists_in(data)) else 1
    return "Collected 1 record." if count == 1 else f"Collected {count:,} records."
