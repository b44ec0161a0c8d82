"""For a value that is not where it should be: what the page has that is most like it, and how to give that."""

import re
from difflib import SequenceMatcher

from ...runtime.document import text_of
from ...runtime.readers import TOKEN, dates_in, value_of
from ..values import shown
from .area import Area
from .places import AttrPlace
from .targets import Target, languages_in

_COMPARED = 200  # characters
_FINALISTS = 40
_ALIKE = 0.55
_ROUNDED = 0.1  # of a figure


def how_to_give(area: Area, value: object) -> str:
    """Sentences on what the area has in place of a value that it lacks, and what to do."""
    if isinstance(value, str) and (day := _same_day(area, value)):
        return f"The page spells that day {shown(day[1])}. Give it as {day[0]!r} to get dates, or as it is spelled."
    if isinstance(value, int | float) and (text := _nearest_figure(area, value)):
        return f"The nearest text is {shown(text)}. Give the figure in full, neither rounded nor converted."
    if not isinstance(value, int | float) and (text := nearest_text(area, value)):
        return f"The nearest text is {text!r}. Copy the value as the page spells it."
    return "Nothing there is like it. Give a value that the page shows, or leave the field out."


def _same_day(area: Area, text: str) -> tuple[str, str] | None:
    """If the text is a date that the area spells otherwise: that as YYYY-MM-DD, and the area's text."""
    dates = (found for language in languages_in(text) for found in dates_in(text[:_COMPARED], None, language))
    for day in sorted({day for match, days in dates if 2 * len(match[0]) > len(text) for day in days}):
        if day != text and (places := area.places(Target(day, "date"))):
            return day, " ".join(places[0].text.split())
    return None


def _nearest_figure(area: Area, number: float) -> str | None:
    """The text with the closest figure, if the number may have been rounded from that."""
    distances = {
        text: min(abs(figure - abs(number)) for figure in figures)
        for place, text in area.texts()
        if len(text) < _COMPARED and not isinstance(place, AttrPlace) and (figures := _figures_in(text))
        if not any(dates_in(text, None, "en"))
    }
    nearest = min(distances, key=distances.__getitem__, default=None)
    return nearest if nearest and distances[nearest] <= max(0.5, _ROUNDED * abs(number)) else None


def _figures_in(text: str) -> list[float]:
    values = (value_of(token[0], mark) for token in TOKEN.finditer(text) for mark in ".,")
    return [value for value in values if value is not None]


def nearest_text(area: Area, value: object) -> str | None:
    """The text that is most like the value, if any is."""
    wanted = str(value)[:_COMPARED].casefold()
    holders = dict.fromkeys(node.parent for node, _ in area.nodes)
    texts = [text_of(holder) for holder in holders if holder and len(holder.text) < 2_000]
    texts += [node.data.strip() for node, _ in area.nodes]
    texts += [text for _, name, text in area.attributes if name != "class"]
    texts += [str(raw) for _, _, raw in area.json_leaves()]
    pairs = {wanted[place : place + 2] for place in range(len(wanted))}

    def roughly(text: str) -> float:
        text = text[:_COMPARED].casefold()
        return sum(pair in text for pair in pairs) / (len(text) + len(wanted) or 1)

    def closely(text: str) -> float:
        """The likeness of the two; or of a long value, the share that the text has of it."""
        matcher = SequenceMatcher(None, text[:_COMPARED].casefold(), wanted, autojunk=False)
        shared = matcher.find_longest_match().size
        return max(matcher.ratio(), _ALIKE if shared > max(6, len(wanted) / 2) else 0)

    if re.fullmatch(r"\d{4}-\d\d-\d\d", wanted):
        return next(
            (text for text in texts if len(text) < _COMPARED and any(dates_in(text, None, "en"))), None
        )
    finalists = sorted(dict.fromkeys(texts), key=roughly, reverse=True)[:_FINALISTS]
    nearest = max(finalists, key=closely, default=None)
    return nearest[:_COMPARED] if nearest and closely(nearest) >= _ALIKE else None
