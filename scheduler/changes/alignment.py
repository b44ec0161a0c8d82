"""Finds what two sequences have in common, in a time that grows little faster than their length."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

_SMALL = 40_000  # the product of two lengths, up to which difflib is quick whatever the items
_DEEPEST = 4


def stretches(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[bool, range, range]]:
    """Both sequences from start to end: whether the next items are the same in both, and their places in each."""
    a = b = 0
    run = 0
    for i, j in [*_matches(old, new, range(len(old)), range(len(new)), 0), (len(old), len(new))]:
        is_next = (i, j) == (a + run, b + run)
        if is_next and i < len(old):
            run += 1
            continue
        if run:
            yield True, range(a, a + run), range(b, b + run)
        if not is_next:
            yield False, range(a + run, i), range(b + run, j)
        a, b, run = i, j, 1


def _matches(
    old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range, depth: int
) -> Iterator[tuple[int, int]]:
    """The places of the items that match. Long sequences are first split at those that stand once in each."""
    shorter = min(len(left), len(right))
    head = next((n for n in range(shorter) if old[left[n]] != new[right[n]]), shorter)
    tail = next((n for n in range(shorter - head) if old[left[-1 - n]] != new[right[-1 - n]]), shorter - head)
    yield from zip(left[:head], right[:head], strict=True)
    before, after = left[head : len(left) - tail], right[head : len(right) - tail]
    if 0 < len(before) * len(after) <= _SMALL:
        matcher = SequenceMatcher(None, [old[n] for n in before], [new[n] for n in after], autojunk=False)
        for i, j, size in matcher.get_matching_blocks():
            yield from zip(before[i : i + size], after[j : j + size], strict=True)
    elif before and after and depth < _DEEPEST and (anchors := _anchors(old, new, before, after)):
        a, b = before.start, after.start
        for i, j in anchors:
            yield from _matches(old, new, range(a, i), range(b, j), depth + 1)
            yield i, j
            a, b = i + 1, j + 1
        yield from _matches(old, new, range(a, before.stop), range(b, after.stop), depth + 1)
    elif len(before) == len(after):
        yield from ((i, j) for i, j in zip(before, after, strict=True) if old[i] == new[j])
    yield from zip(left[len(left) - tail :], right[len(right) - tail :], strict=True)


def _anchors(
    old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range
) -> list[tuple[int, int]]:
    """Of the items that stand once in each, the most that are in the same order: a patience diff."""
    counts = Counter(old[i] for i in left), Counter(new[j] for j in right)
    places = {new[j]: j for j in right if counts[0][new[j]] == counts[1][new[j]] == 1}
    ends: list[int] = []  # for each length, the lowest place in `new` at which a chain of it ends
    chained: list[tuple[int, int, int]] = []
    for i in (i for i in left if old[i] in places):
        length = bisect_left(ends, j := places[old[i]])
        ends[length : length + 1] = [j]
        chained.append((length, i, j))
    found: list[tuple[int, int]] = []
    for length, i, j in reversed(chained):
        if length == len(ends) - 1 - len(found):
            found.append((i, j))
    return found[::-1]
