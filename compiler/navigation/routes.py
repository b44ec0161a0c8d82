"""The requests that lead to a page, with parameters and carried tokens in place of fixed values."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, cast
from urllib.parse import unquote_to_bytes, urlsplit

from ...runtime.checks import repeats
from ...runtime.document import for_requests, is_plainly_utf8
from ...runtime.extract import Field
from ...runtime.fetch.actions import Fill, Select
from ...runtime.readers import Link
from ...runtime.requests import FORM, JSON, form_of
from ...runtime.runner import Record
from ..needs import Declined
from ..plan import Carried, Hop, Param, Source
from ..trace import Fetch, Trace
from .followed_links import link_to_follow, places_of_link
from .forms import form_selector, form_with
from .placeholders import Placeholders, json_template, placeholders_of, url_template
from .tokens import Carry, carried_to, is_long_token


def route_to(trace: Trace, number: int, name: str, url_parameter: str, *, is_list: bool = False) -> Source:
    """A source with the hops that lead to page number `number`, which may be a list's, and no readings yet."""
    fetch = trace.fetches[number]
    if fetch.submitted is not None and fetch.parent is not None:
        source = route_to(trace, fetch.parent, name, url_parameter, is_list=True)
        _add_form(source, trace, number, fetch.parent)
        return source
    if fetch.parent is not None and places_of_link(trace, fetch):
        source = route_to(trace, fetch.parent, name, url_parameter, is_list=True)
        searched = {trace.task.params[each] for each in parameters_used(source) & trace.task.params.keys()}
        if link := link_to_follow(trace, fetch, trace.page(fetch.parent), searched, is_list=is_list):
            carries = Record(link=Field(link.locator, read=Link()))
            hop = Hop("get", [Carried("link")], _redirects(fetch), link.words, number, carries)
            source.hops.append(_rendered(trace, hop))
            source.tokens += link.tokens
            return source
    carry = carried_to(trace, number) if fetch.source != "user" else None
    source = (
        route_to(trace, carry.page, name, url_parameter, is_list=True)
        if carry
        else Source(name, url_parameter, "", [], [])
    )
    _add_request(source, trace, number, carry)
    return source


def parameters_used(source: Source) -> set[str]:
    values = _leaves([[hop.arguments, hop.keywords] for hop in source.hops])
    return {value.name for value in values if isinstance(value, Param)}


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Fill | Select):
        yield value.value
    elif isinstance(value, dict | list):
        for inner in cast("Any", value.values() if isinstance(value, dict) else value):
            yield from _leaves(inner)
    else:
        yield value


def _add_form(source: Source, trace: Trace, number: int, parent: int) -> None:
    page, values = trace.page(parent), trace.fetches[number].submitted or {}
    if (form := form_with(page, set(values))) is None:
        raise Declined(f"{page.url} has no form with the fields {', '.join(values)}.")
    hidden = (control.attr("value") or "" for control in form.select("input[type=hidden]"))
    source.tokens += filter(is_long_token, hidden)
    typed = json_template(dict(values), placeholders_of(trace.task))
    words = "Fill in the page's form and send it, with its hidden fields."
    source.hops.append(Hop("submit", [form_selector(page, form, list(values)), typed], {}, words, number))


def _add_request(source: Source, trace: Trace, number: int, carry: Carry | None) -> None:
    """Adds the hop for a request that the script spells out."""
    fetch, is_first = trace.fetches[number], not source.hops
    placeholders = carry.placeholders if carry else placeholders_of(trace.task)
    encoding = _encoding(trace, number)
    url, fill = url_template(fetch.url, placeholders, encoding)
    keywords = (
        ({"fill": fill} if fill else {})
        | _body_and_headers(fetch, placeholders, encoding)
        | _redirects(fetch)
    )
    if encoding != "utf-8" and ("{" in url.partition("?")[2] or "form" in keywords):
        keywords["encoding"] = encoding
    verb = "get" if fetch.method == "GET" else "post"
    if verb == "get" and fetch.via == "http":
        keywords |= _search(trace, number, url)
    words = _in_words(verb, is_first=is_first, carries=carry is not None)
    if is_first and fetch.source == "browser" and fetch.parent is not None:
        page = trace.fetches[fetch.parent]
        source.hops.append(
            Hop("get", [page.url], _redirects(page), "Fetch the page, for its cookies.", fetch.parent)
        )
    source.url = source.url or url
    source.tokens += carry.tokens if carry else []
    address = Param(source.url_parameter) if is_first else url
    source.hops.append(
        _rendered(trace, Hop(verb, [address], keywords, words, number, carry and carry.record))
    )


def _in_words(verb: str, *, is_first: bool, carries: bool) -> str:
    words = "Fetch" if verb == "get" else "Post the request to"
    words += " the start address" if is_first else " the next address"
    return f"{words}, with what was read from the page before." if carries else f"{words}."


def _encoding(trace: Trace, number: int) -> str:
    """That in which a site takes queries and forms: its page's, unless this request was plainly in UTF-8."""
    fetch, page = trace.fetches[number], trace.page(number)
    sent = unquote_to_bytes(f"{urlsplit(fetch.url).query}&{fetch.request_body or ''}")
    is_legacy = page.kind == "html" and fetch.via == "http" and not is_plainly_utf8(sent)
    return for_requests(page.encoding) if is_legacy else "utf-8"


def _body_and_headers(fetch: Fetch, placeholders: Placeholders, encoding: str) -> dict[str, Any]:
    keywords: dict[str, Any] = {}
    if FORM in fetch.request_headers:
        form: dict[str, list[str]] = {}
        for key, value in form_of(fetch.request, encoding):
            form.setdefault(key, []).append(value)
        keywords["form"] = {key: values if len(values) > 1 else values[0] for key, values in form.items()}
    elif JSON in fetch.request_headers:
        keywords["json"] = json.loads(fetch.request_body or "null")
    elif fetch.method == "POST":
        raise Declined(f"The request to {fetch.url} has a body that is neither a form nor JSON.")
    if headers := dict(header for header in fetch.request_headers if header not in (FORM, JSON)):
        keywords["headers"] = headers
    return json_template(keywords, placeholders)


def _search(trace: Trace, number: int, url: str) -> Mapping[str, str]:
    """The keyword that names a parameter whose words are in the address's query, and are repeated by its page."""
    for name, value in trace.task.params.items():
        is_asked = re.search(rf"\?.*=\{{{re.escape(name)}\}}(?:&|\Z)", url)
        if is_asked and re.search(r"[^\W\d]{3}", value) and repeats(trace.page(number), value):
            return {"search": name}
    return {}


def _redirects(fetch: Fetch) -> dict[str, Any]:
    return {"redirects": True} if fetch.redirects else {}


def _rendered(trace: Trace, hop: Hop) -> Hop:
    """The hop in a browser, if that is where its page was had."""
    fetch, placeholders = trace.fetches[hop.fetch], placeholders_of(trace.task)
    if fetch.via == "http":
        return hop
    actions = [
        replace(action, value=json_template(action.value, placeholders))
        if isinstance(action, Fill | Select)
        else action
        for action in fetch.request.actions
    ]
    keywords = hop.keywords | ({"via": fetch.via} if fetch.via == "firecrawl" else {})
    where = "through Firecrawl, which costs credits" if fetch.via == "firecrawl" else "in a browser"
    return Hop(
        "render", [*hop.arguments, *actions], keywords, f"{hop.words[:-1]}, {where}.", hop.fetch, hop.carries
    )
