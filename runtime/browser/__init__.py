"""Pages as a browser shows them: the local Chromium, or Firecrawl's."""

from .chromium import Lost, chromium, find_chromium
from .rendering import Renderer, UnexpectedPage

__all__ = ["Lost", "Renderer", "UnexpectedPage", "chromium", "find_chromium"]
