"""Getting pages: one `Fetcher` protocol, and the network behind it."""

from typing import TYPE_CHECKING

from .address_guard import is_loopback, is_public
from .client import HttpClient, RateFor
from .cookies import Cookie, cookie_key
from .environment import has_own_certificates
from .event_loop import current_loop
from .fetcher import (
    Browsed,
    Exchange,
    Fetcher,
    FreePick,
    NotRecorded,
    Picked,
    Request,
    Response,
    Via,
    is_same_site,
    origin_of,
    origin_text,
    start_of,
    too_large,
)
from .host_limits import HostQueue
from .own_proxy import checked_proxy, monitor_proxy, proxy_address, proxy_in_use, proxy_variable
from .politeness import Politeness
from .rate import lowest_rate, parse_rate
from .retry import asked_wait
from .transport import TransientFailure, seconds_a_request, user_agent

if TYPE_CHECKING:  # Public modules, which are loaded only where they are needed.
    from . import (
        access,
        actions,
        connections,
        file_slots,
        firecrawl,
        interruption,
        paid_pages,
        secrets,
        threads,
    )

__all__ = [
    "Browsed", "Cookie", "Exchange", "Fetcher", "FreePick", "HostQueue", "HttpClient", "NotRecorded",
    "Picked", "Politeness", "RateFor", "Request", "Response", "TransientFailure", "Via", "access", "actions",
    "asked_wait", "checked_proxy", "connections", "cookie_key", "current_loop", "file_slots", "firecrawl",
    "has_own_certificates", "interruption", "is_loopback", "is_public", "is_same_site", "lowest_rate",
    "monitor_proxy", "origin_of", "origin_text", "paid_pages", "parse_rate", "proxy_address", "proxy_in_use",
    "proxy_variable", "seconds_a_request", "secrets", "start_of", "threads", "too_large", "user_agent",
]  # fmt: skip
