"""A PDF page's lines in reading order. A ruled table with something else beside it has lines of its own."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass

from .pdf_lines import Line, Rule, Word, are_level, is_a_table, lines_of, turned

_TOUCHING = 2  # points between two rules of one frame
_MOST_FRAMES = 50  # More are a drawing or a form.


@dataclass
class PrintedPage:
    """`aslant` are the texts that run in another direction than most, such as a watermark."""

    lines: list[Line]
    aslant: list[str]
    top: float
    bottom: float


def page_of(words: list[Word], rules: list[Rule], box: Rule) -> PrintedPage:
    letters = Counter[int]()
    for word in words:
        letters[word.angle] += len(word.text)
    angle = max(letters, key=letters.__getitem__, default=0)
    aslant: dict[int, str] = defaultdict(str)
    for word in words:
        if word.angle != angle:
            aslant[word.angle] += word.text + " " * word.is_ended
    upright = [word for word in words if word.angle == angle]
    _, top, _, bottom = turned(box, angle)
    lines = _in_reading_order(upright, [turned(rule, angle) for rule in rules])
    return PrintedPage(lines, list(aslant.values()), top, bottom)


def _in_reading_order(words: list[Word], rules: list[Rule]) -> list[Line]:
    panels = _panels(words, rules)
    lines = lines_of(
        [word for word in words if not any(_holds(frame, word) for frame in panels)],
        [rule for rule in rules if not any(_touch(frame, rule) for frame in panels)],
    )
    before: dict[int, list[Line]] = defaultdict(list)
    for number, (frame, own) in enumerate(panels.items(), 1):
        place = bisect_left(lines, frame[1], key=lambda line: line.baseline)
        while 0 < place < len(lines) and lines[place - 1].cells[1:] and lines[place].cells[1:]:
            place -= 1  # It must not cut a table beside it in two.
        for line in own:
            line.panel = number
        before[place] += own
    return [each for place, line in enumerate(lines) for each in (*before[place], line)] + before[len(lines)]


def _panels(words: list[Word], rules: list[Rule]) -> dict[Rule, list[Line]]:
    """The lines of each framed table that has another beside it, or a text that does not keep to its rows."""
    tables: dict[Rule, list[Line]] = {}
    beside: dict[Rule, list[Word]] = {}
    for frame in _frames(rules):
        level = [word for word in words if frame[1] <= word.baseline <= frame[3]]
        beside[frame] = [word for word in level if not _holds(frame, word)]
        if beside[frame]:
            own = [word for word in level if _holds(frame, word)]
            if is_a_table(lines := lines_of(own, [rule for rule in rules if _touch(frame, rule)])):
                tables[frame] = lines
    return {
        frame: lines
        for frame, lines in tables.items()
        if any(_holds(other, word) for other in tables for word in beside[frame])
        or not are_level(beside[frame], lines)
    }


def _frames(rules: list[Rule]) -> list[Rule]:
    """The boxes around the rules that touch each other, from the top and the left."""
    done: list[Rule] = []
    reaching: list[Rule] = []
    for box in sorted(rules, key=lambda rule: rule[1]):
        done += [other for other in reaching if other[3] + _TOUCHING < box[1]]
        reaching = [other for other in reaching if other[3] + _TOUCHING >= box[1]]
        if len(reaching) > _MOST_FRAMES:
            return []
        while joined := [other for other in reaching if _touch(box, other)]:
            reaching = [other for other in reaching if other not in joined]
            lefts, tops, rights, bottoms = zip(box, *joined, strict=True)
            box = min(lefts), min(tops), max(rights), max(bottoms)
        reaching.append(box)
    frames = [box for box in done + reaching if min(box[2] - box[0], box[3] - box[1]) > 10 * _TOUCHING]
    outer = [box for box in frames[:_MOST_FRAMES] if sum(_touch(box, other) for other in frames) == 1]
    return sorted(outer, key=lambda box: (round(box[1] / 10), box[0]))


def _touch(one: Rule, other: Rule) -> bool:
    across = one[0] - _TOUCHING <= other[2] and other[0] - _TOUCHING <= one[2]
    return across and one[1] - _TOUCHING <= other[3] and other[1] - _TOUCHING <= one[3]


def _holds(frame: Rule, word: Word) -> bool:
    return frame[0] <= (word.left + word.right) / 2 <= frame[2] and frame[1] <= word.baseline <= frame[3]
