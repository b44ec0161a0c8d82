"""Replays only read. A click or a POST that is no login, search or paging needs the user's word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from ...runtime.fetch import Request, is_same_site
from ...runtime.fetch.actions import MORE, Action, Click, Fill, Scroll, Select, as_data
from ...runtime.lexicon import actions as wording
from ..needs import Declined
from ..plan import Plan
from ..trace import Confirm, Fetch, ReadOnly, Trace


class Unconfirmed(Declined):
    """A run would do `what`, which may change something, and the user has not allowed that."""

    def __init__(self, what: Sequence[str]) -> None:
        self.what = list(what)
        self.question = (
            f"Every run would {' and '.join(what)}. "
            "That is no login, search or paging, so it may change something."
        )
        super().__init__(f"{self.question} To allow it, add --yes.")


def says_more(words: str) -> bool:
    return len(words) < 200 and bool(re.fullmatch(MORE, " ".join(words.split())))


def says_search(words: str) -> bool:
    return bool(re.search(wording.SEARCH.pattern, words, re.IGNORECASE))


def says_write(words: str) -> bool:
    return bool(re.search(rf"(?i)(?<![a-z]){wording.WRITE.pattern}(?![a-z])", words))


def acts(url: str) -> bool:
    """Whether to open this address is to do something."""
    return bool(re.search(rf"(?i)[/?&=]{wording.ACTING_PATH.pattern}(?:[/?&=]|\Z)", url))


def is_a_write(request: Request) -> bool:
    """Whether a request changes something, going by its method, its path or its GraphQL."""
    mutates = re.search(rb'"query":\s*"\s*mutation', request.body or b"")
    return bool(mutates) or request.method not in ("GET", "POST") or says_write(urlsplit(request.url).path)


def leads_on(action: Action) -> bool:
    """Whether it only brings more of a list."""
    if not isinstance(action, Click):
        return isinstance(action, Scroll)
    if action.text is None:
        return action.repeat or bool(
            re.search(wording.TURN_PAGE_NAME.pattern, action.selector, re.IGNORECASE)
        )
    is_next = action.text not in "×✕✖+-" and re.fullmatch(
        rf"(?i)\W*{wording.TURN_PAGE.pattern}?\W*", action.text
    )
    return bool(is_next) or action.text.isdecimal() or says_more(action.text)


def check_actions(trace: Trace, request: Request) -> None:
    """Raises `Unconfirmed` unless the user has allowed each of the request's actions that may change something."""
    _check(trace, list(_doubtful(trace, request)))


def check_writes(trace: Trace, plan: Plan) -> list[str]:
    """What the plan does that may change something. Raises `Unconfirmed` unless the user has allowed it all."""
    what: list[str] = []
    for number in (hop.fetch for hop in plan.hops):
        if (fetch := trace.fetches[number]).via != "http":
            what += _doubtful(trace, fetch.request)
        elif fetch.traffic and fetch.source == "browser" and _may_write(trace, number):
            what.append(f"send {fetch.method} {fetch.url.partition('?')[0]}")
        elif fetch.source != "user" and acts(fetch.url):
            what.append(f"open {fetch.url}")
    _check(trace, what)
    return list(dict.fromkeys(what))


def _check(trace: Trace, what: list[str]) -> None:
    confirmed = trace.all(Confirm)
    if left := [
        one for one in dict.fromkeys(what) if not any(c.what is None or one in c.what for c in confirmed)
    ]:
        raise Unconfirmed(left)


def _may_write(trace: Trace, number: int) -> bool:
    """Whether a request that a page's script sent may change something."""
    fetch = trace.fetches[number]
    cause = next(shown.request for shown in trace.fetches[number:] if shown.via != "http")
    if not cause.actions:  # The page sends it by itself.
        return fetch.method != "GET" and is_a_write(fetch.request)
    return is_a_write(fetch.request) or (fetch.method != "GET" and not _only_reads(trace, cause))


def _doubtful(trace: Trace, request: Request) -> Iterator[str]:
    """The request's actions that may change something, in words."""
    for done, action in enumerate(request.actions, 1):
        so_far = replace(request, actions=request.actions[:done])
        if isinstance(action, Click | Fill | Select) and not _only_reads(trace, so_far):
            if isinstance(action, Click):
                yield f"click {action.text or action.selector!r}"
            else:
                yield f"send the form of {action.selector!r}"


def _only_reads(trace: Trace, request: Request) -> bool:
    """Whether a request's last action is a search or paging, or was seen to send nothing that may write."""
    if ReadOnly(actions=list(map(as_data, request.actions))) in trace.all(ReadOnly):
        return True
    *before, action = request.actions
    sent = _sent_by(trace, request)
    if any(is_a_write(fetch.request) for fetch in sent):
        return False
    if not isinstance(action, Click | Fill | Select):
        return True
    typed = [each.selector for each in before[-1:] if isinstance(each, Fill | Select)]
    if not isinstance(action, Click):
        return _is_a_search(request, [*typed, action.selector], sent, submits=getattr(action, "enter", False))
    words = action.text or action.selector
    if says_write(words):
        return False
    if leads_on(action):
        return True
    return _is_a_search(request, [*typed, words], sent, submits=True) if typed else says_search(words)


def _is_a_search(request: Request, words: list[str], sent: list[Fetch], *, submits: bool) -> bool:
    """Whether using a form sent nothing but GET, or its controls or its address speak of a search."""
    may_have_sent = submits and request.via != "browser"  # Firecrawl's browser does not tell.
    paths = [urlsplit(fetch.url).path for fetch in sent]
    return not (sent or may_have_sent) or any(map(says_search, words + paths))


def _sent_by(trace: Trace, request: Request) -> list[Fetch]:
    """What a request's last action sent to the site, other than by GET."""
    sent: list[Fetch] = []
    traffic: list[Fetch] = []
    for fetch in trace.fetches:
        if fetch.traffic:
            traffic.append(fetch)
        elif fetch.via != "http":
            if fetch.request == request and fetch.source != "compiler":
                sent += [f for f in traffic if f.method != "GET" and is_same_site(f.url, request.url)]
            traffic = []
    return sent
