"""What a site does next. Each mutation changes a shop, or gives False where it does not apply."""

from collections.abc import Callable
from typing import Literal

from sites import LABELS, LISTS, NAMINGS, SINGLES, Shop, Tag

Group = Literal["markup", "data", "both", "loss"]
Mutation = Callable[[Shop], bool | None]

MUTATIONS: dict[str, tuple[Group, Mutation]] = {}

_VALUES = tuple(LABELS)
_SYNONYMS = {
    "product": "entry", "products": "results", "name": "title", "price": "amount", "sku": "code", "added": "when",
    "brand": "maker", "shipping": "postage", "facts": "specs", "next": "forward", "content": "page",
}  # fmt: skip


def mutation(group: Group) -> Callable[[Mutation], Mutation]:
    def register(change: Mutation) -> Mutation:
        MUTATIONS[change.__name__.replace("_", " ")] = group, change
        return change

    return register


def _each(shop: Shop, roles: tuple[str, ...], change: Callable[[Tag], object]) -> None:
    """With no roles, every tag."""
    shop.edits.append(
        lambda body: [change(tag) for tag in (body.all(*roles) if roles else list(body.walk()))]
    )


def _wrap(tag: Tag, name: str, mark: str) -> None:
    tag.children = [Tag(name, "", tag.children, {"class": mark})]


@mutation("markup")
def renamed_classes(shop: Shop) -> None:
    _each(shop, tuple(_SYNONYMS), lambda tag: tag.attrs.update({"class": _SYNONYMS[tag.role]}))


@mutation("markup")
def hashed_classes(shop: Shop) -> None:
    shop.naming, shop.salt = "hashed", shop.salt + 1


@mutation("markup")
def utility_classes(shop: Shop) -> None:
    shop.naming, shop.salt = "utility", shop.salt + 1


@mutation("markup")
def no_classes(shop: Shop) -> None:
    _each(shop, (), lambda tag: tag.attrs.pop("class", None))


@mutation("markup")
def wrapped_values(shop: Shop) -> None:
    _each(shop, _VALUES, lambda tag: _wrap(tag, "span", "inner"))


@mutation("markup")
def wrapped_records(shop: Shop) -> bool:
    _each(shop, ("product",), lambda tag: _wrap(tag, "div", "frame"))
    return shop.layout != "table"


@mutation("markup")
def moved_block(shop: Shop) -> None:
    def move(body: Tag) -> None:
        top, main, bottom = body.children
        assert isinstance(main, Tag)
        body.children = [Tag("div", "", [Tag("section", "", main.children), top], {"id": "app"}), bottom]

    shop.edits.append(move)


@mutation("markup")
def other_tags(shop: Shop) -> None:
    swaps = {"ul": "div", "li": "article", "h3": "h2", "span": "strong", "p": "div", "main": "div"}
    _each(shop, (), lambda tag: setattr(tag, "name", swaps.get(tag.name, tag.name)))


@mutation("markup")
def swapped_columns(shop: Shop) -> None:
    shop.shown = shop.shown[::-1]


@mutation("markup")
def inserted_column(shop: Shop) -> None:
    shop.shown = [shop.shown[0], "shipping", *(name for name in shop.shown[1:] if name != "shipping")]


@mutation("markup")
def reworded_labels(shop: Shop) -> None:
    shop.labels = {name: words[words.index(shop.labels[name]) - 1] for name, words in LABELS.items()}


@mutation("markup")
def other_layout(shop: Shop) -> None:
    shop.layout = shop.random.choice(
        [way for way in (LISTS if shop.is_list else SINGLES) if way != shop.layout]
    )


@mutation("markup")
def dropped_semantic_markup(shop: Shop) -> bool:
    had, shop.json_ld, shop.microdata = shop.microdata or (shop.json_ld and not shop.is_list), False, False
    return had


@mutation("markup")
def split_price(shop: Shop) -> None:
    def split(tag: Tag) -> None:
        text = str(tag.children[0])
        at = next(place for place, character in enumerate(text) if character.isdigit()) or len(text) - 2
        tag.children = [Tag("span", "", [text[:at]]), Tag("span", "", [text[at:]])]

    _each(shop, ("price",), split)


@mutation("markup")
def other_date_format(shop: Shop) -> bool:
    shop.day = "%d %b %Y" if shop.day != "%d %B %Y" else "%Y-%m-%d"
    return "added" in shop.fields


@mutation("markup")
def suggestions_in_the_same_markup(shop: Shop) -> None:
    others, place = shop.new_items(3), shop.random.choice((0, 9))
    name = shop.random.choice(("aside", "section"))

    def add(main: Tag) -> None:
        main.children.insert(
            place, Tag(name, "", [Tag("h2", "", ["You may also like"]), shop.listing(others)])
        )

    _each(shop, ("content",), add)


@mutation("markup")
def hidden_decoy(shop: Shop) -> bool:
    decoy = shop.tag("span", "price", shop.spelled(9.99), style="display:none")
    _each(shop, ("product",), lambda tag: tag.children.insert(0, decoy))
    return shop.layout != "table"


@mutation("markup")
def advertisement_among_records(shop: Shop) -> bool:
    advert = Tag(
        "li", "", ["Insure your trip from ", Tag("b", "", [shop.spelled(4.5)])], {"class": "sponsored"}
    )
    _each(shop, ("products",), lambda tag: tag.children.insert(2, advert))
    return shop.is_list and shop.layout != "table"


@mutation("markup")
def restyled_next_link(shop: Shop) -> bool:
    def restyle(link: Tag) -> None:
        link.children, link.attrs = ["›"], {"class": "pager-on", "href": link.attrs["href"]}

    _each(shop, ("next",), restyle)
    return shop.is_list and shop.page_size < len(shop.items)


@mutation("markup")
def redesign(shop: Shop) -> None:
    other_layout(shop)
    reworded_labels(shop)
    shop.naming, shop.salt = shop.random.choice(NAMINGS), shop.salt + 1
    shop.random.shuffle(shop.shown)


@mutation("data")
def new_prices(shop: Shop) -> None:
    for item in shop.items:
        item["price"] = round(item["price"] * shop.random.uniform(0.7, 1.3), 2)


@mutation("data")
def doubled_prices(shop: Shop) -> None:
    for item in shop.items:
        item["price"] *= 2


@mutation("data")
def thousands_separator(shop: Shop) -> None:
    shop.items[0]["price"] = round(shop.items[0]["price"] + 1000, 2)


@mutation("data")
def sale(shop: Shop) -> None:
    for item in shop.items[::3]:
        item["was"], item["price"] = item["price"], round(item["price"] * 0.8, 2)


@mutation("data")
def shorter_list(shop: Shop) -> bool:
    del shop.items[shop.random.randint(1, max(1, len(shop.items) - 1)) :]
    return shop.is_list


@mutation("data")
def empty_list(shop: Shop) -> bool:
    shop.items = []
    return shop.is_list


@mutation("data")
def longer_list(shop: Shop) -> bool:
    shop.items = shop.new_items(9) + shop.items
    return shop.is_list


@mutation("data")
def other_records(shop: Shop) -> None:
    shop.items = shop.new_items(len(shop.items))


@mutation("data")
def unusual_names(shop: Shop) -> None:
    for item, name in zip(
        shop.items, ("Zoë’s 2-person tent (3.5 kg)", "折りたたみ椅子", "X1 <Pro> & co"), strict=False
    ):
        item["name"] = name


@mutation("data")
def banner(shop: Shop) -> None:
    words = ["Free delivery over ", Tag("span", "", [shop.spelled(50)])]
    _each(shop, ("content",), lambda main: main.children.insert(0, shop.tag("div", "notice", *words)))


def _both(markup: Mutation, data: Mutation) -> None:
    def change(shop: Shop) -> None:
        markup(shop)
        data(shop)

    change.__name__ = f"{markup.__name__}, {data.__name__}"
    mutation("both")(change)


for _markup in (renamed_classes, hashed_classes, redesign):
    for _data in (new_prices, sale, other_records):
        _both(_markup, _data)


@mutation("loss")
def price_gone_and_shipping_left(shop: Shop) -> None:
    shop.shown = ["shipping" if name == "price" else name for name in shop.shown if name != "shipping"]


@mutation("loss")
def other_currency(shop: Shop) -> None:
    shop.money = "CHF {:,.2f}"
    new_prices(shop)
