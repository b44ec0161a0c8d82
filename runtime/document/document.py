"""A fetched page, parsed and annotated on first use. It knows nothing of the run that fetched it."""

import copy
import json
import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, wraps
from itertools import chain, compress, count, filterfalse, repeat
from operator import contains
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar
from urllib.parse import urljoin

from ..fetch import Request, Response, start_of
from ..outcome import Partial
from .charsets import codec_of, with_encoded_query
from .dom import Element, Node, Text, XPath, parse_html, text_nodes_in
from .formats import Format, format_of, readable_body
from .mail_addresses import reveal_mail_addresses
from .selector_index import SelectorIndex
from .visibility import Visibility

P = ParamSpec("P")
T = TypeVar("T")

_UNKNOWN: Any = object()
_DEEPEST = 500  # The HTML parser flattens what lies deeper than 512.
_DEEP = XPath("/*" * 48)  # as few pages are. Each level takes time to ask for, whether it is there or not.
_BYTES_A_LOOK = 2_500  # To look at one element takes about as long as to search so much of a page.
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE)
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""")
_NOT_PLAIN = ("\n//", "/.", "\\", "\t", "\r")  # in paths, each after a line break
_FULL_ADDRESSES = r"(?:\nhttps?://[a-z0-9.:-]++/[^\s;#]*+(?<!\?))*+"


class Document:
    """What a response holds: its tree or JSON value, the text that a visitor sees, and where its links lead."""

    def __init__(self, response: Response, request: Request | None = None) -> None:
        self.response = response
        self.request = request or Request(response.url)
        self.url = response.url
        self.format: Format = format_of(response)
        found = self.format
        self.kind: Literal["html", "json", "xml"] = found if found in ("json", "xml") else "html"
        # For a record that was gathered from several siblings: the first of them, on the page.
        self.anchors: dict[Element, Element] = {}
        self._results: dict[object, Any] = {}
        self._nodes_with: dict[str, list[Text]] = {}
        self._matches: dict[str, list[Element]] = {}

    @cached_property
    def body(self) -> bytes:
        """What is parsed: the response's body, JSON without its wrapper, or the HTML that a file is turned into."""
        return readable_body(self.response, self.format, self._declared_charset)

    def open_file(self) -> None:
        """Raises `Partial` now, and not where it is first read, for a good answer that is an unreadable file."""
        if self.format != self.kind and self.response.status == 200:
            _ = self.body

    @cached_property
    def root(self) -> Any:
        """The tree of an HTML or XML page; the value of a JSON one."""
        if self.kind != "html":
            return self._parse_data()
        tree = parse_html(self.body, self._charset)
        if _DEEP(tree) and tree.xpath("/*" * (_DEEPEST + 1)):
            raise Partial(f"{self.url} is nested more than {_DEEPEST} deep, which is the limit.", "limit")
        reveal_mail_addresses(tree)
        return tree

    @cached_property
    def encoding(self) -> str:
        """The codec in which the page is read. Plain ASCII that names none is UTF-8."""
        body, label = self.body, self._charset
        if self.kind == "html" and (label or not body.isascii() or b"charset" in body[:1024].lower()):
            label = self.root.encoding
        elif self.kind == "xml" and not label and (declared := _XML_ENCODING.match(body)):
            label = declared[1].decode()
        return (label and codec_of(label)) or "utf-8"

    @property
    def _charset(self) -> str | None:
        return self._declared_charset if self.format == self.kind else "utf-8"

    @property
    def _declared_charset(self) -> str | None:
        declared = _CHARSET.search(self.response.headers.get("content-type", ""))
        return declared[1] if declared else None

    def _parse_data(self) -> Any:
        from xml.parsers.expat import ExpatError

        from .xml import parse_xml

        body, codec = self.body, None if self.encoding == "utf-8" else self.encoding
        try:
            if self.kind == "xml":
                return parse_xml(body, self.encoding if self._charset else codec)
            return json.loads(body.decode(codec) if codec else body)
        except RecursionError:
            raise Partial(f"{self.url} is nested too deep to be read.", "limit") from None
        except (ValueError, LookupError, ExpatError) as error:
            message = f"{self.url} is cut short or is not valid {self.kind.upper()} ({error})."
            raise Partial(f"{message} Try again later.", "cut-short") from None

    @cached_property
    def language(self) -> str | None:
        """The language that an HTML page declares, such as "de-CH"."""
        html = self.root.select_one("html[lang]") if self.kind == "html" else None
        return (html and html.attr("lang").strip()) or None

    @cached_property
    def index(self) -> SelectorIndex:
        """A quick way to ask for things that most pages lack. It is empty unless the page is HTML."""
        return SelectorIndex(self.root if self.kind == "html" else Element("div"))

    @cached_property
    def visibility(self) -> Visibility:
        """What is hidden or struck out."""
        styles = self.index.select("style:not([media=print])")
        looks = len(self.body) // _BYTES_A_LOOK if self.kind == "html" else 0
        return Visibility(self.index, [style.text for style in styles], looks)

    @cached_property
    def order(self) -> dict[Node, int]:
        """Each element's place in the document."""
        elements = () if self.kind == "json" else self.root.iter_elements()
        return {element: place for place, element in enumerate(elements)}

    def shows(self, element: Element, within: Node | None = None) -> bool:
        """Whether a visitor sees the element, given that they see `within`."""
        return not self.visibility.hides(element, within)

    def text(self, element: Node, without: str | None = None) -> str:
        """The text that a visitor sees in the element, outside what matches `without`."""
        return self.visibility.text(element, without)

    def text_nodes(self, scope: Node, containing: str) -> list[Text]:
        """The scope's text nodes that have these characters, outside scripts and style sheets."""
        if scope is not self.root:
            return [node for node in self._without_code(scope) if containing in node.data]
        if containing not in self._nodes_with:
            nodes, texts = self._texts
            self._nodes_with[containing] = list(compress(nodes, map(contains, texts, repeat(containing))))
        return self._nodes_with[containing].copy()

    @cached_property
    def _texts(self) -> tuple[list[Text], list[str]]:
        nodes = self._without_code(self.root)
        return nodes, [node.data for node in nodes]

    def _without_code(self, scope: Node) -> list[Text]:
        return list(filterfalse(self._code.__contains__, text_nodes_in(scope)))

    @cached_property
    def _code(self) -> set[Node]:
        return set(chain.from_iterable(self.index.in_any_order("script, style")))

    def select(self, scope: Node, selector: str) -> list[Element]:
        """What matches in the scope. The whole page is searched once, however many fields and checks ask."""
        if scope is not self.root:
            return scope.select(selector)
        if selector not in self._matches:
            self._matches[selector] = scope.select(selector)
        return self._matches[selector].copy()

    def gather(self, nodes: Iterable[Node], at: Element | None = None) -> Element:
        """Copies of some siblings under one new element, for things that have no wrapper. A record stands `at`."""
        wrapper = Element("div", children=[copy.deepcopy(node) for node in nodes])
        if at is not None:
            self.anchors[wrapper] = at
        self.visibility.add_copy(wrapper)
        return wrapper

    def adopt(self, rebuilt: Element, at: Element) -> None:
        """Take in a tree that was built from copies of what stands `at`, and so stands there too."""
        self.anchors[rebuilt] = at
        self.visibility.add(rebuilt)
        self.order.update(dict.fromkeys(rebuilt.iter_elements(include_self=True), self.order.get(at, 0)))

    def take_in(self, tree: Element) -> None:
        """Take in the tree of some HTML that a JSON page has in a string."""
        self.visibility.add(tree)
        self.order.update(zip(tree.iter_elements(include_self=True), count(len(self.order)), strict=False))

    def place_of(self, record: Element) -> Element:
        """Where a record stands on the page: itself, or the first of the siblings that it was gathered from."""
        return self.anchors.get(record, record)

    def absolute(self, link: str) -> str:
        """The link as a full address, or "" if it is none."""
        if not link.isascii() and self.kind == "html":
            link = with_encoded_query(link, self.encoding)
        return plain[0] if (plain := self.plain_addresses([link])) else _joined(self._base, link)

    def plain_addresses(self, links: list[str]) -> list[str] | None:
        """The links as full addresses, if none needs resolving: all are full ones, or paths from the site's root."""
        lines = "\n".join(["", *links])
        if "?" in lines and not lines.isascii() and self.encoding != "utf-8":
            return None
        if lines.count("\n") != len(links):
            return None
        if lines.count("\n/") != len(links):
            return links if re.fullmatch(_FULL_ADDRESSES, lines) else None
        if any(map(lines.__contains__, _NOT_PLAIN)):
            return None
        origin = self._origin
        return [origin + link for link in links]

    @cached_property
    def _base(self) -> str:
        if self.kind == "html" and (element := self.root.select_one("base[href]")):
            return _joined(self.url, element.attr("href").strip()) or self.url
        return self.url

    @cached_property
    def _origin(self) -> str:
        return _site_of(start_of(self._base))


def per_page(work_out: Callable[Concatenate[Document, P], T]) -> Callable[Concatenate[Document, P], T]:
    """Makes a function of a page and hashable arguments keep its results for as long as the page lives."""

    @wraps(work_out)
    def remembered(page: Document, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        results = page._results  # pyright: ignore[reportPrivateUsage]
        key = (work_out, arguments, *keywords.items()) if keywords else (work_out, arguments)
        if (result := results.get(key, _UNKNOWN)) is _UNKNOWN:
            result = results[key] = work_out(page, *arguments, **keywords)
        return result

    return remembered


@lru_cache(256)
def _site_of(url: str) -> str:
    return _joined(url, "/")[:-1]


def _joined(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return ""
