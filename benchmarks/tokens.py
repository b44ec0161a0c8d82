"""Tokens sent to the model to collect a long list, against the tokens of its pages as Markdown.

    python benchmarks/tokens.py

The real agent runs against a scripted model on loopback, which takes the shortest way, so this measures what the
prompts, tools and results cost, and not how well a model chooses. Tokens are counted as the pieces that byte-pair
tokenizers start from (a word, up to three digits, a run of marks), over each request's messages and tools.
"""

import json
import os
import random
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))

from loopback import Site
from scripted_model import ScriptedModel, extract, format_output, scrape

from wellworn.explorer import create_agent
from wellworn.explorer.tools.markdown import text_for

A_PAGE = 20
PIECE = re.compile(r"[^\w\n]?[^\W\d]+|\d{1,3}| ?[^\s\w]+\n*|\s+")
WORDS = (
    "copper steel glass enamel travel classic compact whistling cordless polished brushed handle lid spout base "
    "filter litre quiet rapid boil gentle pour kitchen stove induction warm lasting easy clean daily tea coffee"
).split()

Row = dict[str, Any]


def products(count: int) -> list[Row]:
    chance = random.Random(1)
    return [
        {
            "name": f"{' '.join(chance.sample(WORDS, 3)).title()} Kettle {1000 + number}",
            "price": chance.randrange(900, 30_000) / 100,
            "blurb": " ".join(chance.choices(WORDS, k=18)).capitalize() + ".",
            "reviews": chance.randrange(2, 900),
        }
        for number in range(count)
    ]


def slug(row: Row) -> str:
    return row["name"].lower().replace(" ", "-")


def bare(row: Row) -> str:
    return (
        f'<h2><a href="/products/{slug(row)}">{row["name"]}</a></h2><p class="price">${row["price"]:.2f}</p>'
    )


def card(row: Row) -> str:
    picture = f'<img src="/media/products/{slug(row)}-400x400.jpg" alt="{row["name"]}">'
    return (
        f'<a href="/products/{slug(row)}">{picture}</a>{bare(row)}<p class="blurb">{row["blurb"]}</p>'
        f'<p class="reviews">{row["reviews"]} reviews</p><button>Add to basket</button>'
    )


def shop(rows: list[Row], item: Callable[[Row], str], links: int) -> Callable[[Any], str]:
    menu = "".join(
        f'<li><a href="/c/{word}-{n}">{word.title()}</a>' for n, word in enumerate((WORDS * 9)[:links])
    )

    def listing(request: Any) -> str:
        start = (int(request.query.get("page", 1)) - 1) * A_PAGE
        items = "".join(f'<li class="product">{item(row)}</li>' for row in rows[start : start + A_PAGE])
        onward = f'<a rel="next" href="?page={start // A_PAGE + 2}">Next</a>' * (start + A_PAGE < len(rows))
        total = f"<p>Showing {start + 1}-{start + A_PAGE} of {len(rows)}</p>"
        return f"<title>Kettles</title><nav><ul>{menu}</ul></nav><main>{total}<ul>{items}</ul>{onward}</main>"

    return listing


def measured(count: int, item: Callable[[Row], str], links: int, steps: int) -> tuple[str, str]:
    """All that was sent to the model, and all of the list's pages as Markdown."""
    rows = products(count)
    wanted = [{"name": row["name"], "price": row["price"]} for row in rows]
    with Site({"/kettles": shop(rows, item, links)}) as site, Site() as server:
        url = site.url("/kettles")
        turns = (
            scrape(url),
            extract(url, wanted[:3], is_answer=steps == 3),
            format_output("/data/kettles.json"),
        )
        model = ScriptedModel(server, *turns)
        os.environ.update(model.env)
        result = create_agent(dotenv=False).run("The name and price of every kettle", urls=[url])
    if not result.skill or result.data != wanted or result.usage.steps != steps:
        sys.exit(f"The agent did not collect the list in {steps} steps: {result.problem}")
    sent = [
        message.get("content") or json.dumps(message["tool_calls"])
        for request in [*model.requests, *model.reviews]
        for message in [*request["messages"], {"content": json.dumps(request["tools"])}]
    ]
    numbers = {fetch.url: n for n, fetch in enumerate(result.trace.fetches) if fetch.ok}
    pages = [number for address, number in numbers.items() if address == url or _is_listed(address, count)]
    return "\n".join(sent), "\n".join(text_for(result.trace.page(number)) for number in pages)


def _is_listed(address: str, count: int) -> bool:
    """The compiler also looks past the list's end, and those pages are not counted."""
    return bool(found := re.search(r"page=(\d+)$", address)) and 1 < int(found[1]) <= count // A_PAGE


def main() -> None:
    print(
        "| Pages | Records | Steps | Tokens sent | The pages as Markdown | Share |\n|---|---|---|---|---|---|"
    )
    for name, item, links in (("Shop", card, 80), ("Bare", bare, 0)):
        for count, steps in ((20, 3), (500, 3), (500, 4)):
            sent, pages = (len(PIECE.findall(text)) for text in measured(count, item, links, steps))
            print(f"| {name} | {count} | {steps} | {sent:,} | {pages:,} | {sent / pages:.1%} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        # With a key, the search tool is offered and so counted. It is never called.
        os.environ.update(
            WELLWORN_HOME=home, WELLWORN_SEARCH="tavily", TAVILY_API_KEY="unused", no_proxy="127.0.0.1"
        )
        main()
