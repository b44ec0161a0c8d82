"""Which of the things around an example are worth trying as its record."""

from collections import Counter
from collections.abc import Sequence

from ....runtime.document import Element
from ....runtime.locators import Runs
from .alignment import Alignment
from .seeds import identity

# Alignments that give the examples the same scopes, and differ in what else they find. The cheapest is first.
Level = list[Alignment]

_MOST_LEVELS = 5
_MOST_OF_A_KIND = 3
_MOST_WRAPPERS = 2


def levels_of(found: Sequence[Alignment]) -> list[Level]:
    """The few levels to try. Those with the whole example come first, but what is outside may be a heading."""
    levels: dict[tuple[object, ...], Level] = {}
    for alignment in found:
        key = tuple(identity(case.page, case.scope) for case in alignment.examples)
        levels.setdefault(key, []).append(alignment)
    ordered = sorted(levels.values(), key=lambda level: -round(level[0].inside, 1))
    if found and len(found[0].examples) == 1 and (innermost := _innermost(ordered)):
        return innermost
    return _without_more_wrappers(ordered)[:_MOST_LEVELS]


def _without_more_wrappers(levels: list[Level]) -> list[Level]:
    """Of levels that only wrap one another, and so have the same text, the first few; and a list's items."""
    seen: Counter[object] = Counter()
    kept: list[Level] = []
    for level in levels:
        scopes = [case.scope for case in level[0].examples]
        text = tuple("".join(s.text.split()) if isinstance(s, Element) else id(s) for s in scopes)
        seen[text] += 1
        if seen[text] <= _MOST_WRAPPERS or getattr(scopes[0], "tag", None) == "li":
            kept.append(level)
    return kept


def _innermost(levels: list[Level]) -> list[Level]:
    """The levels for a lone example, which everything around the list holds too."""
    most = levels[0][0].inside
    wrappers: list[Level] = []
    runs: list[Level] = []
    parts: list[Level] = []
    for level in sorted(levels, key=_size):
        is_repeated = any(len(found.scopes) > 1 for alignment in level for found in alignment.matches)
        is_whole = level[0].inside >= most
        if is_whole and not _is_run(level) and (is_repeated or not wrappers or _is_row(level)):
            wrappers.append(level)
        elif is_repeated or (is_whole and _is_run(level) and not runs):
            (runs if is_whole else parts).append(level)
    parts.sort(key=lambda level: (-level[0].inside, _is_run(level)))
    return wrappers[:_MOST_LEVELS] + runs[:_MOST_OF_A_KIND] + parts[:_MOST_OF_A_KIND]


def _is_run(level: Level) -> bool:
    return isinstance(level[0].candidate.locator, Runs)


def _is_row(level: Level) -> bool:
    return getattr(level[0].examples[0].scope, "tag", None) == "tr"


def _size(level: Level) -> int:
    scope = level[0].examples[0].scope
    return len(scope.html if isinstance(scope, Element) else repr(scope))
