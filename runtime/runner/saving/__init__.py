"""Writes a run's data to a file, or merges it with what the file holds."""

from .merging import FIRST_SEEN, Merged
from .output_file import OutputFile

__all__ = ["FIRST_SEEN", "Merged", "OutputFile"]
