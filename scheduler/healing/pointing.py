"""Giving a heal its values by clicking: the pages that a skill reads now, and what a click there means for a field."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...compiler.ground import TextPlace
from ...compiler.proposals import address_at, value_at
from ...compiler.review import text_at
from ...compiler.teaching import numbering_of
from ...runtime import Field, Page, Partial, Stale, Usage, load_workflow
from ...runtime.files import read_text
from ...runtime.locators import Css
from ...runtime.readers import Boolean, Date, Link, Number, Text, Unreadable
from ...runtime.runner import SCRIPT
from .answers import fields_of
from .observed_run import ObservedRun
from .result import Params


@dataclass(frozen=True, slots=True)
class FieldsPage:
    """A page as it is now, with the fields that are read on it."""

    page: Page
    fields: dict[str, Field]


def pages_now(skill: Path, params: Params, allowed: Sequence[str] | None) -> list[FieldsPage]:
    """Run the skill, and give a page for each extractor that was reached, those in trouble first. Raises `Failure`."""
    workflow = load_workflow(skill, script := read_text(skill / SCRIPT))
    if workflow.secrets or workflow.writes:
        why = "needs a secret, so its pages stay on the server" if workflow.secrets else "changes the site"
        raise Usage(f"This skill {why}. Type the values instead.")
    with closing(workflow.fetcher(params, allowed=allowed)) as fetcher:
        run = ObservedRun(skill, script, fetcher, params)
    pages: dict[str, FieldsPage] = {}
    for read in [*run.failed, *run.odd, *run.lacking, *run.reads]:
        if read.name not in pages:
            fields = dict(fields_of(run.extractors[read.name]))
            pages[read.name] = FieldsPage(Page(read.page.response, read.page.request), fields)
    if not pages:
        why = f"There is no page to show. {' '.join(run.outcome.problems[:1])}"
        raise Stale(why) if run.outcome.status == "stale" else Partial(why, "down")
    return list(pages.values())


def clicked_value(shown: FieldsPage, name: str, element: int, words: str) -> Any:
    """The field's value, if it stands in these `words` of the element with this number. Raises `Usage`."""
    if (field := shown.fields.get(name)) is None:
        raise Usage(f"{name:.80} is not read on this page.")
    page, place = shown.page, numbering_of(shown.page).place(element)
    if isinstance(field.read, Boolean):
        raise Usage(f"{name} is a yes or no. Choose which, and click another value of the same record.")
    if isinstance(field.read, Link) and isinstance(place, TextPlace) and page.kind == "html":
        was_a_link = isinstance(first := field.locators[0], Css) and first.attr == "href"
        return address_at(page, place, of_a_link=was_a_link or bool(words)).value
    clicked = value_at(page, place, words, [])
    text = text_at(page, clicked.place)
    if isinstance(field.read, Text):
        return text if isinstance(clicked.value, int | float) else clicked.value
    with suppress(Unreadable):
        if (value := field.read(text, page)) is not None:
            return value
    is_a_number = isinstance(clicked.value, int | float)
    if isinstance(field.read, Number) and not is_a_number:
        raise Usage(f"{name} is a number, and {text!r:.80} is none. Click its figure, or type it.")
    return clicked.value if isinstance(field.read, Number | Date) else text
