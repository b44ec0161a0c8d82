"""Made-up shops. A seed gives the stock and the design, and the pages follow from those."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from html import escape
from random import Random
from typing import Any

Row = dict[str, Any]

LISTS = ("cards", "table", "labelled cards")
SINGLES = ("plain page", "facts table", "facts list")
NAMINGS = ("plain", "prefixed", "utility", "hashed")

_ADJECTIVES = (
    "Amber Brisk Coastal Dusky Early Folded Granite Hollow Ivory Jade Keen Lunar Misty Nordic".split()
)
_THINGS = (
    "anorak bivvy compass drybag flask gaiters hammock lantern mattress paddle rucksack stove tarp".split()
)
_BRANDS = ("Fellside", "Northway Gear", "Tarn & Scree", "Old Ridge", "Harbour Works")
_MONEY = ("${:,.2f}", "£{:,.2f}", "{:,.2f} €", "USD {:,.2f}")
_DAYS = ("%Y-%m-%d", "%d %B %Y", "%b %d, %Y")
_UTILITIES = "mt-2 px-3 text-sm text-lg font-bold flex gap-2 p-4 rounded mb-1 text-gray-600 block".split()
LABELS = {
    "name": ("Product", "Item", "Name"), "price": ("Price", "Cost", "Our price"), "sku": ("SKU", "Item no.", "Code"),
    "added": ("Added", "Date added", "Listed"), "brand": ("Brand", "Maker", "Made by"),
    "shipping": ("Shipping", "Delivery", "Postage"),
}  # fmt: skip


@dataclass
class Tag:
    """`role` says what it is, for mutations. It is not in the markup."""

    name: str
    role: str = ""
    children: list["Tag | str"] = field(default_factory=list["Tag | str"])
    attrs: dict[str, str] = field(default_factory=dict[str, str])

    def walk(self) -> Iterator["Tag"]:
        yield self
        for child in self.children:
            if isinstance(child, Tag):
                yield from child.walk()

    def all(self, *roles: str) -> list["Tag"]:
        return [tag for tag in self.walk() if tag.role in roles]

    def __str__(self) -> str:
        attrs = "".join(f' {name}="{escape(value)}"' for name, value in self.attrs.items() if value)
        inner = (escape(c) if isinstance(c, str) and self.name != "script" else str(c) for c in self.children)
        return f"<{self.name}{attrs}>{''.join(inner)}</{self.name}>"


class Shop:
    def __init__(self, seed: int) -> None:
        self.random = random = Random(seed)
        self.layout = (*LISTS, *SINGLES)[seed % 6]
        self.naming, self.salt = random.choice(("plain", "plain", *NAMINGS)), seed
        self.money, self.day = random.choice(_MONEY), random.choice(_DAYS)
        self.labels = {name: random.choice(words) for name, words in LABELS.items()}
        self.json_ld, self.microdata = random.random() < 0.4, random.random() < 0.2
        self.fields = ["name", "price", *random.sample(["sku", "added", "brand"], random.randint(1, 2))]
        self.shown = self.fields + ["shipping"] * (random.random() < 0.3)
        self.fields += ["url"] * (self.is_list and random.random() < 0.5)
        self.page_size = random.choice((5, 99))
        self._names = [f"{adjective} {thing}" for adjective in _ADJECTIVES for thing in _THINGS]
        random.shuffle(self._names)
        self.items = self.new_items(random.randint(7, 12) if self.is_list else 1)
        self.edits: list[Callable[[Tag], object]] = []  # made to each page's <body>

    @property
    def is_list(self) -> bool:
        return self.layout in LISTS

    def new_items(self, count: int) -> list[Row]:
        random = self.random
        return [
            {
                "name": (name := self._names.pop()),
                "price": random.randint(1500, 48000) / 100,
                "sku": f"{random.choice(('TR', 'KX', 'OD'))}-{random.randint(10000, 99999)}",
                "added": str(date(2025, 1, 1) + timedelta(random.randint(0, 600))),
                "brand": random.choice(_BRANDS),
                "shipping": random.randint(200, 1400) / 100,
                "url": f"/gear/{name.lower().replace(' ', '-')}",
            }
            for _ in range(count)
        ]

    def truth(self, origin: str) -> Any:
        rows = [{n: origin + item[n] if n == "url" else item[n] for n in self.fields} for item in self.items]
        return rows if self.is_list else rows[0]

    def tag(self, name: str, role: str, *children: "Tag | str", **attrs: str) -> Tag:
        random = Random(f"{self.salt} {role}")
        classes = {
            "plain": role,
            "prefixed": f"{Random(self.salt).choice(('shop', 'c-store', 'tile'))}__{role}",
            "utility": " ".join(random.sample(_UTILITIES, 2)),
            "hashed": f"css-{random.randrange(16**5, 16**6):x}",
        }
        return Tag(name, role, list(children), {"class": classes[self.naming] if role else "", **attrs})

    def spelled(self, amount: float) -> str:
        text = self.money.format(amount)
        return text.translate(str.maketrans(",.", ".,")) if "€" in text else text

    def value(self, item: Row, name: str, tag: str) -> Tag:
        text: str = self.spelled(item[name]) if name in ("price", "shipping") else item[name]
        text = date.fromisoformat(text).strftime(self.day) if name == "added" else text
        parts: list[Tag | str] = [text]
        if name == "name" and self.is_list:
            parts = [Tag("a", "link", [text], {"href": item["url"]})]
        elif name == "price" and "was" in item:
            parts = [Tag("del", "", [self.spelled(item["was"])]), " ", Tag("ins", "", [text])]
        itemprop = name if self.microdata and name in ("name", "price", "sku", "brand") else ""
        return self.tag(tag, name, *parts, itemprop=itemprop)

    def card(self, item: Row) -> Tag:
        def part(name: str) -> Tag:
            value = self.value(item, name, "h3" if name == "name" else "span")
            labelled = name == "shipping" or (self.layout == "labelled cards" and name != "name")
            return (
                self.tag("p", "line", Tag("b", "", [f"{self.labels[name]}:"]), " ", value)
                if labelled
                else value
            )

        return self.tag("li", "product", *map(part, self.shown))

    def listing(self, items: list[Row]) -> Tag:
        if self.layout != "table":
            return self.tag("ul", "products", *map(self.card, items))
        head = Tag("tr", "", [Tag("th", "", [self.labels[name]]) for name in self.shown])
        rows: list[Tag | str] = [
            Tag(
                "tr",
                "product",
                [Tag("td", name, self.value(item, name, "td").children) for name in self.shown],
            )
            for item in items
        ]
        return self.tag("table", "products", Tag("thead", "", [head]), Tag("tbody", "", rows))

    def _single(self, item: Row) -> Tag:
        names = [name for name in self.shown if name != "name"]
        if self.layout == "plain page":
            facts = self.tag("div", "facts", *(self.value(item, name, "p") for name in names))
        elif self.layout == "facts table":
            rows = ([Tag("th", "", [self.labels[n]]), self.value(item, n, "td")] for n in names)
            facts = self.tag("table", "facts", *(Tag("tr", "", [*row]) for row in rows))
        else:
            pairs = ([Tag("dt", "", [self.labels[n]]), self.value(item, n, "dd")] for n in names)
            facts = self.tag("dl", "facts", *(tag for pair in pairs for tag in pair))
        blurb = self.tag("p", "blurb", "Made for long days out, and guaranteed for 3 years.")
        return self.tag("div", "product", self.value(item, "name", "h1"), facts, blurb)

    def page(self, number: int) -> str:
        head, items = Tag("head", "", [Tag("title", "", ["Trailhead"])]), self.items
        if self.is_list:
            some = items[(number - 1) * self.page_size : number * self.page_size]
            content = [
                Tag("h1", "", ["Outdoor gear"]),
                self.listing(some) if some else Tag("p", "", ["No products found."]),
            ]
            if number * self.page_size < len(items):
                content.append(self.tag("a", "next", "Next", href=f"/shop?page={number + 1}"))
        else:
            content = [self._single(item := items[0])]
            if self.json_ld:
                offer = {"@type": "Offer", "price": f"{item['price']:.2f}"} if "price" in self.shown else {}
                data = {"@type": "Product", "name": item["name"], "sku": item["sku"], "offers": offer}
                head.children.append(Tag("script", "", [json.dumps(data)], {"type": "application/ld+json"}))
        links = (Tag("a", "", [word], {"href": f"/{word.lower()}"}) for word in ("Home", "Journal", "Help"))
        body = Tag("body", "", [
            self.tag("header", "top", self.tag("nav", "menu", *links), self.tag("span", "cart", self.spelled(0))),
            self.tag("main", "content", *content),
            self.tag("footer", "bottom", "© 2026 Trailhead"),
        ])  # fmt: skip
        for edit in self.edits:
            edit(body)
        return f"<!doctype html>{Tag('html', '', [head, body], {'lang': 'en'})}"
