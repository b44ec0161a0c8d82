"""The one thing that a page is about, by what it declares and what stands under its heading."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from typing import Any, cast

from ...runtime.document import (
    Document,
    Element,
    Node,
    content_lines,
    is_former_price,
    is_furniture,
    json_ld_in,
    leads_nowhere,
    main_paragraphs,
    meta_tags,
    name_words,
    names_former_price,
    normalise,
    running_text,
    types_of,
    without_entities,
)
from ...runtime.lexicon.field_names import BYLINE, BYLINE_LEADS, PRICE_NAMES
from ...runtime.locators import Css
from ...runtime.readers import (
    Raw,
    Unreadable,
    common_meaning,
    is_price,
    qualifier_in,
    stock_meaning,
    word_overlap,
)
from ..ground import ISO_DATE, Kind, Place, Target, TextPlace, area_of
from ..induction.fields import classes_of, readers_for
from .columns import proposal_of, useful_columns
from .facts import facts_among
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
_ABOVE_THE_TEXT = 12  # texts from a heading to its date and byline
_LONGEST_NAME = 4  # words
_LONGEST_PRICE = 200  # characters, with the spaces in its markup
_HOLD_A_PRICE = ("basket", "sidebar", "header")
_SAME_NAME = 0.5
_FEWEST_FACTS = 2
_FEWEST_PARAGRAPHS = 2
_SHORTEST_TEXT = 400  # characters


def subject_of(page: Document, listed: Container[Node]) -> Proposal | None:
    """The page's product, job, event, recipe or article, or else its heading with its labelled values.

    `listed` are the records of its lists, which are other things.
    """
    heading = _heading(page)
    near = _elements_after(page, heading) if heading else []
    facts = facts_among(page, near, listed)
    other_amounts = {fact.around[0] for fact in facts if not PRICE_NAMES.search(fact.label or "")}
    prices = _prices_among(page, near[:_NEAR], listed)
    price = next((each for each in prices if not _is_in(each, other_amounts)), None)
    paragraphs = [each for each in _paragraphs(page) if not _is_in(each, listed)]
    subject, thing = _declared_subject(page, heading)
    if subject in (None, "article"):
        subject = _by_its_looks(page, paragraphs, has_price=price is not None)
        thing = thing if subject == "article" else None
    facts = facts if thing is None and len(facts) >= _FEWEST_FACTS else []
    if (title := _title(page, heading, thing)) is None or (subject == "record" and not facts):
        return None
    values: dict[str, tuple[Kind, Any]] = {"name" if subject == "product" else "title": ("text", title)}
    for name, (kind, paths) in _FIELDS.get(subject, {}).items():
        values[name] = kind, _value(page, name, kind, _declared(page, thing, paths))
    if subject == "product":
        values["price"] = "number", _price_to_pay(page, values["price"][1], price)
        if values["in_stock"][1] is None:
            values["in_stock"] = "boolean", _stock_among(page, near[:_NEAR], listed)
    if subject == "article":
        above = list(takewhile(lambda each: not _is_in(each, paragraphs[-1:]), near[:_ABOVE_THE_TEXT]))
        day, (byline, author) = _day_among(above), _byline_among(page, above)
        values["date"] = "date", values["date"][1] or day
        values["author"] = "text", values["author"][1] or author
        paragraphs = [each for each in paragraphs if each != byline]
        values["text"] = "text", [page.text(paragraph) for paragraph in paragraphs]
    columns = [_column(page, name, *typed) for name, typed in values.items() if typed[1] is not None]
    for fact in proposal_of(page, subject, [page.root], useful_columns(page, facts, 1)).columns:
        if all(fact.name != column.name and fact.values != column.values for column in columns):
            columns.append(fact)
    return Proposal(page, subject, [page.root], columns) if len(columns) > 1 else None


def _by_its_looks(page: Document, paragraphs: Sequence[Element], *, has_price: bool) -> Subject:
    has_text = len(paragraphs) >= _FEWEST_PARAGRAPHS and sum(len(p.text) for p in paragraphs) > _SHORTEST_TEXT
    if has_price and (not has_text or _is_for_sale(page)):
        return "product"
    return "article" if has_text else "record"


def _paragraphs(page: Document) -> list[Element]:
    """The main paragraphs, and those like them in the other blocks of their <article>."""
    main = main_paragraphs(page)
    if not main or (article := main[0].closest("article")) is None:
        return main
    looks, own = set(map(_look, main)), set(main)
    alike = (each for each in running_text(page, article.select("p")) if page.shows(each) and page.text(each))
    return [each for each in alike if each in own or (_look(each) in looks and not is_furniture(page, each))]


def _look(paragraph: Element) -> object:
    return tuple(
        (each.tag, each.attr("class")) for each in (paragraph, paragraph.parent) if isinstance(each, Element)
    )


def _is_in(element: Element, listed: Container[Node]) -> bool:
    return any(each in listed for each in (element, *element.ancestors))


def _heading(page: Document) -> Element | None:
    """The <h1> that is most like the page's title, as a logo's is not; else a lower heading that the title has."""
    title = " ".join(
        [*meta_tags(page).get("og:title", []), *map(page.text, page.root.select("head > title"))]
    )
    headings = [each for each in page.root.select("h1") if page.text(each) and not _is_a_logo(page, each)]
    if not headings:
        lower = (each for each in page.root.select("h2, h3") if not is_furniture(page, each))
        headings = [each for each in lower if " " in page.text(each) and page.text(each) in title]
    return max(
        headings, key=lambda each: (page.shows(each), word_overlap(page.text(each), title)), default=None
    )


def _is_a_logo(page: Document, heading: Element) -> bool:
    """Whether it leads to the site's root; or is, outside the content, just a link to another page."""
    if (link := heading.select_one("a[href]")) is None:
        return False
    href = link.attr("href") or ""
    leads_away = not leads_nowhere(href) and page.absolute(href) != page.url
    return href == "/" or (
        leads_away and page.text(link) == page.text(heading) and not heading.closest("article, main")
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
    return high not in (None, low) and not any(_declared(page, thing, "sku gtin mpn brand"))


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


def _elements_after(page: Document, heading: Element) -> list[Element]:
    """What holds each of the first visible texts from the heading on."""
    nodes = dropwhile(
        lambda node: heading not in node.ancestors, (n for n, _ in area_of(page, page.root).nodes)
    )
    holders = (node.parent for node in nodes if isinstance(node.parent, Element))
    return list(islice(filter(page.shows, holders), 2 * _NEAR))


def _prices_among(page: Document, elements: Sequence[Element], listed: Container[Node]) -> list[Element]:
    """Those that are a price, or a part of one, and neither a former price nor another thing's."""
    around = (each for element in elements for each in (element.parent, element) if isinstance(each, Element))
    prices = [each for each in around if len(each.text) < _LONGEST_PRICE and _is_a_price(page, each)]
    own = [
        each
        for each in prices
        if not _is_in(each, listed) and not is_furniture(page, each, but=_HOLD_A_PRICE)
    ]
    live = [each for each in own if not any(is_former_price(page, part) for part in _wrappers(page, each))]
    named = {
        each
        for each in live
        for part in _wrappers(page, each)
        if any(map(names_former_price, classes_of(part)))
    }
    return [each for each in live if each not in named] or live


def _is_a_price(page: Document, element: Element) -> bool:
    """Whether it is just an amount of money; or is named as a price, and has one figure with no word against that."""
    if is_price(text := page.text(element)):
        return True
    is_named = any(word in PRICE_NAMES for name in classes_of(element) for word in name_words(name)[-1:])
    return is_named and not qualifier_in(text, "$") and _amount(page, element) is not None


def _amount(page: Document, element: Element) -> Raw | None:
    text = page.text(element)
    try:
        return readers_for(Target(0, "number"), Css("*"), [text], page)[0](text, page) or None
    except Unreadable:
        return None


def _wrappers(page: Document, price: Element) -> list[Element]:
    """The price, and the elements inside it that show the same."""
    return [
        price,
        *(each for each in price.select("*") if page.shows(each) and page.text(each) == page.text(price)),
    ]


def _stock_among(page: Document, elements: Sequence[Element], listed: Container[Node]) -> bool | None:
    """What lines such as "Sold out" say, if they agree. A button is no such line."""
    lines = (each for each in elements if not each.closest("a, button") and not _is_in(each, listed))
    meanings = {stock_meaning(page.text(each)) for each in lines if not is_furniture(page, each)} - {None}
    return meanings.pop() if len(meanings) == 1 else None


def _day_among(elements: Sequence[Element]) -> str | None:
    moments = (time.attr("datetime") or "" for each in elements if (time := each.closest("time")))
    return next((moment[:10] for moment in moments if ISO_DATE.match(moment)), None)


def _byline_among(page: Document, elements: Sequence[Element]) -> tuple[Element | None, str | None]:
    """The first that is marked as the author's and has just a name, with that name."""
    for element in elements:
        marks = " ".join([element.attr("rel") or "", *classes_of(element)])
        lead, _, rest = (text := page.text(element)).partition(" ")
        name = rest if BYLINE_LEADS.fullmatch(normalise(lead)) else text
        is_a_name = 0 < len(name.split()) <= _LONGEST_NAME and not any(map(str.isdigit, name))
        if is_a_name and any(map(BYLINE.fullmatch, name_words(marks))):
            return element, name
    return None, None


def _is_for_sale(page: Document) -> bool:
    """Whether the page has a button such as "Add to cart", or a line such as "In stock"."""
    buttons = (
        each.attr("value") or page.text(each) for each in page.root.select("button, input[type=submit]")
    )
    return any(stock_meaning(text) is not None for text in (*buttons, *content_lines(page)))


def _price_to_pay(page: Document, declared: float | None, shown: Element | None) -> Raw | None:
    """The declared price, unless the page has it only as a former one; else the one that it shows first."""
    if declared is not None:
        places = area_of(page, page.root).places(Target(declared, "number"))
        former = [is_former_price(page, place.element) for place in places if isinstance(place, TextPlace)]
        if not former or not all(former):
            return declared
    return None if shown is None else _amount(page, shown)


def _column(page: Document, name: str, kind: Kind, value: Any) -> Column:
    first = cast("list[Any]", value)[0] if isinstance(value, list) else value
    places: list[Place] = [] if kind == "boolean" else area_of(page, page.root).places(Target(first, kind))
    shown = [
        p
        for p in places
        if isinstance(p, TextPlace) and not p.element.closest("head") and not is_furniture(page, p.element)
    ]
    return Column(name, kind, [value], [next(iter(shown + places), None)])
