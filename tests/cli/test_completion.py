"""Completion in the real shells."""

import os
import pty
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SETUP = {
    "bash": 'eval "$(_WELLWORN_COMPLETE=bash_source wellworn)"',
    "zsh": 'autoload -U compinit; compinit -u -D; eval "$(_WELLWORN_COMPLETE=zsh_source wellworn)"',
    "fish": "_WELLWORN_COMPLETE=fish_source wellworn | source",
}
CASES = {
    "rollb": "rollback",
    "run x --conc": "run x --concurrency",
    "run x --format c": "run x --format csv",
    "run wo": "run workflows/kettles",
    "init git": "init github-actions",
}


@pytest.fixture
def env(tmp_path):
    (skill := tmp_path / "workflows/kettles").mkdir(parents=True)
    (tmp_path / "wood").mkdir()
    (skill / "workflow.py").touch()
    (skill / "schema.json").touch()
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return os.environ | {"PATH": path, "HOME": str(tmp_path), "TERM": "dumb"}


def needing(shell):
    return pytest.param(
        shell, marks=pytest.mark.skipif(not shutil.which(shell), reason=f"{shell} is not installed")
    )


@pytest.mark.parametrize("shell", [needing("bash"), needing("zsh")])
def test_the_tab_key(shell, env, tmp_path):
    screen, terminal = pty.openpty()
    command = [shell, "--norc" if shell == "bash" else "-f", "-i"]
    process = subprocess.Popen(
        command,
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        cwd=tmp_path,
        env=env,
        start_new_session=True,
    )

    def enter(keys):
        os.write(screen, f"{keys}; echo $((6 * 7))done\n".encode())
        shown, waiting = b"", select.poll()
        waiting.register(screen, select.POLLIN)
        while b"42done" not in shown:
            assert waiting.poll(60_000), shown
            shown += os.read(screen, 4096)

    try:
        enter(f"bindkey -e; {SETUP[shell]}" if shell == "zsh" else SETUP[shell])
        for typed in CASES:  # Tab, then Ctrl-A and Ctrl-E to make an echo of the line.
            enter(f"wellworn {typed}\t\x01echo \x05 >> lines")
    finally:
        process.kill()
        process.wait()
        os.close(screen)
        os.close(terminal)
    assert (tmp_path / "lines").read_text().splitlines() == [f"wellworn {line}" for line in CASES.values()]


@pytest.mark.parametrize("shell", [needing("fish")])
def test_what_fish_offers(shell, env, tmp_path):
    script = "; ".join([SETUP[shell], *(f"complete -C 'wellworn {typed}'" for typed in CASES)])
    done = subprocess.run(
        [shell, "-N", "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True, check=True
    )
    offered = [line.partition("\t")[0] for line in done.stdout.splitlines()]
    assert offered == [line.split()[-1] for line in CASES.values()], done.stderr


@pytest.mark.parametrize("line", ["", "run ", "test ", "init github-actions --"])
def test_completing_imports_nothing_heavy(line, env, tmp_path):
    words = {"COMP_WORDS": f"wellworn {line}", "COMP_CWORD": str(line.count(" ") + 1)}
    env |= words | {"_WELLWORN_COMPLETE": "bash_complete", "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(["wellworn"], cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("plain,")
    assert [name for name in ("pydantic", "jinja2", "sqlalchemy", "langchain") if name in done.stderr] == []
