"""The links and buttons of a page that say that they lead to the next one."""

import re
from functools import lru_cache
from itertools import compress, repeat
from operator import contains

from ..document import (
    CLICKABLE,
    CURRENT,
    Document,
    Element,
    blocks_of,
    is_beside_the_list,
    matching,
    per_page,
    text_of,
    words_in,
)
from ..lexicon.paging import BESIDE_NEXT, NEXT, PAGE

_CONTROLS = f"link[rel~=next], {CLICKABLE}"
_NAMED = (
    "[rel~=next i], [aria-label], [title], [value], [class*=next i], [id*=next i], [class*=next i] > *, "
    ":has(img[alt])"
)
_DISABLED = ".disabled, [disabled], [aria-disabled=true], .is-disabled"
_LONGEST_NUMBER = 16  # characters


def is_disabled(control: Element) -> bool:
    return control.matches(_DISABLED) or bool((parent := control.parent) and parent.closest("li.disabled"))


def number_in(element: Element) -> int | None:
    """The page number that is all that an element says, as in "2", "[2]" and "Page 2"."""
    if len(text := " ".join(element.text.split())) > _LONGEST_NUMBER:
        return None
    found = re.fullmatch(rf"(?i)(?:{PAGE.pattern} ?)?[\[(|· ]*(\d{{1,9}})[\])|·,. ]*", text)
    return int(found[1]) if found else None


def has_neighbour(control: Element) -> bool:
    """Whether it is a number that stands in a row with the number before it."""
    if (number := number_in(control)) is None:
        return False
    row = next((above for above in control.ancestors if above.text.strip() != control.text.strip()), None)
    return row is not None and str(number - 1) in re.findall(r"\d+", " ".join(row.strings))


def says_next(control: Element) -> bool:
    """Whether a link or button is marked as leading on, by its words, its picture or its class."""
    if "next" in (control.attr("rel") or "").lower().split():
        return True
    text, picture = text_of(control) or control.attr("value") or "", control.select_one("img[alt]")
    names = (
        text,
        control.attr("aria-label"),
        control.attr("title"),
        picture.attr("alt") if picture else None,
    )
    if any(map(are_words_for_next, filter(None, names))):
        return True
    holder = control.parent if isinstance(control.parent, Element) else control
    marks = f"{control.attr('class')} {control.attr('id')} {holder.attr('class')}"
    return len(text) < 30 and "ext" in marks and bool(re.search(r"(?<![a-z])next(?![a-z])|[a-z]Next", marks))


@lru_cache(1024)
def are_words_for_next(text: str) -> bool:
    """Whether a text is a word for next, with nothing around it but signs, numbers and words such as "page"."""
    text = re.sub(r"(?<=\w) \(.*\)", "", text)  # It may say where that page begins.
    if len(text.split()) > 5 or text.strip() in NEXT:
        return text.strip() in NEXT
    words = [word for word in words_in(text) if not (word.isdecimal() or word in PAGE or word in BESIDE_NEXT)]
    return " ".join(words) in NEXT


@per_page
def controls_of(page: Document) -> tuple[list[Element], list[str]]:
    """A page's links and buttons, and the text of each."""
    controls = page.root.select(_CONTROLS) if page.kind != "json" else list[Element]()
    return controls, [control.text.strip() for control in controls]


@per_page
def saying_next(page: Document) -> list[Element]:
    """All of a page's links and buttons that `says_next` holds for."""
    controls, texts = controls_of(page)
    # Most links have nothing but their words, and those have no word for next.
    likely = set(matching(controls, _NAMED))
    for word in filter(" ".join(texts).lower().__contains__, NEXT.words):
        likely.update(compress(controls, map(contains, map(str.lower, texts), repeat(word))))
    return list(filter(says_next, filter(likely.__contains__, controls))) if likely else []


@per_page
def onward_controls(page: Document) -> list[Element]:
    """The list's controls that say they lead on. Words that many have, such as "More", are a record's own."""
    if page.kind != "html":
        return []
    by_words: dict[str, list[Element]] = {}
    for control in saying_next(page):
        if len(words := control.text.strip()) < 40 and control.matches(CLICKABLE) and page.shows(control):
            by_words.setdefault(words, []).append(control)
    found = [control for alike in by_words.values() if len(alike) <= 2 for control in alike]
    found = [control for control in found if not _only_jumps(page, control)] + next_numbers(page)
    return [control for control in found if not is_beside_the_list(page, control)]


def _only_jumps(page: Document, control: Element) -> bool:
    """Whether it is a plain link to a place on its own page, such as a menu."""
    address = control.attr("href") or ""
    is_plain = address.startswith("#") and not any(name.startswith(("on", "data-")) for name in control.attrs)
    return is_plain and any(each.attr("id") == address[1:] for each in page.root.select("[id]"))


def next_numbers(page: Document) -> list[Element]:
    """In each numbered pager, the control after the current page: the one that is marked, or is no link."""
    found = dict.fromkeys(map(_after_the_current, blocks_of(page, "pager")))
    return [control for control in found if control is not None and page.shows(control)]


def _after_the_current(pager: Element) -> Element | None:
    numbers = {each: number for each in pager.select("*") if (number := number_in(each)) is not None}
    live = {
        number: each for each, number in numbers.items() if each.matches(CLICKABLE) and not is_disabled(each)
    }
    current = [number for each, number in numbers.items() if each.matches(CURRENT)]
    current = current or [number for number in numbers.values() if number not in live]
    return live.get(current[0] + 1) if current else None
