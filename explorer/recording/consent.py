"""What an agent may do in a browser unasked: read, search, page and log in. The rest needs the user's yes."""

import re
from collections.abc import Callable, Container
from dataclasses import replace
from urllib.parse import urlsplit

from ...compiler import Declined
from ...compiler.navigation import acts, is_a_write, leads_on, says_search, says_write
from ...runtime import Partial
from ...runtime.fetch import Request, is_same_site
from ...runtime.fetch.actions import Action, Click, Fill, Select
from ...runtime.lexicon.consent import ACCEPT
from ...runtime.lexicon.logins import SIGN_IN

Asker = Callable[[str], bool] | None

_LOGIN = re.compile(rf"(?i){SIGN_IN.pattern}(?![a-z])")
# Where a login or a cookie notice is sent.
_ADMITS = re.compile(
    rf"(?i)(?<![a-z])(?:{SIGN_IN.pattern}|session|o?auth(?:enticate|orize)?|consent|gdpr)"
    r"(?:/(?:create|save|refresh))?(?:\.\w+)?/?\Z"
)
_SAFE = ("GET", "HEAD", "OPTIONS")
_REMARK = re.compile(
    r"(?<=\w)\s*[(\[].*?[)\]]"
)  # In brackets after a control's name, it is not what that does.
_GRAPHQL_QUERY = re.compile(rb'"query":\s*"\s*(?:query\b|\{)')


def check_allowed(confirm: Asker, what: str) -> None:
    """Raises `Declined` unless the user allows it."""
    if not (confirm and confirm(f"The agent wants to {what}, which may change something.")):
        raise Declined(
            f"It may change something to {what}, so that was not done. The user can allow it: --yes."
        )


class Consent:
    """Asks the user before the last action of `request` writes. `label` is its control's, and `refused` what was
    held back.

    A click is judged by what it sends. Its label only sets how strictly: see `is_wary`. `answer` is what it tells a
    notice about cookies. `wary` says that an earlier click on this page was such a one, whose request may come late.
    """

    def __init__(
        self, confirm: Asker, request: Request, label: str, *, logging_in: bool, answer: str | None = None,
        wary: bool = False,
    ) -> None:  # fmt: skip
        self._confirm, self._request, self._label, self._logging_in = confirm, request, label, logging_in
        *before, self._action = request.actions
        self._typed = before[-1] if before and isinstance(before[-1], Fill | Select) else None
        self._words = " ".join([label, *(getattr(a, "selector", "") for a in (self._action, self._typed))])
        self._answer, self._granted, self._asked = answer, False, False
        self._posted: list[Request] = []
        self._says_write = isinstance(self._action, Click) and says_write(_REMARK.sub("", label))
        self._says_write &= not _LOGIN.search(label)
        self._wary = wary
        self.refused: dict[str, Declined] = {}

    @property
    def is_wary(self) -> bool:
        """Whether a label has named a write that nobody has allowed. Its click sends nothing unasked, even by GET."""
        return (self._says_write or self._wary) and not self._granted

    def only_read(self, counters: Container[str]) -> bool:
        """Whether the click, now done, is safe to repeat. `counters` are where the page posts by itself."""
        if (
            self._asked
            or self._logging_in
            or self._request.via != "browser"
            or not isinstance(self._action, Click)
        ):
            return False
        if self._answer == "refuse":
            return True
        posted = [sent.url.partition("?")[0] for sent in self._posted if not _is_a_query(sent)]
        only_counted = all(url in counters and not is_same_site(url, self._request.url) for url in posted)
        return only_counted and not ACCEPT.fullmatch(self._label)

    def check_action(self) -> None:
        """Raises `Declined`. What Firecrawl's browser sends cannot be seen, so there any form may write."""
        action, label = self._action, self._label
        sends_a_form = _submits(action, self._typed) and not says_search(self._words)
        is_unseen = self._request.via == "firecrawl" and (self._says_write or sends_a_form)
        if is_unseen or self._answer == "accept":
            self._asked = True
            what = f"{'click' if isinstance(action, Click) else 'press Enter in'} {label!r}"
            check_allowed(self._confirm, f"accept cookies ({what})" if self._answer else what)
            self._granted = True

    def check_request(self, sent: Request) -> None:
        """Raises `Partial` for a request of the page's that is not to be sent."""
        if sent.method not in _SAFE:
            self._posted.append(sent)
        if self._granted or self._only_reads(sent):
            return
        self._asked, what = True, f"send {sent.method} {sent.url.partition('?')[0]}"
        what += f" for {self._label!r}" if self._says_write else ""
        if what not in self.refused:
            try:
                check_allowed(self._confirm, what)
                self._granted = self._says_write
                return
            except Declined as declined:
                self.refused[what] = declined
        raise Partial(str(self.refused[what]), "guard")

    def _only_reads(self, sent: Request) -> bool:
        path = urlsplit(sent.url).path
        if self._says_write or (self._wary and sent.method not in _SAFE):
            return _is_a_query(sent)
        if sent.method in _SAFE:
            return not acts(sent.url)
        if (
            sent.method == "POST"
            and (self._answer == "refuse" or _ADMITS.search(path))
            and not acts(sent.url)
        ):
            return True
        if is_a_write(sent):
            return False
        if self._logging_in or _is_a_query(sent) or says_search(f"{self._words} {path}"):
            return True
        action = self._action
        if _submits(action, self._typed):
            return bool(_LOGIN.search(f"{self._label} {urlsplit(self._request.url).path} {path}"))
        # What goes to another site at a mere click counts visits.
        passive = not isinstance(action, Click | Fill | Select)
        passive = passive or (isinstance(action, Click) and leads_on(replace(action, text=self._label)))
        return passive or not is_same_site(sent.url, self._request.url)


def _submits(action: Action, typed: Action | None) -> bool:
    return action.enter if isinstance(action, Fill) else isinstance(action, Click) and typed is not None


def _is_a_query(sent: Request) -> bool:
    return bool(_GRAPHQL_QUERY.search(sent.body or b"")) and not is_a_write(sent)
