"""`learn` with an address alone."""

import json
import sys

import click
import pytest
from learning import page

from wellworn.cli.proposals import choose
from wellworn.compiler import Declined
from wellworn.explorer import learn
from wellworn.runtime import load_workflow

NAMES = "Copper kettle, Oak stool, Linen lamp, Slate basket, Brass mirror, Wool rug, Tin cup, Clay jug".split(
    ", "
)
PRICES = [20.5 + 7 * n for n in range(8)]


def cards(numbers, sales=(), ratings=None):
    def card(n):
        price = f"<del>$199.00</del> <ins>${PRICES[n]:.2f}</ins>" if n in sales else f"${PRICES[n]:.2f}"
        rating = (ratings or {}).get(n, f"3.{n + 1}")
        return (
            f"<div class=card><h3><a href=/p/{n}>{NAMES[n]}</a></h3><span class=price>{price}</span>"
            f"<span class=rating>{rating}</span></div>"
        )

    return "".join(map(card, numbers))


@pytest.fixture
def two_pages(site):
    site["/all"] = page(cards(range(4)) + "<a rel=next href=/all/2>Next</a>")
    site["/all/2"] = page(cards(range(4, 8), sales=[5]))
    return site.url("/all")


def test_the_skill_reads_later_pages_and_later_sales(site, two_pages, tmp_path):
    learn(two_pages).write(tmp_path / "s")
    site["/all"] = page(cards([3, 2, 1, 0], sales=[0, 2]) + "<a rel=next href=/all/2>Next</a>")
    outcome = load_workflow(tmp_path / "s").run()
    assert outcome.status == "ok"
    assert {row["title"]: row["price"] for row in outcome.data} == dict(zip(NAMES, PRICES, strict=True))
    assert outcome.data[0]["rating"] == 3.4


def test_a_column_that_does_not_hold_is_left_out_and_said_so(site, two_pages):
    site["/all/2"] = page(cards(range(4, 8), ratings={6: "4 or 5"}))
    skill = learn(two_pages)
    assert (len(skill.data), list(skill.data[0])) == (8, ["title", "url", "price"])
    assert [note for note in skill.notes if note.startswith("rating is left out")]


def test_wanted_fields_get_their_names_and_come_from_no_other_list(site, two_pages):
    assert learn(two_pages, wanted=["name", "price"], drop=["url", "rating"]).data[0] == {
        "name": "Copper kettle",
        "price": 20.5,
    }
    thing = {"@type": "Product", "name": "Iron pan", "sku": "IP-100"}
    site["/pan"] = page(
        f"<h1>Iron pan</h1>{cards(range(4))}",
        f"<script type=application/ld+json>{json.dumps(thing)}</script>",
    )
    with pytest.raises(Declined, match=r"No price was found for the product on .* which has name, sku"):
        learn(site.url("/pan"), wanted=["price"])


def test_the_dialogue_on_a_terminal(site, monkeypatch, capsys):
    site["/pan"] = page(f"<h1>Iron pan</h1><p class=price>$4.50</p><h2>More</h2>{cards(range(4))}")
    answers = iter(
        ["next", "drop colour", "keep url", "undo", "drop url, rating", "rename title=name", "", "quit"]
    )
    monkeypatch.setattr(click, "prompt", lambda *_, **__: next(answers))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    skill = learn(site.url("/pan"), choose=choose, max_pages=1)
    assert skill.data == [{"name": NAMES[n], "price": PRICES[n]} for n in range(4)]
    said = capsys.readouterr().err
    assert said.startswith("The page is about one product:\n  name   Iron pan\n  price  4.5\n")
    assert "There is no column called colour" in said
    with pytest.raises(Declined, match="No proposal was taken"):
        learn(site.url("/pan"), choose=choose)


def test_the_command_writes_the_best_and_its_trace_compiles_to_the_same(two_pages, wellworn, tmp_path, home):
    done = wellworn("learn", two_pages, "--where", "price > 50", "--out", "s")
    assert (done.returncode, "  Copper kettle  " in done.stderr) == (0, True)
    assert [row["price"] for row in json.loads(wellworn("run", "s").stdout)] == PRICES[5:]
    [trace] = (home / "traces").iterdir()
    assert wellworn("compile", trace, "--out", "again").returncode == 0
    assert (tmp_path / "again/workflow.py").read_text() == (tmp_path / "s/workflow.py").read_text()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<h1>About</h1><p>We are a shop.", "shows no list, product, job, event or article to propose"),
        ("<h1>Sign in</h1><form><input name=u><input type=password name=p></form>", "asks for a login"),
    ],
)
def test_a_page_with_nothing_to_propose(site, content, message):
    site["/"] = page(content)
    with pytest.raises(Declined, match=message):
        learn(site.url("/"))
