"""The `scrape` tool: fetch a page into the trace, and show the model a part of it."""

import re
from typing import ClassVar

from pydantic import Field

from ...runtime import Failure
from .context import ToolContext
from .tool import Arguments
from .view import shown

_FINAL = ("gone", "refused", "bot-check", "rate-limited", "robots", "guard")
_ADVICE = {
    "HTTP": "Do not try it again: look for another page.",
    "connection": "Try it once more at most, or use another source.",
}


class _Arguments(Arguments):
    url: str
    query: str = Field("", description="Words near the data of a long page, or keys of its JSON-LD.")
    part: int = Field(1, description="For a long page: which part to show.")


class Scrape:
    name: ClassVar[str] = "scrape"
    description: ClassVar[str] = "Read a web page, JSON, XML, PDF or spreadsheet, as text with its links."
    arguments: ClassVar[type[Arguments]] = _Arguments

    def __init__(self, context: ToolContext) -> None:
        self._context = context
        self._advised: set[str] = set()

    def __call__(self, arguments: _Arguments) -> str:
        url, context = arguments.url.strip().partition("#")[0], self._context
        if url in context.failed_urls:
            return f"{context.failed_urls[url]} (It was not asked for again.)"
        try:
            said = shown(context, context.page(url), arguments.query.strip(), max(arguments.part, 1))
        except Failure as failure:
            said = failure_text(failure)
            if failure.reason in _FINAL:
                context.failed_urls[url] = said
        return "\n".join([said, *self._advice(url)])

    def _advice(self, url: str) -> list[str]:
        """What the playbooks know of this site, the first time that it is visited."""
        fresh = [notes for notes in self._context.library.notes_on(url) if notes not in self._advised]
        self._advised.update(fresh)
        for notes in fresh:
            self._context.addresses.give(notes)
        return [f"From a playbook, on this site:\n{notes}" for notes in fresh]


def failure_text(failure: Failure) -> str:
    """A failed fetch as a result, with its kind: the site's answer, no answer, or something else."""
    if status := re.search(r"(?<!Firecrawl) answered HTTP (\d+)", str(failure)):
        return f"Error (HTTP {status[1]}): {failure} {_ADVICE['HTTP' if failure.reason in _FINAL else 'connection']}"
    if failure.reason == "down":
        return f"Error (connection): {failure} {_ADVICE['connection']}"
    return f"Error: {failure}"
