"""The agent is the last step, and is paid for only by choice and under caps."""

import json

import pytest
from nursery import BIRCH, nameless_plant, new_plant, old_plant
from scripted_model import ScriptedModel, format_output, scrape

from wellworn.explorer import explore
from wellworn.runtime import Missing
from wellworn.scheduler import heal
from wellworn.scheduler.healing import budget

CHEAPER = BIRCH | {"price": 39.25}
BEYOND_RELEARNING = nameless_plant("<span>$39.25</span>")


@pytest.fixture
def model(make_site, monkeypatch):
    scripted = ScriptedModel(make_site())
    for name, value in scripted.env.items():
        monkeypatch.setenv(name, value)
    return scripted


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


def test_the_agent_gets_the_manual_the_report_and_the_schema(site, model, explored, healed):
    site["/birch"] = BEYOND_RELEARNING
    assert healed(explored) == CHEAPER
    told = json.dumps(model.requests[0]["messages"])
    assert all(part in told for part in ("## Procedure", "price was not found", "properties"))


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
    with monkeypatch.context() as bare, pytest.raises(Missing):
        bare.delenv("OPENAI_API_KEY")
        bare.setenv("WELLWORN_MODEL", "anthropic:none")
        heal(explored)
    assert healed(explored) == CHEAPER


def test_an_attempt_stops_at_its_tokens(site, model, explored, unchanged, monkeypatch):
    site["/birch"] = BEYOND_RELEARNING
    monkeypatch.setattr(budget, "TOKENS_AN_ATTEMPT", 50)
    assert "tokens" in unchanged(explored).reasons[1]
    assert len(model.requests) <= 1


def test_all_skills_share_the_days_tokens():
    for number in range(5):
        budget.reserve(f"skill-{number}")
    with pytest.raises(budget.Spent, match="500,000"):
        budget.reserve("another")
    budget.settle("skill-0", 0)
    assert budget.reserve("another") == 100_000
