"""Fill a program, learn its tasks, and run them after each random edit."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from itertools import count, islice
from pathlib import Path
from random import Random

from edits import THEME, Editor
from judge import VERDICTS, Verdict
from program import Program, Task
from skill import Skill

_EDITS_A_FILLING = 25


@dataclass(frozen=True)
class Trial:
    """One edit, with the worst verdict of the tasks whose pages it changed, and why any was not right.

    `lacks_fields` says that one of these tasks was judged without a field, as no example showed it.
    """

    program: str
    kind: str
    verdict: Verdict
    misses: list[str]
    lacks_fields: bool


def trials(program: str, seed: int, edits: int) -> list[Trial]:
    """Takes a process of its own, as it sets the environment and may set Django up."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=f"edits-{program}-")))
        os.environ.update(WELLWORN_HOME=f"{folder}/home", no_proxy="127.0.0.1")
        site: Program = import_module(f"programs.{program}").Site(folder, Random(f"{program} {seed}"), stack)
        site.start()
        return list(islice(_endless_trials(program, site), edits))


def _endless_trials(program: str, site: Program) -> Iterator[Trial]:
    editor = Editor(site)
    for filling in count():
        editor.refill()
        records = site.records()
        tasks = site.tasks(records)
        skills = [Skill(site.folder / f"skill-{filling}-{place}", task) for place, task in enumerate(tasks)]
        for _ in range(_EDITS_A_FILLING):
            kind = editor.edit(records)
            records = site.records()
            earlier, tasks = tasks, site.tasks(records)
            verdicts: list[Verdict] = []
            misses: list[str] = []
            lacks_fields = False
            for skill, before, task in zip(skills, earlier, tasks, strict=True):
                urls = _changed_pages(None if kind == THEME else before, task)
                if not urls:
                    continue
                lacks_fields |= skill.fields != task.fields.split()
                checks = [skill.check(task, url) for url in urls]
                verdict, why = max(checks, key=lambda check: VERDICTS.index(check[0]))
                verdicts.append(verdict)
                if verdict != "right":
                    misses.append(f"{verdict}, {task.name}: {why}")
                if verdict in ("flagged", "silent"):  # So that one fault is not laid to the edits after it.
                    skill.learn(task)
            if verdicts:
                yield Trial(program, kind, max(verdicts, key=VERDICTS.index), misses, lacks_fields)


def _changed_pages(before: Task | None, task: Task) -> list[str]:
    """The addresses to run the task on: those that show something else than before. With no `before`, all."""
    if task.url:
        return [task.url] if before is None or _shown(before) != _shown(task) else []
    known = [] if before is None else _shown(before)
    return [r["url"] for r, shown in zip(task.records, _shown(task), strict=True) if shown not in known]


def _shown(task: Task) -> list[list[object]]:
    fields = [*task.fields.split(), *task.also_shown.split()]
    return [[record[field] for field in fields] for record in task.records]
