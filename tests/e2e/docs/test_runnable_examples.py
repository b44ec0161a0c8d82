"""The scripts in examples/."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]

SHOWN = {
    "price_tracker": ['"name":"Brass lamp","price":199.0'],
    "list_with_details": ["Ulysses,14.0,James Joyce,1922", "(exit 1)"],
    "json_api": ['{"title":"Baker","salary":68400}'],
    "newest_filing": ['{"form":"10-Q","filed":"2026-05-06","accession":"0000512-26-000031"}'],
    "several_sites": ["Hearth,349.5\nKessel,329.9\nPotter,355.0", "Hearth,349.5\nPotter,355.0"],
}


def test_every_example_is_run_here():
    """The practice shop is run by the tests of the manual."""
    assert {file.stem for file in (ROOT / "examples").glob("*.py")} == {*SHOWN, "localsite", "practice_shop"}
    assert all(f"{name}.py" in (ROOT / "examples/README.md").read_text("utf-8") for name in SHOWN)


@pytest.mark.parametrize("name", SHOWN)
def test_an_example(python, name):
    done = python(ROOT / f"examples/{name}.py")
    assert done.returncode == 0, done.stderr
    assert [text for text in SHOWN[name] if text not in done.stdout] == []
