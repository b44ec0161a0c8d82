"""A block such as "You may also like", which uses the list's own markup for things that are not in the list."""

from collections.abc import Iterator

from ..document import SUBHEADING, Document, Element, Node, Region, may_have_inside, regions_of, text_of
from ..extract import Extraction, introductions
from ..lexicon.list_notices import TO_THE_VISITOR
from ..lexicon.regions import SUGGESTION_HEADINGS
from .baseline import Baseline
from .finding import Finding, foreign, quoted

_APART = frozenset[Region]({"suggestions", "sidebar"})
_HEADING = f":is({SUBHEADING})"
_MOST_GROUPS = 10


def check_suggestions(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """The records that stand among suggestions or in a sidebar, while the others do not; or that all of them do."""
    page, records = found.page, found.records
    if not records or page.kind != "html":
        return
    holder = page.place_of(records[0]).parent
    if holder is None or holder != page.place_of(records[-1]).parent:
        yield from _among_the_records(found, baseline)
    elif _follows_an_offer(page.place_of(records[0])) or _follows_an_offer(holder):
        yield Finding(
            "only-suggestions", f"All that fits {found.locator} on {page.url} is only a suggestion."
        )
    elif holder.select_one(f":scope > {_HEADING}"):
        yield from _among_the_records(found, baseline)


def offer_over(page: Document, records: list[Element]) -> dict[Element, str | None]:
    """For each record, the heading over it that leaves no doubt that it is a suggestion."""
    above = introductions(page, records)
    return {record: next(filter(_is_an_offer, texts), None) for record, texts in above.items()}


def _among_the_records(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    page, records = found.page, found.records
    around = set(records[0].ancestors)
    holder = next(filter(around.__contains__, records[-1].ancestors), None)  # Copies have none in common.
    if holder is not None and not may_have_inside(page, holder, *_APART):
        return  # Nearly every list of cards is settled here.
    groups = list({record.parent: record for record in records}.values())
    sample = [records[0], *groups[:: 1 + len(groups) // _MOST_GROUPS], records[-1]]
    regions = {_APART & regions_of(page, record) for record in sample}
    if len(regions) == 1:
        return
    shared, offers = frozenset[str].intersection(*regions), offer_over(page, records)
    for place, record in enumerate(records):
        apart = (_APART & regions_of(page, record)) - shared
        if apart and offers[record]:
            yield foreign(found, "suggestion", place)
        elif apart - baseline.regions:
            message = f"{quoted(record)} on {page.url} fits {found.locator}, and may be only a suggestion."
            yield Finding("doubtful-record", message, records=(place,))


def _follows_an_offer(node: Node) -> bool:
    before = next((each for each in node.previous_siblings if isinstance(each, Element)), None)
    return before is not None and before.matches(_HEADING) and _is_an_offer(text_of(before))


def _is_an_offer(heading: str) -> bool:
    """Whether a heading of suggestions speaks to the visitor. "Recommended" may head the list's own records."""
    return bool(TO_THE_VISITOR.search(heading) and SUGGESTION_HEADINGS.fullmatch(heading[:200]))
