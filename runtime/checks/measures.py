"""What an amount is an amount of: the check for one that only its position tells from its neighbour."""

import re
from collections.abc import Iterable
from typing import Literal

from ..readers.prices import PRICE

Measure = Literal["price", "weight", "length", "area", "volume", "duration", "percentage"]

_FIGURE = r"\d[\d.,' ]*"
MEASURES: dict[Measure, str] = {
    "price": PRICE,
    "weight": rf"{_FIGURE}(?i:[mk]?g|t|lbs?|oz)",
    "length": rf"{_FIGURE}(?i:[mck]?m|in|ft|mi|miles)",
    "area": rf"{_FIGURE}(?i:[ck]?m[²2]|sq\.? ?(?:ft|m)|ha|acres)",
    "volume": rf"{_FIGURE}(?i:[mcd]?l|fl\.? oz|gal)",
    "duration": rf"{_FIGURE}(?i:min(?:ute)?s?|h|h(?:ou)?rs?|days?|weeks?)",
    "percentage": rf"[-+]?{_FIGURE}%",
}


def usual_measure(values: Iterable[object]) -> Measure | None:
    """What most of these values measure."""
    texts = [str(value) for value in values if value is not None][:20]
    for measure, pattern in MEASURES.items():
        if 2 * sum(len(text) < 30 and bool(re.fullmatch(pattern, text)) for text in texts) > len(texts):
            return measure
    return None
