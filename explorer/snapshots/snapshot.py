"""Making a snapshot: the page's tree with its elements numbered, its assets inside it, and nothing that acts."""

import re
import time
from base64 import b64encode
from collections.abc import Iterator

from ...compiler.teaching import NUMBER, numbering_of
from ...runtime.document import PICTURE_SOURCES, Document, Element, Node, sanitised
from ...runtime.fetch import Response
from .assets import Assets
from .styles import addresses_in, with_data

# The Content-Security-Policy to serve it with. It would hold even if something had been left in.
POLICY = (
    "default-src 'none'; style-src data: 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin"
)

_SECONDS = 3.0  # for the styles, and again for the pictures and fonts
_MOST = {"style": 40, "picture": 100, "font": 8}
_IMPORTS = 3  # levels
_ROOM = 15_000_000  # bytes of assets, each counted wherever it is used
_NOTHING = "data:,"
_SHEETS = "style, link[rel~=stylesheet i][href]:not([rel~=alternate i], [disabled])"
_LEFT_OUT = (
    "script, noscript, template, iframe, frame, frameset, object, embed, applet, base, meta, link, source, track, "
    "title, input[type=hidden i], input[type=password i], animate, set"
)
_ACTING = ("srcset", "target", "ping", "download", "autofocus", "autoplay", "loading", "contenteditable")
_EMBEDDED = re.compile(r"(?:image|font)/[\w.+-]+|application/(?:octet-stream|[\w-]*font[\w-]*)")
_STILL = (
    "* { animation-duration: 0s !important; animation-delay: 0s !important; transition: none !important }"
)
_PLAIN = """
body { margin: 1rem; font: 14px/1.5 system-ui, sans-serif; color: #211e19; overflow-wrap: anywhere }
table { margin-block: 1rem; border-collapse: collapse; overflow-wrap: normal }
th, td { padding: 0.3rem 0.6rem; border: 1px solid #cfc8bb; text-align: left }
th { background: #f3f0ea }
dl { display: flex; gap: 0.6rem; margin: 0.15rem 0 }
dt { flex: none; color: #6a6358 }
dd { margin: 0; min-width: 0 }
dd:has(> dl) { margin-bottom: 0.4rem; padding-left: 0.6rem; border-left: 1px solid #cfc8bb }
"""


def snapshot_of(page: Document, assets: Assets) -> bytes:
    """The page as HTML in UTF-8, in which each element has its number from `numbering_of`."""
    tree = numbering_of(page).tree()
    if is_plain := page.format != "html":
        tree.select("html")[0].attrs[f"{NUMBER}-plain"] = ""
    _load(page, tree, assets)
    embedder = _Embedder(assets)
    sheets = [
        (embedder.sheet(css, base), each.attr("media")) for each, css, base in _sheets(page, tree, assets)
    ]
    sheets.append((embedder.sheet(_PLAIN if is_plain else _STILL, ""), None))
    for element in tree.select(f"{_SHEETS}, {_LEFT_OUT}"):
        element.extract()
    for element in tree.iter_elements():
        _make_still(page, element, embedder)
    for address, media in sheets:
        link = Element("link")
        link.attrs.update({"rel": "stylesheet", "href": address, "media": media or "all"})
        (tree.select_one("head") or tree.select("html")[0]).append(link)
    is_standard = page.kind != "html" or re.search(rb"(?i)<!doctype\s+html", page.body[:2_000])
    return (("<!doctype html>" if is_standard else "") + sanitised(tree)).encode(errors="replace")


def _load(page: Document, tree: Node, assets: Assets) -> None:
    until = time.monotonic() + _SECONDS
    wanted = [page.absolute(link.attr("href") or "") for link in tree.select(_SHEETS) if link.tag == "link"]
    named = {"style": wanted, "picture": [_source(page, each) for each in tree.select("img")], "font": []}
    texts = [(each.text, page.absolute("")) for each in tree.select("style")]
    texts += [(each.attr("style") or "", page.absolute("")) for each in tree.select("[style*='url(' i]")]
    read: set[str] = set()
    for _ in range(_IMPORTS + 1):
        for css, base in texts:
            for use, url in addresses_in(css, base):
                named[use].append(url)
        assets.load(
            new := [url for url in wanted[: _MOST["style"]] if url not in read], until, are_styles=True
        )
        texts = [(_css_in(response), response.url) for response in map(assets.get, new) if response]
        read.update(new)
    others = (url for use in ("font", "picture") for url in list(dict.fromkeys(named[use]))[: _MOST[use]])
    assets.load(others, time.monotonic() + _SECONDS)


def _sheets(page: Document, tree: Node, assets: Assets) -> Iterator[tuple[Element, str, str]]:
    """Each style sheet's element, its text, and the address that its own addresses start from."""
    for element in tree.select(_SHEETS):
        if element.tag == "style":
            yield element, element.text, page.absolute("")
        elif response := assets.get(page.absolute(element.attr("href") or "")):
            yield element, _css_in(response), response.url


def _type_of(response: Response) -> str:
    return response.headers.get("content-type", "").partition(";")[0].strip().lower()


def _css_in(response: Response) -> str:
    return response.body.decode("utf-8-sig", errors="replace") if _type_of(response) == "text/css" else ""


def _source(page: Document, picture: Element) -> str:
    """A picture's address; "" for one that only counts visitors."""
    if {picture.attr("width"), picture.attr("height")} & {"0", "1"}:
        return ""
    given = (
        next(filter(None, map(picture.attr, PICTURE_SOURCES)), None)
        or (picture.attr("srcset") or "").partition(" ")[0]
    )
    return given and page.absolute(given.strip())


class _Embedder:
    """Turns assets into data: addresses, for as long as there is room."""

    def __init__(self, assets: Assets) -> None:
        self._assets, self._room = assets, _ROOM

    def sheet(self, css: str, base: str, depth: int = 0) -> str:
        return self._data("text/css;charset=utf-8", self.css(css, base, depth).encode(errors="replace"))

    def css(self, css: str, base: str, depth: int = 0) -> str:
        def data_for(url: str, is_imported: bool) -> str:
            if not is_imported:
                return self.file(url)
            response = self._assets.get(url) if depth < _IMPORTS and self._room > 0 else None
            return self.sheet(_css_in(response), response.url, depth + 1) if response else "data:text/css,"

        return with_data(css, base, data_for)

    def file(self, url: str) -> str:
        response = self._assets.get(url)
        if response is None or len(response.body) > self._room or not _EMBEDDED.fullmatch(_type_of(response)):
            return _NOTHING
        return self._data(_type_of(response), response.body)

    def _data(self, kind: str, body: bytes) -> str:
        self._room -= len(body)
        return f"data:{kind};base64,{b64encode(body).decode()}"


def _make_still(page: Document, element: Element, embedder: _Embedder) -> None:
    attributes = element.attrs
    if element.tag == "img" and not (source := _source(page, element)).startswith("data:"):
        attributes["src"] = embedder.file(source)
    elif element.tag in ("a", "area") and "href" in attributes:
        attributes["href"] = "#"
    if "(" in (style := element.attr("style") or ""):
        attributes["style"] = embedder.css(style, page.absolute(""))
    for name in _ACTING:
        if name in attributes:
            del attributes[name]
