"""A saved page as one file that a browser can show and a person can click on. It runs nothing and fetches nothing."""

from .assets import Assets
from .snapshot import POLICY, snapshot_of

__all__ = ["POLICY", "Assets", "snapshot_of"]
