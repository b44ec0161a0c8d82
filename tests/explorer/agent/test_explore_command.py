"""`wellworn explore`, through langchain-openai and a scripted model."""

import json
import signal
import subprocess
import sys
import threading
from importlib.util import find_spec

import pytest
from kettles import KETTLES, only, page, path_of, stock
from loopback import Reply
from scripted_model import format_output, scrape

COPPER = only(KETTLES)[0]


@pytest.fixture
def url(site):
    stock(site, per_page=4)
    return site.url(path_of(KETTLES[0]))


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_explore_then_replay_and_compile_with_no_model(url, site, script, wellworn, tmp_path, home):
    model = script(scrape(site.url("/all")), format_output(json.dumps(only(KETTLES[:3])), only_examples=True))
    (tmp_path / "shape.json").write_text('[{"name": "", "price": 0}]')
    done = wellworn("explore", f"All kettles ({site.url('/all')}).", "--schema", "shape.json")
    assert (done.returncode, json.loads(done.stdout)) == (0, only(KETTLES))
    [trace] = (home / "traces").iterdir()
    assert f"3 steps, 300 tokens in and 30 out. The trace is in {trace}" in done.stderr

    skill = tmp_path / "workflows" / "all-kettles"
    assert wellworn("compile", trace, "--out", "again/all-kettles").returncode == 0
    assert files_of(tmp_path / "again" / "all-kettles") == files_of(skill)
    assert json.loads(wellworn("run", skill).stdout) == only(KETTLES)
    assert len(model.requests) == 2


def test_a_summary_is_named_and_can_be_dropped(url, script, wellworn, tmp_path):
    answer = format_output(COPPER | {"verdict": "A fine buy"})
    (tmp_path / "shape.json").write_text('{"name": "", "price": 0, "verdict": ""}')
    command = "explore", "Judge it", "--url", url, "--schema", "shape.json", "--out", "skill"
    script(scrape(url), *[answer] * 9)
    done = wellworn(*command)
    assert (done.returncode, done.stdout) == (1, "")
    assert "verdict: 'A fine buy' is not on any fetched page" in done.stderr
    assert "--drop verdict" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["shape.json"]

    script(scrape(url), answer)
    done = wellworn(*command, "--drop", "verdict")
    assert (done.returncode, json.loads(done.stdout)) == (0, COPPER)


def test_an_answer_that_does_not_compile_is_still_printed(url, script, wellworn, tmp_path):
    script(scrape(url), format_output(COPPER))
    done = wellworn("explore", "Get it", "--url", url, "--param", "colour=teal")
    assert (done.returncode, json.loads(done.stdout)) == (1, COPPER)
    assert "changing it would change nothing" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "env", "code", "advice"),
    [
        ([], {}, 78, "Set WELLWORN_MODEL or pass --model"),
        (["--model", "openai:any"], {}, 78, "Set OPENAI_API_KEY"),
        (
            ["--model", "anthropic:any"],
            {},
            78,
            "API_KEY" if find_spec("langchain_anthropic") else "langchain-anthropic",
        ),
        (
            ["--model", "google:any"],
            {},
            78,
            "API_KEY" if find_spec("langchain_google_genai") else "google-genai",
        ),
        (["--model", "any"], {}, 64, "openai:ID"),
        (["--model", "openai:any"], {"OPENAI_BASE_URL": "nowhere"}, 64, "OPENAI_BASE_URL is no http"),
        (["--url", "shop"], {}, 64, "no http or https address"),
        (["--schema", "absent.json"], {}, 64, "absent.json"),
        (["--param", "Not a name=1"], {}, 64, "cannot be called"),
        (["--max-steps", "0"], {}, 64, "--max-steps"),
    ],
)
def test_bad_input_stops_before_any_fetch(url, site, wellworn, tmp_path, home, options, env, code, advice):
    done = wellworn("explore", "Get it", "--url", url, *options, env=env)
    assert (done.returncode, done.stdout) == (code, "")
    assert advice in done.stderr
    assert not [*site.requests, *tmp_path.iterdir(), *home.iterdir()]


def test_a_folder_in_use_stops_it_before_money_is_spent(url, script, wellworn, tmp_path):
    model = script()
    (tmp_path / "skill").mkdir()
    (tmp_path / "skill" / "workflow.py").touch()
    done = wellworn("explore", "Get it", "--url", url, "--out", "skill")
    assert (done.returncode, model.requests) == (64, [])
    assert "--force" in done.stderr


def test_a_refused_key_is_one_message_without_the_key(url, script, wellworn):
    script(Reply({"error": {"message": "Incorrect API key: not-a-key"}}, status=401))
    done = wellworn("explore", "Get it", "--url", url)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Check OPENAI_API_KEY" in done.stderr
    assert "not-a-key" not in done.stderr


def test_importing_the_explorer_does_not_import_langchain(python):
    code = "import sys, wellworn.cli.explore; print([m for m in sys.modules if m.startswith(('lang', 'openai'))])"
    assert python("-c", code).stdout == "[]\n"


def test_ctrl_c_stops_it_while_a_page_hangs(site, script, tmp_path):
    asked = threading.Event()
    site["/slow"] = lambda request: (asked.set(), site.closed.wait(), "")[-1]
    model = script(scrape(site.url("/slow")))
    command = [sys.executable, "-m", "wellworn.cli", "explore", site.url("/slow")]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:  # fmt: skip
        assert asked.wait(60)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert (process.returncode, len(model.requests)) == (130, 1)


def test_a_stale_skill_goes_back_to_the_agent(url, site, script, wellworn):
    model = script(scrape(url), format_output(COPPER))
    assert wellworn("explore", "Get the name and price", "--url", url, "--out", "skill").returncode == 0
    site[path_of(KETTLES[0])] = page(
        "<div><i>Kettle of copper, mark two</i><u>Yours for 377 dollars</u></div>", "Shop"
    )
    assert wellworn("run", "skill").returncode == 2
    assert len(model.requests) == 2

    fresh = {"name": "Kettle of copper, mark two", "price": 377}
    model.turns = [scrape(url), format_output(fresh)]
    assert "only proposed" in wellworn("heal", "skill").stderr  # It has another name.
    healed = wellworn("heal", "skill", "--accept")
    assert healed.returncode == 0, healed.stderr
    done = wellworn("run", "skill")
    assert (done.returncode, json.loads(done.stdout)) == (0, fresh)
    assert len(model.requests) == 4
