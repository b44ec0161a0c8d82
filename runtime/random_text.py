"""Knows random text by its form: a long token in a value, or a short hash in a name."""

import re

# Classes and ids that a style library makes at each build, and that a framework counts up at each visit.
# The browser's scripts use these too, so they keep to what JavaScript can read.
BUILT_NAME = r"(?:css|sc|jsx|svelte|emotion|astro)-.*"
COUNTED_NAME = r"(?:ember|mui-)\d+"

_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"  # what lies between two changes of case, or to and from digits
_WORD = r"(?=.{3})[A-Z]?(?i:(?!.*[^aeiouy]{5}))[a-z]*(?:[aeiouy]|(?<=[AEIOU]))[a-z]*"
_UNSPEAKABLE = r"(?i)[^aeiouy\d]{7}|q[^u\d]|(?:j|(?<!e)x)[^aeiouy\d]{2}"
# The shortest unbroken value that counts as random. Product codes and numeric ids are shorter.
_MIXED_CASE, _ONE_CASE, _DIGITS = 12, 16, 21
_SHORTEST_STRETCH = 8


def looks_random(value: str) -> bool:
    """Whether a value has a UUID in it, or a long stretch of letters and digits that is neither words nor a code."""
    stretches = re.findall(r"[A-Za-z0-9]+", value)
    if len(value) >= len(stretches) * _SHORTEST_STRETCH:  # Base64 has a mark here and there.
        stretches.append("".join(stretches))
    return bool(re.search(_UUID, value)) or any(map(_is_random, stretches))


def _is_random(stretch: str) -> bool:
    if stretch.isdecimal():
        return len(stretch) >= _DIGITS
    if stretch.islower() or stretch.isupper():
        is_jumbled = len(re.findall(r"\d+", stretch)) > 1 or bool(re.search(_UNSPEAKABLE, stretch))
        return len(stretch) >= _ONE_CASE and is_jumbled
    if len(stretch) < _MIXED_CASE:
        return False
    # Words in camel case change case seldom. The longer the stretch, the less likely is it a name.
    pieces: list[str] = re.findall(_PIECE, stretch)
    if len(stretch) < len(pieces) * (2.6 if len(stretch) < _DIGITS else 3.6):
        return True
    in_words = sum(len(piece) for piece in pieces if re.fullmatch(_WORD, piece))
    return len(re.findall(r"[a-z][A-Z]", stretch)) > 1 and 2 * in_words < len(stretch)


def is_hash(part: str) -> bool:
    """Whether a part of a class or key is generated: letters and digits by turns, mixed case, or no vowels."""
    if len(part) < 5:
        return False
    changes = len(re.findall(r"[a-zA-Z]\d|\d[a-zA-Z]", part))
    humps = len(re.findall(r"[a-z][A-Z]|[A-Z]{2}[a-z]", part))
    if changes > 1 or (changes and (part[0].isdigit() or humps)):
        return True
    return 4 * humps >= len(part) or bool(re.search(r"[^aeiouy\d]{6}", part.lower()))
