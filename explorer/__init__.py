"""Makes traces: from a person's examples, or by an agent."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .examples import Given, GivenList, learn, learn_more, read_examples
from .page_text import learn_text

if TYPE_CHECKING:
    from .agent import Agent, Event, Model, Result, Subagent, create_agent

__all__ = [
    "Agent", "Event", "Given", "GivenList", "Model", "Result", "Subagent", "create_agent", "learn",
    "learn_more", "learn_text", "read_examples",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """The agent is imported on first use, so that learning and healing do not wait for it."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.agent"), name)
