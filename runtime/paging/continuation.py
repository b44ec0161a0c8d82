"""Whether a page that a doubtful link led to goes on with the list."""

import re
from collections.abc import Sequence

from ..addresses import Turn
from ..checks import error_from_body, error_from_title, failure_of
from ..document import Document, per_page, text_of, words_in
from ..extract import Doubt, ListExtractor
from ..lexicon.paging import PAGE
from .calendars import names_a_month
from .leads import Lead, Proof
from .neighbourhood import headings_around
from .page import Page

FEWEST_NEW = 1 / 3  # of a page's records. The others may be pinned.

_PLACE = rf"(?i)\W*(?:\b{PAGE.pattern}\W*\d+|\d+ ?[-–] ?\d+).*"
_MOST_WORDS_ADDED = 4  # to a title, as in "page 2 of 9"


def share_of_new_records(page: Page, earlier: Sequence[Page]) -> float | None:
    """The share of a page's records that are clear and on none of the earlier pages. None if it has no records."""
    if not (rows := _rows(page)):
        return None
    known = {repr(row) for each in earlier for row in _rows(each)}
    clear = [row for row in rows if not any(isinstance(value, Doubt) for value in row)]
    return sum(repr(row) not in known for row in clear) / len(rows)


def _rows(page: Page) -> list[list[object]]:
    reader = page.listing.reader
    return _rows_read_by(page, reader) if reader else []


@per_page
def _rows_read_by(page: Document, reader: ListExtractor) -> list[list[object]]:
    return [[row[name] for name in reader.own_fields] for row in reader.unchecked(page, page.root)]


def is_proved(lead: Lead, page: Page, first: Page, previous: Page, *, is_paged: bool) -> bool:
    """Whether the lead's page goes on with the list. Raises the failure of a page that shows an error instead.

    An empty page counts where one was surely promised, so that the run reports it.
    """
    share = share_of_new_records(page, [first, previous])
    if share is None:
        if error := error_from_title(page) or error_from_body(page):
            raise failure_of(error)
        is_named = lead.proof == Proof.SAME_TITLE and Turn.between(previous.url, page.url).names_a_place
        return lead.promised and (is_paged or is_named) and _is_of_the_list(lead, page, first, previous)
    if not share or (lead.proof == Proof.SAME_FRAME and share < FEWEST_NEW):
        return False
    if not (is_its_own := _is_of_the_list(lead, page, first, previous)) and lead.promised:
        page.drift[f"{page.url} has another heading, so it is not read as the list's next page."] = None
    return is_its_own


def _is_of_the_list(lead: Lead, page: Page, first: Page, previous: Page) -> bool:
    """Whether the page has what the lead's `proof` asks for, beside new records."""
    if lead.proof < Proof.SAME_TITLE or page.kind != "html":
        return True
    if not has_same_heading(first, page) or _is_another_month(previous, page):
        return False
    turn = Turn.between(previous.url, page.url)
    is_another_file = bool(turn.old or turn.new) and not turn.names_a_place and turn.number is None
    if (is_another_file or lead.proof == Proof.SAME_FRAME) and not _has_same_title(first, page):
        return False
    if lead.proof < Proof.SAME_FRAME:
        return True
    is_larger = len(_rows(page)) > len(_rows(previous)) + 1
    return not (is_larger or _is_a_tab(lead, page, previous)) and _frame(first) == _frame(page)


def has_same_heading(first: Document, page: Document) -> bool:
    """Whether two pages have one heading, but for a page number."""
    one, other = _heading(first), _heading(page)
    return one == other or bool(
        re.fullmatch(rf"{re.escape(one)}\W+(?:\w+ )?\d+(?:\W+(?:\w+ )?\d+)?\W*", other)
    )


def _heading(page: Document) -> str:
    heading = page.root.select_one("h1") or page.root.select_one("title")
    return re.sub(_PLACE, "", text_of(heading)) if heading else ""


def _has_same_title(first: Document, page: Document) -> bool:
    """Whether the later page's <title> has the first one's words, and no others but a few that go with a number."""
    one, other = _title_words(first), _title_words(page)
    lost, added = {word for word in one - other if not word.isdecimal()}, other - one
    return not lost and (not added or (len(added) <= _MOST_WORDS_ADDED and any(map(str.isdecimal, added))))


def _title_words(page: Document) -> set[str]:
    return {word for title in page.root.select("head > title") for word in words_in(title.text)}


def _frame(page: Page) -> list[str]:
    """The headings around the list, but the main one, without their figures."""
    return [re.sub(r"\d+", "", text_of(each)) for each in headings_around(page) if each.tag != "h1"]


def _is_another_month(previous: Page, page: Page) -> bool:
    """Whether each page is headed by one month, and not by the same."""
    one, other = (
        [text for text in map(text_of, headings_around(each)) if names_a_month(each, text)]
        for each in (previous, page)
    )
    return len(one) == len(other) == 1 and one != other


def _is_a_tab(lead: Lead, page: Page, previous: Page) -> bool:
    """Whether the page has the link again, to itself or back: a tab or a switch stays where it is."""
    if not any(map(str.isalpha, lead.words)):
        return False
    links = (link for link in page.root.select("a[href]") if text_of(link) == lead.words)
    return any(page.absolute(link.attr("href") or "") in (page.url, previous.url) for link in links)
