"""Skipping a run whose pages are all as they were: the same script on the same pages gives the same data."""

import ast
import hashlib
from dataclasses import replace
from email.utils import mktime_tz, parsedate_tz
from typing import Any, NamedTuple

from ...runtime import Partial, limits
from ...runtime.fetch import Request, Response, current_loop
from ...runtime.live import LiveFetcher
from ...runtime.page_text import is_feed

# A script that imports anything else, such as the clock, may not depend on its pages alone.
_PURE = ("wellworn", "__future__", "collections", "functools", "itertools", "json", "math", "operator", "re",
         "statistics", "typing", "urllib.parse")  # fmt: skip
_IMPURE = ("open", "eval", "exec", "__import__", "input")
_TOO_RECENT = 2  # Validators often count whole seconds, so they may miss a second change within one.


class PageFingerprint(NamedTuple):
    """A page's request, with its response's digest and validators."""

    url: str
    headers: list[list[str]]
    named: bool
    digest: str
    etag: str
    modified: str

    @property
    def request(self) -> Request:
        return Request(
            self.url, headers=tuple((name, value) for name, value in self.headers), named=self.named
        )


def is_pure(script: str) -> bool:
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module or ""] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            if not all(name in _PURE or name.partition(".")[0] in _PURE for name in names):
                return False
        elif isinstance(node, ast.Global) or (isinstance(node, ast.Name) and node.id in _IMPURE):
            return False
    return True


class ChangeDetectingFetcher:
    """A fetcher that fingerprints each page. `before` is what `pages` gave after the last good run."""

    def __init__(self, fetcher: LiveFetcher, before: dict[str, Any] | None) -> None:
        self.fetcher = fetcher
        earlier = [PageFingerprint(*page) for page in before["seen"]] if before else []
        self._before = {seen.request: seen for seen in earlier}
        self._has_bad_validators = bool(before and before["lies"])
        self._seen: dict[Request, PageFingerprint] = {}
        self._ready: dict[Request, Response] = {}
        self._is_plain = True
        self.has_cookies = self.is_paid = self.is_feed = False
        self.requests, self.start = 0, ""

    def fetch(self, request: Request) -> Response:
        self._is_plain &= request.method == "GET" and request.via == "http" and request.access is None
        self._is_plain &= request not in self._seen
        is_first, self.start = not self.start, self.start or request.url
        self.is_paid |= request.via == "firecrawl"
        try:
            response = self._ready.pop(request, None) or self.fetcher.fetch(request)
        except BaseException:
            self._is_plain = False
            raise
        self.is_feed |= is_first and is_feed(response.body)
        if self._is_plain:
            self._seen[request] = self._fingerprint(request, response)
        return response

    def is_unchanged(self) -> bool:
        """Ask for the pages of last time. Those that come in full are kept for the script."""
        first, *rest = self._before.values()
        try:
            if not self._is_same(first):
                return False
            # With cookies, a page may depend on those before it.
            answers = current_loop().overlap(
                self._is_same, rest, 1 if self.has_cookies else limits.CONCURRENCY
            )
            try:
                return all(answers)
            finally:
                answers.close()
        except Partial:
            if self.requests == 1:  # The script would meet the same at once.
                raise
            return False

    def pages(self) -> dict[str, Any] | None:
        seen = [list(page) for page in self._seen.values()]
        return {"seen": seen, "lies": self._has_bad_validators} if seen and self._is_plain else None

    def pages_again(self) -> dict[str, Any]:
        """After `is_unchanged`: the same pages, with their newest validators."""
        return {"seen": [list(page) for page in self._before.values()], "lies": self._has_bad_validators}

    def _is_same(self, seen: PageFingerprint) -> bool:
        request = seen.request
        validators = (("If-None-Match", seen.etag), ("If-Modified-Since", seen.modified))
        conditions = () if self._has_bad_validators else tuple(header for header in validators if header[1])
        self.requests += 1
        response = self.fetcher.fetch(replace(request, headers=request.headers + conditions))
        self.has_cookies |= "set-cookie" in response.headers
        if conditions and response.status in (304, 412):
            return response.status == 304 and response.url == request.url
        self._ready[request] = response
        now = self._fingerprint(request, response)
        self._before[request] = now
        return now.digest == seen.digest

    def _fingerprint(self, request: Request, response: Response) -> PageFingerprint:
        headers = response.headers
        about = f"{response.status} {response.url} {headers.get('content-type')} {headers.get('link')}\n"
        digest = hashlib.sha256(about.encode(errors="replace"))
        digest.update(response.body)
        etag, modified = headers.get("etag", ""), headers.get("last-modified", "")
        usable = response.status == 200 and response.url == request.url and (etag + modified).isprintable()
        if not usable or len(etag + modified) > 500 or _is_recent(modified, headers.get("date", "")):
            etag = modified = ""
        seen = PageFingerprint(
            request.url,
            [list(h) for h in request.headers],
            request.named,
            digest.hexdigest()[:24],
            etag,
            modified,
        )
        if (old := self._before.get(request)) and (etag or modified) and old[4:] == seen[4:]:
            self._has_bad_validators |= old.digest != seen.digest  # Another body under the same validators.
        return seen


def _is_recent(modified: str, date: str) -> bool:
    try:
        then, now = parsedate_tz(modified), parsedate_tz(date)
        return bool(then and now and mktime_tz(now) - mktime_tz(then) < _TOO_RECENT)
    except (ValueError, OverflowError):
        return True
