"""Any page as passages: its paragraphs, headings, list items and table rows, in order."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from html import escape
from itertools import islice
from types import MappingProxyType
from typing import Any, NamedTuple, cast
from urllib.parse import unquote

from ..document import (
    BLOCKS,
    DOCUMENT_TYPES,
    NO_TEXT,
    Document,
    Element,
    Node,
    Text,
    children_of,
    file_type,
    json_at,
    per_page,
)
from ..fetch import Response
from .forms import LENGTH_OF_TIME

_SHOWS_ITS_VALUE = "input:not([type=hidden i], [type=password i], [type=checkbox i], [type=radio i])"
_LAYS_OUT = "table, h1, h2, h3, ul, ol"  # A row with one of these is a part of the page, and no line of data.
_ASSIGNMENT = re.compile(
    r"""(?<![\w$])([\w$]{1,60})\s{0,3}=\s{0,3}(?=\[?\s{0,9}\{\s{0,9}["'\w]|JSON\.parse)"""
)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:. A-Z+-]{0,20}")
_MOST_ASSIGNMENTS = 40  # of one script
_UNSEEN = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))


class Passage(NamedTuple):
    """A line of text, and the block that holds it."""

    text: str
    block: Element
    is_hidden: bool


def passages_in(
    page: Document, scope: Element | None = None, *, instead: Mapping[Element, str] = MappingProxyType({}),
    unordered: Collection[Element] = (),
) -> list[Passage]:  # fmt: skip
    """The passages of an HTML page, its title first, or those of one element.

    An element of `instead` gives that text in place of its own. The children of an `unordered` one are sorted.
    """
    walk = _Walk(page, instead, unordered, is_hidden=False)
    for part in [scope] if scope is not None else page.root.select("html > head > title, html > body"):
        walk.read(part)
    return walk.passages


class _Walk:
    """Gathers text in document order, and ends a passage wherever a browser begins a new line."""

    def __init__(
        self,
        page: Document,
        instead: Mapping[Element, str],
        unordered: Collection[Element],
        *,
        is_hidden: bool,
    ) -> None:
        self.passages: list[Passage] = []
        self._page, self._instead, self._unordered, self._is_hidden = page, instead, unordered, is_hidden
        self._hidden: Collection[Element] = () if is_hidden else page.visibility.hidden_roots
        self._parts: list[str] = []

    def read(self, element: Element) -> None:
        self._visit(element, element, in_row=False)
        self._end(element)

    def _visit(self, element: Element, block: Element, *, in_row: bool) -> None:
        if (tag := element.tag) in NO_TEXT:
            return
        if element in self._hidden:
            walk = _Walk(self._page, self._instead, self._unordered, is_hidden=True)
            walk.read(element)
            self.passages += walk.passages
            return
        is_a_block = tag in BLOCKS and not in_row
        if is_a_block:
            self._end(block)
            block = element
            in_row = tag == "tr" and element.select_one(_LAYS_OUT) is None
        elif tag in BLOCKS:
            self._parts.append(" | " if element.matches(":is(td, th):not(:first-child)") else " ")
        if element in self._instead:
            self._parts.append(self._instead[element])
        elif tag == "img" or (tag == "input" and element.matches(_SHOWS_ITS_VALUE)):
            self._parts.append(f" {element.attr('alt') or element.attr('value') or ''} ")
        elif moment := _moment_of(element):
            self._parts.append(moment)
        else:
            follows_an_element = False
            for node in self._children(element):
                if isinstance(node, Text):
                    self._add(node.data, block, keeps_lines=block.tag == "pre")
                elif isinstance(node, Element):
                    self._parts.append(" " if follows_an_element and self._starts_a_word(node) else "")
                    self._visit(node, block, in_row=in_row)
                follows_an_element = isinstance(node, Element)
        if is_a_block:
            self._end(block)
        elif tag in BLOCKS:
            self._parts.append(" ")
        elif tag == "a" and element not in self._instead:
            self._parts.append(_file_named(element.attr("href") or ""))

    def _starts_a_word(self, element: Element) -> bool:
        """Whether it is set apart from the element just before it. An odometer's single digits are not."""
        before = next(filter(None, reversed(self._parts)), "")
        are_figures = before[-1:].isdigit() and len(before) > 1 and element.text[:1].isdigit()
        return are_figures or element.tag in ("a", "button")

    def _children(self, element: Element) -> list[Node]:
        if element in self._unordered:
            return sorted(element.children, key=lambda node: node.text.split())
        return list(element.children)

    def _add(self, text: str, block: Element, *, keeps_lines: bool) -> None:
        first, *others = text.split("\n") if keeps_lines else [text]
        self._parts.append(first)
        for line in others:
            self._end(block)
            self._parts.append(line)

    def _end(self, block: Element) -> None:
        text = " ".join("".join(self._parts).translate(_UNSEEN).split())
        if text.strip("| "):
            self.passages.append(Passage(text, block, self._is_hidden))
        self._parts.clear()


def _moment_of(element: Element) -> str | None:
    """The time that a bare age such as "5 min." counts from, if its markup has that. The age moves by itself."""
    moment = element.attr("datetime") or element.attr("title")
    is_an_age = moment and _MOMENT.fullmatch(moment) and LENGTH_OF_TIME.fullmatch(element.text.strip())
    return moment if is_an_age else None


def _file_named(link: str) -> str:
    """The name of the document that a link leads to, as a new edition may be told by nothing else."""
    if file_type(link) not in DOCUMENT_TYPES:
        return ""
    return f" ({unquote(re.split('[?#]', link)[0].rpartition('/')[2])})"


@per_page
def as_html(page: Document) -> Document:
    """The page itself, or for JSON, XML and plain text an HTML page with a block for each object, element or line."""
    if page.kind == "json":
        markup = "".join(_from_json(page.root, ""))
    elif page.kind == "xml":
        markup = "".join(part for element in children_of(page.root) for part in _from_xml(element))
    elif _is_plain_text(page):
        lines = page.body.decode(page.encoding, errors="replace").splitlines()
        markup = "".join(f"<p>{escape(line)}</p>" for line in lines)
    else:
        return page
    body = f"<!doctype html><body>{markup}</body>".encode(errors="replace")
    return Document(Response(page.url, 200, {"content-type": "text/html; charset=utf-8"}, body), page.request)


def with_script_data(page: Document) -> Document:
    """An HTML page, with the data that its scripts hold after its text."""
    parts: list[str] = []
    for script in page.root.select("script:not([src])") if page.format == "html" else ():
        if "json" in (script.attr("type") or ""):
            parts += _from_json(json_at(script.text), "")
        for named in islice(_ASSIGNMENT.finditer(code := script.text), _MOST_ASSIGNMENTS):
            parts += _from_json(data, named[1]) if (data := json_at(code, named.end())) else ()
    body = page.body + "".join(parts).encode("ascii", errors="xmlcharrefreplace")
    return Document(replace(page.response, body=body + b"</html>"), page.request) if parts else page


def _is_plain_text(page: Document) -> bool:
    """Whether it is declared as something else than HTML, or has no tags."""
    declared = page.response.headers.get("content-type", "").lower()
    if page.body.lstrip()[:1] == b"<":
        return False
    return (declared.startswith("text/") and "html" not in declared) or not page.root.select_one("body *")


def _from_json(value: Any, key: str) -> Iterator[str]:
    """An object's plain members are one line, sorted by name, so that each value has its record beside it."""
    if isinstance(value, list) and not _is_plain(value):
        yield f'<div data-key="{escape(key)}[]">'
        for item in cast("list[Any]", value):
            yield from _from_json(item, key)
        yield "</div>"
    elif isinstance(value, dict):
        members = sorted(cast("dict[str, Any]", value).items())
        line = " | ".join(_member(name, inner) for name, inner in members if _is_plain(inner))
        yield (
            f'<div data-key="{escape(key)}"><p>{escape(key)}{" › " if key else ""}{line}</p>'
            if line
            else "<div>"
        )
        for name, inner in members:
            if not _is_plain(inner):
                yield from _from_json(inner, f"{key}.{name}" if key else name)
        yield "</div>"
    else:
        yield f"<p>{_member(key, value)}</p>"


def _is_plain(value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(item, dict | list) for item in cast("list[Any]", value))
    return not (isinstance(value, dict) and value)


def _member(name: str, value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f'<span data-key="{escape(name)}">{escape(f"{name}: {text}" if name else text)}</span>'


def _from_xml(element: Element) -> Iterator[str]:
    own = " ".join(node.data for node in element.children if isinstance(node, Text)).strip()
    values = [f"{name}: {element.attr(name)}" for name in element.attrs if not name.startswith("xmlns")]
    line = " | ".join(filter(None, [own, *values]))
    yield f'<div data-key="{escape(element.tag)}">{escape(f"{element.tag}: {line}") if line else ""}'
    for child in children_of(element):
        yield from _from_xml(child)
    yield "</div>"
