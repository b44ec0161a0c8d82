"""What `run` and `test` do for a CI job and at a terminal."""

import json
import os
import pty
import shutil
import subprocess
import sys
import tracemalloc
from contextlib import suppress

import pytest
from ironmonger import add_skill, records
from loopback import Reply
from markdown_it import MarkdownIt

from wellworn.runtime import Outcome
from wellworn.runtime.runner.job_summary import add_job_summary
from wellworn.runtime.runner.output import as_json, formatted, formatted_batch
from wellworn.runtime.runner.terminal import say


def test_each_run_adds_to_the_job_summary(site, tmp_path, wellworn):
    skill, env = add_skill(site, tmp_path / "shop"), {"GITHUB_STEP_SUMMARY": "summary.md"}
    assert json.loads(wellworn("run", skill, env=env).stdout) == records()
    assert wellworn("run", skill, env={"GITHUB_STEP_SUMMARY": "no/such.md"}).returncode == 0
    site["/list"] = Reply(status=404)
    assert wellworn("run", skill, env=env).returncode == 2
    summary = (tmp_path / "summary.md").read_text()
    for words in "shop: ok", "4 records, 1 request,", "shop: stale (gone)", "HTTP 404":
        assert words in summary


def test_the_words_of_a_page_stay_text_in_the_summary(tmp_path):
    problems = ["</code>\n\n# ![a](https://shop.example/a.png) <img src=x> " + "x" * 10**4] * 1000
    add_job_summary(file := tmp_path / "summary.md", None, Outcome("stale", problems=problems), 0)
    page = MarkdownIt().render(file.read_text())
    assert ("<img" in page, "<h1" in page, "980 more" in page, len(page) < 20_000) == (
        False,
        False,
        True,
        True,
    )


def test_the_words_of_a_page_give_the_runner_no_command(monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    say("a::b\n \xa0::add-mask::x\nsee ###[error]y")
    assert capsys.readouterr().err == "a::b\n \xa0: :add-mask::x\nsee ### [error]y\n"


def test_a_folder_of_skills_is_tested_to_its_end(site, tmp_path, wellworn):
    skill = add_skill(site, tmp_path / "all/c-good")
    site.close()
    assert wellworn("test", "all").returncode == 0
    (shutil.copytree(skill, tmp_path / "all/deep/changed") / "evidence/output.json").write_text("[]")
    assert wellworn("test", "all").returncode == 2
    (shutil.copytree(skill, tmp_path / "all/a-broken") / "workflow.py").unlink()
    done = wellworn("test", "all")
    assert done.returncode == 64
    for words in "usage: all/a-broken", "ok: all/c-good", "stale: all/deep/changed", "1 of 3 skills passed":
        assert words in done.stderr
    (tmp_path / "none").mkdir()
    assert wellworn("test", "none").returncode == 64


def test_a_batch_shows_progress_only_on_a_terminal(site, tmp_path, wellworn):
    (tmp_path / "rows.csv").write_text("url\n" + f"{site.url('/list')}\n" * 30)
    words = ["run", add_skill(site, tmp_path / "shop"), "--params", "rows.csv"]
    plain = wellworn(*words)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "wellworn.cli", *words]
    done = subprocess.run(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=terminal, text=True, check=True
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as file:
        while chunk := file.read(4096):
            shown += chunk
    assert (b"30/30" in shown, plain.stderr, done.stdout) == (True, "", plain.stdout)


def results(count):
    return (({"n": n}, Outcome(data=[{"text": f"{n:01000}"}])) for n in range(count))


@pytest.mark.parametrize("form", ["json", "jsonl", "csv"])
def test_a_batch_is_not_held_in_memory(form):
    tracemalloc.start()
    try:
        written, (_, peak) = (
            sum(map(len, formatted_batch(results(5000), form, {}))),
            tracemalloc.get_traced_memory(),
        )
    finally:
        tracemalloc.stop()
    assert peak < 1_500_000 < 5_000_000 < written


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_batch_as_json_is_one_indented_list(count):
    entries = [{"params": params, "status": "ok", "data": done.data} for params, done in results(count)]
    assert b"".join(formatted_batch(results(count), "json", {})) == as_json(entries)


@pytest.mark.parametrize("text", ["＝1+1", "-1+cmd|' /c x'!A1", "\n=1", "-E1", "+49 30 1234", "-1e5+A1"])
def test_formulas_stay_text_in_a_batch_as_csv(text):
    table = b"".join(formatted_batch([({"q": text}, Outcome(data={"a": text}))], "csv", {})).decode()
    assert table.count(f"'{text}") == 2


@pytest.mark.parametrize("value", [-5, -0.25, -1e-7, "-1349.50", "-12%", "-1.5E-3"])
def test_negative_numbers_stay_numbers(value):
    assert formatted({"a": value}, "csv", {}).split()[1].startswith(b"-")


def test_the_list_of_commands_loads_no_runtime(python):
    done = python("-X", "importtime", "-m", "wellworn.cli", "--help")
    assert (done.returncode, "Commands:" in done.stdout, "wellworn.runtime" in done.stderr) == (
        0,
        True,
        False,
    )
