"""One JSON text as the stretches that it shares with another, and what stands between them."""

import re
from collections.abc import Iterator

import orjson

# The ends of a record, of a row and of a text's line. Any would do, as a delta counts in bytes.
_ENDS = re.compile(rb"[}\]],|\\n")
_COMMAS = re.compile(rb",")
_LONGEST_PIECES = 2_000  # bytes, on average


def delta(base: bytes, text: bytes) -> bytes:
    """A JSON list, of a start and an end for each stretch of `base`, and a string for what is new."""
    has_records = sum(map(base.count, (b"},", b"],", b"\\n"))) * _LONGEST_PIECES > len(base)
    ends = _ENDS if has_records else _COMMAS
    starts = {hash(piece): start for start, piece in _pieces(base, ends)}
    parts: list[list[int] | bytearray] = []
    last: list[int] | bytearray | None = None
    for _, piece in _pieces(text, ends):
        if isinstance(last, list) and base.startswith(piece, last[1]):
            last[1] += len(piece)
        elif (start := starts.get(hash(piece))) is not None and base.startswith(piece, start):
            parts.append(last := [start, start + len(piece)])
        elif isinstance(last, bytearray):
            last += piece
        else:
            parts.append(last := bytearray(piece))
    return orjson.dumps([part if isinstance(part, list) else part.decode() for part in parts])


def applied(base: bytes, change: bytes) -> bytes:
    """The text that `change` is the delta of."""
    view = memoryview(base)
    return b"".join(
        part.encode() if isinstance(part, str) else view[part[0] : part[1]] for part in orjson.loads(change)
    )


def _pieces(text: bytes, ends: re.Pattern[bytes]) -> Iterator[tuple[int, bytes]]:
    start = 0
    for end in ends.finditer(text):
        yield start, text[start : end.end()]
        start = end.end()
    yield start, text[start:]
