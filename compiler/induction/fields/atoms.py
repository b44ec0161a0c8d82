"""Selectors for an element by itself: its tag, id, classes and attributes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from ....runtime.document import DOCUMENT_TYPES, HEADINGS, Document, Element, file_type, per_page
from ..features import F, Features
from ..ranker import ranked
from .class_names import class_features, stem_of

_TELLING_TAGS = frozenset(
    "a img time title article main address figcaption blockquote caption summary header table "
    "ul ol dl li tr dd dt p strong b em i small code option figure select".split()
)
_NAMING_ATTRIBUTES = re.compile(
    r"data-(?:test|qa|cy|auto|e2e|component|label|title|th\Z|field|role|name|hook|type|col|ui|tid|el|selector)[\w-]*|"
    r"name|property|rel|headers|slot|role"
)
_MOST_CLASSES = 12
_USUAL_CLASSES = 4
_MOST_LINKS = 20


@dataclass(frozen=True, slots=True)
class Selector:
    css: str
    features: Features

    @property
    def cost(self) -> float:
        return self.features.cost

    @property
    def positional(self) -> bool:
        return F.position in self.features

    def plus(self, more: Features) -> "Selector":
        return Selector(self.css, self.features + more)


def identifier(name: str) -> str:
    """The name, escaped for a selector."""
    escaped = re.sub(r"[^\w-]", lambda c: f"\\{c[0]}" if c[0].isprintable() else f"\\{ord(c[0]):x} ", name)
    escaped = "\\-" if escaped == "-" else escaped
    return re.sub(r"\A(-?)(\d)", lambda digit: f"{digit[1]}\\{ord(digit[2]):x} ", escaped)


def attribute(name: str, value: str, operator: str = "=") -> str:
    """An attribute selector, with the value quoted if it has to be."""
    if not re.fullmatch(r"[A-Za-z][\w-]*", value):
        value = "'" + re.sub(r"['\\\x00-\x1f\x7f]", lambda c: f"\\{ord(c[0]):x} ", value) + "'"
    return f"[{identifier(name)}{operator}{value}]"


def classes_of(element: Element) -> list[str]:
    return (element.attr("class") or "").split()


@per_page
def atoms(page: Document, element: Element) -> list[Selector]:
    """Selectors for the element by itself, the cheapest first. The bare tag is always among them."""
    return ranked(_atoms(page, element))


def _atoms(page: Document, element: Element) -> Iterator[Selector]:
    tag = identifier(element.tag)
    yield Selector(tag, F.declared if page.kind == "xml" else _tag_features(tag))
    if tag in ("html", "body"):  # Their classes describe the page and the browser.
        return
    yield from _by_attributes(element)
    if (name := element.attr("id")) and (by_id := _by_id(name)):
        yield by_id
    yield from _by_classes(element)
    if element.attr("colspan") not in (None, "1"):
        yield Selector(f"{tag}[colspan]", F.telling_tag + F.extra_part)
    if tag == "a":
        yield from _by_address(element.attr("href") or "")


def _tag_features(tag: str) -> Features:
    if "-" in tag:  # A custom element has a name of the site's own.
        return F.readable_class
    if tag == "tbody":  # It keeps out the header, and a total that is added later.
        return F.readable_class + F.extra_part
    if tag in HEADINGS:
        return F.main_heading if tag == "h1" else F.partial_name
    return F.telling_tag if tag in _TELLING_TAGS else F.plain_tag


def _by_attributes(element: Element) -> Iterator[Selector]:
    microdata = F.declared + F.extra_part  # Unlike JSON-LD, it is part of the theme.
    if itemprop := element.attr("itemprop"):
        yield Selector(attribute("itemprop", itemprop), microdata)
    if itemtype := element.attr("itemtype"):
        yield Selector(attribute("itemtype", itemtype.rpartition("/")[2], "$="), microdata)
    for name in filter(_NAMING_ATTRIBUTES.fullmatch, element.attrs):
        value = element.attr(name) or ""
        if 0 < len(value) < 50 and not re.search(r"\d\d|noopener|nofollow", value):
            yield Selector(attribute(name, value), F.id if name.startswith("data-") else F.partial_name)


def _by_classes(element: Element) -> Iterator[Selector]:
    classes = classes_of(element)
    if "hentry" in classes or "status-publish" in classes:  # WordPress gives a post a class for each topic.
        classes = [name for name in classes if "-" not in name or name.startswith(("type-", "entry-"))]
    if len(classes) > 1:
        slugs = _slugs_in(element)
        classes = [name for name in classes if not _follows_content(name, classes, slugs)]
    crowded = F.longer * max(0, len(classes) - _USUAL_CLASSES)
    for place, name in enumerate(classes[:_MOST_CLASSES]):
        if features := class_features(name):
            # It may name a variant, as "stock-ok" does beside "stock".
            extends = F.extra_part.when(any(name.startswith(f"{other}-") for other in classes))
            yield Selector(f".{identifier(name)}", features + crowded + extends + F.longer.when(place))
        if stem := stem_of(name):
            yield Selector(attribute("class", stem, "*="), F.partial_name)


def _slugs_in(element: Element) -> set[str]:
    """The last segments of the addresses that the element links to."""
    addresses = (link.attr("href") or "" for link in element.select("a[href]")[:_MOST_LINKS])
    return {found[1].lower() for address in addresses if (found := re.search(r"/([\w-]+)/?\Z", address))}


def _follows_content(name: str, classes: list[str], slugs: set[str]) -> bool:
    """Whether a class numbers another, as "post-12" does "post", or ends as a link does, as "author-kim" may."""
    if numbered := re.fullmatch(r"(.+?)[-_]*\d+", name):
        return numbered[1] in classes
    return name != classes[0] and any(
        name[dash.end() :].lower() in slugs for dash in re.finditer("[-_]", name)
    )


def _by_id(name: str) -> Selector | None:
    """By the whole id, or by the part of it that has no number."""
    if not re.search(r"\d", name) and (features := class_features(name)):
        return Selector(f"#{identifier(name)}", features if F.hashed_class in features else F.id)
    if ending := re.search(r"\d([_$-][A-Za-z][A-Za-z_-]{3,})\Z", name):
        return Selector(attribute("id", ending[1], "$="), F.partial_name)
    if beginning := re.match(r"[A-Za-z][A-Za-z_-]{3,}(?=\d)", name):
        return Selector(attribute("id", beginning[0], "^="), F.partial_name + F.extra_part)
    return None


def _by_address(href: str) -> Iterator[Selector]:
    """A link by where it goes, which changes less than how it looks."""
    try:
        path = urlsplit(href).path
    except ValueError:
        return
    if (ending := file_type(path)) in DOCUMENT_TYPES:
        # The next document may be in another format.
        yield Selector("a" + attribute("href", path[-len(ending) :], "*="), F.telling_tag + F.incidental)
    elif folder := re.search(r"/[A-Za-z_-]{3,}/(?=\d)", path) or re.search(
        r"/[A-Za-z_-]{3,}/(?=[^/])|[A-Za-z_]{3,}\.(?:php|aspx?|jsp|cfm)|\A(?:mailto|tel):", path or href
    ):
        yield Selector("a" + attribute("href", folder[0], "*="), F.telling_tag + F.longer)


def tag_and_class(element: Element) -> str:
    """An element's tag and first class, without figures, which are often an id."""
    return ".".join([element.tag, *(re.sub(r"\d+", "", name) for name in classes_of(element)[:1])])
