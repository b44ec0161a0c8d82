"""Noting which of a script's extractors read which pages."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from ...runtime.outcome import Failure
from ...runtime.paging import Page
from ...runtime.runner import Workflow


@dataclass(slots=True)
class PageRead:
    """The extractor `name` read `page`, and gave `data`, or failed for a `reason`. The page's tree is not kept."""

    name: str
    page: Page
    data: Any = None
    reason: str | None = None


def observe(workflow: Workflow) -> list[PageRead]:
    """The list to which the workflow's reads are added from now on."""
    reads: list[PageRead] = []
    for name, extractor in workflow.extractors.items():
        _observe(name, extractor, reads)
    return reads


def _observe(name: str, extractor: Any, reads: list[PageRead]) -> None:
    extract = extractor.on

    def on(page: Page) -> Any:
        reads.append(read := PageRead(name, Page(page.response, page.request, page.listing)))
        try:
            data = extract(page)
        except Failure as failure:
            read.reason = failure.reason
            raise
        read.data = deepcopy(data)  # The script may take a record's link out of it.
        return data

    extractor.on = on
