"""A model's recorded replies to the tasks of benchmarks/tasks still make right skills, on Datasette."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
PLAY = """
import sys
from replies import recorded_model
from runs import results

for result in results("datasette", recorded_model, [sys.executable, *sys.argv[1:]]):
    print(result.name, *{verdict for verdict, _ in result.verdicts})
"""


def test_recorded_replies_make_skills_that_stay_right_as_the_data_changes(python, forked_cli, monkeypatch):
    folders = (ROOT / name for name in ("benchmarks/tasks", "benchmarks/edits", "tests/support"))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))
    done = python("-c", PLAY, *forked_cli)
    assert done.stdout.splitlines() == ["not-refused right", "dearest right", "last-permit right"], (
        done.stderr
    )
