"""One conversation, the main agent's or a worker's: LangChain's agent, with our tools and middleware."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, cast

from langchain import agents
from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse, hook_config
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, HumanMessage
from langchain_core.tools import StructuredTool
from langgraph.errors import GraphRecursionError

from ..tools import Described, Tool, call, is_error, schema_of
from .budget import BudgetAccount, Halted
from .chat import Api
from .compaction import Compaction
from .events import Step, Text, ToolCall, ToolResult
from .guesses import NoGuesses
from .reprompt import OnProse, Reprompt
from .run_context import RunContext

ToolRunner = Callable[[Mapping[str, Any]], Awaitable[str]]

# LangGraph's own limit counts nodes. It stands behind ours, and is never the first reached.
_NODES_A_STEP = 8
_LAST_STEPS = 2


class Conversation(AgentMiddleware):
    """Runs a model with tools until `is_over` says that its answer is accepted. `changed` is told of each step, and
    each call.

    The system prompt and the tools never change, and a turn that has been sent back is changed only by compaction.
    Anthropic refuses anything else, and every provider's cache depends on it.
    """

    def __init__(
        self, run: RunContext, account: BudgetAccount, is_over: Callable[[], bool],
        changed: Callable[[ToolCall | None], None] = lambda _: None,
    ) -> None:  # fmt: skip
        self._run, self._account, self._is_over, self._changed = run, account, is_over, changed
        self._offered: list[tuple[Described, ToolRunner]] = []
        self._step = Step("")

    def offer(self, tool: Tool) -> None:
        run, worker = self._run, self._account.worker
        self.offer_async(
            tool, lambda given: run.executor.run(lambda: call(run.tool_context, tool, given, worker))
        )

    def offer_async(self, tool: Described, runner: ToolRunner) -> None:
        self._offered.append((tool, runner))

    async def converse(self, system: str, opening: str, on_prose: OnProse) -> None:
        """Raises `Halted`."""
        run, account, chat = self._run, self._account, self._account.chat
        await run.budget.connect(account)
        tools = [self._declared(tool, runner) for tool, runner in self._offered]
        reprompt = Reprompt(chat, {tool.name: schema_of(tool) for tool, _ in self._offered}, on_prose)
        # The first wraps the others' requests. After the model, they run from last to first.
        middleware = [Compaction(run, account), self, NoGuesses(run.tool_context, chat), reprompt]
        create_agent = cast("Callable[..., Any]", cast("Any", agents).create_agent)
        agent = create_agent(chat.model, tools, system_prompt=system, middleware=middleware)
        # One call at a time, so that the trace has a turn's calls in the order in which the model made them.
        config = {"recursion_limit": (account.max_steps + 1) * _NODES_A_STEP, "max_concurrency": 1}
        try:
            await agent.ainvoke({"messages": [HumanMessage(opening)]}, config)
        except GraphRecursionError:
            raise Halted("The agent went round in circles, and was stopped.") from None

    @hook_config(can_jump_to=["end"])
    async def abefore_model(self, state: AgentState[Any], runtime: object) -> dict[str, Any] | None:
        return {"jump_to": "end"} if self._is_over() else None

    async def awrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], Awaitable[ModelResponse]]
    ) -> ModelResponse:
        run, account = self._run, self._account

        async def ask(model: BaseChatModel, settings: dict[str, Any]) -> BaseMessage:
            settings = account.chat.turn_settings() | settings
            return (await handler(request.override(model=model, model_settings=settings))).result[0]

        sent = [*filter(None, [request.system_message]), *request.messages]
        reply = await run.budget.ask(account, sent, ask, account.overhead)
        run.tool_context.turn += not account.worker
        self._step = Step(run.tool_context.masked(reply.text.strip()), account.worker)
        run.steps.append(self._step)
        if self._step.text:
            run.emit(Text(self._step.text, account.worker))
        run.tell_spend()
        self._changed(None)
        return ModelResponse([reply])

    def _declared(self, tool: Described, runner: ToolRunner) -> StructuredTool:
        async def called(**given: Any) -> str:
            if self._is_over():
                return "Not run: the task has ended."
            return await self._called(tool.name, given, runner)

        # LangChain does not validate against a schema that is a dict, which leaves the messages to us.
        schema = _for_api(schema_of(tool), self._account.chat.api)
        function = {"name": tool.name, "description": tool.description, "parameters": schema}
        self._account.overhead += len(json.dumps({"type": "function", "function": function})) // 4
        return StructuredTool(
            name=tool.name, description=tool.description, args_schema=schema, coroutine=called
        )

    async def _called(self, name: str, given: dict[str, Any], runner: ToolRunner) -> str:
        run, account = self._run, self._account
        self._step.calls.append(event := ToolCall(name, given, account.worker))
        run.emit(event)
        self._changed(event)
        said = await runner(given)
        self._step.results.append(result := ToolResult(name, said, is_error(said), account.worker))
        run.emit(result)
        run.tell_spend()
        if 0 < (left := run.budget.steps_left(account)) <= _LAST_STEPS and not self._is_over():
            said += f"\nYou have {left} step{'s' if left > 1 else ''} left. Answer now, with what you have."
        return said


def _for_api(schema: dict[str, Any], api: Api) -> dict[str, Any]:
    """The schema, with each argument that has several types in a form that the API takes."""
    fields = dict(schema["properties"])
    for name, field in fields.items():
        description = field.get("description", "")
        is_free_form = "anyOf" in field or (field.get("type") == "object" and "properties" not in field)
        if is_free_form and api == "gemini":  # Its declarations have no free-form object.
            fields[name] = {"type": "string", "description": f"As JSON. {description}"}
        elif "properties" in field.get("items", ()):
            fields[name] = field | {"items": _for_api(field["items"], api)}
        elif "anyOf" in field and api == "ollama":  # Its client drops `anyOf`.
            fields[name] = {"type": [each["type"] for each in field["anyOf"]], "description": description}
    return schema | {"properties": fields}
