"""Templates for a value that its record has only in pieces."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from urllib.parse import urlsplit

from ....runtime.document import text_of
from ....runtime.locators import Filled, Locator
from ...ground import JsonPlace, TextPlace, area_of
from ..features import F
from ..ranker import Candidate
from .cases import UNKNOWN, Case, FieldSpec
from .search import Search
from .trial import Reading, Trial, best_first

Words = tuple[str, ...]

_MOST_PIECES = 3
_LONGEST_VALUE = 400
_MOST_TEXTS = 600
_TEMPLATES = 3
_ORIGIN = r"(?:https?://[^/]+)?"


def from_pieces(trial: Trial) -> list[Reading]:
    """The readings that fill a template. Only examples that differ show which words are the template's."""
    if not _may_be_in_pieces(trial):
        return []
    is_link = trial.spec.kind == "link"
    cases = {index: trial.cases[index] for index in trial.filled}
    values = {index: _as_written(case, is_link) for index, case in cases.items()}
    if len(set(values.values())) < 2 or max(map(len, values.values())) > _LONGEST_VALUE:
        return []
    splits = {index: _cut_up(values[index], _texts_in(case, is_link)) for index, case in cases.items()}
    templates = dict.fromkeys(split[::2] for split in splits.values())
    for words in [words for words in templates if _is_a_template(words, is_link)][:_TEMPLATES]:
        if (pieces := _pieces(words, splits)) and (readings := _filled(trial, words, pieces)):
            return readings
    return []


def _may_be_in_pieces(trial: Trial) -> bool:
    """Whether it is a text or a link of a list's records, and some example is nowhere on its page."""
    if trial.spec.kind not in ("text", "link") or not all(case.is_record for case in trial.cases):
        return False
    return not all(area_of(case.page, case.page.root).has(case.value) for case in trial.cases if case.items)


def _pieces(words: Words, splits: dict[int, Words]) -> dict[int, Words] | None:
    """What stands between the template's words in each example, or None if one does not have these."""
    pieces: dict[int, Words] = {}
    for index, split in splits.items():
        if not (match := re.fullmatch("(.+?)".join(map(re.escape, words)), "".join(split))):
            return None
        pieces[index] = split[1::2] if split[::2] == words else match.groups()
    return pieces


def _as_written(case: Case, is_link: bool) -> str:
    """An address on the page's own site goes without its host, as the page would have it."""
    value = " ".join(str(case.value).split())
    return value.removeprefix("{}://{}".format(*urlsplit(case.page.url)[:2])) if is_link else value


def _texts_in(case: Case, is_link: bool) -> set[str]:
    """The record's whole texts. An address may also be made of the codes and paths within them."""
    texts: list[str] = []
    for place, text in islice(case.area.texts(), _MOST_TEXTS):
        if isinstance(place, TextPlace):
            texts += text, text_of(place.element)
        elif isinstance(place, JsonPlace) or (is_link and place.name != "class"):
            texts.append(text)
    whole = {" ".join(text.split()) for text in texts if len(text) <= _LONGEST_VALUE}
    if is_link:
        whole = {piece for text in whole for piece in (text, *_codes_in(text)) if len(piece) > 1}
    return {text for text in whole if re.search(r"\w", text)}


def _codes_in(text: str) -> Iterator[str]:
    for pattern in (r"\d+", r"[^\W_]+", r"[\w-]+", r"[\w.-]+", r"""[^\s'"(),=?&;#]+"""):
        yield from (code for code in re.findall(pattern, text) if re.search(r"\d", code))


def _cut_up(value: str, texts: set[str]) -> Words:
    """The template's words and the pieces, by turns."""
    found = sorted((text for text in texts if text in value), key=lambda text: (-len(text), text))
    if not found:
        return (value,)
    origin = origin[0] if (origin := re.match(_ORIGIN, value)) and not value.startswith(found[0]) else ""
    pieces = "|".join(map(re.escape, found))
    first, *rest = re.split(
        rf"(?:(?<![^\W_])|(?=/)|(?<=[^\W\d])(?=\d))({pieces})(?![^\W_])", value[len(origin) :]
    )
    return origin + first, *rest


def _is_a_template(words: Words, is_link: bool) -> bool:
    """Figures, or more than a word or two, may be data that the examples happen to share."""
    own = re.sub(rf"\A{_ORIGIN}", "", " ".join(words))
    if not 1 < len(words) <= _MOST_PIECES + 1 or "{}" in own:
        return False
    if is_link:
        return not re.search(r"\d{3}|/\d\d/|(?=\w*\d)\w{12}", own)
    most_words = 2 if words[0] or len(words) > 2 else 0  # After a lone piece is the rest of a cut text.
    return any(words) and not re.search(r"\d", own) and len(re.findall(r"\w+", own)) <= most_words


def _filled(trial: Trial, words: Words, pieces: dict[int, Words]) -> list[Reading]:
    """The readings that fill the template with the best locator for each piece."""
    parts: list[Reading] = []
    locators: list[Locator] = []
    for number in range(len(words) - 1):
        values = {index: own[number] for index, own in pieces.items()}
        if (part := _best_for(trial, values)) is None:
            return []
        in_query = trial.spec.kind == "link" and "?" in "".join(words[: number + 1])
        is_plain = all(re.fullmatch(r"[\w .-]+", value) for value in values.values())
        parts.append(part)
        locators.append(part.locator.into("{}") if in_query and is_plain else part.locator)
    locator = locators[0] if words == ("", "") else Filled("{}".join(words), *locators[:_MOST_PIECES])
    features = max(part.features for part in parts) + F.pattern + F.incidental
    search = Search(trial)
    search.fit([Candidate(locator, features, Filled)], trial.filled[0])
    return [reading for reading in search.found if reading.fits and reading.locator == locator]


def _best_for(trial: Trial, values: dict[int, str]) -> Reading | None:
    cases = [replace(case, value=values.get(index, UNKNOWN)) for index, case in enumerate(trial.cases)]
    found = Search(Trial(cases, FieldSpec(trial.spec.name, "text"), certain=True), hasty=True).run()
    return next((reading for reading in best_first(found) if reading.fits), None)
