"""The pages on which people are clicking values for a heal. They are in the server's memory only."""

import secrets
from threading import RLock

from ..scheduler.healing.pointing import FieldsPage

_MOST = 4


class OpenPages:
    """Keeps the last few. A page is read under the `lock`."""

    def __init__(self) -> None:
        self._pages, self.lock = dict[str, FieldsPage](), RLock()

    def add(self, page: FieldsPage) -> str:
        with self.lock:
            self._pages = dict(list(self._pages.items())[1 - _MOST :])
            self._pages[key := secrets.token_urlsafe(9)] = page
        return key

    def get(self, key: str) -> FieldsPage | None:
        return self._pages.get(key)
