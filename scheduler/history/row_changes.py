"""Which rows differ from one JSON list to the next. Blocks of rows that are in both are compared as bytes, unparsed."""

from collections import Counter
from typing import Any, NamedTuple

import orjson

_BLOCK = 32  # rows
_REACH = 16_000  # bytes to either side of its expected place, in which a block is looked for
_BYTES_AS_A_ROW = 10_000  # Comparing so many takes as long as parsing a row.


class _Block(NamedTuple):
    """Rows as JSON, and the same joined, with a comma after each."""

    rows: list[bytes]
    text: bytes


class RowChanges:
    """Takes one JSON text after another. One that is no list counts as a single row, and null as none.

    `length` is that of the last, and `work` counts what has been done, in rows parsed.
    """

    def __init__(self) -> None:
        self.length = self.work = 0
        self._blocks: list[_Block] = []
        self._counts = Counter[bytes]()

    def take(self, text: bytes) -> tuple[list[bytes], dict[bytes, Any]]:
        """The rows that are there no longer, as JSON, and those that were not there before, by their JSON."""
        dropped, parsed = self._cut_into_blocks(_with_commas(text))
        come = {spelling: row for spelling, row in parsed if spelling not in self._counts}
        self._counts.update(spelling for spelling, _ in parsed)
        gone = list[bytes]()
        for spelling in dropped:
            self._counts[spelling] -= 1
            if not self._counts[spelling]:
                del self._counts[spelling]
                gone.append(spelling)
        self.length += len(parsed) - len(dropped)
        self.work += len(parsed) + len(text) // _BYTES_AS_A_ROW
        return gone, come

    def _cut_into_blocks(self, text: bytes) -> tuple[list[bytes], list[tuple[bytes, Any]]]:
        """Keeps the blocks that the text has. Gives the rows of the others, and those that stand between."""
        earlier, self._blocks = self._blocks, []
        dropped, parsed = list[bytes](), list[tuple[bytes, Any]]()
        done = expected = 0
        for block in earlier:
            if not text.startswith(block.text, done):
                found = text.find(
                    block.text, max(done, expected - _REACH), expected + len(block.text) + _REACH
                )
                if found < 0 or (between := _whole_rows(text[done:found])) is None:
                    dropped += block.rows
                    expected += len(block.text)
                    continue
                parsed += self._add_rows(between)
                done = found
            self._add(block)
            done = expected = done + len(block.text)
        return dropped, parsed + self._add_rows(_whole_rows(text[done:]) or [])

    def _add_rows(self, rows: list[Any]) -> list[tuple[bytes, Any]]:
        # Each is copied, as orjson sets aside kilobytes for every result.
        spellings = [bytes(memoryview(orjson.dumps(row))) for row in rows]
        for start in range(0, len(rows), _BLOCK):
            own = spellings[start : start + _BLOCK]
            self._add(_Block(own, b",".join(own) + b","))
        return list(zip(spellings, rows, strict=True))

    def _add(self, block: _Block) -> None:
        if self._blocks and len(self._blocks[-1].rows) + len(block.rows) <= _BLOCK:
            last = self._blocks.pop()
            block = _Block(last.rows + block.rows, last.text + block.text)
        self._blocks.append(block)


def _with_commas(text: bytes) -> bytes:
    """Its rows, with a comma after each."""
    if text in (b"null", b"[]"):
        return b""
    return b"%b," % (memoryview(text)[1:-1] if text.startswith(b"[") else text)


def _whole_rows(text: bytes) -> list[Any] | None:
    """The rows of a stretch that begins where one does. None if it ends inside one, or is empty."""
    try:
        return orjson.loads(b"[%b]" % text[:-1]) if text.endswith(b",") else None
    except orjson.JSONDecodeError:
        return None
