"""A task's skill, used as a person would: learned from a few records, run, and healed with no model."""

# pyright cannot follow an editable install's mapping of folders.
# pyright: reportMissingImports=false, reportUnknownParameterType=false
# pyright: reportUnknownArgumentType=false, reportUnknownMemberType=false, reportUnknownVariableType=false

import json
import subprocess
import sys
from pathlib import Path

from judge import Run, Verdict, judge
from program import PAGE_SIZE, Either, Record, Task

from wellworn.compiler import Declined
from wellworn.explorer import Given, learn
from wellworn.runtime import load_workflow

_EXAMPLES = 3


class Skill:
    """`fields` are those of the task that some example showed: nobody can teach the others."""

    def __init__(self, folder: Path, task: Task) -> None:
        self.folder, self.fields, self.refusal = folder, task.fields.split(), "the list was empty"
        self.learn(task)

    def learn(self, task: Task) -> None:
        """Learns the task from the site as it is. If that fails, the skill stays as it was."""
        if not task.records:
            return
        fields, examples = examples_of(task)
        try:
            learn(examples, fetcher="auto").write(self.folder, replace=True)
        except Declined as declined:
            self.refusal = str(declined)
        except Exception as error:
            self.refusal = f"crashed: {error!r}"
            print(f"Learning {task.name} {self.refusal}", file=sys.stderr)
        else:
            self.fields = fields

    def truth(self, task: Task, url: str) -> list[Record] | Record:
        if task.url:
            return [_only(self.fields, record) for record in task.records]
        return next(_only(self.fields, record) for record in task.records if record["url"] == url)

    def check(self, task: Task, url: str) -> tuple[Verdict, str]:
        """Runs the skill on this address, heals it if the run asks for that, and judges the result."""
        if not self.folder.exists():
            return "flagged", f"not learned: {self.refusal}"
        truth = self.truth(task, url)
        try:
            outcome = load_workflow(self.folder).run({} if task.url else {"url": url})
        except Exception as error:
            return "flagged", f"crashed: {error!r}"
        verdict, why = judge(Run(outcome.data, outcome.report()), truth)
        if verdict == "silent" or not (outcome.status == "stale" or outcome.reason == "odd-records"):
            return verdict, why
        verdict, why_still = judge(self._run_with_heal([] if task.url else ["--url", url]), truth)
        if verdict == "right":
            return "healed", why
        return verdict, f"after `run --heal`: {why_still}"

    def _run_with_heal(self, options: list[str]) -> Run:
        report = self.folder.with_suffix(".report.json")
        report.unlink(missing_ok=True)
        command = [sys.executable, "-m", "wellworn.cli", "run", self.folder, "--heal", "--report", report]
        done = subprocess.run([*command, *options], stdin=subprocess.DEVNULL, capture_output=True)
        data = json.loads(done.stdout or "null")
        if not report.exists():
            return Run(data, {"status": "crashed", "problems": [done.stderr.decode()[-500:]]})
        written = json.loads(report.read_bytes())
        if done.returncode == 0:  # A script goes by the exit code, whatever the report says.
            written["status"] = "ok"
        return Run(data, written)


def examples_of(task: Task) -> tuple[list[str], list[Given]]:
    """The fields that can be taught, and up to three records of the first page: the earliest that show them."""
    shown = [{field: _as_given(value) for field, value in r.items()} for r in task.records[:PAGE_SIZE]]
    places: set[int] = set()
    for field in task.fields.split():
        having = [place for place, record in enumerate(shown) if record[field] is not None]
        if having and places.isdisjoint(having) and len(places) < _EXAMPLES:
            places.add(having[0])
    for place in range(len(shown)):
        if len(places) < _EXAMPLES:
            places.add(place)
    chosen = [shown[place] for place in sorted(places)]
    fields = [field for field in task.fields.split() if any(r[field] is not None for r in chosen)]
    if task.url:
        return fields, [Given(task.url, [_only(fields, record) for record in chosen])]
    return fields, [Given(record["url"], _only(fields, record)) for record in chosen]


def _as_given(value: object) -> object:
    if isinstance(value, Either):
        return value.first
    return None if value == [] else value


def _only(fields: list[str], record: Record) -> Record:
    return {field: record[field] for field in fields}
