"""Weighing what a new page offers for a field. A wrong heal is far worse than none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...compiler.choose import UNKNOWN, Case
from ...compiler.choose.formats import readers_for
from ...compiler.ground import Target
from ...runtime.checks.witnesses import Doubt
from ...runtime.locators import Column, ElementLocator, JsonLd, Label, Locator, Path
from ...runtime.locators.locator import items_of
from ...runtime.locators.steps import Exists
from ...runtime.readers import Date, Number, Reader
from .leads import leads
from .memory import Memory, is_shown, key_of, readings
from .names import likeness, name_of
from .prose import Prose, is_plain
from .weights import W

_COVERAGE = 0.6  # of the things that may be records; the rest may be headings and advertisements
_CURRENT = re.compile(r"(?i)\b(?:now|today|sale|offer|special|deal|our|your?|new|current|only|jetzt|nur)\b")
_PREVIEW = 90
_LONG = 4  # characters that are unlikely to be the same by chance


class Thin(Exception):
    """The new page does not show clearly enough where the data is. The message says what is lacking."""


@dataclass(slots=True)
class Opinion:
    """The values that some locators agree on, one for each case. The best supported locator comes first."""

    values: list[Any]
    locators: dict[Locator, float] = field(default_factory=dict[Locator, float])
    remembered: float = 0.0
    alike: float = 0.0

    @property
    def support(self) -> float:
        """What names and old witnesses say. Locators that read the same kind of place count once."""
        sources: dict[object, float] = {}
        for locator, worth in self.locators.items():
            source = bool(locator.attr) if isinstance(locator, ElementLocator) else type(locator)
            sources[source] = max(sources.get(source, 0), worth)
        ranked = sorted(sources.values(), reverse=True)
        return sum(share * worth for share, worth in zip(W.further_sources, ranked, strict=False))

    @property
    def is_shown(self) -> bool:
        return any(map(is_shown, self.locators))

    @property
    def filled(self) -> int:
        return sum(value is not None for value in self.values)

    @property
    def score(self) -> float:
        return self.support + self.remembered + self.alike + W.shown * self.is_shown

    @property
    def locator(self) -> Locator:
        return max(self.locators, key=self.locators.__getitem__)

    def contradicts(self, other: "Opinion") -> bool:
        pairs = zip(self.values, other.values, strict=True)
        return any(a is not None and b is not None and not _is_variant(a, b) for a, b in pairs)

    def holds(self, other: "Opinion") -> bool:
        """Whether these values are the other's, or texts that have them inside."""
        pairs = list(zip(self.values, other.values, strict=True))
        inside = (
            a == b or (isinstance(a, str) and isinstance(b, str) and len(b) > 3 and b in a) for a, b in pairs
        )
        return 2 * sum(inside) > len(pairs)


def _is_variant(value: Any, of: Any) -> bool:
    """Whether a value is the other one: as it is, cut short for a preview, or the same picture at another size."""
    if key_of(value) == key_of(of):
        return True
    if not isinstance(value, str) or not isinstance(of, str):
        return False
    if picture := re.match(r"https?://[^?]*\.(?:jpe?g|png|webp|avif|gif)(?=\?|\Z)", value):
        return of.startswith(picture[0])
    return len(value) > _PREVIEW and str(key_of(of)).startswith(str(key_of(value)))


def elect(
    memory: Memory, cases: Sequence[Case], others: Sequence[Memory], taken: Sequence[Opinion] = ()
) -> Opinion:
    """Each case's value is its last good one, or UNKNOWN. `others` are the record's other fields, and `taken`
    the columns that some of them are known to have."""
    opinions = sorted(_opinions(memory, cases, others), key=lambda opinion: -opinion.score)
    if memory.kind != "link":
        opinions = [opinion for opinion in opinions if not any(map(opinion.holds, taken))]
    strangers = [opinion for opinion in opinions if _is_something_else(memory, opinion)]
    opinions = [opinion for opinion in opinions if opinion not in strangers]
    if not opinions:
        raise Thin(f"nothing on the page looks like {memory.name}")
    best = opinions[0]
    rivals = [opinion for opinion in opinions[1:] if opinion.contradicts(best)]
    score = best.score + W.only_one * _is_uncontested(best, rivals, cases)
    if score + W.by_elimination * (bool(taken) and _may_be_left_over(memory, best, strangers)) < W.enough:
        raise Thin(f"{memory.name} may be {_sample(best)}, but too little says so")
    for rival in rivals:
        outdone = best.filled > 2 and best.remembered == W.remembered > rival.remembered > 0
        if (best.score - rival.score < W.lead and not outdone) or _may_replace(memory, rival, best, others):
            raise Thin(f"{memory.name} could be {_sample(best, rival)} or {_sample(rival, best)}")
    if _is_figure(memory) and memory.was_shown and not best.is_shown:
        raise Thin(f"{memory.name} is {_sample(best)} in the markup, and the page does not show that")
    return best if memory.field.optional or memory.field.rare else _completed(memory, best, opinions)


def _completed(memory: Memory, best: Opinion, opinions: Sequence[Opinion]) -> Opinion:
    """A locator that misses some records, such as those on sale, gives way to one that agrees and has them all."""
    agreeing = [opinion for opinion in opinions if not opinion.contradicts(best)]
    most = max(opinion.filled for opinion in agreeing)
    if most == best.filled:
        return best
    first, *rest = sorted((o for o in agreeing if o.filled == most), key=lambda o: (-o.remembered, -o.score))
    for other in rest:
        if (
            other.contradicts(first)
            and other.remembered == first.remembered
            and first.score - other.score < W.lead
        ):
            raise Thin(f"{memory.name} could be {_sample(first, other)} or {_sample(other, first)}")
    return replace(first, locators=first.locators | {first.locator: best.support})


def _is_uncontested(best: Opinion, rivals: Sequence[Opinion], cases: Sequence[Case]) -> bool:
    """Whether nothing else has half as good a name, or in a list, half as good a spelling."""
    if best.support >= W.context and not (len(cases) > 2 and best.alike and not any(r.alike for r in rivals)):
        return all(rival.support < best.support / 2 for rival in rivals)
    in_list = len(cases) > 2 and cases[0].is_record
    seen = [rival for rival in rivals if rival.is_shown or not best.is_shown]
    return in_list and best.alike > 0 and all(rival.alike < best.alike / 2 for rival in seen)


def _is_something_else(memory: Memory, opinion: Opinion) -> bool:
    """Whether it stands under a label or header that the old pages had too, for another value."""
    labels = (locator for locator in opinion.locators if isinstance(locator, Label | Column))
    return not opinion.remembered and opinion.support < W.context and any(map(memory.disowns, labels))


def _may_be_left_over(memory: Memory, best: Opinion, strangers: Sequence[Opinion]) -> bool:
    """A record may hold several amounts or dates. The one that is left is the field only if it was alone before
    or the others are accounted for, and, for an amount, the page does not call it something else."""
    if memory.kind not in ("number", "date") and not memory.spelling.is_amount:
        return True
    labelled = memory.kind != "date" and any(trust == W.declared for _, trust in map(name_of, best.locators))
    alone = not memory.had_a_twin or any(stranger.alike for stranger in strangers)
    return alone and not (labelled and best.support <= W.bare_tag)


def _sample(opinion: Opinion, against: Opinion | None = None) -> str:
    others = against.values if against else [UNKNOWN] * len(opinion.values)
    pairs = zip(opinion.values, others, strict=True)
    return f"{next(a for a, b in pairs if None not in (a, b) and key_of(a) != key_of(b))!r:.60}"


def _is_figure(memory: Memory) -> bool:
    return memory.kind == "number" or (memory.kind == "text" and bool(memory.spelling.patterns))


def _may_replace(memory: Memory, rival: Opinion, best: Opinion, others: Sequence[Memory]) -> bool:
    """Whether a figure that is new on the page may be the value now, and the remembered one a leftover."""
    if not (_is_figure(memory) and best.remembered and rival.is_shown and rival.alike) or rival.holds(best):
        return False
    labels = [name for name, trust in map(name_of, rival.locators) if trust == W.declared]
    if labels and not rival.support and not any(map(_CURRENT.search, labels)):
        return False  # The page says that it is something else.
    if max((worth for locator, worth in best.locators.items() if is_shown(locator)), default=0) >= max(
        rival.support + W.lead / 2, W.context
    ):
        return False
    old = [case.area for case in memory.cases]
    known = {key_of(value) for other in others for value in other.values}
    new = [
        item
        for value, mine in zip(rival.values, best.values, strict=True)
        if value != mine
        for item in items_of(value)
    ]
    fresh = [
        v for v in new if key_of(v) not in known and not any(a.places(Target(v, memory.kind)) for a in old)
    ]
    return 2 * len(fresh) > len(new)


def _opinions(memory: Memory, cases: Sequence[Case], others: Sequence[Memory]) -> Iterator[Opinion]:
    tried = dict(memory.witnesses)
    for locator, worth in memory.witnesses.items():  # The words that were cut off may be gone.
        if locator.chain and memory.kind == "text":
            tried.setdefault(replace(locator, chain=()), worth / 2)
    for lead in leads(memory, cases):
        for locator in _variants(memory, lead, cases):
            tried.setdefault(locator, 0.0)
    found: dict[object, Opinion] = {}
    for locator, worth in tried.items():
        if (values := _values(memory, locator, cases)) is not None:
            worth = max(worth, _named(memory, locator, others))
            opinion = found.setdefault(tuple(map(key_of, values)), Opinion(values))
            if worth > max(opinion.locators.values(), default=0):
                opinion.values = values
            opinion.locators[locator] = worth
    for opinion in found.values():
        items = [item for value in opinion.values for item in items_of(value)]
        opinion.remembered = _remembered(memory, opinion.values, cases)
        if not (
            opinion.is_shown
            or opinion.support
            or memory.kind == "link"
            or any(isinstance(loc, Path) for loc in opinion.locators)
        ):
            opinion.remembered *= W.remembered_unseen
        if opinion.remembered or (memory.spelling.allows(items) and _is_whole(memory, opinion, cases)):
            shown = next(filter(is_shown, opinion.locators), None)
            texts = [text for case in cases for text in shown.find(case.page, case.scope)] if shown else []
            spelled = items if memory.kind in ("text", "link") else texts
            in_list = cases[0].is_record and memory.kind in ("text", "link")
            opinion.alike = (
                W.same_pattern if memory.kind == "date" else memory.spelling.worth(items, spelled, in_list)
            )
            yield opinion


def _is_whole(memory: Memory, opinion: Opinion, cases: Sequence[Case]) -> bool:
    """Whether a list of values is neither one item of a list, nor running text with notes among it."""
    if not memory.field.many:
        return True
    if (
        min(len(case.items) or 99 for case in memory.cases) > 3
        and max(map(len, map(items_of, opinion.values))) < 2
    ):
        return False
    shown = next(filter(is_shown, opinion.locators), None)
    if Prose() not in memory.witnesses or not shown:
        return True
    return all(is_plain(case.page, shown.nodes(case.page, case.scope)) for case in cases)


def _variants(memory: Memory, lead: Locator, cases: Sequence[Case]) -> Iterator[Locator]:
    """The lead with each cut that the field had, and with the reader that its texts need."""
    texts = [text for case in cases for text in lead.find(case.page, case.scope)]
    if not texts:
        return
    if isinstance(lead, JsonLd) and memory.kind == "text":
        lead = lead.unescaped(lines=memory.field.many)
    elif isinstance(lead, JsonLd) and memory.kind == "link" and not memory.field.many:
        lead = lead.nth(0)
    for chain in memory.chains:
        if Exists() not in chain:
            locator = lead.then(*chain)
            for reader in _readers(memory, locator, texts, cases):
                if memory.kind not in ("number", "date") or _values(
                    memory, replace(locator, read=reader), cases
                ):
                    yield replace(locator, read=reader)
                    break


def _readers(
    memory: Memory, locator: Locator, texts: list[Any], cases: Sequence[Case]
) -> Iterator[Reader | None]:
    """The old format first. A number keeps its unit: 349 euros is not what 349 dollars was."""
    yield memory.reader_for(locator)
    old = memory.field.read
    if is_shown(locator) and isinstance(old, Number) and isinstance(shown := memory.shown_reader, Number):
        yield Number(unit=shown.unit)
    elif (
        isinstance(old, Date)
        and memory.values
        and any(re.search(r"\d\W?.*\d", str(text)) for text in texts[:3])
    ):
        readers = readers_for(Target(memory.values[0], "date"), locator, texts, cases[0].page)
        read = {reader: readings(memory.alone(locator, reader), cases) for reader in reversed(readers)}
        doubts = {reader: sum(isinstance(value, Doubt) for value in read[reader]) for reader in read}
        fits = {repr(read[reader]): reader for reader in read if doubts[reader] == min(doubts.values())}
        if len(fits) == 1:  # If day first and month first both fit, neither is assumed.
            yield from fits.values()


def _values(memory: Memory, locator: Locator, cases: Sequence[Case]) -> list[Any] | None:
    """None if the locator finds too little, or something unclear, to be the field."""
    values = readings(memory.alone(locator), cases)
    clear = [None if isinstance(value, Doubt) else value for value in values]
    filled = sum(value is not None for value in clear)
    gaps = memory.field.optional or memory.field.rare
    if not filled or (not gaps and filled < _COVERAGE * len(cases)):
        return None
    if gaps and clear != values:
        return None
    if Exists() in locator.chain and not any(clear):  # A mark that was renamed is never there.
        return None
    return clear


def _named(memory: Memory, locator: Locator, others: Sequence[Memory]) -> float:
    name, trust = name_of(locator)
    if not (alike := likeness(name, memory.names)) or memory.disowns(locator):
        return 0.0
    return 0.0 if any(likeness(name, other.names) > alike for other in others) else trust * alike


def _remembered(memory: Memory, values: list[Any], cases: Sequence[Case]) -> float:
    pairs = [(new, case.value) for new, case in zip(values, cases, strict=True) if case.items]
    same = [old for new, old in pairs if key_of(new) == key_of(old)]
    if not same:
        return 0.0
    telling = sum(len(text) for text in set(map(str, same))) >= _LONG
    return (W.remembered if telling else W.remembered_short) * len(same) / len(pairs)
