"""A page with no records, which must say that there are none."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

from ..document import SITE_FRAME, Document, Element, blocks_of, lines_of, text_of
from ..extract import Extraction
from ..lexicon.list_notices import NO_RESULTS, OTHER_LISTS
from ..locators import Css, Embedded, Inside, Locator, Path, Zipped
from .error_pages import error_from_body
from .finding import Finding

_LONGEST_NOTICE = 200  # characters
_MOST_LINES = 5_000  # of a page that has no list


@dataclass(frozen=True)
class Empty:
    """Where on the page a message such as "No results" counts as the list being empty."""

    _: KW_ONLY
    within: str

    def is_announced(self, page: Document) -> bool:
        """Whether that part of the page says so, and not only of one group among others."""
        areas: list[Element] = page.root.select(self.within) if page.kind == "html" else []
        if not areas:
            return False
        elsewhere = blocks_of(page, *SITE_FRAME, "sidebar", "basket", "filters", "comments")
        unread = {*elsewhere, *page.visibility.hidden_roots}
        lines = [line for area in areas for line in lines_of(area, None, unread)]
        said = sum(map(says_no_results, lines)) if len(lines) < _MOST_LINES else 0
        return said > 0 and said > sum(_empty_groups(page, area) for area in areas)


def check_no_records(found: Extraction, *, says_empty: bool) -> Iterator[Finding]:
    """The finding on a page that has no records, unless it says so and is no error page."""
    page = found.page
    if not says_empty or len(found.blanks) > 2:
        tried = f"{found.locator}, which has none of the fields" if found.blanks else found.locator
        yield Finding("no-records", f"No records were found on {page.url} (tried {tried}).")
    # "No results could be loaded" is an outage, whatever else it says.
    elif (error := error_from_body(page)) and (page.kind == "html" or error.kind != "gone"):
        yield error


def says_no_results(line: str, *, from_the_start: bool = False) -> bool:
    """Whether a line says that the page's list has no records."""
    if len(line := line.strip()) >= _LONGEST_NOTICE:
        return False
    said = NO_RESULTS.search(line.replace("’", "'"))
    return said is not None and not (from_the_start and said.start()) and not OTHER_LISTS.search(line)


def is_empty_data(page: Document, locator: Locator) -> bool:
    """Whether a JSON list is there with nothing in it, a file with just its header, or a feed with no entries."""
    if isinstance(locator, Path):
        return locator.value(page, page.root) == []
    if isinstance(locator, Inside | Zipped):
        return locator.is_empty(page)
    if isinstance(locator, Embedded):
        return [] in locator.values(page, page.root)
    if page.format != page.kind and isinstance(locator, Css):
        tables = re.match(r"(.*\[data-columns.*) tbody tr", locator.selector)
        return bool(tables and page.root.select_one(tables[1])) and not page.root.select_one("tbody tr")
    if page.kind == "xml":
        return bool(page.root.select_one("rss > channel, feed")) and not page.root.select_one("item, entry")
    return False


def _empty_groups(page: Document, area: Element) -> int:
    """The number of messages such as "No events this week" that stand in one list, beside lists with items."""
    groups = 0
    for item in area.select(":is(ul, ol) > li:only-child, tbody > tr:only-child"):
        if page.shows(item) and says_no_results(text_of(item)) and (own := item.closest("ul, ol, table")):
            alike = (other for other in area.select(own.tag) if other.attr("class") == own.attr("class"))
            beside = (other for other in alike if other.parent == own.parent and page.shows(other))
            groups += sum(not any(map(says_no_results, lines_of(other))) for other in beside) > 1
    return groups
