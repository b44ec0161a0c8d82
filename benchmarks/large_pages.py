"""Generated sources for the authoring benchmark, each with its records, and in a second design where it has one."""

import datetime
import json
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from harness import WORDS, catalogue

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))

import office

Row = dict[str, Any]

_FIRST_DAY = datetime.date(2019, 1, 1)


class Source(NamedTuple):
    name: str
    body: bytes
    rows: list[Row]
    redesigned: bytes | None = None


def _page(content: str) -> bytes:
    menu = "".join(f'<a href="/c/{word}">{word}</a> ' for word in WORDS)
    body = f"<nav>{menu}</nav><main><h1>Goods</h1>{content}</main>"
    return f'<!doctype html><html lang="en"><title>Goods</title><body>{body}</body></html>'.encode()


def _day(pick: random.Random) -> datetime.date:
    return _FIRST_DAY + datetime.timedelta(pick.randrange(2_000))


def _rows(count: int) -> list[Row]:
    pick = random.Random(count)
    return [
        {
            "name": f"{' '.join(pick.sample(WORDS, 3)).title()} {number}",
            "maker": f"{pick.choice(WORDS)} works",
            "price": pick.randrange(100, 200_000) / 100,
            "added": str(_day(pick)),
        }
        for number in range(count)
    ]


def cards(count: int) -> Source:
    """A shop's list, of 2 KB a record."""
    html, rows = catalogue(0, count)
    redesigned = html.replace('class="', 'class="new-').replace("h2>", "h4>")
    return Source("list.html", html.encode(), rows, redesigned.encode())


def fields(count: int) -> Source:
    """30 cards, whose fields are texts, prices, counts and dates by turns. The redesign renames every class."""
    pick = random.Random(count)
    kinds: list[Callable[[], tuple[Any, str]]] = [
        lambda: (text := " ".join(pick.sample(WORDS, 4)).title(), text),
        lambda: (price := pick.randrange(100, 200_000) / 100, f"${price:,.2f}"),
        lambda: (number := pick.randrange(10, 9_000), f"{number:,}"),
        lambda: (str(day := _day(pick)), f"{day.day} {day:%B %Y}"),
    ]
    names = pick.sample([f"{one}_{other}" for one in WORDS for other in WORDS if one != other], count)
    records = [{name: kinds[at % 4]() for at, name in enumerate(names)} for _ in range(30)]

    def design(card: str, part: str) -> bytes:
        parts = ("".join(part.format(name, shown) for name, (_, shown) in each.items()) for each in records)
        return _page(f"<div>{''.join(map(card.format, parts))}</div>")

    return Source(
        "list.html",
        design('<div class="card">{}</div>', '<p class="{}">{}</p>'),
        [{name: value for name, (value, _) in each.items()} for each in records],
        design('<article class="tile">{}</article>', '<div class="tile-{}">{}</div>'),
    )


def table(count: int) -> Source:
    """A table of four columns. The redesign renames them, and turns their order round."""
    rows = _rows(count)

    def design(headers: dict[str, str]) -> bytes:
        head = "".join(f"<th>{header}</th>" for header in headers.values())
        shown = (row | {"price": f"${row['price']:,.2f}"} for row in rows)
        body = "".join(f"<tr>{''.join(f'<td>{row[name]}</td>' for name in headers)}</tr>" for row in shown)
        return _page(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")

    before = design({name: name.title() for name in rows[0]})
    after = design({"added": "Listed", "price": "Cost", "maker": "Made by", "name": "Article"})
    return Source("table.html", before, rows, after)


def api(count: int) -> Source:
    """JSON of 450 bytes a record. The redesign renames its keys, and moves the list."""
    rows, pick = _rows(count), random.Random(0)
    more = [
        {"id": 10_000 + at, "tags": pick.sample(WORDS, 3), "about": " ".join(pick.choices(WORDS, k=45))}
        | {"stock": {"shop": pick.randrange(50), "depot": pick.randrange(900)}}
        for at in range(count)
    ]
    keys = {"name": "title", "maker": "brand", "price": "amount", "added": "listed"}
    before = {"items": [row | rest for row, rest in zip(rows, more, strict=True)]}
    after = {"data": {"goods": [{keys.get(k, k): v for k, v in each.items()} for each in before["items"]]}}
    return Source("goods.json", json.dumps(before).encode(), rows, json.dumps(after).encode())


def _as_cells(rows: list[Row]) -> list[list[Any]]:
    return [[name.title() for name in rows[0]], *(list(row.values()) for row in rows)]


def csv(count: int) -> Source:
    return Source("table.csv", office.delimited(_as_cells(rows := _rows(count))), rows)


def xlsx(count: int) -> Source:
    return Source("table.xlsx", office.xlsx(_as_cells(rows := _rows(count))), rows)


def pdf(count: int) -> Source:
    """40 rows a page."""
    return Source("table.pdf", office.pdf(_as_cells(rows := _rows(count))), rows)


def article(count: int) -> Source:
    """Paragraphs of 60 words, for `watch`."""
    pick = random.Random(count)
    texts = (f"{' '.join(pick.choices(WORDS, k=60)).capitalize()} {number}." for number in range(count))
    return Source("terms.html", _page("".join(f"<p>{text}</p>" for text in texts)), [])
