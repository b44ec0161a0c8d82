"""`wellworn plan`, `wellworn doctor`, .env, and the options of `explore` that go past a plain answer."""

import re

import pytest
from exploring import explore
from kettles import KETTLES, only, path_of, stock
from loopback import Reply
from model_servers import PROVIDERS
from scripted_model import ScriptedModel, extract, format_output, report, scrape, tool, tools_in

from wellworn.explorer.agent.doctor import run_checks

ORDER = "https://shop.example/order"  # The doctor makes this page up, and fetches nothing.
DOTENV = {"PYTHON_DOTENV_DISABLED": "0"}


def states(done):
    return {line.split()[1]: line.split()[0] for line in done.stdout.splitlines()}


def passing_the_code_on(request):
    return format_output({"code": re.search(r"Code: (\w+)", request["messages"][-1]["content"])[1]})


def model_finding():
    return next(finding for finding in run_checks() if finding.subject == "model")


def test_plan_reads_dotenv_asks_once_and_fetches_nothing(site, make_site, wellworn, tmp_path, home):
    model = ScriptedModel(make_site(), "1. Scrape the shop.")
    lines = [f"{name}={value}" for name, value in model.env.items()]
    (tmp_path / ".env").write_bytes(("\ufeff" + "\r\n".join(lines)).encode())
    done = wellworn(
        "plan",
        "List kettles",
        "--url",
        site.url(),
        "--skill",
        "e-commerce",
        env=DOTENV | {"OPENAI_API_KEY": "set"},
    )
    assert (done.returncode, done.stdout) == (0, "1. Scrape the shop.\n")
    assert "1 step, 100 tokens in" in done.stderr
    [request] = model.requests
    assert "tools" not in request
    assert "# Shops" in request["messages"][0]["content"]
    assert model.site.requests[0].headers["Authorization"] == "Bearer set"
    assert [*site.requests, *home.glob("traces")] == []


def test_doctor_with_all_set_up(script, make_site, wellworn):
    script(Reply({"error": {"message": "Busy"}}, 503), scrape(ORDER), passing_the_code_on)
    firecrawl = make_site({"/v2/team/credit-usage": {"success": True, "data": {"remainingCredits": 1200}}})
    done = wellworn("doctor", env={"FIRECRAWL_API_KEY": "fc-hidden", "FIRECRAWL_API_URL": firecrawl.origin})
    assert done.returncode == 0, done.stdout
    assert [states(done)[part] for part in ("keys", "model", "firecrawl")] == ["ok"] * 3
    assert "HTTP 503. Waiting" in done.stderr
    assert "1,200 credits" in done.stdout
    assert re.search(r"browser +(\S+ starts, as version \d|A browser is needed)", done.stdout)
    assert not re.search("fc-hidden|not-a-key", done.stdout)


@pytest.mark.parametrize(
    ("turn", "said"),
    [("Yes.", "made no tool call"), (Reply({"error": {"message": "No"}}, 401), "Check OPENAI_API_KEY")],
)
def test_doctor_says_what_fails(script, make_site, wellworn, turn, said):
    script(turn)
    firecrawl = make_site({"*": Reply({"success": False, "error": "Unauthorized"}, 401)})
    done = wellworn(
        "doctor",
        env={
            "WELLWORN_BROWSER": "absent",
            "FIRECRAWL_API_KEY": "fc-1",
            "FIRECRAWL_API_URL": firecrawl.origin,
        },
    )
    assert done.returncode == 78
    assert [part for part, state in states(done).items() if state == "failed"] == [
        "model",
        "firecrawl",
        "browser",
    ]
    assert said in done.stdout


@pytest.mark.parametrize("provider", PROVIDERS)
def test_doctor_has_two_turns_with_the_prompt_and_tools_of_explore(site, script, home):
    stock(site)
    model = script(scrape(ORDER), passing_the_code_on)
    assert model_finding().state == "ok"
    assert (len(model.requests), list(home.glob("traces/*"))) == (2, [])
    explore("Get it", urls=[site.url()], max_steps=1)
    _, probed, explored = model.requests
    assert (probed["messages"][0], tools_in(probed)) == (explored["messages"][0], tools_in(explored))


@pytest.mark.parametrize(
    ("turns", "said"),
    [
        (
            [Reply({"error": {"message": "reasoning_content is missing"}}, 400)],
            "reasoning_content is missing",
        ),
        ([format_output({"code": "K1"})] * 9, "did not pass on"),
    ],
)
def test_doctor_fails_a_model_that_fails_at_its_second_turn(script, turns, said):
    script(scrape(ORDER), *turns)
    finding = model_finding()
    assert (finding.state, said in finding.detail) == ("failed", True)


def test_doctor_fails_a_context_that_holds_no_page(script):
    script(scrape(ORDER), passing_the_code_on, provider="ollama").server.trained_context = 4_096
    finding = model_finding()
    assert (finding.state, "a context of 4,096 tokens" in finding.detail) == ("failed", True)


def test_explore_shows_workers_and_spend_and_keeps_files(site, script, wellworn, tmp_path):
    stock(site, per_page=4)
    url = site.url("/all")
    workers = {"Read the list": [scrape(url), extract(url, only(KETTLES[:3])), "Done."]}
    script(tool("spawn_agents", tasks=list(workers)), format_output("/data/all.json"), workers=workers)
    done = wellworn(
        "explore", "All kettles", "--url", url, "--columns", "name, price", "--save-files", "kept"
    )
    assert (done.returncode, done.stdout.splitlines()[:2]) == (0, ["name,price", "Copper kettle,349.5"])
    for line in (
        f"220 tokens  [worker-1] scrape {url}",
        "Saved 9 records",
        "[worker-1] done",
        "6 steps, 600 tokens in",
    ):
        assert line in done.stderr
    assert "Tin kettle" in (tmp_path / "kept" / "all.json").read_text()


def test_explore_prints_research_with_its_sources_and_exits_1(site, script, wellworn):
    stock(site)
    script(scrape(url := site.url(path_of(KETTLES[0]))), report("It is dear."))
    done = wellworn("explore", "Is it dear?", "--url", url, "--format", "markdown")
    assert (done.returncode, done.stdout) == (1, f"It is dear.\n\nSources:\n\n- <{url}>\n")
    assert "own words" in done.stderr
