"""Which format a body has. Servers often name the wrong type, so its bytes come first."""

import json
import re
from typing import Literal

from ...fetch import Response
from ..links import file_type
from .refusals import unknown_type

Format = Literal["html", "json", "xml", "pdf", "csv", "workbook", "unknown"]

_HTML_START = re.compile(rb"<(!doctype html|html)", re.IGNORECASE)
_JSON_START = re.compile(rb"(\xef\xbb\xbf)?\s*(?!\{\} ?&&)[\[{]")
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|rss|feed|urlset|sitemapindex)\b")
_MARKUP_START = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# The MIME Sniffing standard's binary bytes, without NUL, which UTF-16 text has.
_BINARY = rb"[\x01-\x08\x0b\x0e-\x19\x1c-\x1f]"
_BOMS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
# What stands before JSON to keep other sites from running it; a callback's call; or an assignment.
_GUARD = (
    rb"\)\]\}'?,?|(?:while ?\((?:1|true)\)|for ?\(;;\)) ?;|\{\} ?&&|throw [^;\n]{1,40};(?: ?<[^>]{1,40}>)?"
)
_CALL = rb"(?:/\*\*/\s*)?(?:(?:typeof )?[\w$.]+(?: ?===? ?['\"]function['\"])? ?&& ?)?[\w$.]+ ?\("
_ASSIGNMENT = rb"(?:(?:var|let|const) )?[\w$.]+ ?="
_WRAPPER = rb"(?:\xef\xbb\xbf)?\s*(?:%s|(?P<call>%s)|(?P<name>%s))\s*(?=[\[{])" % (_GUARD, _CALL, _ASSIGNMENT)


def format_of(response: Response) -> Format:
    body, start = response.body, response.body[:1024]
    if body.startswith(_WORKBOOK_STARTS):
        return "workbook"
    is_markup, is_json = _MARKUP_START.match(start), _JSON_START.match(start)
    if b"%PDF-" in start and not is_json and (not is_markup or b"%%EOF" in body[-64:]):
        return "pdf"
    if not (is_markup or is_json) and _without_wrapper(body) is not body:
        return "json"
    if _HTML_START.search(start) and not is_json and b"<![CDATA[" not in start:
        return "html"
    if is_json and body.rstrip()[-1:] in b"]}":
        return "json"
    if not is_markup and (other := _binary_or_table(response, bool(is_json))):
        return other
    declared = response.headers.get("content-type", "").lower()
    if "json" in declared:
        return "json"
    return "xml" if ("xml" in declared and "html" not in declared) or _XML_START.match(start) else "html"


def _binary_or_table(response: Response, may_be_json: bool) -> Format | None:
    from .delimited import has_columns

    start = response.body[:1024]
    is_media = (
        response.headers.get("content-type", "").lower().startswith(("image/", "audio/", "video/", "font/"))
    )
    if is_media or (len(re.findall(_BINARY, start)) > 2 and not start.startswith(_BOMS)):
        return "unknown"
    is_table = not may_be_json and (_is_named_a_table(response) or has_columns(response.body))
    return "csv" if is_table else None


def _is_named_a_table(response: Response) -> bool:
    declared = response.headers.get("content-type", "").lower()
    return "csv" in declared or "separated-values" in declared or file_type(response.url) in (".csv", ".tsv")


def readable_body(response: Response, found: Format, charset: str | None) -> bytes:
    """The body as HTML, JSON or XML. Raises `Partial` for a file that cannot be read."""
    url, body = response.url, response.body
    match found:
        case "html" | "xml":
            return body
        case "json":
            return body if _JSON_START.match(body) else _without_wrapper(body)
        case "csv":
            from .delimited import html_of_csv

            content = html_of_csv(body, charset, url)
        case "workbook":
            from .workbook import html_of_workbook

            content = html_of_workbook(body, url)
        case "pdf":
            from .pdf import html_of_pdf

            content = html_of_pdf(body, url)
        case "unknown":
            raise unknown_type(url)
    page = (
        f'<!doctype html><html><head><meta charset="utf-8"></head><body><main>{content}</main></body></html>'
    )
    return page.encode(errors="replace")


def _without_wrapper(body: bytes) -> bytes:
    """The JSON behind a prefix or in a callback; the body itself if it has no such wrapper."""
    if (wrapper := re.match(_WRAPPER, body[:1024])) is None:
        return body
    inner = body[wrapper.end() :].rstrip(b"; \t\r\n")
    if wrapper["call"]:
        inner = inner.removesuffix(b")").rstrip()
    # A script that only begins with some JSON stays text.
    return body if wrapper["name"] and not _is_json(inner) else inner


def _is_json(text: bytes) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
