"""The scripts in examples/, and the commands in docs/learn.md."""

import json
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

SHOWN = {
    "price_tracker": ['"name":"Brass lamp","price":199.0'],
    "list_with_details": ["Ulysses,14.0,James Joyce,1922", "(exit 1)"],
    "json_api": ['{"title":"Baker","salary":68400}'],
    "several_sites": ["Hearth,349.5\nKessel,329.9\nPotter,355.0", "Hearth,349.5\nPotter,355.0"],
}


def test_every_example_is_run_here():
    assert {file.stem for file in (ROOT / "examples").glob("*.py")} >= {*SHOWN, "localsite"}
    assert all(f"{name}.py" in (ROOT / "examples/README.md").read_text("utf-8") for name in SHOWN)


@pytest.mark.parametrize("name", SHOWN)
def test_an_example(python, name):
    done = python(ROOT / f"examples/{name}.py")
    assert done.returncode == 0, done.stderr
    assert [text for text in SHOWN[name] if text not in done.stdout] == []


def test_the_commands_in_the_docs(shop, wellworn, tmp_path):
    shop.serve()
    text = (ROOT / "docs/learn.md").read_text("utf-8").replace("https://shop.example", shop.site.origin)
    (tmp_path / "examples.json").write_text(re.search(r"```json\n(.*?)```", text, re.DOTALL)[1])
    commands = re.findall(r"^wellworn ((?:learn|run|test) .*)", text.replace("\\\n", ""), re.MULTILINE)
    assert len(commands) > 5
    for command in commands:
        done = wellworn(*shlex.split(command, comments=True))
        assert done.returncode == 0, (command, done.stderr)
    assert json.loads(wellworn("run", "kettles").stdout) == shop.rows("name", "price", "maker")
