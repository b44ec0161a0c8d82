"""Fixtures for every test: loopback sites, a clean environment, and the command line."""

import gc
import os
import subprocess
import sys
from contextlib import ExitStack

import fork_server
import pytest
from loopback import Site
from scripted_model import ScriptedModel

SETTINGS = (
    "GITHUB_",
    "TAVILY_",
    "DDGS_",
    "WELLWORN_",
    "OPENAI_",
    "ANTHROPIC_",
    "GOOGLE_",
    "GEMINI_",
    "FIRECRAWL_",
    "LANGCHAIN_",
    "LANGSMITH_",
)


def pytest_collection_modifyitems(items):
    """The server's tests are the longest. Begun last, they would run on while the other workers stand idle."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/server/"))


def pytest_collection_finish():
    """The libraries that tests import are a large heap, which the collector need not search again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


def is_setting(name):
    return name.startswith(SETTINGS) or name.lower().endswith("_proxy")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """$WELLWORN_HOME, empty. No test sees the developer's history, keys or proxy."""
    for name in list(os.environ):
        if is_setting(name):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WELLWORN_HOME", str(folder))
    monkeypatch.setenv("WELLWORN_SEARCH", "off")
    monkeypatch.setenv("PYTHON_DOTENV_DISABLED", "1")
    return folder


@pytest.fixture
def make_site():
    """Starts one more site, on an origin of its own."""
    with ExitStack() as stack:
        yield lambda routes=None, **options: stack.enter_context(Site(routes, **options))


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture
def provider():
    """The stand-in that `script` starts. To run a test against others, parametrize it by this name."""
    return "gateway"


@pytest.fixture
def script(make_site, monkeypatch, provider):
    """Starts a model that takes these turns, and points this process and its children at it.

    A request that breaks a rule of the model's service fails the test, also where the agent gets over the refusal.
    """
    started = []

    def start(*turns, provider=provider, **options):
        started.append(model := ScriptedModel(make_site(), *turns, provider=provider, **options))
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        return model

    yield start
    assert [fault for model in started for fault in model.server.faults] == []


@pytest.fixture
def model(script):
    """A model with no turns yet."""
    return script()


@pytest.fixture
def python(tmp_path):
    """Runs Python in the test's folder and returns the finished process. A traceback fails the test."""

    def run(*args, env=None, cwd=tmp_path, input="", timeout=120):
        done = subprocess.run(
            [sys.executable, *map(str, args)],
            env={**os.environ, **(env or {})},
            cwd=cwd,
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
            check=False,
        )
        assert "Traceback (most recent call last)" not in done.stdout + done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def forked_cli():
    """Python's arguments that do what `-m wellworn.cli` does, in a fork of a process that has the imports done."""
    with fork_server.started({name: os.environ[name] for name in os.environ if not is_setting(name)}) as args:
        yield args


@pytest.fixture
def wellworn(python, forked_cli):
    """Runs the command line: `wellworn("run", skill, env={...}).returncode`.

    To test imports, start-up or a $PYTHON... variable, use `python("-m", "wellworn.cli", ...)`.
    """
    return lambda *args, **options: python(*forked_cli, *args, **options)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skip_in_ci((yield))


def _no_skip_in_ci(report):
    """CI installs all that the tests need, so a skip there is a test that has silently stopped running."""
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped when $CI is set. {report.longrepr[-1]}"
    return report
