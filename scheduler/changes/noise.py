"""The differences that are no change: an age that has grown, and a token that is new with each visit."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from ...runtime.link_tokens import has_random_part, without_named_tokens, without_random_parts
from ...runtime.readers.ages import has_only_aged
from .pairs import Flat, Noise, Pair, differing, plain
from .passages import are_texts, compared


def noise_between(old: Flat, new: Flat) -> dict[str, Noise]:
    """The fields whose form alone shows that their difference is noise."""
    found: dict[str, Noise] = {}
    for name, (then, now) in differing(old, new).items():
        if plain(without_named_tokens(then)) == plain(without_named_tokens(now)):
            found[name] = "tokens"
        elif are_texts(then, now):
            changed, aged = compared(then, now)
            if not changed:
                found[name] = "ages" if aged else "spacing"
        elif has_only_aged(then, now):
            found[name] = "ages"
    return found


def renewed_fields(pairs: Sequence[Pair], records: Callable[[], Iterable[Pair]]) -> set[str]:
    """The fields in which most links with a random part have another, and are otherwise the same.

    `records` gives all of the new run's, and is called only if some link has.
    """
    renewed = Counter(name for pair in pairs for name in _renewed(pair))
    if not renewed:
        return set()
    added = {pair.key for pair in pairs if pair.old is None}
    having: Counter[str] = Counter()
    for record in records():
        if record.new and record.key not in added:
            having.update(name for name in renewed if has_random_part(record.new.get(name)))
    # A lone link with another last part leads to another thing.
    inside = {name for pair in pairs for name in _renewed(pair, even_last=False)}
    return {
        name for name, count in renewed.items() if 2 * count > having[name] and (count > 1 or name in inside)
    }


def ignoring_random_parts(pairs: Sequence[Pair], fields: Collection[str]) -> list[Pair]:
    """The pairs, with any random part of a link in these fields taken for a token."""
    if not fields:
        return list(pairs)
    found: list[Pair] = []
    for pair in pairs:
        tokens: dict[str, Noise] = {name: "tokens" for name in _renewed(pair) if name in fields}
        found.append(replace(pair, noise={**pair.noise, **tokens}))
    return found


def minding(pair: Pair, fields: Collection[str]) -> Pair:
    """The pair, with nothing taken for noise in these fields."""
    if not pair.noise:
        return pair
    return replace(pair, noise={name: kind for name, kind in pair.noise.items() if name not in fields})


def noise_in(pairs: Iterable[Pair]) -> dict[str, Noise]:
    """What was ignored, by field."""
    return {name: kind for pair in pairs for name, kind in pair.noise.items()}


def _renewed(pair: Pair, *, even_last: bool = True) -> list[str]:
    """The fields whose links differ only in a random part."""
    found: list[str] = []
    for name, values in pair.changed_fields().items():
        if has_random_part(values[1]):
            then, now = (plain(without_random_parts(value, even_last=even_last)) for value in values)
            if then == now:
                found.append(name)
    return found
