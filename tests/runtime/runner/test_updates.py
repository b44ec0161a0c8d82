"""A skill is replaced as one thing, wherever the writer is killed."""

import itertools
import os
import sys

import pytest

from wellworn.compiler.skill import files_in, install
from wellworn.runtime import load_workflow

SCRIPT = "from wellworn.runtime import workflow\n\n@workflow\ndef collect(run):\n    return {!r}\n"


def version(name):
    files = {
        file: name.encode() for file in ("SKILL.md", "evidence/trace.jsonl", f"evidence/pages/{name}.gz")
    }
    return files | {
        "schema.json": f'{{"const": "{name}"}}'.encode(),
        "workflow.py": SCRIPT.format(name).encode(),
    }


def is_killed(step, work):
    """Does the work in a process that dies before its nth use of the file system."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 9
    steps = itertools.count()
    sys.addaudithook(
        lambda event, _: event.startswith(("os.", "open")) and next(steps) == step and os._exit(9)
    )
    try:
        work()
    finally:
        os._exit(0)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_step_leaves_the_old_skill_or_the_new_one(tmp_path):
    seen = []
    for step in itertools.count():
        skill = tmp_path / str(step)
        install(skill, version("old"))
        (skill / "notes.txt").write_text("mine")
        killed = is_killed(step, lambda skill=skill: install(skill, version("new")))

        outcome = load_workflow(skill).run()
        assert outcome.status == "ok"
        assert files_in(skill) == version(outcome.data)
        seen.append(outcome.data)

        install(skill, version("next"))
        assert files_in(skill) == version("next")
        assert sorted(entry.name for entry in skill.iterdir()) == [
            "SKILL.md", "evidence", "notes.txt", "schema.json", "workflow.py",
        ]  # fmt: skip
        if not killed:
            break
    assert [name for name, _ in itertools.groupby(seen)] == ["old", "new"]
    assert seen.count("new") > 5
