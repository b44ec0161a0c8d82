"""A skill's or a monitor's own proxy. It is stored as an address with no login, or as "$NAME" for a variable."""

import os
import re
from collections.abc import Generator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from urllib.parse import urlsplit

from ..outcome import Missing, Usage

_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
_FORM = "Write it as http://HOST:PORT, https://HOST:PORT or socks5h://HOST:PORT"

_of_the_monitor = ContextVar[str | None]("proxy", default=None)


def proxy_variable(setting: str | None) -> str | None:
    found = re.fullmatch(r"\$([A-Za-z_]\w*)", setting or "", re.ASCII)
    return found[1] if found else None


def checked_proxy(setting: str | None) -> str | None:
    """The setting, if it may be stored. Raises `Usage`, which never repeats it."""
    if setting is None or proxy_variable(setting):
        return setting
    if "@" in setting:
        raise Usage(
            "The proxy has a login, which would be stored. Put its whole address in an environment variable, "
            "and name that in single quotes, as '$SHOP_PROXY'."
        )
    if not _is_an_address(setting):
        raise Usage(f"The proxy is no address. {_FORM}, or as '$NAME' for an environment variable.")
    return setting


def proxy_address(setting: str | None) -> str:
    """With its login, or "" for none. Raises `Missing` or `Usage`."""
    if not (name := proxy_variable(setting)):
        return setting or ""
    if not (address := os.environ.get(name, "").strip()):
        raise Missing(f"The proxy is not set. Put its address in the environment variable {name}.")
    if not _is_an_address(address):
        raise Usage(f"${name} is no proxy's address. {_FORM}, with a USER:PASSWORD@ percent-encoded.")
    return address


@contextmanager
def monitor_proxy(setting: str | None) -> Generator[None]:
    """Work for a monitor. If it has a proxy, that is used in place of its skill's, and is not written there."""
    token = _of_the_monitor.set(setting)
    try:
        yield
    finally:
        _of_the_monitor.reset(token)


def proxy_in_use(of_the_skill: str | None) -> str | None:
    return _of_the_monitor.get() or of_the_skill


def _is_an_address(text: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(text)
        is_bare = parts.path in ("", "/") and not (parts.query or parts.fragment) and text.count("@") < 2
        is_plain = text.isprintable() and " " not in text
        return parts.scheme in _SCHEMES and bool(parts.hostname) and parts.port != 0 and is_bare and is_plain
    return False
