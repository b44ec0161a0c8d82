"""The order of texts that have figures in them, such as versions."""

import re

_FINAL = re.compile(r"\d\.\d+\Z")
_UNMARKED_PRERELEASE = re.compile(r"(\d\.\d+)(?=[a-z]+\d+\Z)")


def natural(text: str) -> list[tuple[int, str]]:
    """A key that compares figures as numbers: v1.9 is before v1.10, and 2.0-rc1 and 2.0rc1 are before 2.0."""
    text = _UNMARKED_PRERELEASE.sub(r"\1-", text) + ("." if _FINAL.search(text) else "")
    pieces: list[str] = re.split(r"([0-9]+)", text)
    return [
        (len(figures := piece.lstrip("0")), figures) if place % 2 else (0, piece)
        for place, piece in enumerate(pieces)
    ]
