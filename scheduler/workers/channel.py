"""Lines of JSON between the daemon and a worker. Neither end ever waits for the other."""

import select
import socket
from contextlib import suppress
from typing import Any

import orjson


class Channel:
    """One end of a socket, with a buffer each way."""

    def __init__(self, end: socket.socket) -> None:
        end.setblocking(False)
        self.end = end
        self.unsent = bytearray()
        self.is_closed = False
        self._unread = bytearray()

    def put(self, message: object) -> None:
        self.unsent += orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE)

    @property
    def events(self) -> int:
        """What to poll its end for: a message, and room for what is unsent."""
        return select.POLLIN | (select.POLLOUT if self.unsent else 0)

    def flush(self) -> None:
        with suppress(OSError):  # It is full, or the other end has gone, which `take` will find.
            while self.unsent:
                del self.unsent[: self.end.send(self.unsent)]

    def take(self) -> list[Any]:
        start = len(self._unread)
        try:
            while chunk := self.end.recv(1 << 16):
                self._unread += chunk
            self.is_closed = True
        except BlockingIOError:
            pass
        except OSError:
            self.is_closed = True
        if (last := self._unread.rfind(b"\n", start)) < 0:
            return []
        lines = self._unread[:last].split(b"\n")
        del self._unread[: last + 1]
        return [orjson.loads(line) for line in lines]
