"""Long lists, and other data that could take the daemon down."""

import json
import random
import threading
import tracemalloc

import orjson
import pytest
from stall import write_skill

from wellworn import scheduler as api
from wellworn.scheduler.changes import changes, paired, parsed_beside, sharing
from wellworn.scheduler.daemon import comparing, long_runs
from wellworn.scheduler.store.deltas import applied, delta

FROM_A_FILE = """
import json
from wellworn.runtime import Run, workflow


@workflow
def collect(run: Run) -> object:
    with open({url!r}) as file:
        return json.load(file)
"""


def goods(count):
    return [{"name": f"Good {n}", "url": f"https://shop.example/p/{n}", "price": n} for n in range(count)]


@pytest.fixture
def run_with(store, watched, tmp_path):
    """Makes one pass of the daemon, in which each of these monitors gets its data. Gives their runs."""

    def run(**data):
        for name, rows in data.items():
            (file := tmp_path / f"{name}.json").write_text(json.dumps(rows))
            if not (tmp_path / name).exists():
                watched(write_skill(tmp_path / name, str(file), FROM_A_FILE, schema={}))
        api.run_soon(store, *data)
        api.Daemon(store).run_once()
        return [api.runs(store, name)[0] for name in data]

    return run


def test_a_change_in_a_long_list_takes_little_memory_to_find():
    old, new = goods(5_000), goods(5_000)
    new[70]["price"] = 0.5
    tracemalloc.start()
    found = changes(paired(old, new))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert ([change.label for change in found], peak < 600 * len(old)) == (["Good 70"], True)


def test_a_long_list_whose_comparison_is_killed_fails_alone(store, inbox, run_with, monkeypatch):
    rows = goods(20_000)
    monkeypatch.setattr(comparing, "parsed_beside", None)  # The daemon itself compares no such list.
    run_with(long=rows)
    spawn = long_runs.LongRuns._spawn

    def killed(self):
        (child := spawn(self)).kill()
        return child

    with monkeypatch.context() as patch:
        patch.setattr(long_runs.LongRuns, "_spawn", killed)
        long, short = run_with(long=rows[:3], short=goods(3))
    assert (long.reason, "lack of memory" in long.problems[0], short.status) == ("limit", True, "ok")
    rows[70]["price"] = 0.5
    [run] = run_with(long=rows)
    assert (run.changed, api.data_of(store, "long")) == (1, rows)
    assert "Good 70: price 70 → 0.5" in inbox.text


def test_a_fault_in_one_comparison_fails_only_that_run(store, run_with, monkeypatch):
    key_of, threads = comparing.key_of, {}

    def faulty(pairs):
        threads[len(pairs) > 4] = threading.current_thread()
        return pairs[3] and key_of(pairs)

    monkeypatch.setattr(comparing, "key_of", faulty)
    runs = run_with(first=goods(4), faulty=goods(2), longer=goods(3_000))
    assert [(run.status, run.records) for run in runs] == [("ok", 4), ("bug", 0), ("ok", 3_000)]
    assert "IndexError" in runs[1].problems[0]
    assert (
        threads[False] == threading.current_thread() != threads[True]
    )  # The main loop waits for no long list.


@pytest.mark.parametrize("seed", range(5))
def test_deltas_and_shared_records_give_back_any_data(seed, monkeypatch):
    monkeypatch.setattr(sharing, "_STRETCH", 40)
    pick = random.Random(seed)

    def value(depth):
        kinds = [pick.choice(["},{", "é\n],", '"},{"', "\\n", "", 1, 1.0, True, None])]
        if depth:
            kinds += [[value(depth - 1) for _ in range(pick.randrange(3))], {"a": value(depth - 1)}] * 2
        return pick.choice(kinds)

    for _ in range(20):
        old = [value(3) for _ in range(pick.randrange(30))]
        new = [each if pick.random() < 0.8 else value(3) for each in pick.choice([old, old[::-1], old[2:]])]
        before, after = orjson.dumps(old), orjson.dumps(new)
        assert applied(before, delta(before, after)) == after
        assert orjson.dumps(parsed_beside(before, new)) == before
