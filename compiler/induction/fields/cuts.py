"""Steps that get from the texts that a locator finds to one value: picking, joining and cutting."""

import re
from collections.abc import Iterator
from itertools import product

from ....runtime.document import Document, normalise
from ....runtime.extract import is_exact
from ....runtime.lexicon.currencies import SIGNS
from ....runtime.lexicon.lists import AND
from ....runtime.lexicon.numbers import MINUS
from ....runtime.locators import (
    After,
    Amount,
    Before,
    Joined,
    Matching,
    Nth,
    Parameter,
    Split,
    Unescaped,
    parameters_of,
)
from ....runtime.readers import Raw, is_beside_a_currency, noun_counted, shape_of
from ...ground import Target
from ..features import NONE, F, Features
from .markers import Chain, Chains, cuts_at_markers
from .patterns import is_patterned, pattern_in_address, pattern_of, patterns_for

SEPARATORS = (",", ";", "|", "/", "·", "•", "\n", *(f" {word} " for word in AND), " & ", " - ", ">", " ")
_ADDRESS = r"(?:https?://|\.{0,2}/|[\w.-]*\?|[A-Za-z_-]+/)\S*"
_MOST_SPANS = 2
_MOST_CUTS_OF_A_NUMBER = 6  # on each side
_LONGEST_CUT = 3_000
_MOST_LEFTOVERS = 10  # that count


def chains_for_one(found: list[Raw], target: Target, page: Document, first_match: Features) -> Chains:
    """The chains that may lead to the value. `first_match` is what it costs here to take the first text."""
    for start, texts, features in plain_and_unescaped(found):
        holders = [index for index, text in enumerate(texts) if target.is_in(text, page)]
        chains = [chain for index in holders[:2] for chain in _from(texts, index, target, page, first_match)]
        if target.kind == "text":
            chains += _joins(texts, target, is_in_one=bool(holders))
        for chain, more in chains:
            yield start + chain, features + more


def _from(texts: list[Raw], index: int, target: Target, page: Document, first_match: Features) -> Chains:
    """Ways to the value in one of the texts."""
    if len(texts) > 1 and target.kind == "text" and is_patterned(text := str(texts[index])):
        yield (Matching(pattern_of(text, keep_letters=False), whole=True),), F.cut + F.safe_step
    counted = F.position + F.counted
    picks = [(Nth(index), counted + F.longer * index if index else first_match)]
    if 0 < index == len(texts) - 1:
        picks.append((Nth(-1), counted + F.longer))
    for cut, features in cuts_of(texts[index], target, page):
        yield cut, features
        if cut:
            yield (*cut, Nth(0)), features + first_match
        for pick, more in picks:
            yield (pick, *cut), features + more


def _joins(texts: list[Raw], target: Target, is_in_one: bool) -> Chains:
    if is_in_one and len(texts) == 1:  # Another example may have several.
        yield (Joined(", "),), F.pattern + F.safe_step
        # After a sentence, a second paragraph is more of the same text.
        yield (Joined(),), F.cut if str(texts[0]).endswith(".") else F.pattern + F.safe_step
    elif not is_in_one and len(texts) > 1:
        for separator in (" ", ", " if ", " in str(target.value) else ",", "; ", " > ", " / ", " | "):
            if normalise(separator.join(map(str, texts))) == target.normalised:
                yield (Joined(separator),), F.safe_step + F.incidental.when(separator == " ")
                return


def through(chain: Chain, found: list[Raw]) -> list[Raw]:
    """What is left of the texts after the chain's steps."""
    for step in chain:
        found = step(found)
    return found


def plain_and_unescaped(found: list[Raw]) -> Iterator[tuple[Chain, list[Raw], Features]]:
    """The texts as they are, and if they hold markup, without it."""
    yield (), found, NONE
    if any(isinstance(text, str) and re.search(r"&#?\w+;|</?[a-zA-Z][^<>]*>", text) for text in found[:50]):
        yield (step := Unescaped(),), step(found), F.extra_part


def cuts_of(raw: Raw, target: Target, page: Document) -> Chains:
    """Ways to cut the value from one text."""
    text = str(raw)
    if (target.kind == "number" or str(target.value).isdigit()) and (
        ways := list(_in_address(text, target, page))
    ):
        yield from ways
        return
    if target.kind == "number" and noun_counted(text):  # Its reader stops at the noun.
        yield (), NONE
    if target.kind in ("number", "date", "boolean"):  # Their readers pass over the words around them.
        yield (), F.stray_word * _words(text, own=2 if target.kind == "date" else 1)
    if len(text) > _LONGEST_CUT + 3 * len(str(target.value)):
        return
    for start, end in target.spans(text, page)[:_MOST_SPANS]:
        before, value, after = text[:start], text[start:end], text[end:]
        features = F.respelled.when(target.kind == "text" and normalise(value) != target.normalised)
        if not before.strip() and not after.strip():
            yield (), features
            continue
        if target.kind == "number" and (not before.strip(f"{MINUS} {SIGNS}") or before[-1] != "-"):
            before = re.sub(
                rf"[{MINUS}]?[{SIGNS}]?[{MINUS}]?\Z", "", before
            )  # The sign and the currency stay.
        features += F.leftover.when(len(before + after) > len(value)) * _words(f"{before} {after}")
        for chain, more in (
            *_at_markers(before, value, after, target),
            *_by_shape(before, value, after, target),
        ):
            yield chain, features + more


def _in_address(text: str, target: Target, page: Document) -> Chains:
    """Ways to a number in an address, which go by its own segment or parameter: other parts may gain figures."""
    if not re.fullmatch(_ADDRESS, text):
        return
    for name, value in parameters_of(text):
        if value == str(target.value):
            yield (Parameter(name),), F.safe_step
    path = re.split("[?#]", text)[0]
    for figures in re.finditer(r"\d+", path):
        pattern = pattern_in_address(path[: figures.start()], path[figures.end() :])
        if pattern and figures[0] == str(target.value):
            yield (Matching(pattern),), F.cut


def _words(text: str, own: int = 0) -> int:
    """How many words the text has beside the value's own, such as a unit or a month."""
    return min(_MOST_LEFTOVERS, max(0, len(re.findall(r"[^\W\d_]{2,}", text)) - own))


def _at_markers(before: str, value: str, after: str, target: Target) -> Chains:
    is_prose = target.kind == "text" and shape_of(value) == "words"
    sides = [list(cuts_at_markers(before, After, is_prose)), list(cuts_at_markers(after, Before, is_prose))]
    if (
        target.kind == "number"
    ):  # Its reader passes over words, so a cut only has to part it from other figures.
        sides = [sorted(side, key=lambda cut: cut[1])[:_MOST_CUTS_OF_A_NUMBER] for side in sides]
    for (left, one), (right, other) in product(*sides):
        features = max(one, other) + F.weaker_part * min(one.cost, other.cost)
        yield left + right, features
        if left and right:
            yield right + left, features + F.longer
    for separator in (*SEPARATORS[:6], " - "):
        if before.rstrip().endswith(separator.strip()) and after.lstrip().startswith(separator.strip()):
            yield (Split(separator), Nth(len(Split(separator)([before])))), F.pattern + F.extra_part


def _by_shape(before: str, value: str, after: str, target: Target) -> Chains:
    is_price = target.kind == "text" and is_exact(value) and is_beside_a_currency(before, after)
    is_code = target.kind == "text" and not is_price
    if is_price:
        yield (Amount(),), F.safe_step
    for pattern, features in patterns_for(before, value, after, is_number=target.kind == "number"):
        yield (Matching(pattern, whole=is_code),), features
        if is_code:
            yield (Matching(pattern),), features + F.incidental
