"""Completing an address that was typed with no scheme."""

import re
from collections.abc import Sequence
from contextlib import closing

from ...runtime import Partial
from ...runtime.fetch import Request, origin_text
from ...runtime.fetch.interruption import Interrupted, within
from ...runtime.live import LiveFetcher
from .credentials import check_url

_SECONDS = 4.0  # for each try


def has_scheme(address: str) -> bool:
    return re.match(r"(?i)[a-z][a-z\d+.-]*:(?!\d)", address) is not None


def with_scheme(address: str, allowed: Sequence[str] | None) -> str:
    """The address with https://, or with http:// if only that answers. Raises `Usage`.

    A site whose certificate is not trusted does speak https, so it stays there and fails.
    """
    if has_scheme(address):
        return address
    check_url(secure := f"https://{address}")
    failure = _failure_of(secure, allowed)
    if failure and "certificate" not in str(failure) and not _failure_of(f"http://{address}", allowed):
        return f"http://{address}"
    return secure


def _failure_of(url: str, allowed: Sequence[str] | None) -> Partial | None:
    """Why the site does not answer at this origin. It is asked for robots.txt, which any client may ask for."""
    robots = f"{origin_text(url)}/robots.txt"
    with closing(LiveFetcher(ignore_robots=True, named=[url], allowed=allowed)) as fetcher:
        try:
            within(_SECONDS, lambda: fetcher.fetch(Request(robots)))
        except Partial as failure:
            return failure
        except Interrupted:
            return Partial(f"{url} did not answer.", "down")
    return None
