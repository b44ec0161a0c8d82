"""What a field's values were like: weak evidence for a reading, and a strong way to rule one out."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import mean, median
from typing import Any

from ....runtime.document import file_type
from ....runtime.readers import mask_of, shape_of, usual_shape
from ...ground import Kind
from ...values import spread

_SAMPLE = 200
_LONGEST_MASKED = 40
_LENGTH_RATIO = 4
_SIZE_RATIO = 30  # cents where there were dollars are a hundred times as many
_BUILD_ALONE = 0.6  # the likeness of texts that share only their length, their digits and their variety


def is_address(text: object) -> bool:
    """Whether a text may be a link, absolute or relative."""
    return bool(
        re.fullmatch(r"(?:https?:|\.{0,2}/).*|(?![\d/]+\Z)\S*[/?]\S+", str(text)) or file_type(str(text))
    )


def spelling_of(text: str) -> str | None:
    """The mask of a short text with figures, such as $9.9. A long run of digits keeps its length. None for words."""
    if len(text) > _LONGEST_MASKED or shape_of(text) == "words":
        return None
    return "9" * len(text) if text.isdecimal() and len(text) > 3 else mask_of(text)


class ValueShape:
    """Of one field's old values, and of the texts that they were read from."""

    def __init__(self, kind: Kind, values: list[Any], texts: list[str]) -> None:
        self._kind: Kind = kind
        self._values: list[Any] = spread(values, _SAMPLE)
        self._words = {word for value in self._values for word in _words_in(value)}
        self.spellings = {spelling for text in texts if (spelling := spelling_of(text))}
        self.wordings = {wording for text in texts if (wording := wording_of(text))}
        self._forms, self._lengths = _usual_forms(self._values), [len(str(value)) for value in self._values]
        are_serials = _mostly([bool(re.fullmatch(r"[A-Z]{0,3}\d{4,}", str(value))) for value in self._values])
        self.is_amount = kind == "number" or (usual_shape(self._values) == "amount" and not are_serials)
        self.is_code = kind == "text" and not self.is_amount and self._forms == {"figure"}
        self.is_figure = self.is_amount or self.is_code

    def spells(self, text: str) -> bool:
        """Whether a text is spelled as an old one was, or has the same words around its figure."""
        return spelling_of(text) in self.spellings or wording_of(text) in self.wordings

    def allows(self, values: Sequence[Any]) -> bool:
        """Whether most of these could be values of the field at all."""
        if not self._values or self._kind not in ("number", "text"):
            return True
        if self._kind == "number":
            sizes = [abs(value) + 1 for value in self._values]
            return _mostly(
                [min(sizes) / _SIZE_RATIO < abs(value) + 1 < max(sizes) * _SIZE_RATIO for value in values]
            )
        forms, lengths = self._forms, self._lengths
        ratio = (
            _LENGTH_RATIO if len(lengths) > 2 else 2 * _LENGTH_RATIO
        )  # One or two show little of the range.
        shortest, longest = min(lengths) / ratio, max(lengths) * ratio + 4
        return _mostly([_form(value) in forms and shortest <= len(str(value)) <= longest for value in values])

    def varies_like(self, values: Sequence[Any]) -> bool:
        """False if the values differed from record to record, and these are all the same."""
        differed = len(self._values) > 3 and 2 * len(set(self._values)) > len(self._values)
        return not (differed and len(values) > 3 and len(set(values)) == 1)

    def likeness(self, values: Sequence[Any], texts: Sequence[str]) -> float:
        """From 0 to 1: how like the old values these are, by their spelling, their words and their build."""
        if self._kind in ("date", "boolean") or not self._values:
            return float(self._kind == "date")
        spelled = mean(map(self.spells, texts)) if texts else 0.0
        if self.is_amount:
            return spelled
        words = [word for value in values for word in _words_in(value)]
        known = min(1.0, 2 * mean(word in self._words for word in words)) if words else 0.0
        if self._kind == "link":
            types = set(map(file_type, self._values))
            return (
                _BUILD_ALONE * mean(file_type(value) in types for value in values)
                + (1 - _BUILD_ALONE) * known
            )
        build = _likeness_of_build(self._values, values)
        if self.is_code:
            return build**0.25 * max(spelled, _BUILD_ALONE * known)
        return build**0.5 * max(spelled, known, _BUILD_ALONE * build)


def wording_of(text: str) -> str | None:
    """A short text with its one figure masked, as in "9 in stock", if it has a word that says what that is."""
    masked, figures = re.subn(r"\d+(?:[,.]\d+)*", "9", " ".join(text.casefold().split()))
    return (
        masked if figures == 1 and len(text) <= _LONGEST_MASKED and re.search(r"[^\W\d]{4}", text) else None
    )


def _mostly(facts: Sequence[bool]) -> bool:
    return 2 * sum(facts) > len(facts)


def _words_in(value: object) -> list[str]:
    return re.findall(r"[^\W\d]+", re.sub(r"\Ahttps?://[^/]*", "", str(value)).casefold())


def _form(value: object) -> str:
    """Whether it is an address, a figure, a date or words."""
    if re.match(r"(https?:/)?/\S+\Z", text := str(value)):
        return "address"
    is_figure = shape_of(text) in ("amount", "code") or re.fullmatch(r"\d[\d.,]* ?[^\W\d]+", text)
    return "figure" if is_figure else shape_of(text)


def _usual_forms(values: Sequence[Any]) -> set[str]:
    """The forms of the values, but for those of a few odd ones."""
    counts = Counter(map(_form, values))
    return {form for form, count in counts.items() if 5 * count >= max(counts.values())}


def _likeness_of_build(old: Sequence[Any], new: Sequence[Any]) -> float:
    """From 0 to 1: how alike two columns are in length, in their share of digits, and in variety."""
    size = max(2, min(len(old), len(new)))

    def build(values: Sequence[Any]) -> tuple[float, float, float]:
        texts = list(map(str, values))
        digits = median(sum(map(str.isdigit, text)) / max(1, len(text)) for text in texts)
        return median(map(len, texts)) + 3, digits, len(set(spread(texts, size))) / size

    (length, digits, variety), (new_length, new_digits, new_variety) = build(old), build(new)
    return (
        min(1, 1.3 * min(length, new_length) / max(length, new_length))
        * max(0, 1 - 2 * abs(digits - new_digits))
        * (1 - max(0, abs(variety - new_variety) - 0.25))
    )
