"""Readings that agree on the examples and part elsewhere; and adding examples to a skill."""

import json
import os
import pty
import shlex
import subprocess
import sys

import pytest
from catalogue import cards, html, only
from shapes import SHAPES

from wellworn.compiler import Declined, replay_evidence
from wellworn.explorer import Given, learn, learn_more
from wellworn.runtime import load_workflow


def offer(name, first, second, other):
    """Two prices, with nothing to say which is the one that was meant."""
    prices = f'<p class="one">{first}</p><p class="two">{second}</p>'
    return html(f'{prices}<a href="/p/{other}">See also</a>', name)


@pytest.fixture
def offers(site):
    site["/p/1"], site["/p/2"] = offer("Oak stool", 40.5, 40.5, 2), offer("Clay vase", 25.5, 19.5, 1)
    return Given(site.url("/p/1"), {"name": "Oak stool", "price": 40.5})


def price_at(site, folder):
    return load_workflow(folder).run({"url": site.url("/p/2")}).data["price"]


def picking(value):
    return lambda question: question.options.index(value)


def test_a_sibling_page_shows_the_doubt(site, offers):
    [question] = learn([offers]).questions
    assert (question.field, question.url, set(question.options)) == ("price", site.url("/p/2"), {25.5, 19.5})


def test_one_page_at_most_fetches_no_sibling(site, offers):
    assert (learn([offers], max_pages=1).questions, site.visited) == ([], ["/p/1"])


def test_a_sibling_that_is_another_kind_of_page_changes_nothing(site, offers):
    alone = learn([offers], max_pages=1).script
    site["/p/2"] = "<p>Our story</p>"
    assert learn([offers]).script == alone


@pytest.mark.parametrize("price", [25.5, 19.5])
def test_a_reply_settles_it(site, offers, learned, price):
    assert price_at(site, learned(offers, ask=picking(price)).folder) == price


@pytest.mark.parametrize("price", [25.5, 19.5])
def test_a_reply_about_a_record_of_a_list(site, learned, price):
    rows = [("Oak stool", 40.5, 40.5), ("Wool rug", 12.5, 12.5), ("Clay vase", 25.5, 19.5)]
    items = (f'<li><h2>{name}</h2><p class="one">{a}</p><p class="two">{b}</p></li>' for name, a, b in rows)
    site["/"] = html(f"<ul>{''.join(items)}</ul>")
    workflow = learned(Given(site.url(), [{"name": "Oak stool", "price": 40.5}]), ask=picking(price))
    assert [row["price"] for row in workflow.run().data] == [40.5, 12.5, price]


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize("price", [25.5, 19.5])
def test_a_reply_about_a_records_own_page(site, offers, learned, price, later):
    site["/"] = html('<ul><li><a href="/p/1">Oak stool</a></li><li><a href="/p/2">Clay vase</a></li></ul>')
    folder = learned(Given(site.url(), [offers.expected]), ask=None if later else picking(price)).folder
    if later:
        learn_more(folder, [Given(site.url("/p/2"), {"price": price})]).write(folder, replace=True)
    assert [row["price"] for row in load_workflow(folder).run().data] == [40.5, price]


def test_the_prompt_on_a_terminal(site, offers, tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "wellworn.cli", "learn", offers.url, "name=Oak stool", "price=40.5"]
    with subprocess.Popen(
        [*command, "--out", tmp_path / "s"], stdin=theirs, stdout=theirs, stderr=theirs
    ) as child:
        os.close(theirs)
        shown = b""
        while b"Number" not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, b"2\n")
        while b"Review:" not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, b"look 1\nprice css:.nowhere\n\n")
        while b"Run it with" not in shown:
            shown += os.read(ours, 4096)
        assert child.wait(120) == 0
    os.close(ours)
    for words in (b"Which is right?", b"Where each field is read", b"<h1", b"That css does not give price"):
        assert words in shown
    assert f"2. {price_at(site, tmp_path / 's')}".encode() in shown


def test_with_no_terminal_a_note_gives_the_command_that_settles_it(site, offers, wellworn, tmp_path):
    done = wellworn("learn", offers.url, "name=Oak stool", "price=40.5", "--out", "s")
    assert (done.returncode, done.stdout) == (0, "")
    assert "price could be" in done.stderr
    [*command, first] = shlex.split(next(line for line in done.stderr.splitlines() if "--add" in line))
    other = {"price=25.5": 19.5, "price=19.5": 25.5}[first]
    added = wellworn(*command[1:], f"price={other}")
    assert (added.returncode, "note" in added.stderr) == (0, False)
    assert price_at(site, tmp_path / "s") == other


@pytest.mark.parametrize(
    "name", ["details", "where_a_parameter", "parameter_in_a_submitted_form", "lists_of_two_sites"]
)
def test_examples_can_be_added_after_the_data_has_changed(shop, make_site, learned, name):
    shape = SHAPES[name](shop, make_site)
    folder, first = learned(*shape.examples, **shape.options).folder, shape.examples[0]
    for count in (17, 6):
        shop.stock(count)
        for item in shop.items:
            item["price"] += count
        row = only([shop.items[3]], *first.expected[0])[0]
        learn_more(folder, [Given(first.url, row, submit=first.submit)]).write(folder, replace=True)
        assert replay_evidence(folder).problems == []
        assert load_workflow(folder).run().data == shape.expected()


def test_an_added_example_may_bring_a_new_field(shop, learned):
    url = shop.serve()
    folder = learned(Given(url, shop.rows("name")[:2])).folder
    learn_more(folder, [Given(url, shop.rows("name", "maker")[3])]).write(folder, replace=True)
    assert load_workflow(folder).run().data == shop.rows("name", "maker")


def test_a_record_of_a_list_is_still_found_by_its_name_after_an_added_example(shop, learned):
    url = shop.serve()
    folder = learned(Given(url, shop.rows()[2])).folder
    shop.items[2]["price"] = 11.75
    learn_more(folder, [Given(url, wanted := shop.rows()[2])]).write(folder, replace=True)
    shop.items.reverse()
    assert load_workflow(folder).run().data == wanted


def test_an_added_example_on_another_site_joins_it(shop, make_site, learned):
    folder = learned(Given(shop.serve(), shop.rows()[:2])).folder
    rival = make_site({"/": html(cards([{"id": 1, "name": "Tin cup", "price": 3.5}]))})
    skill = learn_more(folder, [Given(rival.url(), {"name": "Tin cup", "price": 3.5})])
    assert skill.data == [*shop.rows(), {"name": "Tin cup", "price": 3.5}]
    assert "another site" in skill.notes[-1]


def test_adding_does_not_overwrite_an_edit_unasked(shop, learned, wellworn):
    folder = learned(Given(shop.site.url("/item/700"), shop.rows()[0])).folder
    script = folder / "workflow.py"
    script.write_text(edited := script.read_text().replace("RECORD.on(page)", "dict(RECORD.on(page))"))
    done = wellworn("learn", shop.site.url("/item/701"), "price=57.25", "--add", "--out", folder)
    assert (done.returncode, "--force" in done.stderr, script.read_text()) == (64, True, edited)
    assert json.loads(wellworn("run", folder).stdout) == shop.rows()[0]


def test_readings_that_differ_on_most_records_need_an_answer(site):
    prices = [(40.5, 40.5), (25.5, 19.5), (31.5, 28.5), (12.5, 10.5)]
    cards = (
        f"<li><h2>Vase {n}</h2><p class=one>{a}</p><p class=two>{b}</p></li>"
        for n, (a, b) in enumerate(prices)
    )
    site["/vases"] = html(f"<ul>{''.join(cards)}</ul>", "Vases")
    given = Given(site.url("/vases"), [{"name": "Vase 0", "price": 40.5}])
    with pytest.raises(Declined, match=r"price could be .* Add that record"):
        learn([given])
    assert [row["price"] for row in learn([given], ask=picking(19.5)).data] == [40.5, 19.5, 28.5, 10.5]
