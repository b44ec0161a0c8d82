"""Tells a body's format by its bytes, and turns PDF, CSV and workbooks into HTML, for the one page model."""

from .detection import Format, format_of, readable_body

__all__ = ["Format", "format_of", "readable_body"]
