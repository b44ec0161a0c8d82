"""The agent. LangChain is imported only when `explore` is called."""

from .explore import Explored, explore

__all__ = ["Explored", "explore"]
