"""The one thing that a page is about, by what it declares and what stands under its heading."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import dropwhile, islice
from typing import Any, cast

from ...runtime.document import (
    Document,
    Element,
    Node,
    content_lines,
    is_former_price,
    is_furniture,
    json_ld_in,
    main_paragraphs,
    meta_tags,
    names_former_price,
    normalise,
    types_of,
    without_entities,
)
from ...runtime.locators import Css
from ...runtime.readers import Unreadable, common_meaning, is_price, stock_meaning, word_overlap
from ..ground import ISO_DATE, Kind, Place, Target, TextPlace, area_of
from ..induction.fields import classes_of, readers_for
from .columns import proposal_of, useful_columns
from .facts import facts_on
from .proposal import Column, Proposal, Subject

# Each field's type, and where it may be declared: as a property in schema.org, or after "=" as a <meta> tag.
_IMAGE: tuple[Kind, str] = ("link", "image =og:image")
_FIELDS: dict[Subject, dict[str, tuple[Kind, str]]] = {
    "product": {
        "price": ("number", "offers.price =product:price:amount =og:price:amount"),
        "currency": ("text", "offers.priceCurrency =product:price:currency =og:price:currency"),
        "in_stock": ("boolean", "offers.availability"),
        "brand": ("text", "brand"),
        "sku": ("text", "sku"),
        "image": _IMAGE,
    },
    "job": {
        "company": ("text", "hiringOrganization"),
        "location": ("text", "jobLocation.address.addressLocality"),
        "employment_type": ("text", "employmentType"),
        "salary": ("number", "baseSalary.value.value"),
        "date": ("date", "datePosted"),
        "closes": ("date", "validThrough"),
    },
    "event": {
        "date": ("date", "startDate"),
        "ends": ("date", "endDate"),
        "location": ("text", "location"),
        "price": ("number", "offers.price"),
        "image": _IMAGE,
    },
    "recipe": {"author": ("text", "author"), "ingredients": ("text", "recipeIngredient"), "image": _IMAGE},
    "article": {
        "author": ("text", "author =author"),
        "date": ("date", "datePublished =article:published_time"),
        "image": _IMAGE,
    },
}
_TYPES: dict[Subject, str] = {
    "product": "Product|ProductGroup|Book",
    "job": "JobPosting",
    "event": r"\w*Event|Festival",
    "recipe": "Recipe",
    "article": r"\w*Article|\w*Posting",
}
_MANY = ("ingredients",)
_NEAR = 60  # texts from a heading to its price
_SAME_NAME = 0.5
_FEWEST_FACTS = 2
_FEWEST_PARAGRAPHS = 2
_SHORTEST_TEXT = 400  # characters


def subject_of(page: Document, listed: Container[Node]) -> Proposal | None:
    """The page's product, job, event, recipe or article. `listed` are the records of its lists, which are not it."""
    heading = _heading(page)
    price = _price_after(page, heading, listed) if heading else None
    paragraphs = [each for each in main_paragraphs(page) if not _is_in(each, listed)]
    has_text = len(paragraphs) >= _FEWEST_PARAGRAPHS and sum(len(p.text) for p in paragraphs) > _SHORTEST_TEXT
    subject, thing = _declared_subject(page, heading)
    if subject in (None, "article") and price and (not has_text or _is_for_sale(page)):
        subject, thing = "product", None
    elif subject in (None, "article"):
        subject = "article" if has_text else "record"
    facts = facts_on(page, listed) if thing is None or subject == "record" else []
    if (title := _title(page, heading, thing)) is None or (
        subject == "record" and len(facts) < _FEWEST_FACTS
    ):
        return None
    values: dict[str, tuple[Kind, Any]] = {"name" if subject == "product" else "title": ("text", title)}
    for name, (kind, paths) in _FIELDS.get(subject, {}).items():
        values[name] = kind, _value(page, name, kind, _declared(page, thing, paths))
    if subject == "product":
        values["price"] = "number", _price_to_pay(page, values["price"][1], price)
    if subject == "article":
        values["text"] = "text", [page.text(paragraph) for paragraph in paragraphs]
    columns = [_column(page, name, *typed) for name, typed in values.items() if typed[1] is not None]
    if subject != "article" or len(facts) >= _FEWEST_FACTS:
        labelled = proposal_of(page, subject, [page.root], useful_columns(page, facts, 1)).columns
        columns += [
            each for each in labelled if all(each.name != c.name and each.values != c.values for c in columns)
        ]
    return Proposal(page, subject, [page.root], columns) if len(columns) > 1 else None


def _is_in(element: Element, listed: Container[Node]) -> bool:
    return any(each in listed for each in (element, *element.ancestors))


def _heading(page: Document) -> Element | None:
    """The <h1> that is most like the page's title, as a logo's is not."""
    title = " ".join(
        [*meta_tags(page).get("og:title", []), *map(page.text, page.root.select("head > title"))]
    )
    headings = [
        each for each in page.root.select("h1") if page.text(each) and not each.select_one("a[href='/']")
    ]
    return max(
        headings, key=lambda each: (page.shows(each), word_overlap(page.text(each), title)), default=None
    )


def _declared_subject(page: Document, heading: Element | None) -> tuple[Subject | None, Any]:
    """What the page declares itself to be, and the object in JSON-LD or the element with microdata that says so."""
    for subject, types in _TYPES.items():
        things: list[Any] = [
            *(
                top
                for top in json_ld_in(page, page.root).tops
                if any(re.fullmatch(types, t) for t in types_of(top))
            ),
            *(
                each
                for each in page.root.select("[itemtype]")
                if re.fullmatch(types, each.attr("itemtype").rpartition("/")[2])
            ),
        ]
        names = [next(_declared(page, thing, "name headline title"), "") for thing in things]
        for thing, name in zip(things, names, strict=True):
            is_alone = len(set(map(str, names)) - {""}) < 2
            is_headed = heading is not None and _is_same_name(page.text(heading), str(name))
            holds_heading = heading is not None and isinstance(thing, Element) and thing in heading.ancestors
            if (is_alone or is_headed or holds_heading) and not _is_a_category(page, thing):
                return subject, thing
    kind = "".join(meta_tags(page).get("og:type", [])[:1]).removeprefix("og:")
    return ("product" if kind in ("product", "product.item") else None), None


def _is_a_category(page: Document, thing: Any) -> bool:
    """Whether a shop declares a whole list as one product, with the range of its prices."""
    low, high = (next(_declared(page, thing, f"offers.{key}"), None) for key in ("lowPrice", "highPrice"))
    return low != high and not any(_declared(page, thing, "sku gtin mpn brand"))


def _is_same_name(shown: str, declared: str) -> bool:
    one, other = normalise(shown), normalise(declared)
    return bool(other) and (one in other or other in one or word_overlap(shown, declared) > _SAME_NAME)


def _title(page: Document, heading: Element | None, thing: Any) -> str | None:
    declared = next(_declared(page, thing, "name headline title =og:title"), None)
    if heading and (
        not isinstance(thing, dict) or not declared or _is_same_name(page.text(heading), str(declared))
    ):
        return page.text(heading)
    return _value(page, "", "text", iter([declared] if declared else []))


def _declared(page: Document, thing: Any, paths: str) -> Iterator[Any]:
    """The values at the first of these paths that has any."""
    for path in paths.split():
        if path.startswith("="):
            found: Sequence[Any] = meta_tags(page).get(path[1:], [])
        elif isinstance(thing, Element):
            found = list(_in_microdata(page, thing, path.split(".")))
        else:
            graph, things = json_ld_in(page, page.root), [thing] if thing else []
            for key in path.split("."):
                things = [child for each in things for child in graph.children(each, key)]
            found = [word for each in things for word in graph.words(each)]
        if found := [value for value in found if isinstance(value, str | int | float) and value != ""]:
            return iter(found)
    return iter(())


def _in_microdata(page: Document, item: Element, keys: Sequence[str]) -> Iterator[str]:
    for element in item.select(f"[itemprop~={keys[0]}]"):
        if isinstance(element.parent, Element) and element.parent.closest("[itemscope], [itemtype]") == item:
            if keys[1:] or element.matches("[itemscope]"):
                yield from _in_microdata(page, element, keys[1:] or ["name"])
            else:
                names = ("content", "datetime", "src", *(["href"] if element.tag == "link" else []))
                yield next(filter(None, map(element.attr, names)), None) or page.text(element)


def _value(page: Document, name: str, kind: Kind, declared: Iterator[Any]) -> Any:
    """A declared value as its field's type. Several prices or states, of a product's variants, are none."""
    texts = list(dict.fromkeys(" ".join(without_entities(str(value)).split()) for value in declared))
    if not texts or (len(texts) > 1 and kind in ("number", "boolean")):
        return None
    match kind:
        case "number":
            return float(texts[0]) or None if re.fullmatch(r"\d{1,12}(?:\.\d\d?0*)?", texts[0]) else None
        case "boolean":
            return common_meaning(texts[0])
        case "date":
            return texts[0][:10] if ISO_DATE.match(texts[0]) else None
        case "link":
            return page.absolute(texts[0]) or None
        case "text":
            return texts if name in _MANY or (name == "author" and len(texts) > 1) else texts[0]


def _price_after(page: Document, heading: Element, listed: Container[Node]) -> list[Element]:
    """The prices that stand soon after the heading, and are neither former ones nor those of other things."""
    nodes = dropwhile(
        lambda node: heading not in node.ancestors, (n for n, _ in area_of(page, page.root).nodes)
    )
    shown = (node for node in nodes if isinstance(node.parent, Element) and page.shows(node.parent))
    prices: dict[Element, None] = {}
    for node in islice(shown, _NEAR):
        around = [each for each in islice(node.ancestors, 2) if isinstance(each, Element)]
        price = next((each for each in reversed(around) if is_price(page.text(each))), None)
        if (
            price
            and not _is_in(price, listed)
            and not is_furniture(page, price, but=("basket", "sidebar", "header"))
        ):
            prices[price] = None
    live = [price for price in prices if not is_former_price(page, price)]
    return [price for price in live if not any(map(names_former_price, classes_of(price)))] or live


def _is_for_sale(page: Document) -> bool:
    """Whether the page has a button such as "Add to cart", or a line such as "In stock"."""
    words = [each.attr("value") or "" for each in page.root.select("input[type=submit]")]
    return any(
        stock_meaning(text) is not None
        for text in (*words, *content_lines(page), *map(page.text, page.root.select("button")))
    )


def _price_to_pay(page: Document, declared: float | None, shown: Sequence[Element] | None) -> float | None:
    """The declared price, unless the page shows it only as a former one; else the first under the heading."""
    if declared is not None:
        places = area_of(page, page.root).places(Target(declared, "number"))
        former = [is_former_price(page, place.element) for place in places if isinstance(place, TextPlace)]
        if not former or not all(former):
            return declared
    for text in map(page.text, (shown or [])[:1]):
        try:
            return (
                cast("float", readers_for(Target(0, "number"), Css("*"), [text], page)[0](text, page)) or None
            )
        except Unreadable:
            break
    return None


def _column(page: Document, name: str, kind: Kind, value: Any) -> Column:
    first = cast("list[Any]", value)[0] if isinstance(value, list) else value
    places: list[Place] = [] if kind == "boolean" else area_of(page, page.root).places(Target(first, kind))
    shown = [
        p
        for p in places
        if isinstance(p, TextPlace) and not p.element.closest("head") and not is_furniture(page, p.element)
    ]
    return Column(name, kind, [value], [next(iter(shown + places), None)])
