"""What changed in a text of several lines: its passages, and in each the words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, Literal

from ...runtime.page_text import PLACEHOLDER, ROTATING
from ...runtime.readers.ages import UNSPACED, has_only_aged, without_ages
from .alignment import stretches

Mark = Literal["same", "removed", "added"]
Words = tuple[tuple[Mark, str], ...]

# What is compared: a figure, a character of a script that has no spaces, a word or a sign.
_TOKEN = re.compile(rf"\d+(?:[.,:]\d+)+|[{UNSPACED}]|[^\W{UNSPACED}]+|\S")
# What is marked as a whole, with the space before it: "$20.25", but not the comma after it.
_WORD = re.compile(rf"\s*(?:[^\s{UNSPACED}]{{0,200}}[^\s{UNSPACED},.;:!?)]|\S)")
_PLURAL = re.compile(r"(\[counter\] \w+?)s\b")
_ALIKE = 0.5  # the share of their words, from which two passages are one that was edited
_AHEAD = 20  # passages, among which an edited one is looked for
_FEW_LETTERS, _ABOVE = 4, 3  # in a passage that names something, and how far above it may stand
_AROUND_AN_AGE = 30  # characters


@dataclass(frozen=True, slots=True)
class PassageChange:
    """One passage, in stretches of `words`. A short one has the passage `above` it, which may say what it is about."""

    kind: Literal["added", "removed", "changed", "moved"]
    words: Words
    above: str = ""

    @property
    def old(self) -> str:
        return "".join(text for mark, text in self.words if mark != "added")

    @property
    def new(self) -> str:
        return "".join(text for mark, text in self.words if mark != "removed")


def are_texts(old: Any, new: Any) -> bool:
    """Whether two values are compared passage by passage: each line ends in a line break, as in a page's text."""
    return isinstance(old, str) and isinstance(new, str) and "\n" in (old[-1:], new[-1:])


def passage_changes(old: str, new: str) -> list[PassageChange]:
    """The passages that differ. Those in which only an age has grown are given only if there are no others."""
    changed, aged = compared(old, new)
    return list(changed or aged)


@lru_cache(4)
def compared(old: str, new: str) -> tuple[Sequence[PassageChange], Sequence[PassageChange]]:
    """The passages that have changed, and those in which only an age has grown.

    Other spaces and line breaks are no change. Nor is noise that the script has come to leave out.
    """
    before, after = ([line for line in map(str.strip, text.split("\n")) if line] for text in (old, new))
    keys = {line: without_ages(line) for line in {*before, *after}}
    found: list[PassageChange] = []
    for is_same, left, right in stretches([keys[line] for line in before], [keys[line] for line in after]):
        if is_same:
            pairs = [(i, j) for i, j in zip(left, right, strict=True) if before[i] != after[j]]
        elif _is_no_change(before[left.start : left.stop], after[right.start : right.stop]):
            continue
        else:
            pairs = list(_paired(before, after, left, right))
        found += (change for i, j in pairs if (change := _change(before, after, i, j)))
    aged = list(filter(_has_only_aged, found))
    return _with_moves([change for change in found if not _has_only_aged(change)] if aged else found), aged


def _bare(*lines: str) -> list[str]:
    return [token for line in lines for token in _TOKEN.findall(line)]


def _is_no_change(old: list[str], new: list[str]) -> bool:
    if ROTATING in new and ROTATING not in old and set(new) == {ROTATING}:
        return True
    return _bare(*(line for line in old if line != ROTATING)) == _bare(
        *(line for line in new if line != ROTATING)
    )


def _paired(
    old: list[str], new: list[str], left: range, right: range
) -> Iterator[tuple[int | None, int | None]]:
    """The places of each edited passage, in order. One that was added or removed has None for the other."""
    words = {j: set(_bare(new[j])) for j in right}
    alike = [(left.start - 1, right.start - 1)]
    for i in left:
        own, ahead = set(_bare(old[i])), range(alike[-1][1] + 1, right.stop)[:_AHEAD]
        shares = {j: 2 * len(own & words[j]) / (len(own) + len(words[j])) for j in ahead}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is not None and shares[best] >= _ALIKE and len(left) != len(right):
            alike.append((i, best))
    for (a, b), (i, j) in pairwise([*alike, (left.stop, right.stop)]):
        gone, come = range(a + 1, i), range(b + 1, j)
        if len(gone) == len(come):
            yield from zip(gone, come, strict=True)
        else:
            yield from chain(((n, None) for n in gone), ((None, n) for n in come))
        if i < left.stop:
            yield i, j


def _change(old: list[str], new: list[str], i: int | None, j: int | None) -> PassageChange | None:
    then, now = "" if i is None else old[i], "" if j is None else new[j]
    if (
        _bare(_PLURAL.sub(r"\1", then)) == _bare(_PLURAL.sub(r"\1", now))
        or {then, now} == {"", ROTATING}
        or _is_newly_masked(then, now)
    ):
        return None
    if then and now:
        return PassageChange("changed", _marked(then, now), _above(new, j or 0))
    kind = "added" if now else "removed"
    return PassageChange(kind, ((kind, now or then),))


def _above(lines: list[str], place: int) -> str:
    """For a passage with hardly a word, such as a price: the nearest one above it that has some."""

    def has_words(line: str) -> bool:
        return sum(map(str.isalpha, line)) >= _FEW_LETTERS

    if sum(map(str.isalpha, lines[place])) >= 2 * _FEW_LETTERS:
        return ""
    return next(filter(has_words, reversed(lines[max(0, place - _ABOVE) : place])), "")


def _is_newly_masked(then: str, now: str) -> bool:
    """Whether the new passage has only a placeholder where the old one had figures or a token."""
    if len(PLACEHOLDER.findall(now)) <= len(PLACEHOLDER.findall(then)):
        return False
    first, *others = PLACEHOLDER.split(now)
    place = len(first)
    for words in others[:-1]:
        if (place := then.find(words, place + 1)) < 0:
            return False
        place += len(words)
    return then.startswith(first) and then.endswith(others[-1]) and len(then) - len(others[-1]) > place


def _marked(then: str, now: str) -> Words:
    old, new = _WORD.findall(then), _WORD.findall(now)
    if len(old) > 2 and len(set(_bare(then)) & set(_bare(now))) < len(set(_bare(then))) / 4:
        return ("removed", then), ("added", now)
    words: list[tuple[Mark, str]] = []
    for is_same, left, right in stretches(list(map(str.lstrip, old)), list(map(str.lstrip, new))):
        gone, come = "".join(old[left.start : left.stop]), "".join(new[right.start : right.stop])
        if is_same:
            words.append(("same", come))
        else:
            words.append(("removed", gone))
            words.append(("added", come))
    return tuple(part for part in words if part[1])


def _has_only_aged(change: PassageChange) -> bool:
    """A long passage is judged without the far parts of what has stayed the same."""
    if change.kind != "changed":
        return False
    pieces: list[list[tuple[Mark, str]]] = [[]]
    for mark, text in change.words:
        if mark == "same" and len(text) > 2 * _AROUND_AN_AGE:
            pieces[-1].append((mark, text[:_AROUND_AN_AGE]))
            pieces.append([(mark, text[-_AROUND_AN_AGE:])])
        else:
            pieces[-1].append((mark, text))
    parts = (replace(change, words=tuple(piece)) for piece in pieces)
    # An age that was learned while it counted seconds outgrows its form, as with "yesterday".
    return all(
        part.old == part.new or has_only_aged(part.old.replace("[clock]", "1 second"), part.new)
        for part in parts
    )


def _with_moves(changes: list[PassageChange]) -> list[PassageChange]:
    """A passage that was removed in one place and added in another is told once."""
    removed, added = ([c.words[0][1] for c in changes if c.kind == kind] for kind in ("removed", "added"))
    gone = set(removed) & set(added)
    come, found = set(gone), list[PassageChange]()
    for change in changes:
        text = change.words[0][1]
        if change.kind == "removed" and text in gone:
            gone.remove(text)
        elif change.kind == "added" and text in come:
            come.remove(text)
            found.append(PassageChange("moved", (("same", text),)))
        else:
            found.append(change)
    return found
