"""How much memory data takes, told from its JSON."""

_BYTES_A_VALUE = 60

LONG = (
    500_000  # Data of more bulk, such as 1,000 records of five fields, is kept out of the daemon's main loop.
)


def bulk_of(text: bytes) -> int:
    """About how many bytes this JSON takes once it is parsed."""
    return len(text) + _BYTES_A_VALUE * text.count(b",")
