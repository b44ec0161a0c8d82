"""A list that has lost its last record, on a page that is otherwise as it was."""

import re
from itertools import islice
from urllib.parse import urlsplit

from ..document import (
    Document,
    Element,
    are_related_words,
    blocks_of,
    content_lines,
    lines_of,
    name_words,
    table_of,
)
from ..extract import Extraction
from ..lexicon.list_notices import NONE_OF, OTHER_LISTS
from ..locators import Column
from .baseline import Baseline
from .empty import Empty
from .structure import digest

_SHORT_NOTICE = 100  # characters
# What a script fills, or shows while it does so.
_TO_BE_FILLED = (
    '[aria-busy=true], [class*="load" i], [class*="spin" i], [class*="skeleton" i], [data-url], [data-src], '
    "[data-ajax], [hx-get], iframe, script, template, noscript, img"
)


def has_been_emptied(found: Extraction, baseline: Baseline) -> bool:
    """Whether the page shows where the list was and that it has no records, and has nothing new that may hold them.

    A list's own element that is left bare does not show that, as a script or a failed query leaves it so too.
    """
    page = found.page
    if page.kind != "html" or not baseline.page_sizes or found.left_out:
        return False
    if sum(map(len, content_lines(page))) > baseline.text_if_empty:
        return False
    if Empty(within="body").is_announced(page):
        return True
    if found.blanks or scripts_on(found) > baseline.scripts:
        return False
    return _has_only_a_header(found) or _has_a_bare_box(found, baseline) or _denies_its_subject(page)


def box_classes(found: Extraction) -> set[str]:
    """The digests of the classes that the element around a list's own has, and no other on the page."""
    box = next(islice(found.page.place_of(found.records[0]).ancestors, 1, None), None)
    if not isinstance(box, Element) or box.tag == "table":
        return set()
    others = {name for each in found.page.root.select("[class]") if each != box for name in _classes(each)}
    return set(map(digest, _classes(box) - others))


def scripts_on(found: Extraction) -> int:
    return len(found.page.root.select("script:not([type*=json])"))


def text_if_empty(found: Extraction) -> int:
    """The most characters of content that the page may have without its records: far fewer than with them."""
    page = found.page
    unread = {*blocks_of(page), *page.visibility.hidden_roots, *map(page.place_of, found.records)}
    others = sum(map(len, lines_of(page.root.select_one("body") or page.root, None, unread)))
    own = sum(len(page.text(record)) for record in found.records)
    return others + max(_SHORT_NOTICE, min(own, others + 4 * _SHORT_NOTICE) // 2)


def _classes(element: Element) -> set[str]:
    return set((element.attr("class") or "").split())


def _denies_its_subject(page: Document) -> bool:
    """Whether a short line says that there is none of what the page's address or heading names, as "No recipes"."""
    headings = " ".join(map(page.text, page.root.select("title, h1, h2")))
    for line in content_lines(page):
        if len(line) > _SHORT_NOTICE or OTHER_LISTS.search(line):
            continue
        subject = name_words(f"{urlsplit(page.url).path} {headings.replace(line, '')}")
        for said in re.findall(rf"(?i)(?<![\w.,]){NONE_OF.pattern} (\w+(?: \w+)?)", line):
            if any(are_related_words(word, own) for word in name_words(said) for own in subject):
                return True
    return False


def _has_only_a_header(found: Extraction) -> bool:
    """Whether a table has the header of each column that is read, and no other row."""
    locators = (locator for column in found.columns for locator in column.field.locators)
    headers = {(locator.header, locator.under) for locator in locators if isinstance(locator, Column)}
    tables = [table_of(found.page, table) for table in found.page.root.select("table")] if headers else []
    own = [table.element for table in tables if all(table.column(*header) for header in headers)]
    return bool(own) and all(len(each.select("tr")) == 1 and not _is_to_be_filled(each) for each in own)


def _has_a_bare_box(found: Extraction, baseline: Baseline) -> bool:
    """Whether the element around the list's own has nothing in it: the site has left the list out."""
    bare = (each for each in found.page.root.select("[class]:not(:has(*))") if not each.text.strip())
    boxes = (each for each in bare if not baseline.boxes.isdisjoint(map(digest, _classes(each))))
    return any(not _is_to_be_filled(box) for box in boxes)


def _is_to_be_filled(element: Element) -> bool:
    return element.matches(_TO_BE_FILLED) or element.select_one(_TO_BE_FILLED) is not None
