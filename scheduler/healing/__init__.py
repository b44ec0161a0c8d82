"""Healing a stale skill, and undoing that."""

from .ladder import Healing, heal
from .versions import rollback

__all__ = ["Healing", "heal", "rollback"]
