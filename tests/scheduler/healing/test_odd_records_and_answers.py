"""A heal mends withheld records and lost values, and a person settles what it cannot."""

import json
import shlex

import pytest
from nursery import BIRCH, PLANTS, nameless_plant, old_list, old_plant, only, page

from wellworn.compiler.verify import script_hash
from wellworn.explorer import Given
from wellworn.runtime import load_workflow
from wellworn.scheduler import heal

ROWS = only(PLANTS, "name", "price")
THIRD = '<b class="price">$39.90</b>'


def with_card(card):
    listed = old_list()
    start = listed.index("<li", listed.index(PLANTS[1]["name"]))
    return listed[:start] + card + listed[start:]


def command_in(said):
    return shlex.split(said.splitlines()[-1].partition(": wellworn ")[2])


@pytest.fixture
def odd(site, list_skill):
    def serve(content):
        site["/trees"] = content
        assert load_workflow(list_skill).run().reason == "odd-records"
        return list_skill

    return serve


def test_a_new_advertisement_is_left_out(odd, healed):
    skill = odd(with_card('<li class="plant sponsored"><h2>Moss killer</h2><b class="price">$5.00</b></li>'))
    assert healed(skill) == ROWS
    assert "leave_out(" in (skill / "workflow.py").read_text()


def test_leaving_out_what_nothing_explains_is_only_proposed(odd, unchanged, healed):
    skill = odd(
        with_card(
            '<li class="plant tip"><a class="name">Water in June</a><p class="hint">Deeply</p><i class="when">Mornings</i><u class="who">Ida</u></li>'
        )
    )
    proposal = unchanged(skill)
    assert (proposal.status, proposal.exit_code) == ("proposed", 1)
    assert "Water in June" in proposal.reasons[0]
    assert healed(skill, accept=True) == ROWS


@pytest.mark.parametrize(
    ("markup", "price"),
    [('<del>$39.90</del><em class="sale-price">$31.00</em>', 31), ('<em class="x7">$39.90</em>', 39.9)],
)
def test_a_second_layout_of_record_gains_a_locator(site, odd, healed, markup, price):
    skill = odd(old_list().replace(THIRD, markup))
    assert [row["price"] for row in healed(skill)] == [
        price if r["price"] == 39.9 else r["price"] for r in ROWS
    ]
    site["/trees"] = old_list()
    assert load_workflow(skill).run().data == ROWS


def test_what_cannot_be_mended_is_still_printed_and_is_not_tried_on_every_run(site, odd, wellworn, model):
    skill = odd(old_list().replace(THIRD, "<u>$31.00</u> <u>$4.95</u>"))
    first = wellworn("run", skill, "--heal")
    site.requests.clear()
    second = wellworn("run", skill, "--heal")
    for done in (first, second):
        assert (done.returncode, json.loads(done.stdout)) == (1, [r for r in ROWS if r["price"] != 39.9])
    assert "price=VALUE" in first.stderr
    assert site.visited == ["/trees"]


def test_a_person_settles_a_withheld_record(odd):
    skill = odd(old_list().replace(THIRD, '<u class="a">$31.00</u> <u class="b">$4.95</u>'))
    assert heal(skill, values=[{"price": 31}]).status == "healed"
    assert [row["price"] for row in load_workflow(skill).run().data] == [
        31 if row["price"] == 39.9 else row["price"] for row in ROWS
    ]


def test_a_failed_heal_names_the_field_and_the_command_that_settles_it(site, plant_skill, wellworn):
    site["/birch"] = nameless_plant("<span>$39.25</span> <u>$4.95</u>")
    failed = wellworn("heal", plant_skill)
    assert (failed.returncode, (words := command_in(failed.stderr))[-1]) == (2, "price=VALUE")
    assert "is not on" in wellworn(*words[:-1], "price=77").stderr
    assert wellworn(*words[:-1], "price=39.25").returncode == 0
    assert load_workflow(plant_skill).run().data == BIRCH | {"price": 39.25}


@pytest.mark.parametrize("word", ["colour=red", "price=cheap", "price", "name="])
def test_a_wrong_answer_is_a_usage_error(plant_skill, wellworn, word):
    assert wellworn("heal", plant_skill, word).returncode == 64


def test_one_record_settles_a_list_that_nothing_else_explains(site, list_skill, healed):
    rows = [{"name": f"{kind} willow", "price": 20.5 + n} for n, kind in enumerate(["Goat", "Bay", "Crack"])]
    card = "<div class='c'><p class='q'>{name}</p><p class='w'>${price:.2f}</p><u>$1{price:.2f}</u></div>"
    site["/trees"] = page("".join(card.format(**row) for row in rows))
    assert healed(list_skill, values=rows[1:2]) == rows


def test_a_field_that_has_left_the_site_is_named_and_can_be_let_go(site, list_skill, wellworn):
    site["/trees"] = old_list().replace('<b class="price">', "<!--").replace("</b>", "-->")
    said = wellworn("heal", list_skill).stderr
    [line] = [line for line in said.splitlines() if "price seems to have left the site" in line]
    assert wellworn(*command_in(line)).returncode == 0
    assert load_workflow(list_skill).run().data == [row | {"price": None} for row in ROWS]


def test_words_in_a_values_place_are_nothing_to_heal(site, plant_skill, unchanged, wellworn):
    site["/birch"] = old_plant().replace("$48.50", "Sold out")
    assert unchanged(plant_skill).status == "not-stale"
    done = wellworn("heal", plant_skill)
    assert (done.returncode, "price is null: the page has 'Sold out'" in done.stderr) == (0, True)


def test_a_value_that_has_gone_null_on_a_lone_page_is_found_again(site, skill_of):
    body = '<h1>Silver birch</h1><p class="soil">Damp loam</p>{}'
    site["/"] = page(body.format('<p class="grower">Ida Moss</p>'))
    skill = skill_of(
        Given(site.url(), row := {"name": "Silver birch", "soil": "Damp loam", "grower": "Ida Moss"})
    )
    site["/"] = page(body.format(""), '<meta name="grower" content="Ida Moss">')
    assert load_workflow(skill).run().data == row | {"grower": None}
    assert heal(skill).status == "healed"
    assert load_workflow(skill).run().data == row


def test_a_person_says_what_new_words_for_yes_mean(site, skill_of):
    body = '<h1>Silver birch</h1><p class="price">$48.50</p><p class="stock">{}</p>'
    site["/"] = page(body.format("Sold out"))
    skill = skill_of(Given(site.url(), {"name": "Silver birch", "price": 48.5, "in_stock": False}))
    site["/"] = page(body.format("Fresh from the field"))
    assert heal(skill).unsettled == ["in_stock"]
    assert heal(skill, values=[{"in_stock": True}]).status == "healed"
    assert load_workflow(skill).run().data["in_stock"] is True
    site["/"] = page(body.format("Sold out"))
    assert load_workflow(skill).run().data["in_stock"] is False


CARE = ["Plant it in autumn, while the soil is still warm.", "Water it deeply through its first two summers."]
STEPS = "<ul><li>Dig a square hole.</li><li>Stake it low.</li></ul>"
BOX = '<div class="offer">Delivery is free on every order this month.</div>'


def guide(blocks=""):
    return page(f'<h1>Silver birch</h1><div class="care"><p>{CARE[0]}</p>{blocks}<p>{CARE[1]}</p></div>')


def test_a_text_that_gains_a_list_comes_to_read_it(site, skill_of, healed):
    site["/"] = guide()
    skill = skill_of(Given(site.url(), {"name": "Silver birch", "care": CARE}))
    script = skill / "workflow.py"
    script.write_text(script.read_text().replace(", blocks=True", ""))
    (skill / "evidence" / "script.sha256").write_text(script_hash(script.read_text()))
    site["/"] = guide(STEPS)
    assert healed(skill)["care"] == [CARE[0], "Dig a square hole.", "Stake it low.", CARE[1]]


def test_reading_a_block_that_the_example_left_out_is_only_proposed(site, skill_of, unchanged, healed):
    site["/"] = guide(BOX)
    skill = skill_of(Given(site.url(), {"name": "Silver birch", "care": CARE}))
    site["/"] = guide(BOX + STEPS)
    proposal = unchanged(skill)
    assert (proposal.status, "its example leaves out" in proposal.reasons[0]) == ("proposed", True)
    assert "Stake it low." in healed(skill, accept=True)["care"]


def test_a_proposal_for_another_page_is_accepted_by_the_command_that_it_names(site, plant_skill, wellworn):
    site.routes = {"/maple": nameless_plant("<span>$39.25</span>", "Field maple")}
    said = wellworn("run", plant_skill, "--heal", "--url", site.url("/maple")).stderr
    [line] = [line for line in said.splitlines() if "To use it" in line]
    assert wellworn(*command_in(line)).returncode == 0
    assert load_workflow(plant_skill).run({"url": site.url("/maple")}).data["price"] == 39.25


def test_a_field_can_be_let_go_in_the_answer_that_settles_another(site, list_skill):
    site["/trees"] = page("".join(f"<div class='c'><p class='q'>{row['name']}</p></div>" for row in ROWS))
    healing = heal(list_skill, values=[ROWS[1] | {"price": None}])
    assert (healing.reasons, healing.status) == ([], "healed")
    assert load_workflow(list_skill).run().data == [row | {"price": None} for row in ROWS]
