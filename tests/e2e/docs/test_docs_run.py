"""Each page's `sh` and `python` blocks are run in order, in one folder, against stand-ins on loopback.

A page may take the skills `kettles`, `workflows/kettles` and `workflows/shop` for granted.
An `output` block is what the block before it prints, on stdout and stderr. With WRITE_OUTPUT=1, one that
differs is rewritten.
"""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import nullcontext, redirect_stdout
from pathlib import Path

import pytest
from bookshop import Bookshop
from chromium import chromium_or_skip
from firecrawl_stand_in import FirecrawlStandIn
from loopback import Site
from manual import PAGES, ROOT, blocks_of, commands_in, is_shown, name_of, replace_block
from scripted_model import ScriptedModel, extract, format_output, review, scrape
from served import Served
from stand_ins import LIST, PASSWORD, ROWS, SHOP, open_practice_shop

from wellworn.explorer import Given, learn
from wellworn.runtime import load_workflow

# These are only parsed, by test_docs_references.py.
NOT_RUN = re.compile(
    r"(\w+=\w+ )*(sudo|docker|pip|pipx|uv|git|make|pytest|python benchmarks)\b"  # installs, and the project's upkeep
    r"|wellworn (daemon(?!.*--once)|worker|serve|mcp|demo --serve)|python (app|examples/practice_shop)\.py"  # They never end.
    r"|wellworn rollback workflows/"  # shop.example does not change, so there is no heal to undo.
    r"|python3 -m venv|source "  # The tests' own environment is used.
    r"|export (\w+=\.\.\.|WELLWORN_(TOKEN|BROKER|DATABASE)=)"  # The stand-ins' are set.
)
SHELL = """set -euo pipefail
wellworn() { "$PYTHON" FORKED_CLI "$@"; }
python() { "$PYTHON" "$@"; }
curl() { command curl --fail-with-body "$@"; }
"""
# What a workflow's function takes from the rest of its script, where a page shows it alone.
SCRIPT = """from wellworn.runtime import *
KETTLES = Records(css(".product"), name=Field(css("h2")))
ORDERS = Records(css(".order"), number=Field(css(".number")))
"""
PRACTICE = "127.0.0.1:8000"
FILES = {("docs/monitors.md", "yaml"): "monitors.yaml", ("docs/learn.md", "json"): "examples.json"}


@pytest.fixture(scope="module")
def shop():
    with Site(SHOP) as site:
        yield site


@pytest.fixture(autouse=True)
def outside(make_site, monkeypatch):
    """The proxy for every address but loopback. Nothing may ask it."""
    proxy = make_site()
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.origin)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield
    assert [request.target for request in proxy.requests] == []


class Reader:
    """Follows one page."""

    def __init__(self, page, folder, shop, practice, make_site, monkeypatch, forked_cli):
        self.page, self.folder, self.make_site, self.monkeypatch = page, folder, make_site, monkeypatch
        self.shop, self.practice, self.python_so_far = shop, practice, {}
        self.preamble = SHELL.replace("FORKED_CLI", shlex.join(forked_cli))
        self.swaps = {
            re.escape(PRACTICE): practice.removeprefix("http://"),
            r"https://(shop|saas)\.example": shop.origin,
            r"\b(tgram|ntfys)://[^\s']+": f"json://127.0.0.1:{shop.port}/alerts",
            " --daemon": "",  # It never ends.
            r"\w+:MODEL_ID": "openai:scripted",
            "--skill kettles": f"--skill kettles --url {shop.origin}",  # The agent reaches loopback only if told.
        }
        self.code = "".join(code for _, code in blocks_of(page))
        self.set({"PYTHON": sys.executable, "PYTHONUNBUFFERED": "1", "SHOP_PASSWORD": PASSWORD})
        self.set({"SLACK_URL": f"json://127.0.0.1:{shop.port}/alerts"})
        monkeypatch.chdir(folder)
        self.model = ScriptedModel(make_site(), *[self._turn] * 20, reviewing=True)
        self.set(self.model.env)
        self.list_url = f"{practice if PRACTICE in self.code else shop.origin}/list"
        skill = learn([Given(self.list_url, ROWS[:2])])
        for name in ("kettles", "workflows/kettles", "workflows/shop"):
            if not re.search(rf'(--out |export_skill="){name}\b', self.code):
                skill.write(folder / name)
        shutil.copytree(ROOT / "examples", folder / "examples")
        if "books.example" in self.code:
            self.swaps[r"https://books\.example"] = Bookshop(make_site()).site.origin
        if "--fetcher firecrawl" in self.code:
            # It takes no private address, so the name stays, and the stand-in is the proxy for robots.txt.
            firecrawl = FirecrawlStandIn(site := make_site())
            firecrawl.pages["http://shop.example/list"] = LIST
            self.set(firecrawl.env | {"http_proxy": site.origin})
            self.swaps = {"https://": "http://"}

    def set(self, variables):
        for name, value in variables.items():
            self.monkeypatch.setenv(name, value)

    def _turn(self, request):
        if not request.get("tools"):
            return "1. Read the list."
        if code := re.search(r"Code: (\w+)", request["messages"][-1]["content"]):  # The doctor's page.
            return format_output({"code": code[1]})
        if "review with accept=true" in request["messages"][-1]["content"]:
            return review(accept=True)
        has_read = any(message["role"] == "tool" for message in request["messages"])
        return extract(self.list_url, ROWS[:3], is_answer=True) if has_read else scrape(self.list_url)

    def follow(self):
        serves = "localhost:3000" in self.code
        with Served(self.folder, allow=[self.shop.origin]) if serves else nullcontext() as api:
            if api:
                self.swaps[r"(http://)?localhost:3000"] = api.origin
                self.set({"WELLWORN_TOKEN": api.token})
            printed = None
            for index, (kind, code) in enumerate(blocks_of(self.page)):
                for pattern, stand_in in self.swaps.items():
                    code = re.sub(pattern, stand_in, code)
                if kind == "sh":
                    printed = self.shell(code)
                elif kind == "output":
                    self.compare(printed, code, index)
                elif kind == "python" and "@workflow" in code:
                    self.workflow(code)
                elif kind == "python":
                    printed = self.python(code)
                elif file := FILES.get((name_of(self.page), kind)):
                    Path(file).write_text(code, "utf-8")

    def shell(self, code):
        script = self.preamble + "\n".join(line for line in commands_in(code) if not NOT_RUN.match(line))
        done = subprocess.run(
            ["bash", "-c", script],
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        assert done.returncode == 0, f"{code}\n{done.stdout}"
        return done.stdout

    def python(self, code):
        with redirect_stdout(io.StringIO()) as printed:
            exec(code, self.python_so_far)
        return printed.getvalue()

    def compare(self, printed, shown, index):
        if is_shown(printed, shown):
            return
        assert os.environ.get("WRITE_OUTPUT"), f"The page shows:\n{shown}\nThis was printed:\n{printed}"
        replace_block(self.page, index, printed.replace(self.practice, f"http://{PRACTICE}"))

    def workflow(self, code):
        workflow = load_workflow(self.folder, code if "import " in code else SCRIPT + code)
        workflow.schema = {"minItems": len(ROWS)}
        assert workflow.run().problems == []


def skip_without_programs(code):
    for program in ("bash", "curl"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    if "run.render" in code or "wellworn doctor" in code:
        chromium_or_skip()


@pytest.fixture
def reader(tmp_path, shop, make_site, monkeypatch, forked_cli):
    with open_practice_shop() as practice:
        yield lambda page: Reader(page, tmp_path, shop, practice, make_site, monkeypatch, forked_cli)


def has_code(page):
    return any(kind in ("sh", "python") for kind, _ in blocks_of(page))


@pytest.mark.parametrize("page", list(filter(has_code, PAGES)), ids=name_of)
def test_a_page_can_be_followed(page, reader):
    skip_without_programs(page.read_text("utf-8"))
    reader(page).follow()


def test_a_command_that_fails_is_noticed(reader):
    with pytest.raises(AssertionError, match="no skill"):
        reader(ROOT / "README.md").shell("wellworn run nothing\nwellworn --help")


def test_output_that_is_not_printed_is_noticed(reader, tmp_path, monkeypatch):
    monkeypatch.delenv("WRITE_OUTPUT", raising=False)
    follower = reader(ROOT / "README.md")
    follower.page = tmp_path / "page.md"
    follower.page.write_text("```sh\necho 20.25\n```\n```output\n20.75\n```\n")
    with pytest.raises(AssertionError, match="The page shows"):
        follower.follow()


@pytest.mark.parametrize(
    ("shown", "fits"),
    [
        ("ok in 3 s\nhttp://127.0.0.1:8000/ 20.25\n", True),
        ("...\nhttp://... 20.25\n", True),
        ("ok ...\n", False),
        ("...\nhttp://127.0.0.1:8000/ 20.75\n", False),
        ("", False),
    ],
)
def test_only_times_ports_and_dots_are_wildcards(shown, fits):
    assert is_shown("ok   in 0.2 s\n\nhttp://127.0.0.1:41234/ 20.25\n", shown) == fits
