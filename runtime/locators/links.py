"""One value from a record whose links are not as the examples' were: one too many, two halves, or none."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..dom import Element, text_of
from ..page import Page
from ..readers import Raw
from .column import Column, is_left_over
from .locator import ElementLocator, Locator

# What a link to a second document, or to the same one in another form, is called.
_CAPTION = (
    r"(?i)(?:\W*\b(?:errat(?:a|um)|corrig\w+|correct(?:ed|ion)|amended|revised|modified|dissent(?:ing)?|"
    r"concurr(?:ence|ing)|opinion|order|summary|appendix|attachments?|audio|video|transcript|pdf|html|word|"
    r"docx?|mp3|download|print|share|view|read|more|details|map|new)\b){1,3}\W*"
)


def of_one_link(locator: Locator, page: Page, scope: Any, found: list[Raw]) -> list[Raw]:
    """For a field with one value, of which the locator `found` several."""
    if len(found) < 2 or not isinstance(locator, ElementLocator) or locator.chain or locator.lines:
        return found
    links = locator.nodes(page, scope)
    if len(links) != len(found) or any(link.tag != "a" or not link.attr("href") for link in links):
        return found
    if len(used := [text for link, text in zip(links, found, strict=True) if not is_left_over(link)]) == 1:
        return used
    first, *others = links
    if not locator.attr and len(set(found)) == len(found) and _are_halves(links):
        return [" ".join("".join(link.text for link in links).split())]
    leads = _is_the_document(first) or (bool(text_of(first)) and not _is_captioned(first))
    are_extras = all(_is_captioned(other) and not _is_the_document(other) for other in others)
    return found[:1] if leads and are_extras else found


def _are_halves(links: list[Element]) -> bool:
    """Editors split a link anywhere."""
    return all(
        link.next_sibling == following and link.attr("href") == following.attr("href")
        for link, following in pairwise(links)
    )


def _is_captioned(link: Element) -> bool:
    return bool(re.fullmatch(_CAPTION, text_of(link)[:60]))


def _is_the_document(link: Element) -> bool:
    return text_of(link).casefold() in ("opinion", "decision")


def without_a_link(locator: Locator, page: Page, scope: Any) -> list[Raw]:
    """For a field that every record has: its cell's words, where they are no link."""
    if not isinstance(locator, Column) or locator.selector != "a" or locator.attr:
        return []
    cell = replace(locator, selector=None)
    return [] if any(each.select_one("a") for each in cell.nodes(page, scope)) else cell.find(page, scope)
