"""The pieces that a part of a record is made of: its child elements, and the lines of bare text between them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, zip_longest

from ...runtime.document import (
    BLOCKS,
    NO_TEXT,
    Document,
    Element,
    Node,
    Text,
    children_of,
    is_header_row,
    per_page,
    table_of,
)
from ..induction.fields import classes_of, is_lasting_class

_EMPHASIS = frozenset("b i em strong u mark font span sup sub abbr code q wbr nobr small".split())
_CONTROLS = frozenset("select textarea input".split())
_LABELS = "dt, th, label"
_OPENING_LABEL = f":scope > :first-child:is({_LABELS}, td:nth-last-child(2))"
_LABEL = re.compile(r"([^\W\d][^:：\d]{0,38}?) ?[:：](?!\d|//)\s*(.*)", re.DOTALL)
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Piece:
    """An element; or with `nodes`, a line of its text, or the siblings that follow it and make one record with it.

    `label` is what the page calls the piece, by a column's header or by the words before it.
    """

    page: Document
    element: Element
    nodes: tuple[Node, ...] | None = None
    label: str | None = None
    position: int | None = None  # of a cell in its table

    @cached_property
    def text(self) -> str:
        if self.nodes is None:
            return self.page.text(self.element)
        texts = (node.text if isinstance(node, Text) else _spaced(self.page, node) for node in self.nodes)
        return " ".join("".join(texts).split())

    @property
    def is_line(self) -> bool:
        return self.nodes is not None and self.nodes[0] != self.element

    @property
    def mark(self) -> object:
        """What the same piece of another record is likely to share with it."""
        if self.is_line:
            return None
        if self.position is not None:
            return self.label or self.position
        return self.element.tag, next(filter(is_lasting_class, classes_of(self.element)), None)

    @cached_property
    def opening_label(self) -> tuple[str, str] | None:
        """The label that it opens with, or has under its figure, and the rest of its text."""
        if self.page.kind == "xml" or self.position is not None:
            return None
        if not self.is_line and self.element.matches(_LABELS):
            return (self.text.rstrip(":： "), "") if 0 < len(self.text) < _LONGEST_LABEL else None
        if self.nodes is None and (first := self.element.select_one(_OPENING_LABEL)):
            label = self.page.text(first)
            if 0 < len(label) < _LONGEST_LABEL and self.text.startswith(label):
                return label.rstrip(":： "), self.text[len(label) :].strip()
        found = _LABEL.fullmatch(self.text)
        return (found[1], found[2]) if found else self._label_below()

    def _label_below(self) -> tuple[str, str] | None:
        """The caption and the figure above it, if it is one of several like tiles with just those two."""
        element, parent = self.element, self.element.parent
        if (
            self.nodes is not None
            or not isinstance(parent, Element)
            or len(inner := children_of(element)) != 2
        ):
            return None
        figure, caption = map(self.page.text, inner)
        is_a_tile = re.search(r"\d", figure[:4]) and re.fullmatch(r"\D{3,24}", caption)
        if not is_a_tile or not element.attr("class") or not self.text.startswith(figure):
            return None
        alike = (each for each in children_of(parent) if classes_of(each)[:1] == classes_of(element)[:1])
        return (caption, figure) if any(each != element for each in alike) else None

    @cached_property
    def parts(self) -> "list[Piece]":
        """The pieces directly inside it that show a text, a link or a picture."""
        if self.is_line:
            return []
        if self.nodes is None and (cells := self._cells()):
            return cells
        if self.page.kind == "xml" and self.nodes is None:
            return [Piece(self.page, child, label=child.tag) for child in children_of(self.element)]
        nodes = [node for node in self.nodes or self.element.children if self._is_shown(node)]
        return [part for part in self._split(nodes) if _shows_something(part)]

    def _is_shown(self, node: Node) -> bool:
        if not isinstance(node, Element):
            return isinstance(node, Text)
        is_aside = node in self.page.visibility.unread and not node.matches(".badge")
        return node.tag not in NO_TEXT and node.tag not in _CONTROLS and not is_aside

    def _split(self, nodes: Sequence[Node]) -> "Iterator[Piece]":
        for is_text, group in groupby(nodes, _runs_on):
            run = tuple(group)
            if is_text and self.nodes is None and any(isinstance(n, Text) and n.data.strip() for n in run):
                yield Piece(self.page, self.element, run)
            else:
                yield from (Piece(self.page, node) for node in run if isinstance(node, Element))

    def _cells(self) -> "list[Piece]":
        """A table row's cells, each with its column's header. One that reaches down from above is among them."""
        table = self.element.closest("table") if self.element.tag == "tr" else None
        if table is None or self.page.kind == "xml":
            return []
        grid = table_of(self.page, table)
        cells = grid.rows.get(self.element, [])
        names = _headers(self.page, table) if grid.header != self.element else []
        pieces: list[Piece] = []
        for place, cell in enumerate(cells):
            if cell and cells.index(cell) == place and self.page.shows(cell):
                name = names[place] if place < len(names) and len(set(cells)) > 1 else ""
                pieces.append(Piece(self.page, cell, label=name or None, position=place))
        return pieces


@per_page
def _headers(page: Document, table: Element) -> list[str]:
    """Each column's lowest header, after the one above it where several columns have the same."""
    grid = table_of(page, table)
    rows = [grid.rows[row] for row in grid.top_rows() if row == grid.header or is_header_row(page, row)]
    stacks = [
        list(dict.fromkeys(filter(None, (page.text(cell) for cell in cells if cell))))
        for cells in zip_longest(*(row for row in rows if len(set(row)) > 1))
    ]
    counts = Counter(stack[-1] for stack in stacks if stack)
    return [" ".join(stack[-2 if counts[stack[-1]] > 1 else -1 :]) if stack else "" for stack in stacks]


def with_labels(rows: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
    """Each record's pieces, labelled by the words that open them or stand before them in many of the records."""
    counts = Counter(p.opening_label[0] for row in rows for p in row if p.opening_label and not _is_title(p))
    labels = {label for label, count in counts.items() if count >= min(len(rows), max(2, len(rows) / 5))}
    labelled: list[list[Piece]] = []
    for row in _with_shared_headers(rows):
        labelled.append([])
        before: str | None = None
        for piece in row:
            label, rest = piece.opening_label or ("", "")
            if label in labels and not rest:
                before = label
                continue
            name = label if label in labels else before
            labelled[-1].append(replace(piece, label=name) if name else piece)
            before = None
    return labelled


def _with_shared_headers(rows: Sequence[Sequence[Piece]]) -> Iterator[Sequence[Piece]]:
    """The rows without a header that only their own table has among like tables, such as the name of its group."""
    counts = Counter(piece.label for row in rows for piece in row if piece.position is not None)
    for row in rows:
        own = [piece for piece in row if piece.position is not None and 2 * counts[piece.label] <= len(rows)]
        is_alike = len(own) == 1 and len(row) > 2
        yield [replace(piece, label=None) if piece is own[0] else piece for piece in row] if is_alike else row


def _is_title(piece: Piece) -> bool:
    return piece.element.closest("h1, h2, h3, h4") is not None and bool(
        piece.opening_label and piece.opening_label[1]
    )


def _runs_on(node: Node) -> bool:
    """Whether it is text, or only emphasis within a line."""
    if not isinstance(node, Element):
        return True
    is_plain = node.tag in _EMPHASIS and (not node.attr("class") or node.tag in ("em", "mark"))
    return is_plain and not node.attr("itemprop") and node.select_one("a, br, img, time, div, p") is None


def _spaced(page: Document, node: Node) -> str:
    """An element's text with the spaces at its ends, which part it from the words beside it."""
    raw = node.text
    is_apart = isinstance(node, Element) and node.tag in BLOCKS
    return " " * (is_apart or raw[:1].isspace()) + page.text(node) + " " * (is_apart or raw[-1:].isspace())


def _shows_something(piece: Piece) -> bool:
    if any(map(str.isalnum, piece.text)):
        return True
    element = piece.element
    return not piece.is_line and (
        element.matches("a[href], img") or element.select_one("a[href], img") is not None
    )
