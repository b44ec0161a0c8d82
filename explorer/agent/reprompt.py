"""Asking again when the model's turn holds no usable tool call, which LangChain would take for the end."""

from typing import Any

from langchain.agents.middleware import AgentMiddleware, AgentState, hook_config
from langchain_core.messages import AIMessage, HumanMessage

from .prompts import MALFORMED, PROSE
from .work import Work

_IN_A_ROW = 3


class Reprompt(AgentMiddleware):
    def __init__(self, work: Work) -> None:
        self._work, self._misses = work, 0

    @hook_config(can_jump_to=["model", "end"])
    def after_model(self, state: AgentState[Any], runtime: object) -> dict[str, Any] | None:
        reply = state["messages"][-1]
        assert isinstance(reply, AIMessage)
        if reply.tool_calls and not reply.invalid_tool_calls:
            self._misses = 0
            return None
        self._misses += 1
        said = " ".join(reply.text.split())
        if self._misses > _IN_A_ROW:
            self._work.halt = f"The model made no usable tool call {self._misses} times in a row." + (
                f" It said: {said:.400}" if said else " Choose one that supports tool calling."
            )
            return {"jump_to": "end"}
        self._work.tell("The model made no usable tool call, and is asked again.")
        # The same id replaces the turn: servers refuse a history that has a broken call or an empty turn.
        kept = AIMessage(reply.text or "(nothing)", id=reply.id)
        again = HumanMessage(MALFORMED if reply.invalid_tool_calls else PROSE)
        return {"messages": [kept, again], "jump_to": "model"}
