"""Building requests: parameters in addresses, forms and JSON bodies, each encoded for its place."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, cast
from urllib.parse import parse_qsl, quote, unquote_plus, urlencode, urlsplit, urlunsplit

from .document import Document, Element, codec_of, for_requests
from .fetch import Request
from .outcome import Usage

FORM = ("Content-Type", "application/x-www-form-urlencoded")
JSON = ("Content-Type", "application/json")

Pairs = Iterable[tuple[str, object]]


def filled(template: str, values: Mapping[str, object], encoding: str = "utf-8") -> str:
    """The address with each {name} replaced by its value, percent-encoded. `encoding` is that of its query."""

    def encoded(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in values:
            return placeholder[0]
        text, is_in_the_path = str(values[placeholder[1]]), "?" not in template[: placeholder.start()]
        if is_in_the_path and text in (".", ".."):
            raise Usage(f"{placeholder[1]}={text} cannot be part of a path.")
        if is_in_the_path and re.fullmatch(r"\d{4}/\d\d?/\d\d?", text):  # An archive has a folder a day.
            return text
        return quote(text, "", "utf-8" if is_in_the_path else encoding, "xmlcharrefreplace")

    return re.sub(r"\{(\w+)\}", encoded, template)


def with_query(url: str, values: Mapping[str, object], encoding: str = "utf-8") -> str:
    """The address with these query values set. The rest of it stays as it is spelled."""
    parts, left = urlsplit(url), dict(values)
    pairs: list[str] = []
    for pair in filter(None, parts.query.split("&")):
        if (name := unquote_plus(pair.partition("=")[0])) not in values:
            pairs.append(pair)
        elif name in left:
            pairs.append(_encoded([(name, left.pop(name))], encoding))
    pairs.append(_encoded(left.items(), encoding))
    return urlunsplit(parts._replace(query="&".join(filter(None, pairs))))


def form_request(url: str, fields: Pairs, encoding: str = "utf-8") -> Request:
    """A POST of these form fields."""
    return Request(url, "POST", _encoded(fields, encoding).encode(), (FORM,))


def json_request(url: str, body: object) -> Request:
    """A POST of this value as JSON."""
    return Request(url, "POST", json.dumps(body, separators=(",", ":")).encode(), (JSON,))


def _encoded(fields: Pairs, encoding: str) -> str:
    """The fields as a query. A list gives its name once for each item, and None leaves it out."""
    pairs = [(name, str(v).lower() if isinstance(v, bool) else v) for name, v in fields if v is not None]
    return urlencode(pairs, doseq=True, encoding=encoding, errors="xmlcharrefreplace")


def form_of(request: Request, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """The form fields in a request's body."""
    return parse_qsl(
        (request.body or b"").decode(errors="replace"), keep_blank_values=True, encoding=encoding
    )


def default_button(form: Element) -> Element | None:
    """The button that a browser presses when Enter is typed in the form."""
    return form.select_one("button:not([type=button], [type=reset]), input[type=submit]")


def submission(
    page: Document, form: Element, values: Mapping[str, object], button: Element | None = None
) -> Request:
    """What a browser sends for this form: its own fields, hidden tokens too, with these values set."""
    fields = [(name, value) for name, value in form.form_data() if name not in values]
    pairs = [*fields, *values.items()]
    if button and (name := button.attr("name")) and name not in values:
        pairs.append((name, button.attr("value") or ""))
    url, encoding = page.absolute((form.attr("action") or "").strip() or page.url), _encoding(page, form)
    if (form.attr("method") or "").lower() == "post":
        request = form_request(url, pairs, encoding)
        return replace(request, headers=(*request.headers, ("Referer", page.url)))
    return Request(urlunsplit(urlsplit(url)._replace(query=_encoded(pairs, encoding), fragment="")))


def _encoding(page: Document, form: Element) -> str:
    """The encoding that a form is sent in: the first of its own that is known, else its page's."""
    own = map(codec_of, (form.attr("accept-charset") or "").replace(",", " ").split())
    return for_requests(next(filter(None, own), page.encoding))


def value_in(request: Request, name: str) -> object:
    """A parameter of the request's JSON body (where the name may be dotted), form or query."""
    if JSON in request.headers:
        value: Any = json.loads(request.body or b"null")
        for key in name.split("."):
            value = cast("dict[str, Any]", value).get(key) if isinstance(value, dict) else None
        if value is not None:
            return value
    pairs = parse_qsl(urlsplit(request.url).query)
    if FORM in request.headers:
        pairs += form_of(request)
    return dict(pairs).get(name)


def with_value(request: Request, name: str, value: object) -> Request:
    """The same request with one parameter set: in the query if it is there or there is no body."""
    if request.body is None or name in dict(parse_qsl(urlsplit(request.url).query, keep_blank_values=True)):
        return replace(request, url=with_query(request.url, {name: value}))
    if JSON not in request.headers:
        # The other fields stay as they are spelled, which may be in another encoding.
        pairs = request.body.decode("latin-1").split("&")
        kept = [pair for pair in pairs if unquote_plus(pair.partition("=")[0]) != name]
        form = "&".join(filter(None, [*kept, _encoded([(name, value)], "utf-8")]))
        return replace(request, body=form.encode("latin-1"))
    holder = body = json.loads(request.body)
    *parents, last = name.split(".")
    for key in parents:
        holder = holder.setdefault(key, {})
    holder[last] = value
    return replace(request, body=json_request(request.url, body).body)
