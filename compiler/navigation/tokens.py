"""Values in a request that each run has to read anew from an earlier page: tokens, and the id of a search's hit."""

import json
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from ...runtime.document import Document
from ...runtime.paging import is_same_list
from ...runtime.requests import JSON, form_of
from ...runtime.runner import Record
from ..ground import JsonPlace, Place, Target, area_of
from ..induction.fields import Case, choose_field
from ..needs import Declined
from ..plan import Carried
from ..trace import Fetch, Task, Trace
from ..values import scalars_of
from .placeholders import Placeholders, placeholders_of, url_template

_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.:~-]{8,}|[A-Za-z0-9+/=_]{20,}")
_SECRET_LENGTH = 16


@dataclass(slots=True)
class Carry:
    """`record` reads the values from page number `page`. `tokens` are those that evidence must not hold."""

    page: int
    placeholders: Placeholders
    record: Record = field(default_factory=Record)
    tokens: list[str] = field(default_factory=list[str])


def is_token(value: object, task: Task) -> bool:
    """Whether a value looks made for one visit, and is not the user's own."""
    given = " ".join([task.prompt, *task.urls, *task.params.values()])
    return isinstance(value, str) and bool(_TOKEN.fullmatch(value)) and value not in given


def is_long_token(value: str) -> bool:
    return len(value) >= _SECRET_LENGTH and bool(_TOKEN.fullmatch(value))


def carried_to(trace: Trace, number: int) -> Carry | None:
    """What a request takes from the latest earlier page that has any of its tokens or ids."""
    fetch, placeholders = trace.fetches[number], placeholders_of(trace.task)
    tokens = {value: key for key, value in _values_sent(fetch) if is_token(value, trace.task)}
    ids = {value: key for key, value in _ids(fetch.url) if placeholders and value not in placeholders}
    if not tokens and not ids:
        return None
    for earlier in _pages_before(trace, number):
        page = trace.page(earlier)
        if fetch.method == "GET" and area_of(page, page.root).places(Target(fetch.url, "link")):
            return None  # It is a plain link, which was found to be fixed.
        is_search = url_template(page.request.url, placeholders)[1] and not is_same_list(page.url, fetch.url)
        carry = _read(Carry(earlier, placeholders), page, fetch, tokens, ids if is_search else {})
        if carry.record.fields:
            return carry
    return None


def _pages_before(trace: Trace, number: int) -> list[int]:
    """The earlier pages that were fetched the same way, the latest first."""
    via = trace.fetches[number].via
    return [n for n in reversed(range(number)) if trace.fetches[n].ok and trace.fetches[n].via == via]


def _read(carry: Carry, page: Document, fetch: Fetch, tokens: dict[str, str], ids: dict[str, str]) -> Carry:
    """Adds a field for each of the values that the page has. Each value comes with its key in the request."""
    for value, key in (tokens | ids).items():
        if not (chosen := choose_field(key, [Case(page, page.root, value)], certain=True)):
            continue
        if value not in ids:
            carry.tokens.append(value)
        elif not is_first_in_json(area_of(page, page.root).places(Target(value, "text"))):
            raise not_first_hit(fetch, page)
        name = re.sub(r"\W+", "_", key.lower(), flags=re.ASCII).strip("_") or "token"
        while any(taken.name == name for taken in carry.placeholders.values()):
            name += "_"
        carry.record.fields[name], carry.placeholders[value] = chosen.field, Carried(name)
    return carry


def is_first_in_json(places: list[Place]) -> bool:
    """False if the value stands only in later items of JSON arrays."""
    return any(
        not isinstance(place, JsonPlace) or not any(key for key in place.keys if isinstance(key, int))
        for place in places
    )


def not_first_hit(fetch: Fetch, page: Document) -> Declined:
    return Declined(
        f"{fetch.url} is not the first hit on {page.url}, so another search could not pick its like. "
        "Take the first hit, or search for something that brings this one first."
    )


def _values_sent(fetch: Fetch) -> list[tuple[str, Any]]:
    parts, is_json = urlsplit(fetch.url), JSON in fetch.request_headers
    return [
        *parse_qsl(parts.query),
        *fetch.request_headers,
        *(("token", unquote(part)) for part in parts.path.split("/")),
        *(scalars_of(json.loads(fetch.request_body or "null")) if is_json else form_of(fetch.request)),
    ]


def _ids(url: str) -> list[tuple[str, str]]:
    """What in an address may be the id of a search's hit, each with its key."""
    parts = urlsplit(url)
    named = [(key, value) for key, value in parse_qsl(parts.query) if key.lower().endswith("id")]
    last = unquote(parts.path.rstrip("/").rpartition("/")[2]).removesuffix(".json")
    return [(key, value) for key, value in named or [("id", last)] if re.search(r"\d", value)]
