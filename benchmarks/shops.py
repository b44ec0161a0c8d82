"""Five shops that list the same goods, each built in its own way, with the selectors that the peers read them by."""

import json
import random
from collections.abc import Callable
from typing import NamedTuple

from harness import WORDS, catalogue

Row = dict[str, object]


class Shop(NamedTuple):
    """`page` gives a list page and its records, from a seed and their number."""

    page: Callable[[int, int], tuple[str, list[Row]]]
    record: str
    link: str
    price: str
    rating: str
    maker: str

    @property
    def selectors(self) -> tuple[str, ...]:
        return self[1:]


def _goods(seed: int, count: int) -> tuple[list[Row], Callable[[int], str]]:
    """The records, and a source of as many idle words as are asked for."""
    pick = random.Random(seed)
    return catalogue(seed, count)[1], lambda length: " ".join(pick.choices(WORDS, k=length))


def _page(content: str, words: Callable[[int], str], head: str = "", state: int = 2_000) -> str:
    """The content amid a menu, filters, a footer, a style sheet and a script with `state` words."""
    menu = "".join(
        f'<li class="menu-item"><a class="menu-link" href="/c/{word}/{n}">{word} {other}</a></li>\n'
        for word in WORDS
        for n, other in enumerate(WORDS[:3])
    )
    filters = "".join(f'<label><input type="checkbox" name="{word}"> {word}</label>\n' for word in WORDS)
    styles = "".join(f".{word}-theme{{color:#333;margin:0 auto;padding:1rem}}" for word in WORDS)
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>Goods</title>\n'
        f'<meta name="description" content="Goods for every day"><style>{styles}</style>{head}</head>\n'
        f'<body><header><a href="/">Shop</a><nav><ul>{menu}</ul></nav></header>\n'
        f'<aside><form action="/find">{filters}</form></aside>\n<main><h1>Goods</h1>\n{content}</main>\n'
        f'<footer><p>© The shop</p><a href="/terms">Terms</a> <a href="/contact">Contact</a></footer>\n'
        f"<script>window.state = {json.dumps(words(state))}</script></body></html>"
    )


def cards(seed: int, count: int) -> tuple[str, list[Row]]:
    """Bootstrap: a card's wrapper holds a picture and a body. Some cards have a badge."""
    rows, words = _goods(seed, count)
    items = "".join(
        f"""<div class="col-md-4"><div class="card h-100">
          <div class="card-media"><img class="card-img-top" src="/i{row["url"]}.jpg" alt="" loading="lazy">
            {'<span class="badge bg-info">New</span>' * ((seed + n) % 5 == 3)}</div>
          <div class="card-body">
            <h3 class="card-title"><a href="{row["url"]}">{row["name"]}</a></h3>
            <p class="text-muted brand">{row["maker"]}</p>
            <p class="card-text">{words(60)}</p>
            <div class="d-flex"><span class="price fw-bold">${row["price"]:,.2f}</span>
              <span class="stars"><i class="bi bi-star-fill"></i>
              <span class="score">{row["rating"]}</span></span></div>
            <button class="btn btn-primary" type="button">Add to cart</button>
          </div></div></div>\n"""
        for n, row in enumerate(rows)
    )
    return _page(f'<div class="row">{items}</div>', words, state=3_000), rows


def table(seed: int, count: int) -> tuple[str, list[Row]]:
    """A table with a header and no classes, and absolute links."""
    rows, words = _goods(seed, count)
    rows = [row | {"url": f"https://shop.example{row['url']}"} for row in rows]
    header = "".join(f"<th>{name}</th>" for name in ("Item", "Maker", "Notes", "Rating", "Price", "Order"))
    lines = "".join(
        f"""<tr>
          <td><a href="{row["url"]}">{row["name"]}</a></td>
          <td>{row["maker"]}</td>
          <td>{words(80)}</td>
          <td align="right">{row["rating"]}</td>
          <td align="right">${row["price"]:,.2f}</td>
          <td><input name="quantity" size="2" value="1"></td>
        </tr>\n"""
        for row in rows
    )
    content = f"<table><thead><tr>{header}</tr></thead><tbody>{lines}</tbody></table>"
    return _page(content, words, state=4_000), rows


def utility_classes(seed: int, count: int) -> tuple[str, list[Row]]:
    """As React and Tailwind make it: deep, with icons, words for screen readers, and the list again in JSON-LD."""
    rows, words = _goods(seed, count)
    star = '<svg class="h-4 w-4" viewBox="0 0 20 20" aria-hidden="true"><path d="M10 1l3 6 6 1-5 4 2 7-6-4z"/></svg>'
    items = "".join(
        f'<article class="group relative flex flex-col rounded-lg border border-gray-200" data-testid="tile">'
        f'<div class="aspect-square overflow-hidden bg-gray-100"><picture><source srcset="/i{row["url"]}.webp">'
        f'<img class="h-full w-full object-cover" style="color:transparent" src="/i{row["url"]}.jpg" '
        f'alt="{row["name"]}"></picture></div><div class="flex flex-1 flex-col space-y-2 p-4"><div class="min-w-0">'
        f'<p class="text-xs uppercase text-gray-500">{row["maker"]}</p><h3 class="text-sm font-medium">'
        f'<a href="{row["url"]}"><span aria-hidden="true" class="absolute inset-0"></span>{row["name"]}</a></h3>'
        f'</div><p class="line-clamp-2 text-sm text-gray-500">{words(30)}</p><div class="flex items-center">'
        f'{star * 5}<span class="ml-1 text-sm tabular-nums">{row["rating"]}</span>'
        f'<span class="sr-only">stars</span></div><div class="mt-auto flex justify-between">'
        f'<p class="text-base font-semibold">$<!-- -->{row["price"]:,.2f}</p></div></div></article>'
        for row in rows
    )
    listed = [
        {"@type": "ListItem", "position": n, "name": row["name"], "url": row["url"]}
        for n, row in enumerate(rows, 1)
    ]
    data = json.dumps({"@context": "https://schema.org", "@type": "ItemList", "itemListElement": listed})
    head = f'<script type="application/ld+json">{data}</script>'
    return _page(f'<div class="grid grid-cols-3 gap-4">{items}</div>', words, head, state=500), rows


def plugin(seed: int, count: int) -> tuple[str, list[Row]]:
    """As WooCommerce makes it: each record has classes of its own, a price has parts, and some are struck out."""
    rows, words = _goods(seed, count)

    def amount(price: object) -> str:
        return (
            f'<span class="amount"><bdi><span class="currency-symbol">&#36;</span>{price:,.2f}</bdi></span>'
        )

    items: list[str] = []
    for n, row in enumerate(rows):
        number, is_on_sale = 100 * seed + n, (seed + n) % 4 == 1
        price = amount(row["price"])
        if is_on_sale:
            price = f"<del>{amount(float(str(row['price'])) + 20)}</del> <ins>{price}</ins>"
        items.append(
            f"""<li class="product type-product post-{number} instock product_cat-{words(1)}{" sale" * is_on_sale}">
            {'<span class="onsale">Sale!</span>' * is_on_sale}
            <img width="300" height="300" src="/uploads/{number}-300x300.jpg" class="attachment-thumbnail" alt="">
            <h2 class="loop-product__title"><a href="{row["url"]}">{row["name"]}</a></h2>
            <div class="star-rating" role="img"><span style="width:{20 * float(str(row["rating"])):.0f}%">Rated
              <strong class="rating">{row["rating"]}</strong> out of 5</span></div>
            <span class="price">{price}</span>
            <div class="product-brand">{row["maker"]}</div>
            <div class="short-description"><p>{words(50)}</p></div>
            <a href="?add-to-cart={number}" class="button add_to_cart_button" rel="nofollow">Add to cart</a>
            </li>\n"""
        )
    return _page(f'<ul class="products columns-4">{"".join(items)}</ul>', words, state=2_500), rows


SHOPS = {
    "plain list": Shop(catalogue, "li.product", "h2 a", ".price", ".rating", ".maker"),
    "cards": Shop(cards, ".card", "h3 a", ".price", ".score", ".brand"),
    "table": Shop(table, "tbody tr", "a", "td:nth-child(5)", "td:nth-child(4)", "td:nth-child(2)"),
    "utility classes": Shop(
        utility_classes, "article", "h3 a", ".font-semibold", ".tabular-nums", ".uppercase"
    ),
    "plugin": Shop(
        plugin, "li.product", "h2 a", ".price > .amount, ins .amount", ".rating", ".product-brand"
    ),
}
