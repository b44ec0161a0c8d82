"""Keeps skills working: healing, and rolling a heal back."""

from .healing import Healing, heal, rollback

__all__ = ["Healing", "heal", "rollback"]
