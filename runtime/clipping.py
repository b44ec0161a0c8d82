"""Cuts a text short for a message."""


def clipped(text: str, longest: int) -> str:
    """The text in at most this many characters. If it was longer, the last is an ellipsis."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
