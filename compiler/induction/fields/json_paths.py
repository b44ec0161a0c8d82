"""Locators for a place in JSON, by the path to it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from ....runtime.checks import SALE_PRICE_NAME
from ....runtime.document import FLIGHT, Document, name_likeness
from ....runtime.lexicon.field_names import (
    KEY_AND_VALUE,
    KIND_KEYS,
    UNORDERED_LISTS,
    USUAL_PRICE_KEY,
)
from ....runtime.lexicon.identifiers import IDENTIFYING_KEYS
from ....runtime.locators import Either, Embedded, Locator, Path
from ...ground import FUNCTIONS, JsonPlace, JsonSource, Keys, is_data_key, member
from ..features import NONE, F, Features
from ..ranker import Candidate
from .atoms import atoms, identifier
from .cases import FieldSpec

Expression = tuple[str, Features]

_NAMED_BY_PARENT = 0.8  # the share of a like name that counts, where the key before the last bears it
_MOST_EXPRESSIONS = 6


def by_path(page: Document, place: JsonPlace, spec: FieldSpec) -> Iterator[Candidate]:
    """The locators that go by the keys to the place: from the top, or in a page's script from anywhere."""
    source, keys, chain = place.source, place.keys, place.chain()
    parent, last = ["", "", *(key for key in keys if isinstance(key, str) and key not in FUNCTIONS)][-2:]
    named = F.like_name * max(
        name_likeness(spec.name, last), _NAMED_BY_PARENT * name_likeness(spec.name, parent)
    )
    for expression, features in _expressions(keys, chain, spec):
        yield json_candidate(page, source, expression, features + named)
    if not spec.many and chain[0] is page.root and (followed := _same_variant(keys, chain)):
        yield Candidate(followed, F.declared + F.longer * len(keys) + named)
    if source.element is None or len(keys) < 3:
        return
    for length in (2, 3, 1):
        if length < len(keys) and isinstance(top := keys[-length], str) and not is_data_key(top):
            for expression, features in _expressions(keys[-length:], chain[-length - 1 :], spec):
                features += named + F.incidental + F.incidental.when(length == 1)
                yield json_candidate(page, source, expression, features, anywhere=True)


def json_candidate(
    page: Document, source: JsonSource, expression: str, features: Features, anywhere: bool = False
) -> Candidate:
    """The locator that applies an expression to this source: the answer itself, a script or an attribute."""
    if source.element is None:
        return Candidate(Path(expression), F.declared + features)
    features = F.script_data + features
    if source.marker:
        # The place of an object in a framework's stream changes with each build.
        features += F.incidental + F.position.when(source.marker == FLIGHT and not anywhere)
        return Candidate(Embedded("script", expression, marker=source.marker, anywhere=anywhere), features)
    if source.attr:
        selector = f"[{identifier(source.attr)}]"
    elif named := [atom.css for atom in atoms(page, source.element) if atom.css != "script"]:
        selector = f"script{named[0]}"
    else:
        selector = "script[type*=json]" if source.element.attr("type") else "script"
    return Candidate(Embedded(selector, expression, attr=source.attr, anywhere=anywhere), features)


def _expressions(keys: Keys, chain: list[Any], spec: FieldSpec) -> list[Expression]:
    found: list[Expression] = [("", F.longer * len(keys))]
    for depth, key in enumerate(keys):
        if isinstance(key, str):
            options = _key_steps(key)
        else:
            options = list(_index_steps(key, chain[depth], keys[depth + 1 : depth + 2], spec))
        longer = ((start + step, features + more) for start, features in found for step, more in options)
        found = sorted(longer, key=lambda pair: pair[1])[:_MOST_EXPRESSIONS]
    return [(expression.removeprefix(".") or "@", features) for expression, features in found]


def _key_steps(key: str) -> list[Expression]:
    if is_data_key(key):
        return [(f".{member(key)}", F.page_words + F.incidental), (".*", F.incidental)]
    return [(f".{member(key)}", NONE)]


def _index_steps(index: int, items: list[Any], onward: Keys, spec: FieldSpec) -> Iterator[Expression]:
    """Ways into a list: by index, to all of its items, or to the object that bears a certain name."""
    if len(items) == 1:
        yield "[0]", F.counted + F.longer
    else:
        yield f"[{index}]", F.position if index else F.first_match
    yield "[]" if onward else "", F.safe_step.when(not spec.many)
    if len(items) > 1 and isinstance(items[index], dict) and len(items[index]) < 8:
        yield from _filters(items[index], onward, spec)


def _filters(item: dict[str, Any], onward: Keys, spec: FieldSpec) -> Iterator[Expression]:
    """Ways to an object by its name, as in [{"name": "Weight", "value": "3 kg"}, ...]."""
    for tag, text in item.items():
        is_word = isinstance(text, str) and len(text) < 40 and not re.search(r"\d\d|\\", text)
        if is_word and (tag in IDENTIFYING_KEYS or tag in KIND_KEYS) and (tag,) != onward:
            is_pair = KEY_AND_VALUE.fullmatch(" ".join(map(str, (tag, *onward)))) and not spec.many
            features = (F.extra_part if is_pair else F.page_words) + F.like_name * name_likeness(
                spec.name, text
            )
            literal = text.replace("'", "\\'")
            yield f"[?{member(tag)} == '{literal}']", features


def _same_variant(keys: Keys, chain: list[Any]) -> Locator | None:
    """The variant with this code, wherever it moves. If it is the first: with none of these codes, the first."""
    indexes = [depth for depth, key in enumerate(keys) if isinstance(key, int)]
    if len(indexes) != 1 or not (depth := indexes[0]) or str(keys[depth - 1]) not in UNORDERED_LISTS:
        return None
    variants, own = chain[depth], chain[depth + 1]
    if not (tag := _identifying_key(own, variants, keys[depth + 1 :])):
        return None
    before, after = (".".join(member(str(key)) for key in part) for part in (keys[:depth], keys[depth + 1 :]))
    same = Path(f"{before}[?{_is_one_of(tag, [own[tag]])}].{after}")
    if keys[depth] or not (others := _is_one_of(tag, [other.get(tag) for other in variants[1:4]])):
        return same
    return Either(same, Path(f"!({before}[?{others}]) && {before}[0].{after} || `null`"))


def _identifying_key(own: Any, variants: list[Any], onward: Keys) -> str | None:
    """The key whose value only this one of the variants has, other than the one that is read."""
    if len(variants) < 2 or not all(isinstance(variant, dict) for variant in variants):
        return None
    for tag in IDENTIFYING_KEYS:
        is_own = sum(variant.get(tag) == own.get(tag) for variant in variants) == 1
        if is_own and (tag,) != onward and _is_a_code(own.get(tag)):
            return tag
    return None


def _is_one_of(tag: str, codes: list[Any]) -> str:
    spelled = (f"`{code}`" if type(code) is int else repr(code) for code in codes if _is_a_code(code))
    return " || ".join(f"{tag} == {code}" for code in spelled)


def _is_a_code(code: object) -> bool:
    return type(code) in (str, int) and bool(re.fullmatch(r"[\w ./:+-]{1,60}", str(code)))


def sale_or_usual(locator: Locator, place: JsonPlace) -> Locator | None:
    """For an object with a key for each: the sale price while there is one, else the usual price."""
    holder = place.chain()[-2] if place.keys else None
    if not isinstance(locator, Embedded | Path) or not isinstance(holder, dict):
        return None
    keys = [key for key in cast("dict[str, Any]", holder) if key.isidentifier()]
    pair = [
        next((key for key in keys if re.fullmatch(kind, key)), "")
        for kind in (SALE_PRICE_NAME, f"(?i){USUAL_PRICE_KEY.pattern}")
    ]
    if not all(pair) or (own := str(place.keys[-1])) not in pair or not locator.expression.endswith(own):
        return None
    sale, usual = (replace(locator, expression=locator.expression.removesuffix(own) + key) for key in pair)
    return Either(sale.matching(".*[1-9].*"), usual)  # A sale price of 0 is none.
