"""A PDF page's words as lines, each parted into cells at wide gaps and ruled lines.

Positions are in points, rightwards and downwards as the text is read. Gaps are in ems: multiples of the font's size.
"""

import math
import re
from bisect import bisect
from copy import copy
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from .grid import kind_of

Rule = tuple[float, float, float, float]  # a box: its least x and y, and its greatest

_CELL_GAP = 0.9
_GAP_WITH_NO_SPACE = 0.2  # On a page that prints its spaces, even this parts two cells.
_GAP_OF_FIGURES = 0.45
_KERNING = 0.03
_JUSTIFIED = 3  # between two words of a cell that has a ruled line on each side
_SAME_LINE = 0.45
_LEVEL = 0.15
_MOST = 0.6
_FEWEST_ROWS = 3
_WORD = re.compile(r"[^\W\d_]{2}")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DOTS = ".·…_"
_LEADER = re.compile(f"[{_DOTS}]{{4,}}")
_BULLET = re.compile(r"[•◦▪■●○‣·*–\-\ue000-\uf8ff]")
_SIGN = re.compile(r"[$€£¥₹]")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def turned(box: Rule, angle: int) -> Rule:
    """A box on the page, as one sees it who reads text that runs at this angle."""
    left, bottom, right, top = box
    if not angle:
        return left, -top, right, -bottom
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    xs = sorted((left * cos + bottom * sin, right * cos + top * sin))
    ys = sorted((left * sin - bottom * cos, right * sin - top * cos))
    return xs[0], ys[0], xs[1], ys[1]


class Word:
    """`is_ended` says that a space follows it, and `has_a_space` that this is printed, and not just a gap.

    It `is_led_on` if a row of dots follows it.
    """

    def __init__(self, text: str, box: Rule, origin: tuple[float, float], size: float, angle: int) -> None:
        self.text, self.angle = text, angle
        self.left, top, self.right, self._bottom = turned(box, angle)
        self.baseline = turned((*origin, *origin), angle)[1]
        self.size = size if size > 2 else max(self._bottom - top, 2)  # A bitmap font has no size of its own.
        self.is_ended = self.has_a_space = self.is_led_on = False

    def abuts(self, box: Rule) -> bool:
        return abs(turned(box, self.angle)[0] - self.right) < self.size * _KERNING

    def add(self, character: str, box: Rule) -> bool:
        """Takes the character in, if it touches the word."""
        left, _, right, bottom = turned(box, self.angle)
        reach = self.size * 0.15
        if (
            self.is_ended
            or abs(bottom - self._bottom) > reach
            or left - self.right > reach
            or self.left - right > reach
        ):
            return False
        self.text += character
        self.left, self.right = min(self.left, left), max(self.right, right)
        return True

    def around_a_leader(self) -> "list[Word]":
        """Itself, or its texts on both sides of a row of dots. Their widths are estimated."""
        if (dots := _LEADER.search(self.text)) is None:
            return [self]
        first, last, width = copy(self), copy(self), self.size / 2
        first.text, last.text = self.text[: dots.start()], self.text[dots.end() :]
        first.right, last.left = self.left + width * len(first.text), self.right - width * len(last.text)
        first.is_led_on = True
        return [part for part in (first, last) if part.text]


@dataclass
class Cell:
    words: list[Word]
    text: str
    left: float
    right: float


@dataclass
class Line:
    """`rules` are the stretches that are ruled between the line before and this one.

    It `is_framed` if upright rules run through it. `panel` numbers the table that it is in, if that is read by itself.
    """

    cells: list[Cell]
    baseline: float
    size: float
    rules: list[tuple[float, float]] = field(default_factory=list[tuple[float, float]])
    page: int = 0
    panel: int = 0
    is_framed: bool = False

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def is_a_table(lines: list[Line]) -> bool:
    """Whether the lines could stand alone as one: some rows of several cells, most with a word to name them."""
    rows = [line for line in lines if line.cells[1:]]
    named = sum(any(_WORD.search(cell.text) for cell in row.cells) for row in rows)
    return len(rows) >= _FEWEST_ROWS and named > _MOST * len(rows)


def are_level(words: list[Word], lines: list[Line]) -> bool:
    """Whether most of the words stand at the height of one of the lines, as the cells of its row would."""
    heights = sorted(word.baseline for line in lines for cell in line.cells for word in cell.words)
    level = 0
    for word in words:
        reach = word.size * _LEVEL
        level += bisect(heights, word.baseline - reach) < bisect(heights, word.baseline + reach)
    return level >= _MOST * len(words)


def lines_of(words: list[Word], rules: list[Rule]) -> list[Line]:
    rows: list[list[Word]] = []
    largest: list[Word] = []
    for word in sorted(words, key=lambda word: word.baseline):
        if not rows or word.baseline - largest[-1].baseline > _SAME_LINE * max(word.size, largest[-1].size):
            rows.append([])
            largest.append(word)
        rows[-1].append(word)
        largest[-1] = max(largest[-1], word, key=lambda each: each.size)
    has_leaders = bool(_LEADER.search("".join(word.text for word in words)))
    rows = [_without_leaders(_in_order(row)) if has_leaders else _in_order(row) for row in rows]
    near = [left for row in rows for left, right in pairwise(row) if 0.1 < _gap(left, right) < _CELL_GAP]
    prints_spaces = any(word.has_a_space for word in near) and all(
        word.has_a_space
        for word in near
        if word.text.isalpha() and word.text.islower() and len(word.text) < 4
    )
    upright = [rule for rule in rules if rule[2] - rule[0] < rule[3] - rule[1]]
    lines: list[Line] = []
    for row, main in zip(rows, largest, strict=True):
        middle = main.baseline - main.size / 3
        walls = [(left + right) / 2 for left, top, right, bottom in upright if top <= middle <= bottom]
        if row:
            cells = _cells(row, walls, prints_spaces)
            lines.append(Line(cells, main.baseline, main.size, is_framed=len(walls) > 1))
    for left, top, right, bottom in rules:
        below = bisect(lines, bottom, key=lambda line: line.baseline)
        if below < len(lines) and right - left > bottom - top:
            lines[below].rules.append((left, right))
    return lines


def _in_order(row: list[Word]) -> list[Word]:
    """The words from left to right, without those that are printed twice to look bold."""
    kept: list[Word] = []
    for word in sorted(row, key=lambda word: word.left):
        if not (kept and kept[-1].text == word.text and word.left - kept[-1].left < word.size * 0.1):
            kept.append(word)
    return kept


def _without_leaders(row: list[Word]) -> list[Word]:
    """The words without the rows of dots that lead the eye from one cell to the next."""
    kept: list[Word] = []
    for are_dots, group in groupby(row, lambda word: not word.text.strip(_DOTS)):
        words = list(group)
        is_near = bool(kept) and words[0].text == "." and 0.15 < _gap(kept[-1], words[0]) < _CELL_GAP
        if are_dots and (is_near or _LEADER.match("".join(word.text for word in words)) or len(words) > 1):
            for word in kept[-1:]:
                word.is_led_on = True
        else:
            kept += [part for word in words for part in word.around_a_leader()]
    return kept


def _gap(left: Word, right: Word) -> float:
    return (right.left - left.right) / max(left.size, right.size)


def _cells(row: list[Word], walls: list[float], prints_spaces: bool) -> list[Cell]:
    groups = [[row[0]]]
    for left, right in pairwise(row):
        is_walled = any(left.right - 1 <= wall <= right.left + 1 for wall in walls)
        is_attached = _SIGN.fullmatch(left.text) or (left is row[0] and _BULLET.fullmatch(left.text))
        if not is_walled and _are_justified(left, right, walls):
            groups[-1].append(right)
            continue
        if (
            is_walled
            or left.is_led_on
            or (_are_apart(left, right, prints_spaces) and not (is_attached and len(groups[-1]) == 1))
        ):
            groups.append([])
        groups[-1].append(right)
    return list(map(cell_of, groups))


def _are_justified(left: Word, right: Word, walls: list[float]) -> bool:
    """Whether they are words of one phrase, spread over the width of a cell in a ruled table."""
    is_enclosed = len(walls) > 2 and min(walls) < left.left and right.right < max(walls)
    is_a_phrase = (
        left.text.isalpha() and right.text.isalpha() and (left.text.islower() or right.text.islower())
    )
    return is_enclosed and is_a_phrase and left.has_a_space and _gap(left, right) < _JUSTIFIED


def _are_apart(left: Word, right: Word, prints_spaces: bool) -> bool:
    gap = _gap(left, right)
    if gap > _CELL_GAP or (gap > _GAP_OF_FIGURES and "text" not in (kind_of(left.text), kind_of(right.text))):
        return True
    return prints_spaces and not left.has_a_space and gap > _GAP_WITH_NO_SPACE


def cell_of(words: list[Word]) -> Cell:
    parts = [words[0].text]
    for left, right in pairwise(words):
        is_raised = right.size < left.size * 0.85 and left.baseline - right.baseline > left.size * 0.15
        space = " " if _gap(left, right) > 0.15 or (left.has_a_space and _gap(left, right) > 0) else ""
        parts += [space, right.text.translate(_RAISED) if is_raised else right.text]
    if sum(bool(_RIGHT_TO_LEFT.search(word.text)) for word in words) * 2 > len(words):
        parts.reverse()
    text = "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Cell(words, text, words[0].left, max(word.right for word in words))
