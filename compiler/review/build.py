"""Making the review of a skill, from its extractors and the pages that they read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from ...runtime.document import Document, items_of
from ...runtime.extract import Absent, Column, Extraction, Row
from ...runtime.extract import Doubt as Unclear
from ...runtime.files import read_text
from ...runtime.outcome import Failure, Outcome
from ...runtime.paging import Page
from ...runtime.runner import Record, Records, load_workflow
from ..emit import expression, procedure, quoted
from ..ground import AttrPlace, JsonPlace, address_of, whole
from ..induction.records import has_same_layout
from ..needs import Question
from ..skill import MANUAL, Skill
from ..trace import Replay, Trace
from ..values import spread
from ..verify import is_edited, load_evidence, observe
from .odd_records import oddest
from .places import Places, place_read, places_of
from .review import Choice, FieldReview, PageCount, Place, Review, Sample

# Each extractor, with the numbers of the pages that it reads, the first example's first.
Extractors = Sequence[tuple[Record | Records, list[int]]]

_FIRST_ROWS, _RIVALS, _ODD, _SIBLINGS = 2, 3, 3, 3
_PROSE = 120  # characters around a value, which then is only mentioned
_PAGES_SEARCHED = 30  # for odd records


def review_of(skill: Skill) -> Review:
    """The review of a skill that has just been compiled."""
    steps = procedure(skill.plan, skill.evidence.trace.task)
    review = _review(skill.trace, skill.plan.extractors, skill.data, skill.questions)
    return replace(review, procedure=steps, doubts=list(skill.doubts), notes=list(skill.notes))


def review_of_folder(folder: Path) -> tuple[Review, Trace]:
    """The review of a skill's script as it stands, on its saved pages; and those pages."""
    trace, workflow = load_evidence(folder).trace, load_workflow(folder)
    extractors, outcome = extractors_in(folder, trace)
    notes = list(outcome.problems[:3])
    if is_edited(folder):
        notes.append(f"The script has been edited. The procedure is that of {MANUAL}, which may not say so.")
    steps = procedure_in(folder)
    defaults = {name: quoted(value) for name, value in workflow.defaults.items()}
    steps[:0] = [
        f"Take `{name}` as {value}." for name, value in defaults.items() if value not in " ".join(steps)
    ]
    return replace(_review(trace, extractors, outcome.data, []), procedure=steps, notes=notes), trace


def extractors_in(folder: Path, trace: Trace) -> tuple[Extractors, Outcome]:
    """A skill's extractors, each with the saved pages that it reads and their like; and its run on those."""
    reads = observe(workflow := load_workflow(folder))
    outcome = workflow.run(trace.task.arguments, fetcher=Replay(trace))
    read = [(each.name, trace.number_of(each.page.request)) for each in reads]
    others = [n for n, fetch in enumerate(trace.fetches) if fetch.ok and all(n != own for _, own in read)]
    extractors: list[tuple[Record | Records, list[int]]] = []
    for name, extractor in workflow.extractors.items():
        own = list(dict.fromkeys(number for by, number in read if by == name and number is not None))
        extractors.append((extractor, own + [n for n in others if own and _is_like(trace, n, own[0])]))
    return extractors, outcome


def _is_like(trace: Trace, number: int, other: int) -> bool:
    return has_same_layout(trace.page(number), trace.page(other))


def procedure_in(folder: Path) -> list[str]:
    """The steps of a run as a skill's SKILL.md has them, each a line of Markdown."""
    manual = read_text(folder / MANUAL) if (folder / MANUAL).is_file() else ""
    section = re.search(r"(?ms)^## Procedure\n(.*?)(?=^## |\Z)", manual)
    return re.findall(r"(?m)^ *\d+\. (.*)", section[1]) if section else []


def _review(trace: Trace, extractors: Extractors, data: Any, questions: Sequence[Question]) -> Review:
    places, rows = Places(trace), cast("list[Any]", data) if isinstance(data, list) else items_of(data)
    shown = rows if len(rows) <= _FIRST_ROWS else [*rows[:_FIRST_ROWS], rows[-1]]
    review = Review([], shown, len(rows), [], [], [], [], [], [], [], [])
    for extractor, numbers in extractors:
        found = {number: extractor.extract(trace.page(number)) for number in spread(numbers, _PAGES_SEARCHED)}
        review.fields.extend(_fields(places, found))
        samples = list(_oddest(places, found))
        if isinstance(extractor, Record):
            review.siblings.extend(samples)
            continue
        review.odd.extend(samples)
        for page in (trace.page(number) for number in numbers if not trace.fetches[number].earlier):
            review.pages.append(PageCount(page.url, len(extractor.unchecked(page, page.root))))
    review.choices.extend(_choice(trace, places, extractors, question) for question in questions)
    review.places.extend(places.all)
    return review


def _fields(places: Places, found: dict[int, Extraction]) -> Iterator[FieldReview]:
    """Each field, in the first record that has a value for it."""
    columns = [{column.name: column for column in each.columns} for each in found.values()]
    for name, first in columns[0].items() if columns else ():
        filled = ((n, own[name]) for n, own in zip(found, columns, strict=True) if own[name].filled_scopes)
        number, column = next(filled, (None, first))
        locator = " ".join(expression(replace(column.field.locators[0], read=None), used=-10_000).split())
        if number is None:
            yield FieldReview(name, None, locator, None, [])
        else:
            yield _field(places, number, found[number].page, column, locator)


def _field(places: Places, number: int, page: Document, column: Column, locator: str) -> FieldReview:
    scope = column.filled_scopes[0]
    value = next(value for value in column.values if value is not None and not isinstance(value, Unclear))
    read = place_read(page, scope, column.field, value)
    own, rivals = read and places.add(number, read, scope), list[Place]()
    for place in places_of(page, scope, value):
        # What a visitor does not see is rarely what was meant, unless the page is all data.
        is_unseen = isinstance(place, AttrPlace) or (isinstance(place, JsonPlace) and place.source.element)
        is_prose = len(place.text.strip()) > len(str(value)) + _PROSE
        if is_unseen or is_prose or len(rivals) == _RIVALS:
            continue
        address = address_of(page, place)
        if not (own and (own.address.holds(address) or address.holds(own.address))):
            rivals.append(places.add(number, place, scope))
    return FieldReview(column.name, value, locator, own, rivals)


def _oddest(places: Places, found: dict[int, Extraction]) -> Iterator[Sample]:
    """Of a list, its odd records. Of pages with one record each, the odd ones and then any but the first."""
    records = [(n, *pair) for n, each in found.items() for pair in zip(each.rows, each.scopes, strict=True)]
    is_list = any(each.locator for each in found.values())
    scopes = [scope if is_list else None for _, _, scope in records]
    chosen = oddest([row for _, row, _ in records], scopes, _ODD)
    if not is_list:
        chosen = list(dict.fromkeys([*chosen, *range(1, len(records))]))[:_SIBLINGS]
    for number, row, scope in (records[place] for place in chosen):
        yield _sample(found[number].page, row, places.add(number, whole(scope)) if is_list else None)


def _sample(page: Document, row: Row, place: Place | None = None) -> Sample:
    doubts = {name: each for name, each in row.items() if isinstance(each, Unclear)}
    unclear = {name: each.why for name, each in doubts.items() if not isinstance(each, Absent)}
    return Sample(page.url, _plain(row), unclear, place)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(inner) for name, inner in cast("Row", value).items()}
    if isinstance(value, list):
        return list(map(_plain, cast("list[Any]", value)))
    return None if isinstance(value, Unclear) else value


def _choice(trace: Trace, places: Places, extractors: Extractors, question: Question) -> Choice:
    page = trace.page(question.fetch)
    scope = page.root
    for extractor, numbers in extractors:
        if question.fetch in numbers and question.field in extractor.fields:
            found = extractor.extract(page)
            pairs = zip(found.scopes, found.rows, strict=True)
            scope = next((own for own, row in pairs if question.record.items() <= row.items()), scope)
    options: list[tuple[Any, Place | None]] = []
    for option in question.options:
        first = next(iter(places_of(page, scope, option)), None)
        options.append((option, first and places.add(question.fetch, first, scope)))
    return Choice(question.field, question.record, question.fetch, question.url, options)


def tried_on(trace: Trace, extractors: Extractors, number: int) -> tuple[list[Sample], int, str | None]:
    """What the skill reads on another page: a few of its records, how many there are, and why a run would fail."""
    extractor, page = extractor_for(trace, extractors, number), trace.page(number)
    rows = extractor.extract(page).rows
    chosen = dict.fromkeys([*range(len(rows))[:_FIRST_ROWS], *oddest(rows, [None] * len(rows), _ODD)])
    try:
        extractor.on(Page(page.response, page.request))
        problem = None
    except Failure as failure:
        problem = str(failure)
    return [_sample(page, rows[place]) for place in chosen], len(rows), problem


def extractor_for(trace: Trace, extractors: Extractors, number: int) -> Record | Records:
    """The one that has read this page, or a page in its layout; or else the one that finds most there."""
    page = trace.page(number)

    def fit(extractor: Record | Records, numbers: list[int]) -> tuple[bool, bool, int]:
        filled = sum(bool(column.filled_scopes) for column in extractor.extract(page).columns)
        return number in numbers, any(_is_like(trace, number, own) for own in numbers[:1]), filled

    return max(extractors, key=lambda pair: fit(*pair))[0]
