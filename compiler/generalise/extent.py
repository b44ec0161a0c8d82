"""Which of the things that a record locator finds are records, and which locator finds just those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...runtime.checks.shape import shape_of
from ...runtime.checks.witnesses import Doubt
from ...runtime.dom import Element, text_of
from ...runtime.locators import Css, Locator, Runs
from ...runtime.locators.column import header_key
from ...runtime.page import Page
from ...runtime.records import Records, Row
from ..choose import Case
from ..choose.lists import marks_of
from ..choose.selectors import atoms
from ..choose.weights import W
from .boundaries import Boundary

# Among so many examples, the records that the user left out were left out on purpose.
_MANY_EXAMPLES = 5
_MOST_CONDITIONS = 3
_SAMPLE = 200


@dataclass(frozen=True, slots=True)
class Extent:
    boundary: Boundary
    locator: Locator
    records: int
    penalty: float


class Judge:
    """Judges scopes by fields that were learned from the examples alone."""

    def __init__(self, draft: Records, samples: Sequence[Case], boundary: Boundary) -> None:
        self._draft, self._samples = draft, samples
        self._scores: dict[object, float] = {}
        examples = [
            (sample.page, scopes[index])
            for sample, scopes, aligned in zip(samples, boundary.scopes, boundary.aligned, strict=True)
            for index in aligned
        ]
        rows = [draft.rows(page, [scope])[0] for page, scope in examples]
        self._shapes = {name: {_shape(row[name]) for row in rows} for name in draft.own_fields}
        self._homes = {_home(page, scope) for page, scope in examples}

    def score(self, page: Page, scope: Any) -> float:
        """From 0 to 1: how much of a record this is."""
        key = (
            (page.anchors[scope], len(scope.children))
            if isinstance(scope, Element) and scope in page.anchors
            else scope
        )
        if (key := key if isinstance(scope, Element) else id(scope)) not in self._scores:
            self._scores[key] = self._score(self._draft.rows(page, [scope])[0])
        return self._scores[key]

    def _score(self, row: Row) -> float:
        usual = {name: shapes for name, shapes in self._shapes.items() if None not in shapes} or self._shapes
        marks = [
            0.0
            if row[name] in (None, [])
            else 0.6
            if isinstance(row[name], Doubt) or _shape(row[name]) not in shapes
            else 1.0
            for name, shapes in usual.items()
        ]
        return sum(marks) / max(1, len(marks))

    def extent(self, boundary: Boundary) -> Extent:
        records = penalty = 0.0
        kept: list[tuple[Page, Any]] = []
        strays: list[tuple[Case, Any]] = []
        for sample, scopes, aligned in zip(self._samples, boundary.scopes, boundary.aligned, strict=True):
            page, examples = sample.page, set(aligned)
            own = at_home = 0
            # What is hidden counts if it is folded away, and not if it is a copy for another screen.
            shown = (
                {s.text for s in scopes if isinstance(s, Element) and page.shows(s)}
                if _has_hidden(page, scopes)
                else None
            )
            for index, scope in enumerate(scopes):
                score = 1.0 if index in examples else self.score(page, scope)
                if (
                    shown is not None
                    and index not in examples
                    and not page.shows(scope)
                    and (score < 1 or scope.text in shown)
                ):
                    strays.append((sample, scope))
                elif score >= W.least_record_score or (
                    score > 0.3 and self._is_alike(page, scope, scopes[aligned[0]] if aligned else None)
                ):
                    kept.append((page, scope))
                    own += 1
                    at_home += _home(page, scope) in self._homes
                    records += score if _home(page, scope) in self._homes else 0
                else:
                    strays.append((sample, scope))
            given = len(sample.items)
            penalty += W.foreign_record * (own > at_home and own != given) + W.too_few_records * (own < given)
            if given >= _MANY_EXAMPLES and own == given:
                penalty -= W.just_the_examples
            inside = set(scopes) if scopes and isinstance(scopes[0], Element) else set[Any]()
            penalty += W.nested_records * any(
                a in inside for scope in scopes[:_SAMPLE] if inside for a in scope.ancestors
            )
        locator, left = _without(boundary.locator, kept, strays)
        harmful = sum(self.score(sample.page, scope) > 0 for sample, scope in left)
        penalty += (
            W.each_condition * (locator != boundary.locator)
            + W.stray_record * (bool(harmful) + harmful / len(kept))
            + 0.2 * bool(left)
        )
        return Extent(boundary, locator, round(records), penalty)

    def _is_alike(self, page: Page, scope: Any, example: Any) -> bool:
        """Whether something with few of the fields still has a record's own markup: a record with gaps."""
        if not isinstance(scope, Element) or not isinstance(example, Element):
            return isinstance(scope, dict)
        if scope.attr("class") != example.attr("class") or _home(page, scope) not in self._homes:
            return False
        if scope.tag == "tr":
            return len(scope.select(":scope > td")) == len(example.select(":scope > td"))
        return bool(scope.attr("class")) or scope.tag in ("li", "article", "item", "entry")


def _has_hidden(page: Page, scopes: list[Any]) -> bool:
    return isinstance(scopes[0], Element) and not page.unseen.all.isdisjoint(scopes) if scopes else False


def _shape(value: Any) -> object:
    return (
        None
        if value in (None, [])
        else shape_of(value) == "words"
        if isinstance(value, str)
        else type(value) is list
    )


def _home(page: Page, scope: Any) -> object:
    """What the lists of one kind on a page have in common: a table's headers, or the way down to them."""
    if not isinstance(scope, Element):
        return None
    parent = page.anchors.get(scope, scope).parent
    if (table := parent.closest("table") if parent else None) and (
        head := table.select_one("tr:has(> th + th)")
    ):
        if (_home, head) not in page.cache:
            page.cache[_home, head] = tuple(header_key(text_of(cell))[:4] for cell in head.select("th"))
        return page.cache[_home, head]
    if (key := (_home, parent)) not in page.cache:
        above = [node for node in (parent, *parent.ancestors) if isinstance(node, Element)] if parent else []
        names = [
            [a.css for a in atoms(page, node) if a.css[0] == "." and a.cost < W.class_stem][:1]
            for node in above[:1]
        ]
        page.cache[key] = tuple(node.tag for node in above), repr(names)
    return page.cache[key]


def _without(
    locator: Locator, kept: list[tuple[Page, Any]], strays: list[tuple[Case, Any]]
) -> tuple[Locator, list[tuple[Case, Any]]]:
    """The locator with conditions that leave the strays out, and the strays that it still finds."""
    if not isinstance(locator, Css | Runs):
        return locator, strays
    records = [page.anchors.get(scope, scope) for page, scope in kept]
    conditions = ""
    for _ in range(_MOST_CONDITIONS):
        left = [(sample, sample.page.anchors.get(scope, scope)) for sample, scope in strays]
        if not left:
            break
        sample, stray = left[0]
        options = [f":not({mark})" for mark in marks_of(sample.page, stray, sample.scope)]
        options += [
            mark for mark in marks_of(kept[0][0], records[0], sample.scope) if mark.startswith(":has")
        ]
        usable = [o for o in options if not stray.matches(o) and all(record.matches(o) for record in records)]
        if not usable:
            break
        best = max(
            usable, key=lambda option: sum(not element.matches(option) for _, element in left[:_SAMPLE])
        )
        strays = [pair for pair, (_, element) in zip(strays, left, strict=True) if element.matches(best)]
        conditions += best
    if isinstance(locator, Runs):
        return replace(
            locator, start=locator.start + conditions, until=locator.start if conditions else None
        ), strays
    return replace(locator, selector=locator.selector + conditions), strays
