"""A page as the model reads it: HTML as Markdown with absolute links, JSON and XML a record a line."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any, cast
from urllib.parse import urlencode

from ...runtime.document import (
    BLOCKS,
    HIDDEN,
    NO_TEXT,
    SITE_FRAME,
    Document,
    Element,
    Markdown,
    Region,
    Table,
    Text,
    blocks_of,
    per_page,
    text_of,
    texts_in,
)
from ...runtime.fetch import origin_of

_STYLE = Markdown(
    inline=Markdown.Inline(strong="", emphasis=""),
    links=Markdown.Links(skip_internal=True),
    tables=Markdown.Tables(header="detect", cell_blocks="text"),
    # A backslash would be copied into a value, which then is on no page.
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
    document=Markdown.Document(block_spacing="single"),
)
_AROUND: tuple[Region, ...] = (*SITE_FRAME, "basket", "notice")
_A_LEAD_IN = 200  # characters before the content, such as a date or a brand, which stay where they are
_FIGURE = re.compile(r"\W{0,3}\d[\d.,\s]{0,14}[^\d\s]{0,2}")
_LONGEST_TITLE = 60
_JSON_LINE = 400  # characters
_EMPTY_SHELL = 200  # A page with less text than this probably draws itself from the JSON in its scripts.


@per_page
def text_for(page: Document) -> str:
    """The page as the model reads it."""
    if page.kind == "json":
        return "\n".join(_json_lines(page.root))
    if page.kind == "xml":
        return re.sub(r"(</[^<>]+>|/>)\s*(?=<)", "\\1\n", page.root.inner_xml)
    if page.format == "html" and page.response.headers.get("content-type", "").startswith("text/plain"):
        return page.root.text
    title, text = page.root.select_one("head > title"), _markdown(Document(page.response))
    parts = [f"Title: {text_of(title)}" if title else "", text]
    if len(text) < _EMPTY_SHELL:
        parts += [
            f"Data in a script: {script.text.strip()}" for script in page.root.select("script[type*=json]")
        ]
    return "\n".join(filter(None, parts))


def _markdown(page: Document) -> str:
    """The body as Markdown. It edits the page's tree, so it takes a copy of its own."""
    if (body := page.root.select_one("body")) is None:
        return ""
    struck, titles = page.visibility.struck, _titles_of_figures(body)
    for element in body.select(", ".join([HIDDEN, *NO_TEXT])):
        element.extract()
    for element in struck.intersection(body.iter_elements()):
        if element.tag not in ("del", "s", "strike", *BLOCKS):
            element.wrap(Element("del"))
    _put_content_first(page, body)
    _mark_figures(body, titles)
    for element in body.select("a[href], img"):
        _make_absolute(page, element)
    _drop_repeats(body)
    for form in body.select("form"):
        if address := _form_address(page, form):
            form.insert_before(Element("p", children=[Text(f"Form: {address}")]))
    for element in body.select("[class], button, label, option, small, sup, time"):
        if element.tag not in BLOCKS - {"option"}:
            _set_apart(element)
    for table in body.select("table"):
        _square(Table(table))
    return re.sub(r"[ \t]*\n\s*\n", "\n", body.to_markdown(_STYLE))


def _put_content_first(page: Document, body: Element) -> None:
    """Moves menus, and what stands before the main content, to the end, so that a cut takes those."""
    around = {*blocks_of(page, *_AROUND), *body.select(":scope > aside")}
    moved = [each for each in body.iter_elements() if each in around and around.isdisjoint(each.ancestors)]
    for element in moved:
        element.extract()
    if start := _start_of_content(body):
        lineage = [start, *takewhile(lambda above: above != body, start.ancestors)]
        before = [node for each in reversed(lineage) for node in reversed(list(each.previous_siblings))]
        if sum(len(node.text.strip()) for node in before) > _A_LEAD_IN:
            body.append(Element("div", children=[node.extract() for node in before]))
    for element in moved:
        body.append(element)


def _start_of_content(body: Element) -> Element | None:
    """The page's main part; or its only headline, unless that stands in a record."""
    main = next((each for each in body.select("main, [role=main]") if each.text.strip()), None)
    headlines = [each for each in (main or body).select("h1") if each.text.strip()]
    if len(headlines) != 1 or headlines[0].closest("li, table"):
        return main
    return headlines[0].closest("article") or headlines[0]


def _titles_of_figures(body: Element) -> dict[Element, str]:
    """What the page says of a figure when it is pointed at, or by the icon beside it, by the element that has both."""
    titles: dict[Element, str] = {}
    for element in body.select("[title], [aria-label], [data-tooltip-content], svg:has(> title)"):
        said = element.attr("title") or element.attr("aria-label") or element.attr("data-tooltip-content")
        title = " ".join((said or (element.text if element.tag == "svg" else "")).split())
        is_icon = element.tag == "svg" or not element.text.strip()
        holder = element.parent if is_icon else element
        if not isinstance(holder, Element) or not 0 < len(title) <= _LONGEST_TITLE or len(holder) > 8:
            continue
        text = text_of(holder)
        if title not in text and (_FIGURE.fullmatch(text) or (holder.tag == "time" and text)):
            titles.setdefault(holder, title)
    return {holder: title for holder, title in titles.items() if titles.keys().isdisjoint(holder.ancestors)}


def _mark_figures(body: Element, titles: dict[Element, str]) -> None:
    """Puts each figure's title after it, and a dot between two figures that would read as one."""
    for holder, title in titles.items():
        holder.append(Text(f" ({title}) "))
        holder.attrs.pop("title", None)
    texts = [(text, node) for text, node in texts_in(body) if text.strip()]
    for (left, before), (right, after) in pairwise(texts):
        if left.rstrip()[-1].isdigit() and right.lstrip()[0].isdigit() and _are_apart(before, after):
            after.insert_before(Text(" · "))


def _are_apart(left: Text, right: Text) -> bool:
    """Whether two texts share a line, with no mark between them, and are not parts of one figure, as its cents are."""
    first, second = left.parent, right.parent
    if not isinstance(first, Element) or not isinstance(second, Element) or first == second:
        return False
    if first.closest("em, mark, del, s") or second.closest("em, mark, del, s, sup, sub, small"):
        return False
    if first in second.ancestors or second in first.ancestors:  # One text, unless a style sheet parts them.
        inner = second if first in second.ancestors else first
        if inner.tag not in BLOCKS and not inner.attr("class"):
            return False
    line = "td, th" if first.closest("td, th") else ", ".join(BLOCKS)
    return first.closest(line) == second.closest(line)


def _make_absolute(page: Document, element: Element) -> None:
    """Gives a link or a picture its full address. One with no address to follow keeps only its words."""
    name = "href" if element.tag == "a" else "src"
    link = (element.attr(name) or "").strip()
    url = page.absolute(link) if link and link[0] != "#" else ""
    if origin_of(url) or url.startswith(("mailto:", "tel:")):
        element.attrs[name] = url
    elif element.tag == "img":
        element.replace_with(Text(f" {element.attr('alt') or ''} "))
    else:
        element.attrs[name] = "#"


def _drop_repeats(body: Element) -> None:
    """Takes out what a link says twice, in its title or its picture's, and an empty link that another repeats."""
    links = [(link, text_of(link)) for link in body.select("a[href]")]
    worded = {link.attr("href") for link, text in links if text}
    for link, text in links:
        pictures = link.select("img")
        if not (text or pictures or link.attr("title")) and link.attr("href") in worded:
            link.extract()
        said = f"{text} {link.attr('href')}"
        for element, name in [
            *((each, name) for each in pictures for name in ("alt", "title")),
            (link, "title"),
        ]:
            words = " ".join((element.attr(name) or "").split())
            if words and _says(said, words):
                element.attrs.pop(name)
            said = f"{said} {words}"
        if link.select_one("div, p, h2, h3, h4") and not link.closest("td, th, li"):
            link.wrap(Element("div"))  # A card gets a line of its own.


def _says(text: str, words: str) -> bool:
    return f" {words.casefold()} " in f" {text.casefold()} "


def _set_apart(element: Element) -> None:
    """Puts spaces between neighbours that only a style sheet separates, which would read as one word."""
    if isinstance(element.previous_sibling, Element) or element.tag == "sup":
        element.insert_before(Text(" "))
    if isinstance(element.next_sibling, Element):
        element.insert_after(Text(" "))


def _square(table: Table) -> None:
    """Gives every row a cell in every column. A table with spans or short rows would be written as HTML."""
    starts: dict[Element, tuple[Element, int]] = {}
    for row, cells in table.rows.items():
        for place, cell in enumerate(cells):
            if cell is not None:
                starts.setdefault(cell, (row, place))
    own = {start: cell for cell, start in starts.items()}
    columns = sorted({place for _, place in own})
    for cell in starts:
        cell.attrs.pop("colspan", None)
        cell.attrs.pop("rowspan", None)
    for row, cells in table.rows.items():
        if len(row.select(":scope > td, :scope > th")) < len(columns):
            tag = "th" if all(cell is None or cell.tag == "th" for cell in cells) else "td"
            for place in columns:
                row.append(own[row, place].extract() if (row, place) in own else Element(tag))


def _form_address(page: Document, form: Element) -> str | None:
    """Where a search form leads, so that the model can fill the address in."""
    controls = form.select("input[name]:not([type=submit], [type=checkbox], [type=radio]), select[name]")
    if (form.attr("method") or "get").lower() != "get" or not controls:
        return None
    action = page.absolute(form.attr("action") or "").partition("?")[0]
    return f"{action}?{urlencode([(c.attr('name') or '', c.attr('value') or '') for c in controls])}"


def _json_lines(value: Any, label: str = "") -> Iterator[str]:
    """The value as JSON, broken into lines wherever it is long."""
    whole = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if len(whole) <= _JSON_LINE or not isinstance(value, dict | list):
        yield label + whole
        return
    yield label + whole[0]
    if isinstance(value, dict):  # Totals and cursors come before the records, so that a cut leaves them.
        for key, inner in sorted(
            cast("dict[str, Any]", value).items(), key=lambda pair: type(pair[1]) is list
        ):
            yield from _json_lines(inner, f"{json.dumps(key, ensure_ascii=False)}:")
    else:
        for item in cast("list[Any]", value):
            yield from _json_lines(item)
    yield whole[-1]
