"""What a failed request to a model means: whether to make it again, and whether it may have cost something."""

from collections.abc import Iterator

_RETRIES = 2
_LONGEST_PAUSE = 60  # seconds
_PASSING = (408, 409, 429)  # and every 5xx


def status_of(error: BaseException) -> int | None:
    """The HTTP status, if the server answered."""
    codes = (getattr(each, name, None) for each in _chain(error) for name in ("status_code", "code"))
    return next((code for code in codes if isinstance(code, int)), None)


def pause_before_retry(error: BaseException, failures: int) -> float | None:
    """Seconds, or None to give up. `failures` are those before this one."""
    status = status_of(error)
    is_passing = _is_transport(error) if status is None else status in _PASSING or status >= 500
    if failures >= _RETRIES or not is_passing:
        return None
    headers = (getattr(getattr(each, "response", None), "headers", {}) for each in _chain(error))
    asked = next(filter(None, (each.get("retry-after") for each in headers)), "")
    pause = max(0.5 * 2**failures, int(asked) if asked.isdecimal() else 0)
    return pause if pause <= _LONGEST_PAUSE else None


def may_be_billed(error: BaseException) -> bool:
    """Whether the request was sent and no answer came, so that the model may have worked on it."""
    unsent = {"ConnectError", "ConnectTimeout", "ClientConnectorError"}
    return status_of(error) is None and _is_transport(error) and unsent.isdisjoint(_kinds(error))


def _is_transport(error: BaseException) -> bool:
    """By the names of httpx's and aiohttp's classes, as each SDK brings its own HTTP library."""
    return not {"TransportError", "ClientConnectionError", "TimeoutError"}.isdisjoint(_kinds(error))


def _kinds(error: BaseException) -> set[str]:
    return {kind.__name__ for each in _chain(error) for kind in type(each).__mro__}


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
