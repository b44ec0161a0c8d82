"""The routes that clients of Firecrawl web-agent's API use."""

import json

import pytest
from lamps import LAMPS, TASK, learned, reading, stock
from loopback import Reply
from scripted_model import format_output, report, scrape, tool, tools_in

from wellworn.runtime import load_workflow
from wellworn.server import replies


def test_a_run_gives_the_data_as_a_string_with_its_steps_and_usage(api, model, site):
    model.turns += reading(site)
    answer = api.post("/v1/run", json={"prompt": TASK, "urls": [site.url()], "format": "json"}).json()
    assert json.loads(answer["data"]) == LAMPS
    assert (answer["format"], answer["model"], answer["sources"]) == ("json", "openai:scripted", [site.url()])
    assert answer["usage"] == {
        "inputTokens": 200,
        "outputTokens": 20,
        "totalTokens": 220,
        "steps": 2,
        "credits": 0,
    }
    assert isinstance(answer["durationMs"], int)
    first = answer["steps"][0]
    assert first["toolCalls"] == [{"name": "scrape", "input": {"url": site.url()}}]
    assert "Brass lamp" in first["toolResults"][0]["output"]["text"]
    assert answer.keys().isdisjoint({"exportedSkill", "problem"})
    assert not api.workflows.exists()


def test_columns_give_csv_and_a_schema_reaches_the_model(api, model, site):
    model.turns += reading(site) * 2
    asked = {"prompt": TASK, "urls": [site.url()]}
    answer = api.post("/v1/run", json=asked | {"columns": ["price", "name"]}).json()
    assert answer["data"].splitlines()[:2] == ["price,name", "149.5,Brass lamp"]
    row = {"type": "object", "properties": {"price": {"type": "number", "description": "with tax"}}}
    answer = api.post(
        "/v1/run", json=asked | {"schema": {"type": "array", "items": row}, "format": "markdown"}
    ).json()
    assert "| Brass lamp | 149.5 |" in answer["data"]
    assert "with tax" in json.dumps(model.requests[-1])


def test_an_exported_skill_is_kept_under_a_name_of_its_own_and_replays(api, model, site):
    model.turns += reading(site) * 2
    asked = {"prompt": TASK, "urls": [site.url()], "exportSkill": True}
    first, second = (api.post("/v1/run", json=asked).json()["exportedSkill"] for _ in range(2))
    assert second["name"] == first["name"] + "-2"
    folder = api.workflows / second["name"]
    for key, file in {"skillMd": "SKILL.md", "workflow": "workflow.py", "schema": "schema.json"}.items():
        assert second[key] == (folder / file).read_text()
    assert load_workflow(folder).run({}).data == LAMPS


def test_the_answer_outlives_a_folder_that_cannot_be_written(serve, model, site, tmp_path):
    (tmp_path / "file").touch()
    api = serve(allow=[site.origin], workflows=tmp_path / "file" / "workflows")
    model.turns += reading(site)
    response = api.post("/v1/run", json={"prompt": TASK, "urls": [site.url()], "exportSkill": True})
    assert "could not keep the skill" in response.json()["problem"]
    assert "def " in response.json()["exportedSkill"]["workflow"]
    assert str(tmp_path) not in response.text


def test_a_stream_tells_each_step_and_ends_with_the_answer(api, model, site):
    model.turns += reading(site)
    events = api.events(
        "/v1/run", {"prompt": TASK, "urls": [site.url()], "stream": True, "exportSkill": True}
    )
    assert {event["type"] for event in events} == {"tool-call", "tool-result", "usage", "done"}
    call = next(event for event in events if event["type"] == "tool-call")
    assert (call["name"], call["toolName"], call["input"]) == ("scrape", "scrape", {"url": site.url()})
    done = events[-1]
    assert (done["type"], json.loads(done["data"]), len(done["steps"])) == ("done", LAMPS, 3)
    assert done["usage"] == [event for event in events if event["type"] == "usage"][-1]["usage"]
    assert (api.workflows / done["exportedSkill"]["name"] / "workflow.py").is_file()


def test_a_models_words_cannot_forge_an_event(api, model, site):
    stock(site)
    words = 'Lamps.\n\ndata: {"type": "error"}\n\nThe end.'
    model.turns += [scrape(site.url()), words, report("Four lamps are sold.", sources=[site.url()])]
    events = api.events("/v1/run", {"prompt": "What is sold?", "urls": [site.url()], "stream": True})
    assert {"type": "text", "content": words} in events
    assert "error" not in [event["type"] for event in events]


def test_a_silent_stream_is_kept_alive(api, model, monkeypatch):
    monkeypatch.setattr(replies, "KEEP_ALIVE_SECONDS", 0.01)
    model.turns.append(lambda _: model.site.closed.wait(60) and "Late.")
    with api.stream("POST", "/v1/run", json={"prompt": TASK, "stream": True}) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        assert next(response.iter_lines()).startswith(":")


def test_a_run_with_no_answer_is_an_error_that_tells_what_was_spent(api, model, site):
    stock(site)
    model.turns += [scrape(site.url())] * 2
    asked = {"prompt": TASK, "urls": [site.url()], "maxSteps": 1}
    response = api.post("/v1/run", json=asked)
    assert (response.status_code, response.json()["usage"]["totalTokens"]) == (422, 110)
    assert "Raise it with maxSteps" in response.json()["error"]
    assert "--" not in response.json()["error"]
    assert api.events("/v1/run", asked | {"stream": True})[-1] == {"type": "error", **response.json()}


def test_a_limit_above_the_servers_is_lowered_to_it(serve, model, site):
    stock(site)
    model.turns += [scrape(site.url())] * 5
    api = serve(allow=[site.origin], max_steps=2)
    asked = {"prompt": TASK, "urls": [site.url()], "maxSteps": 200, "maxTokens": 10**9}
    assert api.post("/v1/run", json=asked).json()["usage"]["steps"] == len(model.requests) == 2


@pytest.mark.parametrize(
    "named", ["openai:org/small-1.5:latest", {"provider": "openai", "model": "org/small-1.5:latest"}]
)
def test_a_caller_picks_the_model_by_name(api, model, named):
    model.turns.append("1. Open the shop.")
    answer = api.post("/v1/plan", json={"prompt": TASK, "model": named, "urls": None}).json()
    assert (answer["plan"], answer["usage"]["steps"]) == ("1. Open the shop.", 1)
    assert model.requests[0]["model"] == "org/small-1.5:latest"


def test_subagents_get_their_model_tools_and_instructions(api, model, site):
    stock(site)
    seen = []
    model.workers["Read the lamps"] = [
        scrape(site.url()),
        lambda _: seen.append(api.get("/v1/workers/progress").json()) or report("Four lamps."),
    ]
    model.turns += [
        tool("spawn_agents", tasks=[{"task": f"Read the lamps at {site.url()}", "agent": "reader"}])
    ]
    model.turns += [format_output(LAMPS)]
    reader = {"id": "reader", "name": "Shop reader", "description": "Reads shops", "instructions": "Be thrifty.", "tools": ["scrape", "interact"]}  # fmt: skip
    asked = {"prompt": TASK, "urls": [site.url()], "subAgents": [reader], "subAgentModel": "openai:cheap"}
    events = api.events("/v1/run", asked | {"stream": True, "progress": True})
    sent = model.asked("Read the lamps")[0]
    assert (sent["model"], "Be thrifty." in json.dumps(sent)) == ("cheap", True)
    assert {"scrape", "map"} & set(tools_in(sent)) == {"scrape"}
    [(name, worker)] = seen[0].items()
    assert (worker["id"], worker["status"]) == (name, "running")
    assert worker["stepLog"] == [{"tool": "scrape", "detail": site.url()}]
    assert [event["status"] for event in events if event["type"] == "worker"][-1] == "done"
    assert events[-1]["usage"]["steps"] == 4


def test_playbooks_and_kept_skills_are_listed_and_load_by_name(api, model, site):
    model.turns += [*reading(site), "A plan."]
    name = api.post("/v1/run", json={"prompt": TASK, "urls": [site.url()], "exportSkill": True}).json()["exportedSkill"]["name"]  # fmt: skip
    playbook, *_, kept = listed = api.get("/v1/skills").json()
    assert all(each.keys() == {"name", "description", "category", "resources"} for each in listed)
    assert (kept["name"], kept["category"]) == (name, "compiled")
    words = {name: "Mind the sale.", playbook["name"]: "Mind the tax."}
    api.post("/v1/plan", json={"prompt": "Lamps", "skills": list(words), "skillInstructions": words})
    sent = json.dumps(model.requests[-1])
    assert all(part in sent for part in (site.url(), *words.values()))


@pytest.mark.parametrize("stream", [False, True])
def test_bad_input_is_a_400_that_names_the_field_and_spends_nothing(api, model, stream):
    cases = [
        ({"prompt": None}, "prompt is required"),
        ({"prompt": "  "}, "task is empty"),
        ({"prompt": "x" * 100_001}, "longer than"),
        ({"urls": "https://shop.example/"}, "urls"),
        ({"urls": ["shop"]}, "no http or https address"),
        ({"format": "xml"}, "format"),
        ({"maxSteps": 0}, "maxSteps"),
        ({"maxSteps": True}, "maxSteps"),
        ({"max_steps": 3}, "max_steps is not taken"),
        ({"model": {"provider": "gateway", "model": "x"}}, "anthropic:ID"),
        ({"schema": {"type": "object", "properties": {"a": {"type": "text"}}}}, "not a valid JSON Schema"),
        ({"schema": {"a": ""}, "columns": ["a"]}, "not both"),
        ({"skills": ["juggling"]}, "no playbook"),
        ({"subAgents": [{"id": "a", "description": ""}] * 2}, "id of its own"),
    ]
    for change, words in cases:
        response = api.post("/v1/run", json={"prompt": TASK, "stream": stream} | change)
        assert (response.status_code, words in response.json()["error"]) == (400, True), response.text
    assert not model.requests


def test_health_says_whether_the_agent_is_ready_and_tells_a_stranger_nothing(api, monkeypatch):
    assert api.stranger.get("/").json() == {"status": "ok"}
    health = api.get("/").json()
    assert (health["model"], health["keys"], health["ready"]) == ("openai:scripted", ["openai"], True)
    monkeypatch.delenv("WELLWORN_MODEL")
    assert "No model is chosen" in api.get("/").json()["problem"]
    response = api.post("/v1/run", json={"prompt": TASK})
    assert (response.status_code, response.json()["reason"]) == (424, "missing")


def test_a_models_failure_is_told_without_its_key_or_address(api, model):
    said = f"Bad key {model.env['OPENAI_API_KEY']} at {model.env['OPENAI_BASE_URL']}"
    model.turns.append(Reply({"error": {"message": said}}, status=401))
    response = api.post("/v1/plan", json={"prompt": TASK})
    assert (response.status_code, "Bad key" in response.text) == (422, True)
    assert model.env["OPENAI_API_KEY"] not in response.text
    assert model.site.origin not in response.text


def test_the_base_address_of_web_agents_spec_works_and_is_guarded(api, model, site):
    model.turns += reading(site)
    asked = {"prompt": TASK, "urls": [site.url()], "model": {"provider": "openai", "model": "scripted"}}
    assert api.stranger.post("/api/v1/run", json=asked).status_code == 401
    assert json.loads(api.post("/api/v1/run", json=asked).json()["data"]) == LAMPS


def test_a_refusal_speaks_of_json_and_not_of_options(api, site):
    stock(site)
    assert learned(api, site.url()).is_success
    assert api.post("/v1/run", json=[1]).json()["error"] == "The body must be a JSON object."
    assert '"every": "15m"' in api.post("/v1/monitors", json={"skill": "lamps"}).json()["error"]
