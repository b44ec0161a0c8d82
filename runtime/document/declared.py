"""What a page declares for machines: <meta> tags, and schema.org data in JSON-LD."""

from typing import Any, cast

from .document import Document, per_page
from .dom import Node, without_entities
from .json_values import items_of, json_in, objects_in

JSON_LD_SCRIPTS = 'script[type*="ld+json" i]'

NAMING_KEYS = ("name", "text", "url", "contentUrl", "@value")
_BARE = {"@id", "@type"}
_SAME_KEYS = (("url", "contentUrl"), ("gtin", "gtin13", "gtin12", "gtin14", "gtin8"))
_PRODUCTS = ("IndividualProduct", "Vehicle", "Car", "Motorcycle")
_ARTICLES = ("Article", "Posting", "Report")


@per_page
def meta_tags(page: Document) -> dict[str, list[str]]:
    """The contents of the page's <meta> tags, by name or property."""
    named: dict[str, list[str]] = {}
    if page.kind != "html":
        return named
    for tag in page.root.select("meta[content]"):
        content: str = tag.attr("content")
        if (
            "&" in content and "<" not in content
        ):  # Templates often escape it twice. With a bare "<", it was not.
            content = without_entities(content)
        for name in {tag.attr("property"), tag.attr("name")} - {None}:
            named.setdefault(name, []).append(" ".join(content.split()))
    return named


@per_page
def json_ld_in(page: Document, scope: Node) -> "Graph":
    """The JSON-LD in a page or in one of its records."""
    return Graph(scope)


def types_of(thing: dict[str, Any]) -> list[str]:
    """A thing's types. One template gives NewsArticle or BlogPosting, Car or Product: each pair is one here."""
    names = [str(name).rpartition("/")[2] for name in items_of(thing.get("@type"))]
    names = ["Product" if name in _PRODUCTS else name for name in names]
    return ["Article" if name.endswith(_ARTICLES) and name != "JobPosting" else name for name in names]


class Graph:
    """All JSON-LD in a scope."""

    def __init__(self, scope: Node) -> None:
        found = json_in([script.text for script in scope.select(JSON_LD_SCRIPTS)])
        self.things = list(objects_in(found))
        tops = _objects(found)
        self.tops = tops + _objects([top.get(key) for top in tops for key in ("@graph", "mainEntity")])
        self._by_type: dict[str, list[dict[str, Any]]] = {}
        self._by_id = {
            str(thing["@id"]): thing for thing in self.things if "@id" in thing and thing.keys() - _BARE
        }

    def of_type(self, name: str) -> list[dict[str, Any]]:
        """The page's own things of this type; only if it has none, those that other things mention."""
        if name not in self._by_type:
            self._by_type[name] = self._find_type(name)
        return self._by_type[name].copy()

    def _find_type(self, name: str) -> list[dict[str, Any]]:
        tops = [thing for thing in self.tops if name in types_of(thing)]
        if name == "Article":  # A paper declares its reviews and videos under other types.
            tops = tops or [thing for thing in self.tops if "headline" in thing]
        return tops or [thing for thing in self.things if name in types_of(thing)]

    def children(self, value: Any, key: str) -> list[Any]:
        """What a thing has under this key, however schema.org lets it be spelled."""
        if not isinstance(value, dict):
            return [value] if key in NAMING_KEYS else []  # "author": "Ann" stands for {"name": "Ann"}
        thing = cast("dict[str, Any]", value)
        if key not in thing and "@id" in thing:
            thing = self._by_id.get(str(thing["@id"]), thing)
        key = _key_in(thing, key)
        if key in ("price", "lowPrice") and key not in thing:
            return self._price_of(thing)
        if key == "text" and "itemListElement" in thing:  # a section of steps
            return [text for step in items_of(thing["itemListElement"]) for text in self.children(step, key)]
        return [item for child in items_of(thing.get(key)) for item in items_of(child)]

    def _price_of(self, offer: dict[str, Any]) -> list[Any]:
        """An offer's price, also if it stands in a specification or is a range of one."""
        if "price" in offer:
            return [offer["price"]]
        if "lowPrice" in offer and offer["lowPrice"] == offer.get("highPrice"):
            return [offer["lowPrice"]]
        return [each["price"] for each in _objects([offer.get("priceSpecification")]) if _is_the_price(each)]

    def words(self, value: Any) -> list[Any]:
        """What a thing stands for where a plain value may stand too. A section is its name, then its items."""
        if not isinstance(value, dict):
            return [value]
        thing = cast("dict[str, Any]", value)
        if items := items_of(thing.get("itemListElement")):
            inner = [word for item in items for word in self.words(item)]
            return [*items_of(thing.get("name")), *inner] if "HowToSection" in types_of(thing) else inner
        is_picture = "ImageObject" in types_of(self._by_id.get(str(thing.get("@id")), thing))
        found = (
            self.children(thing, key) for key in (("url", "contentUrl") if is_picture else ("text", "name"))
        )
        return next(filter(None, found), list[Any]())

    def references_to(self, thing: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
        """The page's own things that name this one by its id, each with the key that does."""
        if "@id" not in thing:
            return []
        return [
            (top, key)
            for top in self.tops
            for key, value in top.items()
            if any(item is not thing and item.get("@id") == thing["@id"] for item in _objects([value]))
        ]


def _key_in(thing: dict[str, Any], key: str) -> str:
    """The key, or if the thing lacks it, one that it has for the same property."""
    alike = [other for keys in _SAME_KEYS if key in keys for other in keys]
    return next((each for each in (key, *alike) if each in thing), key)


def _objects(values: list[Any]) -> list[dict[str, Any]]:
    return [item for value in values for item in items_of(value) if isinstance(item, dict)]


def _is_the_price(specification: dict[str, Any]) -> bool:
    """Whether a price specification is of what there is to pay, and not a list price, a unit price or a charge."""
    is_a_charge = "Charge" in str(specification.get("@type"))
    return specification.keys() & {"price", "priceType", "referenceQuantity"} == {"price"} and not is_a_charge
