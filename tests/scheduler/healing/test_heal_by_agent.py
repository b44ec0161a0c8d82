"""The agent is the last step, and is paid for only by choice and under caps."""

import json
import time

import pytest
from exploring import explore
from loopback import Reply
from model_servers import PROVIDERS
from nursery import BIRCH, PLANTS, nameless_plant, new_plant, old_list, old_plant, only, page
from scripted_model import format_output, review, scrape, tool
from sqlalchemy import insert

from wellworn.compiler import Condition, Steps
from wellworn.explorer import Given
from wellworn.runtime import Missing, load_workflow
from wellworn.scheduler import heal
from wellworn.scheduler.healing import budget
from wellworn.scheduler.store import tables

CHEAPER = BIRCH | {"price": 39.25}
BEYOND_RELEARNING = nameless_plant("<span>$39.25</span> <u>$4.95</u>")


@pytest.fixture
def explored(site, model, tmp_path):
    site["/birch"] = old_plant()
    model.turns = [scrape(site.url("/birch")), format_output(BIRCH)]
    explore("Get the birch's name, price and height", urls=[site.url("/birch")]).skill.write(
        tmp_path / "skill"
    )
    model.turns = [scrape(site.url("/birch")), format_output(CHEAPER)]
    model.requests.clear()
    return tmp_path / "skill"


def test_relearning_comes_first(site, model, explored, healed):
    site["/birch"] = new_plant(CHEAPER)
    assert healed(explored) == CHEAPER
    assert model.requests == []


@pytest.mark.parametrize("provider", ["gateway", *PROVIDERS])
def test_the_agent_gets_the_old_review_the_report_and_the_schema(site, model, explored, healed):
    site["/birch"] = BEYOND_RELEARNING
    assert healed(explored) == CHEAPER
    told = json.dumps(model.requests[0]["messages"])
    assert all(
        part in told for part in ("Every run will", "price: [", "price is not where it was", "properties")
    )
    assert f'name: \\"{BIRCH["name"]}' in told.partition("still read something")[2]


def test_no_agent_means_none(site, model, explored, wellworn):
    site["/birch"] = BEYOND_RELEARNING
    assert wellworn("heal", explored, "--no-agent").returncode == 2
    assert model.requests == []


def test_a_skill_from_examples_uses_a_model_only_when_one_is_named(
    site, model, plant_skill, healed, unchanged
):
    site["/birch"] = BEYOND_RELEARNING
    model.turns = [scrape(site.url("/birch")), format_output(CHEAPER)]
    assert unchanged(plant_skill).status == "declined"
    assert model.requests == []
    assert healed(plant_skill, model="openai:scripted") == CHEAPER
    site["/birch"] = "<p>Another look</p>"
    assert "agent" not in " ".join(unchanged(plant_skill).reasons)


def test_one_attempt_a_day(site, model, explored, unchanged, healed, monkeypatch):
    site["/birch"] = BEYOND_RELEARNING
    turns, model.turns = model.turns, []
    assert "The agent made no repair" in unchanged(explored).reasons[1]
    model.turns, asked = turns, len(model.requests)
    assert "one attempt a skill a day" in unchanged(explored).reasons[1]
    assert len(model.requests) == asked
    tomorrow = budget.time.time() + 25 * 60 * 60
    monkeypatch.setattr(budget.time, "time", lambda: tomorrow)
    assert healed(explored) == CHEAPER


def test_a_missing_key_costs_no_attempt(site, model, explored, healed, monkeypatch):
    site["/birch"] = BEYOND_RELEARNING
    told = []
    with monkeypatch.context() as bare, pytest.raises(Missing):
        bare.delenv("OPENAI_API_KEY")
        bare.setenv("WELLWORN_MODEL", "anthropic:none")
        heal(explored, tell=told.append)
    assert told == []
    assert healed(explored) == CHEAPER


def test_an_attempt_stops_at_its_tokens(site, model, explored, unchanged, monkeypatch):
    site["/birch"] = BEYOND_RELEARNING
    monkeypatch.setattr(budget, "TOKENS_AN_ATTEMPT", 50)
    assert "tokens" in unchanged(explored).reasons[1]
    assert len(model.requests) <= 1


def test_all_skills_share_the_days_tokens(site, model, explored, store, unchanged):
    other = {"monitor": "", "skill": "x", "version": "x", "started": time.time(), "status": "declined"}
    with store.writing() as db:
        db.execute(insert(tables.heals), other | {"tokens": 400_001})
    site["/birch"] = BEYOND_RELEARNING
    assert ("500,000" in unchanged(explored).reasons[1], model.requests) == (True, [])


def test_another_record_at_the_same_address_is_only_proposed(site, model, explored, unchanged, healed):
    site["/birch"] = page(
        "<h2>Silver birch</h2><p>Sold out. Try:</p><b>Dog rose</b><u>$12.25</u><q>$4.95</q><i>60 cm</i>"
    )
    model.turns = [scrape(site.url("/birch")), format_output(PLANTS[1])]
    healing = unchanged(explored)
    assert healing.status == "proposed"
    assert "does not show the records" in healing.reasons[0]
    model.requests.clear()
    assert healed(explored, accept=True) == PLANTS[1]
    assert model.requests == []


CHEAP = Steps(where=[Condition(field="price", operator="<", value=50)], sort="price", descending=True, top=2)


@pytest.mark.parametrize(
    ("steps", "options", "places"),
    [(CHEAP, {}, [1, 3]), (CHEAP, {"only_examples": True}, [1, 3]), (None, {"top": 1}, [0, 1, 2, 3])],
)
def test_the_skills_steps_outlast_the_agent(site, model, skill_of, healed, steps, options, places):
    site["/trees"] = old_list()
    skill = skill_of(Given(site.url("/trees"), only(PLANTS[:2], "name", "price")), steps=steps)
    prices = {"Goat": 8.5, "Crack": 44.5, "Weeping": 71.5, "Bay": 19.5}
    rows = [{"name": f"{kind} willow", "price": price} for kind, price in prices.items()]
    card = "<div class='c'><p class='q'>{name}</p><p class='w'>${price:.2f}</p><u>$1{price:.2f}</u></div>"
    site["/trees"] = page("".join(card.format(**row) for row in rows))
    model.turns = [scrape(site.url("/trees")), format_output(rows[:3], **options)]
    assert healed(skill, model="openai:scripted") == [rows[place] for place in places]
    assert model.requests


def test_the_agent_mends_the_broken_field_and_no_other(site, model, explored, unchanged, healed):
    before = (explored / "workflow.py").read_text().splitlines()
    site["/birch"] = BEYOND_RELEARNING.replace("</main>", "<p>Our birch</p></main>")
    model.turns = [scrape(site.url("/birch")), format_output(CHEAPER | {"name": "Our birch"})]
    assert "the agent read {'name': 'Our birch'" in unchanged(explored).reasons[0]
    assert healed(explored, accept=True) == CHEAPER
    assert next(line for line in before if "name=" in line) in (explored / "workflow.py").read_text()


def test_the_agent_confirms_a_guess(site, model, explored, healed):
    site["/birch"] = nameless_plant("<span>$39.25</span>")
    assert (healed(explored), bool(model.requests)) == (CHEAPER, True)


def test_another_plan_is_only_proposed(site, model, explored, unchanged):
    site["/birch"] = page('<h1>Silver birch</h1><a href="/facts">Facts</a>')
    site["/facts"] = old_plant(CHEAPER)
    model.turns = [scrape(site.url("/birch")), scrape(site.url("/facts")), format_output(CHEAPER)]
    healing = unchanged(explored)
    assert (healing.status, "a new script" in healing.reasons[0]) == ("proposed", True)


def test_the_place_that_the_agent_has_reviewed_is_the_one_installed(site, model, explored, healed):
    offer = "<span class=a>${}</span> <span class=member>${}</span> <u>$4.95</u>".format
    site["/birch"] = nameless_plant(offer(39.25, 39.25))
    model.reviewing = True
    model.turns.append(review(field="price", locator="css:.member"))
    assert healed(explored) == CHEAPER
    site["/birch"] = nameless_plant(offer(44.75, 35.25))
    assert load_workflow(explored).run().data["price"] == 35.25


def test_a_repair_that_the_agent_has_not_reviewed_is_only_proposed(site, model, explored, unchanged):
    site["/birch"], model.reviewing = BEYOND_RELEARNING, True
    model.turns.append(Reply(status=400))
    healing = unchanged(explored)
    assert (healing.status, "before it had reviewed" in healing.reasons[0]) == ("proposed", True)


def test_the_agent_may_find_nothing_broken(site, model, explored, unchanged):
    site["/birch"] = page("<p>We are counting our stock. Do come back on Monday.</p>")
    model.turns[1:] = [tool("diagnose", why="The shop is shut until Monday.")]
    healing = unchanged(explored)
    assert healing.status == "declined"
    assert healing.reasons == ["The agent found nothing broken: The shop is shut until Monday."]


@pytest.mark.parametrize("goes_on", [True, False])
def test_the_agent_may_find_a_field_gone(site, model, explored, unchanged, healed, goes_on):
    site["/birch"] = nameless_plant("<u>Delivery $4.95</u> <q>$2.50</q>")
    others = {name: value for name, value in BIRCH.items() if name != "price"}
    model.turns[1:] = [
        tool("diagnose", why="Prices need a login.", gone=["price"]),
        *[format_output(others)] * goes_on,
    ]
    healing = unchanged(explored)
    assert "found no price on the site: Prices need a login." in " ".join(healing.reasons)
    if goes_on:
        assert healed(explored, accept=True) == BIRCH | {"price": None}
    else:
        assert (healing.status, healing.gone) == ("declined", ["price"])
