"""The `wellworn` fixture's forks do what a fresh process does."""

import pytest


@pytest.mark.parametrize(
    "words", [("--help",), ("--version",), ("run", "--nonsense"), ("run", "nothing"), ("status",)]
)
def test_a_fork_answers_as_a_fresh_process_does(wellworn, python, words):
    forked, fresh = wellworn(*words), python("-m", "wellworn.cli", *words)
    assert (forked.returncode, forked.stdout, forked.stderr) == (fresh.returncode, fresh.stdout, fresh.stderr)
