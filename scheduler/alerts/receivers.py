"""Notify URLs, and sending through Apprise. A URL holds tokens, so no message here shows more than its scheme."""

import functools
import logging
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain, count
from typing import Any

from ...runtime import Usage
from .address_guard import check_confined, confined
from .background import in_background
from .messages import Alert, inert, shortened

Allowed = tuple[str, ...] | None

_VARIABLE = re.compile(r"\$\{(\w+)\}")
ANSWER_SECONDS = 60  # Apprise waits for 4, and takes a receiver that is slower for one that has failed.
UNANSWERED = "did not answer in time, and may have the alert."
_CONNECT_SECONDS = 30  # For mail, this is also how long each answer may take.
_TYPES = {
    "failure": "failure",
    "reminder": "warning",
    "proposal": "warning",
    "recovery": "success",
    "heal": "success",
}


def masked(url: str) -> str:
    if _VARIABLE.fullmatch(url):
        return url
    return f"{scheme[0]}…" if (scheme := re.match(r"[A-Za-z0-9+]{1,20}://", url)) else "…"


def receiver_names(settings: Mapping[str, Any]) -> dict[str, str]:
    """What each of a monitor's notify URLs is called, by its stored settings."""
    given: Mapping[str, str] = settings.get("notify_names", {})
    names: dict[str, str] = {}
    for url in settings.get("notify", ()):
        names[url] = free_name(given.get(url, ""), url, names.values())
    return names


def free_name(wanted: str, url: str, taken: Collection[str]) -> str:
    """The name that is wanted, or else the URL's scheme; with a number if it is taken."""
    name = wanted.strip() or masked(url).removesuffix("://…")
    return next(each for each in chain([name], (f"{name} {n}" for n in count(2))) if each not in taken)


def unset_variables(url: str) -> list[str]:
    return [name for name in _VARIABLE.findall(url) if not os.environ.get(name)]


@functools.lru_cache(64)
def check_receiver(url: str, allowed: Allowed) -> None:
    """Raises `Usage`. A URL with a variable that is unset here may well work for the daemon."""
    if (allowed is not None or not unset_variables(url)) and Receiver(url, allowed).targets > 1:
        raise Usage(
            f"The notify URL {masked(url)} has several recipients. Give each a URL of its own: if one of them "
            "failed, the others would get the alert again at every retry."
        )


def send_test(url: str, allowed: Sequence[str] | None = None) -> str | None:
    """Gives what went wrong, if anything."""
    try:
        receiver = Receiver(url, None if allowed is None else tuple(allowed))
        return receiver.send(Alert("change", "A test from wellworn", "Alerts will arrive here."))
    except Usage as problem:
        return str(problem)


class Receiver:
    """The service behind one notify URL. Raises `Usage` for a URL that cannot be used."""

    def __init__(self, url: str, allowed: Allowed) -> None:
        import apprise

        # Apprise's log quotes URLs and the receiver's answers. A mail server's is given only at this level.
        logging.getLogger("apprise").propagate = False
        logging.getLogger("apprise").setLevel(logging.DEBUG)
        self._name, self._allowed = masked(url), allowed
        if allowed is not None and _VARIABLE.search(url):
            raise Usage("This monitor's notify URLs cannot name environment variables.")
        if unset := unset_variables(url):
            raise Usage(f"${unset[0]} is not set. Set it where the daemon runs, and start that again.")
        whole = _VARIABLE.sub(lambda found: os.environ[found[1]], url)
        # With a time limit of its own, Apprise would send on a few threads that all receivers share.
        asset = apprise.AppriseAsset(
            app_id="wellworn",
            app_desc="wellworn",
            allow_path=None if allowed is None else [],
            service_timeout=0,
        )
        library: Any = apprise.Apprise
        self._service: Any = library.instantiate(whole, asset) if whole.isprintable() else None
        if self._service is None:
            raise Usage(
                f"The notify URL {self._name} is not one that Apprise can use. A webhook is jsons://HOST/PATH "
                "(json:// without TLS); the other forms are at https://appriseit.com/services/."
            )
        if allowed is not None:
            check_confined(self._service, whole, allowed)
        self._service.socket_connect_timeout = _CONNECT_SECONDS
        self._service.socket_read_timeout = 2 * ANSWER_SECONDS

    @property
    def targets(self) -> int:
        return len(self._service)

    @property
    def room(self) -> int:
        """The characters that one message can hold, with some to spare for escapes."""
        return min(self._service.body_maxlen, 30_000) * 9 // 10

    def send(self, alert: Alert) -> str | None:
        """Gives what went wrong, if anything."""
        try:
            return in_background(lambda: self._send(alert)).result(ANSWER_SECONDS)
        except TimeoutError:
            return f"{self._name} {UNANSWERED}"

    def _send(self, alert: Alert) -> str | None:
        import apprise

        room = self.room - (0 if self._service.title_maxlen > 0 else len(alert.title))
        service: Any = apprise.Apprise()
        service.add(self._service)
        with nullcontext(list[str]()) if self._allowed is None else confined(self._allowed) as refused:
            result = service.notify(
                shortened(inert(alert.body), room), inert(alert.title),
                _TYPES.get(alert.kind, "info"), body_format="text", log_level=logging.DEBUG,
            )  # fmt: skip
        if result:
            return None
        if refused:
            return f"{self._name} leads to the private address {refused[0]}, which is not allowed."
        return f"{self._name} {_refusal(result.logs())}"


def _refusal(log: Iterable[Any]) -> str:
    """Why sending failed, from Apprise's log. That quotes secrets, so none of its words are passed on."""
    for entry in log:
        line = str(entry.message)
        if http := entry.level == "WARNING" and re.search(r"error=(\d{3})\b", line):
            return f"answered HTTP {http[1]}."
        if smtp := re.match(r"Socket Exception: (?:\{.*?)?\(([45]\d\d), b?['\"]", line):
            what = "the user name and password" if smtp[1] in ("530", "534", "535") else "the mail"
            return f"did not accept {what} (SMTP {smtp[1]})."
        if line.startswith("Socket Exception:"):
            if "CERTIFICATE_VERIFY_FAILED" in line:
                return "has a certificate that is not trusted, or is for another name."
            if re.search(r"\[SSL\b|STARTTLS", line):
                return "does not use that kind of security on that port."
    return "could not be reached, or refused."
