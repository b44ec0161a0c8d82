"""Explore a program's tasks, change its data, and judge what their skills then give."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

from judge import VERDICTS, Run, Verdict, judge
from program import Program, Record
from prompts import PROMPTS, Prompt

# Gives the variables that name the model for one task on the site at an origin.
Model = Callable[[Prompt, str], AbstractContextManager[Mapping[str, str]]]

_RECORDS = 12
_ROUNDS = 4


@dataclass
class Result:
    """`calls` are the model's, as JSON, with `{origin}` for the site."""

    name: str
    skill: Path
    tokens: int
    calls: str
    verdicts: list[tuple[Verdict, str]] = field(default_factory=list[tuple[Verdict, str]])

    @property
    def worst(self) -> tuple[Verdict, str]:
        return max(self.verdicts, key=lambda verdict: VERDICTS.index(verdict[0]))


def results(program: str, model: Model, wellworn: list[str] | None = None) -> list[Result]:
    """Takes a process of its own, as a program may set Django up."""
    wellworn = wellworn or [sys.executable, "-m", "wellworn.cli"]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=f"tasks-{program}-")))
        site: Program = import_module(f"programs.{program}").Site(folder, Random(program), stack)
        site.start()
        for _ in range(_RECORDS):
            site.add(site.content.title())
        site.records()
        explored = [_explore(wellworn, prompt, site, model) for prompt in PROMPTS[program]]
        for _ in range(_ROUNDS):
            records = site.records()
            for prompt, result in zip(PROMPTS[program], explored, strict=True):
                if result.skill.exists():
                    result.verdicts.append(_judge(_run(wellworn, result.skill), prompt, records))
            _change(site, records)
        return explored


def _explore(wellworn: list[str], prompt: Prompt, site: Program, model: Model) -> Result:
    home, skill = site.folder / f"{prompt.name}-home", site.folder / prompt.name
    options = ["--url", site.origin + prompt.path, "--columns", prompt.columns, "--out", str(skill)]
    with model(prompt, site.origin) as settings:
        done = _call([*wellworn, "explore", prompt.words, *options], home, settings)
    events = [
        json.loads(line) for file in home.rglob("trace.jsonl") for line in file.read_bytes().splitlines()
    ]
    tokens = sum(event["input"] + event["output"] for event in events if event["type"] == "tokens")
    calls = [[event["tool"], json.loads(event["arguments"])] for event in events if event["type"] == "call"]
    result = Result(prompt.name, skill, tokens, json.dumps(calls).replace(site.origin, "{origin}"))
    if not skill.exists():
        result.verdicts.append(("flagged", f"no skill: {done.stderr[-500:]}"))
    return result


def _change(site: Program, records: list[Record]) -> None:
    """Deletes one record, edits three and adds two."""
    gone, *edited = site.pick.sample(records, 4)
    for record in edited:
        site.pick.choice(list(site.edits().values()))(record)
    site.delete(gone)
    for _ in range(2):
        site.add(site.content.title())


def _run(wellworn: list[str], skill: Path) -> Run:
    report = skill.with_suffix(".report.json")
    done = _call([*wellworn, "run", str(skill), "--report", str(report)], skill.with_name("home"), {})
    return Run(json.loads(done.stdout or "null"), json.loads(report.read_bytes()))


def _call(command: list[str], home: Path, settings: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    own = {"WELLWORN_HOME": str(home), "WELLWORN_SEARCH": "off", **settings}
    return subprocess.run(
        command, env=os.environ | own, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )


def _judge(run: Run, prompt: Prompt, records: list[Record]) -> tuple[Verdict, str]:
    """One record may be given alone or as a list of one."""
    columns = prompt.columns.split(",")
    truth = [{column: record[column] for column in columns} for record in prompt.truth(records)]
    data: Any = run.data
    got: list[Record] = [data] if isinstance(data, dict) else data or []
    if not prompt.ordered:
        got, truth = (
            sorted(rows, key=lambda row: [str(row.get(c)) for c in columns[:2]]) for rows in (got, truth)
        )
    return judge(Run(got, run.report), truth)
