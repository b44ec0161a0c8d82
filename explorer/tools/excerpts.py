"""Cutting a long text into parts that fit a token budget: in page order, or the most relevant first."""

import math
import re
from collections.abc import Iterator
from textwrap import wrap

PAGE_TOKENS = 2_000
# Sizes are in bytes of UTF-8, which follow tokens more closely than characters do across scripts.
BYTES_A_TOKEN = 3.25
_PASSAGE = 600
_GAP = "[...]"
_TABLE_RULE = re.compile(r"\|(?: :?-+:? \|)+")


def parts_of(text: str, tokens: int = PAGE_TOKENS) -> list[str]:
    passages = list(_passages(text))
    return _packed(passages, list(range(len(passages))), tokens) or [""]


def parts_about(text: str, query: str, tokens: int = PAGE_TOKENS) -> list[str]:
    """The passages that have the query's words, the rarer the better, with their neighbours."""
    passages = list(_passages(text))
    folded, scores = [passage.casefold() for _, passage in passages], [0.0] * len(passages)
    for stem in stems_of(query):
        places = [place for place, passage in enumerate(folded) if stem in passage]
        for place in places:
            scores[place] += math.log(1 + len(passages) / len(places))
    padded = [0.0, *scores, 0.0]
    scores = [max(score, padded[place] / 2, padded[place + 2] / 2) for place, score in enumerate(scores)]
    found = [place for place, score in enumerate(scores) if score]
    return _packed(passages, sorted(found, key=lambda place: -scores[place]), tokens)


def stems_of(query: str) -> list[str]:
    words = re.findall(r"\w+", query.casefold())
    return list(dict.fromkeys(word.removesuffix("s") if len(word) > 3 else word for word in words))


def _size(text: str) -> int:
    return len(text.encode(errors="replace")) + 1


def _passages(text: str) -> Iterator[tuple[str, str]]:
    """A few lines at a time, each with the head of the table that it begins in."""
    lines = [
        piece
        for line in text.splitlines()
        for piece in (
            wrap(line, _PASSAGE * 2, break_on_hyphens=False) if len(line) > _PASSAGE * 2 else [line]
        )
    ]
    head = opening = ""
    start = size = 0
    for place, line in enumerate(lines):
        head = head if line.startswith("|") else ""
        if size and size + _size(line) > _PASSAGE:
            yield opening, "\n".join(lines[start:place])
            start, size, opening = place, 0, head
        if place and _TABLE_RULE.fullmatch(line):
            head = lines[place - 1][:_PASSAGE]
        size += _size(line)
    if size:
        yield opening, "\n".join(lines[start:])


def _packed(passages: list[tuple[str, str]], order: list[int], tokens: int) -> list[str]:
    groups: list[set[int]] = []
    room = 0
    for place in order:
        head, passage = passages[place]
        size = _size(passage) + (0 if groups and place - 1 in groups[-1] else _size(head + _GAP))
        if size > room:
            groups.append(set())
            room = int(tokens * BYTES_A_TOKEN) - _size(head)
        groups[-1].add(place)
        room -= size
    return ["\n".join(_joined(passages, group)) for group in groups]


def _joined(passages: list[tuple[str, str]], group: set[int]) -> Iterator[str]:
    for place in sorted(group):
        head, passage = passages[place]
        if place and place - 1 not in group:
            yield from filter(None, [_GAP, head])
        yield passage
