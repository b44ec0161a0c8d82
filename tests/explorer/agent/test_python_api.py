"""`create_agent`: its inputs, results and events, the three providers, cancelling, and strangers as callers."""

import asyncio
import json
import threading
from contextlib import aclosing
from pathlib import Path

import pytest
from kettles import KETTLES, cards, only, page, path_of, stock
from loopback import Reply
from model_servers import PROVIDERS
from pydantic import BaseModel
from scripted_model import extract, format_output, scrape, tool

from wellworn.explorer import Model, Subagent, create_agent
from wellworn.runtime import Missing, Usage, load_workflow

COPPER = only(KETTLES)[0]


@pytest.fixture
def url(site):
    stock(site, per_page=4)
    return site.url(path_of(KETTLES[0]))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_provider_through_its_own_sdk(url, site, script, provider):
    listing, records = site.url("/all"), json.dumps(only(KETTLES[:3]))
    model = script(
        "Let me see.", [scrape(listing), format_output("1")], tool("spawn_agents", tasks=[{"task": "Read the list"}]),
        format_output("/data/all.json"), provider=provider, workers={"Read the": [extract(listing, records), "Done."]},
    )  # fmt: skip
    result = create_agent().run("List the kettles", urls=[listing])
    assert (result.data, result.model) == (only(KETTLES), model.env["WELLWORN_MODEL"]), result.problem
    assert (result.usage.steps, result.usage.input_tokens, result.usage.output_tokens) == (7, 700, 70)
    assert "not-a-key" in str(model.site.requests[0].headers)
    last = model.server.sent[-1]
    assert "Copper kettle" in json.dumps(last)
    if provider == "google":  # Its API refuses an object with no properties.
        declared = {each["name"]: each for each in last["tools"][0]["functionDeclarations"]}
        assert "As JSON" in json.dumps(declared["format_output"])
        assert json.dumps(declared).count('"OBJECT"') == json.dumps(declared).count('"properties"')
    if provider == "anthropic":
        assert last["cache_control"] == {"type": "ephemeral"}


@pytest.mark.parametrize("provider", ["anthropic", "google"])
def test_a_refused_key_names_its_variable(url, script, provider):
    script(
        Reply({"error": {"code": 401, "message": "Bad key not-a-key", "status": "UNAUTHENTICATED"}}, 401),
        provider=provider,
    )
    problem = create_agent().run("Get it", urls=[url]).problem
    assert f"Check {provider.upper()}_API_KEY" in problem
    assert "not-a-key" not in problem


def test_the_result_and_the_exported_skill(url, script, tmp_path):
    class Kettle(BaseModel):
        name: str
        price: float

    script(scrape(url), format_output(COPPER))
    result = create_agent().run("Get the price", urls=[url], schema=Kettle, export_skill=tmp_path / "copper")
    assert (result.data, json.loads(result.output), result.format, result.sources) == (
        COPPER,
        COPPER,
        "json",
        [url],
    )
    assert [(step.calls[0].name, step.results[0].is_error) for step in result.steps] == [
        ("scrape", False),
        *[("format_output", False)] * 2,
    ]
    assert (result.problem, result.duration > 0) == (None, True)
    skill = result.exported_skill
    assert (skill.name, skill.workflow) == ("copper", (skill.folder / "workflow.py").read_text())
    assert skill.skill_md == (skill.folder / "SKILL.md").read_text()
    assert json.loads(skill.schema)["required"] == ["name", "price"]
    assert load_workflow(skill.folder).run().data == COPPER


def test_columns_give_csv_in_their_order_and_page_text_stays_text(site, script):
    rows = [KETTLES[0] | {"name": "=SUM(A1) | [x](y) &lt;b&gt;"}, *KETTLES[1:3]]
    site["/"] = page(cards(rows))
    answer = format_output(only([rows[0] | {"name": "=SUM(A1) | [x](y) <b>"}, *rows[1:]]))
    script(scrape(site.url()), answer, scrape(site.url()), answer)
    agent, inputs = create_agent(), {"urls": [site.url()], "columns": ["price", "name"]}
    assert agent.run("List", **inputs).output.splitlines()[:2] == [
        "price,name",
        "349.5,'=SUM(A1) | [x](y) <b>",
    ]
    markdown = agent.run("List", format="markdown", **inputs).output
    assert "| price | name |\n| --- | --- |\n| 349.5 | =SUM(A1) \\| \\[x\\](y) \\<b\\> |" in markdown
    assert markdown.endswith(f"Sources:\n\n- <{site.url()}>\n")


def test_stream_gives_typed_events_in_order(url, script):
    script("Hello.", scrape(url), format_output(COPPER))
    events = [event for event in create_agent().stream("Get it", urls=[url]) if event.type != "note"]
    assert [event.type for event in events] == [
        "text",
        "usage",
        *["usage", "tool-call", "tool-result"] * 3,
        "done",
    ]
    assert (events[0].content, events[3].input, events[5].usage.total_tokens) == ("Hello.", {"url": url}, 330)
    assert events[-1].result.data == COPPER


def test_async_runs_go_on_at_once_and_a_failure_is_an_event(url, script):
    together = threading.Barrier(3)

    def when_all_wait(turn):
        return lambda _: (together.wait(60), turn)[-1]

    script(workers={
        "Run": [when_all_wait(scrape(url)), format_output(COPPER)],
        "Stream": [when_all_wait(Reply(status=400))],
        "Outline": [when_all_wait("1. Scrape it.")],
    })  # fmt: skip
    agent = create_agent()

    async def streamed():
        return [event.type async for event in agent.astream("Stream it", urls=[url])]

    async def all_three():
        return await asyncio.gather(agent.arun("Run it", urls=[url]), streamed(), agent.aplan("Outline it"))

    ran, types, planned = asyncio.run(all_three())
    assert (ran.data, types, planned.text) == (COPPER, ["error", "done"], "1. Scrape it.")


def endless(began, hung_up):
    """A reply that trickles until the client leaves."""

    def drip():
        try:
            began.set()
            while not threading.Event().wait(0.02):
                yield b" "
        finally:
            hung_up.set()

    return lambda _: Reply(drip(), headers={"Content-Type": "application/json"})


@pytest.mark.parametrize("waiting_for", ["model", "page"])
def test_cancel_breaks_off_a_workers_request_and_makes_no_other(url, site, script, waiting_for):
    began, hung_up = threading.Event(), threading.Event()
    site["/slow"] = slow = endless(began, hung_up)
    turns = [slow if waiting_for == "model" else scrape(site.url("/slow")), *[scrape(url)] * 9]
    model = script(tool("spawn_agents", tasks=["Dawdle"]), workers={"Dawdle": turns})
    job = (agent := create_agent()).start("Get it", urls=[url])
    assert began.wait(60)
    assert {name: worker.status for name, worker in agent.workers.items()} == {
        f"{job.id}/worker-1": "running"
    }
    job.cancel()
    result = job.result(60)
    assert hung_up.wait(60)
    assert (result.cancelled, result.usage.steps, len(model.requests)) == (True, 2, 2)
    assert job.workers["worker-1"].status == "error"


@pytest.mark.parametrize("how", ["stream", "astream", "arun", "time"])
def test_a_caller_that_leaves_stops_the_spending(url, script, how):
    began, hung_up = threading.Event(), threading.Event()
    model = script(scrape(url), endless(began, hung_up), *[scrape(url)] * 9)

    async def leave():
        if how == "astream":
            async with aclosing(create_agent().astream("Get it", urls=[url])) as events:
                await anext(events)
                await asyncio.to_thread(began.wait, 60)
        else:
            task = asyncio.create_task(create_agent().arun("Get it", urls=[url]))
            await asyncio.to_thread(began.wait, 60)
            task.cancel()

    if how == "time":
        assert "limit of 1 seconds" in create_agent(max_seconds=1).run("Get it", urls=[url]).problem
    elif how == "stream":
        for _ in create_agent().stream("Get it", urls=[url]):
            assert began.wait(60)
            break
    else:
        asyncio.run(leave())
    assert hung_up.wait(60) if began.is_set() else how == "time"
    assert len(model.requests) <= 2


def test_a_strangers_addresses_are_private_only_if_allowed(url, site, make_site, script):
    other = make_site({"/": page("Inside")})
    model = script(scrape(other.url()), tool("map", url=other.url()), scrape(url), format_output(COPPER))
    result = create_agent(restricted=True, allow=[site.origin]).run(
        f"Get it, see {other.url()}", urls=[other.url(), url]
    )
    assert result.data == COPPER
    assert all("private address" in said for said in model.heard[:2])
    assert other.requests == []


@pytest.mark.parametrize(
    "inputs",
    [
        {"files": ["notes.txt"]}, {"schema": Path("notes.txt")}, {"export_skill": "out"}, {"skills": ["mine"]},
        {"skills": [Path("mine")]}, {"model": Model("openai:x", "http://127.0.0.1/v1")}, {"max_steps": 999},
        {"subagents": [Subagent("a", "b", model=Model("openai:x"))]}, {"max_tokens": 10**9}, {"ignore_robots": True},
        {"secrets": {"HOME": "https://shop.example"}}, {"allow": ["http://127.0.0.1"]},
    ],
)  # fmt: skip
def test_a_stranger_cannot_name_paths_servers_or_variables(script, tmp_path, monkeypatch, inputs):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text('{"name": ""}')
    Path("mine").mkdir()
    Path("mine/SKILL.md").write_text("---\nname: mine\ndescription: Mine\n---\nText")
    model = script()
    with pytest.raises(Usage, match=r"does not take|There is no (playbook|input)"):
        create_agent(restricted=True).run("Get it", **inputs)
    assert model.requests == []


@pytest.mark.parametrize(
    ("inputs", "said"),
    [
        ({"urls": "https://shop.example/"}, "takes a list"),
        ({"format": "xml"}, "json, markdown or csv"),
        ({"schema": {"name": ""}, "columns": ["name"]}, "not both"),
        ({"columns": ["a", "a"]}, "name of its own"),
        ({"schema": {"$ref": "https://shop.example/s.json"}}, "inside the file"),
        ({"files": {"../up.txt": ""}}, "no folder"),
        ({"files": {"big.txt": b"x" * 10_000_001}}, "limit of 10 MB"),
        ({"skill_instructions": {"nope": "x"}}, "There are: competitor-analysis"),
        ({"subagents": [Subagent("a", "b", tools=["interact"])]}, "cannot have 'interact'"),
        ({"max_steps": 0}, "at least 1"),
    ],
)
def test_bad_input_is_told_before_anything_is_spent(script, inputs, said):
    model = script()
    with pytest.raises(Usage, match=said):
        create_agent().run("Get it", **inputs)
    assert model.requests == []


def test_an_agent_needs_no_model_until_it_runs():
    agent = create_agent()
    assert len(agent.playbooks) == 6
    with pytest.raises(Missing, match="No model is chosen"):
        agent.run("Get it")
