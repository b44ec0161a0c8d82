"""What goes back to the model, and what stops it."""

import json
import re

import pytest
from exploring import explore
from kettles import KETTLES, only, page, path_of, stock
from loopback import Reply
from model_servers import PROVIDERS
from scripted_model import Call, format_output, review, scrape

from wellworn.compiler import compile_trace, load_trace
from wellworn.runtime import Usage

COPPER = only(KETTLES)[0]
SCHEMA = {"type": "object", "properties": {"price": {"type": "number"}}, "required": ["name", "price"]}


@pytest.fixture
def url(site):
    stock(site)
    return site.url(path_of(KETTLES[0]))


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        (format_output(COPPER | {"price": 99.99}), "price: 99.99 is not on any fetched page"),
        (format_output(COPPER | {"price": "$349.50"}), "$.price: '$349.50' is not of type 'number'"),
        (format_output({"name": "Copper kettle"}), "'price' is a required property"),
        (format_output('{"name": "Copper kettle", '), "not valid JSON"),
        (format_output('{"name": "Copper kettle", "price": NaN}'), "not valid JSON"),
        (format_output(COPPER, where=["cheap"]), "is no condition"),
        (format_output(COPPER, aggregate="sum"), "needs `of`"),
        (Call("format_output", COPPER), "data: Field required"),
        (Call("format_output", '{"data": {"name": '), "not valid JSON"),
        ([scrape("ignored"), Call("scrape", "{")], "Nothing was run"),
        (Call("browse", {"query": "kettle"}), "not a valid tool"),
        ("The kettle costs $349.50.", "Only tool calls count"),
        ("", "Only tool calls count"),
    ],
)
def test_a_mistake_goes_back_with_its_reason(url, script, mistake, reason):
    model = script(scrape(url), mistake, format_output(COPPER, sort=None, top=None))
    explored = explore("Get the name and price", urls=[url], schema=SCHEMA)
    assert reason in model.heard[-1]
    assert (explored.skill.data, explored.problem, explored.usage.steps) == (COPPER, None, 4)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_every_provider_takes_the_history_that_mistakes_leave(url, script, provider):
    guess, written = (
        format_output({"name": "Alder", "price": 1210}),
        json.dumps({"name": "scrape", "arguments": {"url": url}}),
    )
    turns = [guess, "", [guess, scrape(url)], "Let me think.", written, Call("browse", {}), " "]
    if provider == "openai":  # The others' arguments are objects, which cannot be cut short.
        turns.append([scrape(url), Call("scrape", "{")])
    model = script(*turns, format_output(COPPER))
    explored = explore("Get it", urls=[url])
    assert (explored.data, explored.usage.steps) == (COPPER, len(turns) + 2), explored.problem
    first, *later = [(request["messages"][0], request["tools"]) for request in model.requests]
    assert later == [first] * len(turns)


@pytest.mark.parametrize("provider", ["gateway", "llama.cpp", "ollama"])
@pytest.mark.parametrize("answer", ["format_output", "extract", "report"])
def test_a_guess_before_any_page_becomes_a_scrape_and_leaves_the_history(url, script, answer):
    invented = [{"name": "Kettle A", "price": 45}]
    model = script(Call(answer, {"url": url, "records": invented, "data": invented}), format_output(COPPER))
    assert explore("Get it", urls=[url]).skill.data == COPPER
    assert "Copper kettle" in model.heard[0]
    assert "Kettle A" not in json.dumps(model.requests)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
def test_a_guess_in_a_signed_turn_stays_and_is_not_run(url, script):
    model = script([scrape(url), format_output({"name": "Alder", "price": 1210})], format_output(COPPER))
    assert explore("Get it", urls=[url]).skill.data == COPPER
    assert "before you saw the page" in model.heard[1]


def test_an_answer_from_memory_is_refused(script):
    model = script(*[format_output(COPPER)] * 9)
    explored = explore("Get it")
    assert (explored.skill, explored.data, len(model.requests)) == (None, None, 5)
    assert "No page was fetched" in explored.problem


def test_an_answer_in_the_same_turn_as_its_scrape_is_discarded(url, script):
    model = script([scrape(url), format_output({"name": "Alder", "price": 1210})], format_output(COPPER))
    assert explore("Get it", urls=[url]).skill.data == COPPER
    assert [call["function"]["name"] for call in model.requests[1]["messages"][2]["tool_calls"]] == ["scrape"]


@pytest.mark.parametrize(
    "written", [COPPER, {"data": COPPER}, {"name": "format_output", "arguments": {"data": COPPER}}]
)
def test_a_call_that_is_twice_written_as_text_is_taken_and_checked(url, script, written):
    right = f"Here it is: {json.dumps(written)} Anything else?"
    model = script(scrape(url), *[right.replace("349.5", "7.77")] * 2, right, right)
    assert explore("Get it", urls=[url]).skill.data == COPPER
    assert "7.77 is not on any fetched page" in model.heard[2]


def test_a_field_that_the_agent_gives_up_is_named(url, script):
    script(scrape(url), format_output(COPPER | {"summary": "Shiny"}), format_output(COPPER))
    assert "left out summary" in explore("Sum it up", urls=[url]).skill.notes[0]


def test_a_site_that_the_agent_gives_up_is_named(url, make_site, script):
    gone = make_site().url()
    script(scrape(url), scrape(gone), format_output(COPPER))
    assert f"The skill reads nothing from {gone}." in explore("Compare", urls=[url, gone]).skill.notes


def test_a_model_that_only_talks_is_stopped_and_quoted(url, script):
    model = script(*["The shop wants a login."] * 9)
    assert "The shop wants a login." in explore("Get it", urls=[url]).problem
    assert len(model.requests) == 4


def test_the_step_limit_counts_every_request(url, script):
    model = script(*[scrape(url), "Let me think."] * 9)
    explored = explore("Get it", urls=[url], max_steps=5)
    assert "limit of 5 steps" in explored.problem
    assert (len(model.requests), explored.usage.input_tokens, explored.usage.output_tokens) == (5, 500, 50)


def test_an_answer_on_the_last_step_counts(url, script):
    script(scrape(url), [format_output(COPPER), format_output({"name": "Other"})])
    assert explore("Get it", urls=[url], max_steps=2).skill.data == COPPER


def test_no_request_is_made_that_would_pass_the_token_limit(url, script):
    model = script(*[scrape(url)] * 49)
    explored = explore("Get it", urls=[url], max_tokens=3_000)
    assert "limit of 3,000 tokens" in explored.problem
    assert model.requests
    assert explored.usage.total_tokens <= 3_000


def test_a_server_that_reports_no_usage_is_still_counted(url, script):
    script(*[Reply({"choices": [{"index": 0, "message": {"role": "assistant", "content": "Hm."}}]})] * 4)
    assert explore("Get it", urls=[url]).usage.input_tokens > 400


@pytest.mark.parametrize(
    "reply", [Reply({"error": {"message": "No such model"}}, status=404), Reply("<h1>Hello</h1>")]
)
def test_a_failing_model_server_is_a_problem_and_no_crash(url, script, reply):
    script(scrape(url), reply)
    explored = explore("Get it", urls=[url])
    assert explored.problem.startswith("The request to openai:scripted failed")
    assert "Check" in explored.problem


def test_the_briefing_reaches_the_model_and_not_the_trace(url, script):
    model = script(scrape(url), format_output(COPPER))
    explored = explore("Get it", urls=[url], briefing="It was under the heading.")
    assert "under the heading" in json.dumps(model.requests[0])
    assert "under the heading" not in (explored.trace.folder / "trace.jsonl").read_text()


def test_an_empty_task_is_wrong_usage():
    with pytest.raises(Usage, match="The task is empty"):
        explore(" ")


@pytest.fixture
def doubtful(site):
    """Two prices that are the same in the first records, and differ in the last."""
    rows = [("Copper", 30, 30), ("Glass", 45, 45), ("Iron", 52, 52), ("Tin", 18, 14)]
    items = "".join(
        f'<li><h2>{n}</h2><p class="shop">${a}</p><p class="club">${b}</p></li>' for n, a, b in rows
    )
    site["/"] = page(f"<ul>{items}</ul>")
    examples = [{"name": name, "cost": cost} for name, cost, _ in rows[:3]]
    return scrape(site.url()), format_output(examples, only_examples=True)


@pytest.mark.parametrize("right", [14, 18])
def test_the_compilers_question_goes_to_the_model(site, script, doubtful, right):
    def pick(request):
        place = re.search(rf"{right} from \[(\d+)\]", request["messages"][-1]["content"])[1]
        return review(field="cost", place=int(place))

    script(*doubtful, pick, reviewing=True)
    explored = explore("List the costs", urls=[site.url()])
    assert (explored.skill.data[-1], explored.skill.questions) == ({"name": "Tin", "cost": right}, [])
    assert compile_trace(load_trace(explored.trace.folder)).script == explored.skill.script


@pytest.mark.parametrize("reply", [review(accept=True), Reply(status=400)])
def test_an_unanswered_question_does_not_block_the_skill(site, script, doubtful, reply):
    model = script(*doubtful, reply, reviewing=True)
    explored = explore("List the costs", urls=[site.url()])
    assert (len(explored.skill.questions), explored.problem, len(model.requests)) == (1, None, 3)
