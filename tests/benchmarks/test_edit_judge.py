"""The judge of benchmarks/edits gives each verdict where it is due."""

import runpy
import sys
from pathlib import Path

import pytest

KETTLE, LAMP = {"name": "Kettle", "price": 12.5}, {"name": "Lamp", "price": 0.0}
NO_KETTLE_PRICE, NO_LAMP_PRICE = KETTLE | {"price": None}, LAMP | {"price": None}


@pytest.fixture
def verdict(monkeypatch):
    folder = Path(__file__).parents[2] / "benchmarks/edits"
    monkeypatch.syspath_prepend(folder)
    judge = runpy.run_path(str(folder / "judge.py"))

    def of(data, status, named):
        nulls = [{"field": "price", "record": record, "words": "Free"} for record in named]
        run = judge["Run"](data, {"status": status, "problems": [], "nulls": nulls})
        return judge["judge"](run, [KETTLE, LAMP])[0]

    yield of
    del sys.modules["program"], sys.modules["content"]


@pytest.mark.parametrize(
    ("data", "status", "named", "due"),
    [
        ([KETTLE, LAMP], "ok", [], "right"),
        ([LAMP, KETTLE], "ok", [], "silent"),
        ([KETTLE], "ok", [], "silent"),
        ([KETTLE, NO_LAMP_PRICE], "ok", [], "silent"),
        ([KETTLE, NO_LAMP_PRICE], "ok", [NO_LAMP_PRICE], "flagged"),
        ([NO_KETTLE_PRICE, LAMP], "ok", [NO_KETTLE_PRICE], "silent"),
        ([KETTLE, LAMP | {"price": 3}], "ok", [LAMP | {"price": 3}], "silent"),
        ([LAMP], "partial", [], "flagged"),
        ([LAMP, LAMP], "partial", [], "silent"),
        ([LAMP | {"price": 3}], "partial", [], "silent"),
        (None, "stale", [], "flagged"),
    ],
)
def test_a_run_gets_its_verdict(verdict, data, status, named, due):
    assert verdict(data, status, named) == due
