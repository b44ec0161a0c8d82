"""Fetches pages into a trace, for examples and for the agent alike."""

from .consent import Consent, check_allowed
from .credentials import Credentials, check_url, public_names
from .logins import is_past_login, keep_login
from .partial_list import Sign, sign_of_scripted_more
from .recorder import Ask, Recorder, Tell
from .schemes import has_scheme, with_scheme
from .trace_folder import new_trace

__all__ = [
    "Ask", "Consent", "Credentials", "Recorder", "Sign", "Tell", "check_allowed",
    "check_url", "has_scheme", "is_past_login", "keep_login",
    "new_trace", "public_names", "sign_of_scripted_more", "with_scheme",
]  # fmt: skip
