"""The proxy and the trusted certificates, from the environment variables that curl reads."""

import functools
import ipaddress
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from ..outcome import Usage
from .fetcher import start_of

_CERTIFICATES = ("SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE")


class Proxies:
    """The proxy settings, read once."""

    def __init__(self) -> None:
        self._proxies: dict[str, str] = {}
        self._by_site = functools.lru_cache(256)(self._proxy_for)
        if any(name.lower().endswith("_proxy") for name in os.environ):
            from urllib.request import getproxies_environment

            self._proxies = getproxies_environment()

    def proxy_for(self, url: str) -> str:
        """The proxy that an address is fetched through, or "" for none."""
        return self._by_site(start_of(url)) if self._proxies else ""

    def _proxy_for(self, url: str) -> str:
        from urllib.request import proxy_bypass

        parts = urlsplit(url)
        proxy = self._proxies.get(parts.scheme) or self._proxies.get("all", "")
        if proxy_bypass(parts.netloc.rpartition("@")[2]) or self._is_in_exempt_network(parts.hostname or ""):
            return ""
        return proxy

    def _is_in_exempt_network(self, host: str) -> bool:
        """Whether the host is an IP address within a range of NO_PROXY. As in curl, a name is not looked up."""
        for entry in self._proxies.get("no", "").split(","):
            with suppress(ValueError):
                if ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip(), strict=False):
                    return True
        return False


def without_passwords(message: str) -> str:
    """A message of libcurl's, which repeats a proxy's address if it cannot read it."""
    return re.sub(r"'.*@", "'", message)


def has_own_certificates() -> bool:
    return any(map(os.environ.get, _CERTIFICATES))


@functools.cache
def certificates() -> Path:
    """The file or folder of the certificates to trust. Raises `Usage`."""
    for name in _CERTIFICATES:
        if given := os.environ.get(name):
            if not Path(given).exists():
                raise Usage(f"${name} is {given}, which does not exist. Set it to a file of certificates.")
            return Path(given)
    import certifi

    return Path(certifi.where())
