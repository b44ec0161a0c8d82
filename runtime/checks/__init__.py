"""The checks that stand between what was read and exit 0."""

from .allow import Allow
from .empty import Empty
from .total import Total

Check = Allow | Empty | Total

__all__ = ["Allow", "Check", "Empty", "Total"]
