"""`spawn_agents`: workers on one trace and one budget."""

import json
import threading

import pytest
from kettles import KETTLES, only, page, path_of, stock
from loopback import Reply
from model_servers import PROVIDERS
from scripted_model import ScriptedModel, extract, format_output, heard_in, report, scrape, tool, tools_in

from wellworn.compiler import Tokens
from wellworn.explorer import Model, Subagent, create_agent
from wellworn.explorer.agent import WorkerProgress


def spawn(*tasks):
    return tool("spawn_agents", tasks=list(tasks))


@pytest.fixture
def url(site):
    stock(site)
    return site.url(path_of(KETTLES[0]))


@pytest.mark.parametrize("keyed", [False, True])
def test_three_workers_lists_compile_into_one_skill(make_site, script, replayed, keyed):
    shares = {
        "ash": KETTLES[:5],
        "beech": KETTLES[5:],
        "cork": [k | {"price": k["price"] + 1} for k in KETTLES],
    }
    together, workers, urls = threading.Barrier(3), {}, []
    for name, share in shares.items():
        stock(shop := make_site(), share, per_page=3)
        urls.append(url := shop.url(f"/{name}"))
        shop[f"/{name}"] = lambda r, shop=shop: (
            together.broken or together.wait(60),
            shop.routes["/all"](r),
        )[-1]
        workers[f"Shop {name}"] = [scrape(url), extract(url, only(share[:2])), report("Listed.")]
    paths = {name: f"/data/{name}.json" for name in shares}
    model = script(spawn(*workers), format_output(paths if keyed else list(paths.values())), workers=workers)
    events = []
    result = create_agent().run("List all kettles", events.append, urls=urls)
    together.abort()
    whole = {name: only(share) for name, share in shares.items()}
    assert (
        replayed(result)
        == result.data
        == (whole if keyed else [row for rows in whole.values() for row in rows])
    )

    [said] = model.heard
    assert "/data/cork.json (9 records of name, price)" in said
    assert "Copper" not in json.dumps(model.asked("List all kettles"))
    assert {"interact", "spawn_agents", "format_output"}.isdisjoint(tools_in(model.asked("Shop ash")[0]))
    assert (result.usage.steps, len({tokens.worker for tokens in result.trace.all(Tokens)})) == (12, 4)
    last = [event for event in events if isinstance(event, WorkerProgress) and event.id == "worker-1"][-1]
    assert (last.status, last.steps, last.tokens, last.log[0]) == ("done", 3, 330, ("scrape", urls[0]))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_workers_single_records_are_checked_and_compile(site, url, script, replayed):
    urls, rows = [url, site.url(path_of(KETTLES[1]))], only(KETTLES[:2])
    workers = {
        "First": [
            scrape(urls[0]),
            report("Got", data=rows[0] | {"price": 5.55}),
            report("Got", data=rows[0]),
        ],
        "Second": [scrape(urls[1]), "It costs $42.25. " + "More words. " * 200],
    }
    model = script(spawn(*workers), format_output(["/data/worker-1.json", rows[1]]), workers=workers)
    result = create_agent().run("Get the prices", urls=urls)
    assert replayed(result) == rows
    assert "5.55 is not on any fetched page" in heard_in(model.asked("First")[-1])[-1]
    assert len(model.heard[0]) < 1_700
    assert len(result.files["/data/worker-2.md"]) > 2_000


def test_a_worker_that_fails_or_runs_on_does_not_end_the_run(url, script):
    workers = {"Endless": [scrape(url)] * 20, "Broken": [Reply({"error": {"message": "No"}}, status=400)]}
    model = script(spawn(*workers), format_output(only(KETTLES)[0]), workers=workers)
    assert create_agent().run("Get it", urls=[url]).skill
    assert len(model.asked("Endless")) == 10
    assert "1 step left" in heard_in(model.asked("Endless")[-1])[-1]
    assert "worker-1 failed. It ran out of steps" in model.heard[0]
    assert "worker-2 failed. The request to" in model.heard[0]


@pytest.mark.parametrize("limit", [{"max_steps": 9}, {"max_tokens": 20_000}])
def test_one_budget_holds_all_workers_and_leaves_room_for_the_answer(url, script, limit):
    workers = {f"Part {n}": [scrape(url)] * 20 for n in range(6)}
    model = script(spawn(*workers), format_output(only(KETTLES)[0]), workers=workers, counted=True)
    result = create_agent(**limit).run("Get it", urls=[url])
    assert result.skill
    assert 4 < len(model.requests + model.reviews) == result.usage.steps <= limit.get("max_steps", 25)
    assert result.usage.total_tokens <= limit.get("max_tokens", 10**6)


def test_too_many_workers_are_refused(url, script):
    model = script(spawn(*"abcdefg"), tool("spawn_agents"), spawn({"task": "Go", "agent": "nobody"}))
    create_agent(subagents=[Subagent("pricer", "Reads prices")]).run("Get it", urls=[url])
    assert "At most 6 workers" in model.heard[0]
    assert "wrong arguments" in model.heard[1]
    assert "There are: pricer" in model.heard[2]


def test_a_subagent_has_its_own_model_tools_playbooks_and_limit(url, script, make_site):
    own, cheap = ScriptedModel(make_site(), *[scrape(url)] * 9), ScriptedModel(make_site(), "Nothing.")
    model = script(spawn({"task": "Read", "agent": "pricer"}, "Plain"))
    pricer = Subagent(
        "pricer", "Reads prices", "Mind the small print.", Model("openai:own", own.site.url("/v1")), ["scrape"],
        ["pricing-tracker"], max_steps=3,
    )  # fmt: skip
    create_agent().run(
        "Get it", urls=[url], subagents=[pricer], subagent_model=Model("openai:cheap", cheap.site.url("/v1"))
    )
    assert "pricer: Reads prices" in model.requests[0]["messages"][0]["content"]
    assert [request["model"] for request in (*own.requests, *cheap.requests)] == ["own"] * 3 + ["cheap"]
    assert tools_in(own.requests[1]) == ["scrape", "report"]
    assert all(
        words in own.requests[0]["messages"][0]["content"] for words in ("Mind the small", "# Pricing pages")
    )
    assert "not-a-key" not in str([str(request.headers) for request in own.site.requests])


def test_a_worker_cannot_be_sent_to_an_address_that_nobody_gave(url, make_site, script):
    other = make_site({"/": page("Inside")})
    model = script(spawn(f"Visit {other.url()}"), workers={"Visit": [scrape(other.url()), "No."]})
    create_agent(allow=[other.origin]).run("Get it", urls=[url])
    assert "not from the task" in heard_in(model.asked("Visit")[-1])[0]
    assert other.requests == []
