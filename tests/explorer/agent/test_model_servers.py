"""Which API a server is asked by, and what the agent finds out about its model."""

import pytest
from exploring import explore
from kettles import KETTLES, only, page, path_of, stock
from loopback import Reply
from model_servers import PROVIDERS, REASONING_GATEWAYS
from scripted_model import format_output, scrape

from wellworn.explorer.agent import models

COPPER = only(KETTLES)[0]


@pytest.fixture
def url(site):
    stock(site)
    return site.url(path_of(KETTLES[0]))


@pytest.fixture
def model(script, url):
    return script(scrape(url), format_output(COPPER))


def explored(url):
    result = explore("Get the name and price", urls=[url])
    assert result.skill, result.problem
    return result


def posted(model):
    return [request.path for request in model.site.requests if request.method == "POST"]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_explore_makes_a_skill_that_replays(url, model, replayed):
    assert replayed(explored(url)) == COPPER


@pytest.mark.parametrize("server", [None, "", "https://api.openai.com/v1"])
def test_openai_itself_is_set_up_for_responses(monkeypatch, server):
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
    if server is not None:
        monkeypatch.setenv("OPENAI_BASE_URL", server)
    client = models.chat_model("openai:any").model
    assert (client.use_responses_api, client.root_async_client.base_url.host) == (True, "api.openai.com")


@pytest.mark.parametrize("provider", ["openai"])
def test_openai_itself_is_asked_only_by_responses_and_stores_nothing(url, model, monkeypatch):
    monkeypatch.setattr(models, "_OPENAI_HOST", "127.0.0.1")
    explored(url)
    assert model.site.visited == ["/v1/responses"] * 3
    assert [sent["store"] for sent in model.server.sent] == [False] * 3
    assert "reasoning" in [item["type"] for item in model.server.sent[1]["input"]]


@pytest.mark.parametrize("provider", ["openai"])
@pytest.mark.parametrize("has_route", [True, False])
def test_a_server_that_refuses_chat_completions_is_asked_by_responses_from_then_on(url, model, has_route):
    if not has_route:
        del model.site["/v1/chat/completions"]
    assert explored(url).usage.steps == 3
    assert posted(model) == ["/v1/chat/completions", *["/v1/responses"] * 3]


def test_with_no_responses_route_the_first_refusal_is_told(url, script):
    script(Reply({"error": {"message": "No model of that name"}}, 400))
    assert "No model of that name" in explore("Get it", urls=[url]).problem


@pytest.mark.parametrize("unknown", [Reply(status=404), Reply(status=501), "<h1>Hello</h1>", {"data": 3}])
def test_a_model_behind_a_local_gateway_is_not_taken_for_a_small_one(url, script, unknown):
    model = script(scrape(url), "I will call 'format_output'.", format_output(COPPER))
    model.site["*"] = unknown
    explored(url)
    assert posted(model) == ["/v1/chat/completions"] * 4
    assert {name for request in model.requests for name in request} == {
        "model",
        "messages",
        "tools",
        "stream",
    }


@pytest.mark.parametrize("provider", REASONING_GATEWAYS)
def test_a_gateway_gets_the_reasoning_back_after_a_guess_and_prose(url, script):
    model = script([scrape(url), format_output({"name": "Alder"})], "Let me think.", format_output(COPPER))
    assert (explored(url).data, model.server.faults) == (COPPER, [])


@pytest.mark.parametrize("provider", REASONING_GATEWAYS)
def test_a_gateway_takes_the_history_that_compaction_leaves(url, script, monkeypatch):
    monkeypatch.setenv("WELLWORN_CONTEXT", "2000")
    model = script(scrape(url), scrape(url), "Notes.", format_output(COPPER))
    assert (explored(url).data, model.server.faults) == (COPPER, [])
    assert "earlier turns were cut" in model.requests[3]["messages"][1]["content"]


@pytest.mark.parametrize("provider", ["openrouter"])
def test_claude_behind_a_gateway_is_asked_to_cache(url, model, monkeypatch):
    monkeypatch.setenv("WELLWORN_MODEL", "openai:anthropic/claude-any")
    explored(url)
    system, task, _, result = (message["content"] for message in model.server.sent[1]["messages"])
    assert ["cache_control" in parts[0] for parts in (system, task, result)] == [True, False, True]


def test_a_passing_error_in_the_body_of_a_200_is_tried_again(url, script):
    script(Reply({"error": {"code": 502, "message": "Provider down"}}), scrape(url), format_output(COPPER))
    assert explored(url).data == COPPER


@pytest.mark.parametrize("provider", ["llama.cpp"])
def test_a_model_that_llama_cpp_runs_is_taken_for_small(url, model):
    explored(url)
    assert (model.requests[0]["max_completion_tokens"], model.requests[0]["parallel_tool_calls"]) == (
        4_096,
        False,
    )


@pytest.mark.parametrize(
    "listed",
    [{"owned_by": "llamacpp", "meta": {"n_ctx": 2_000}}, {"max_model_len": 2_000}, {"context_length": 2_000}],
)
def test_a_context_in_the_list_of_models_is_kept_to(url, script, listed):
    model = script(scrape(url), scrape(url), "Notes.", format_output(COPPER))
    model.site["/v1/models"] = {
        "data": [{"id": "other", "context_length": 900_000}, {"id": "scripted", **listed}]
    }
    explored(url)
    assert "earlier turns were cut" in model.requests[3]["messages"][1]["content"]


def test_a_gateway_under_a_path_is_sent_only_turns(url, model, monkeypatch):
    model.site["/team/v1/chat/completions"] = model.site.routes["/v1/chat/completions"]
    monkeypatch.setenv("OPENAI_BASE_URL", model.site.url("/team/v1"))
    explored(url)
    assert {request.path for request in model.site.requests} == {"/team/v1/chat/completions"}


@pytest.mark.parametrize("provider", ["ollama"])
class TestOllama:
    @pytest.mark.parametrize(
        ("trained", "parameters", "loaded", "given", "context"),
        [
            (131_072, "", 4_096, "", 16_384),
            (8_192, "", 4_096, "", 8_192),
            (131_072, "stop x\nnum_ctx      40000", 4_096, "", 40_000),
            (131_072, "", 65_536, "", 65_536),
            (131_072, "", 65_536, "9000", 9_000),
            (32_768, "", 4_096, "100000", 32_768),
        ],
    )
    def test_its_context_and_a_cap_are_asked_for(
        self, url, model, monkeypatch, trained, parameters, loaded, given, context
    ):
        monkeypatch.setenv("WELLWORN_CONTEXT", given)
        model.server.trained_context = trained
        model.server.shown["parameters"] = parameters
        model.server.loaded = [{"name": "scripted:latest", "context_length": loaded}]
        explored(url)
        assert [sent["options"] for sent in model.server.sent] == [
            {"num_ctx": context, "num_predict": 4_096}
        ] * 3

    def test_a_prompt_that_it_would_cut_is_not_sent(self, site, script):
        site["/"] = page("<p>" + "Kettles boil water. " * 900)
        model = script(scrape(site.url()), format_output(COPPER))
        model.server.trained_context = 3_000
        assert "has a context of 3,000" in explore("Get it", urls=[site.url()]).problem
        assert len(model.requests) == 1

    def test_its_cloud_models_are_not_small(self, url, model):
        model.server.shown["remote_host"] = "https://ollama.com:443"
        explored(url)
        assert model.server.sent[0]["options"] == {"num_predict": 8_192}

    def test_a_model_that_it_lacks_is_named(self, url, model, monkeypatch):
        monkeypatch.setenv("WELLWORN_MODEL", "openai:absent")
        assert "model 'absent' not found" in explore("Get it", urls=[url]).problem
