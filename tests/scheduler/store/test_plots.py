"""Whatever the history, a plot has each record's highs and lows."""

import random
import time
import tracemalloc

import orjson
import pytest

from wellworn.runtime import Outcome
from wellworn.scheduler import add_run
from wellworn.scheduler.history import plot, record_history, timeline
from wellworn.scheduler.history.row_changes import RowChanges

HOUR = 3_600


@pytest.fixture
def ran(store, watched):
    """Stores a run an hour. None is an hour with no run."""
    watched(every="1h")

    def run(*steps):
        start = time.time() - len(steps) * HOUR
        for hour, data in enumerate(steps):
            if data is not None:
                outcome = data if isinstance(data, Outcome) else Outcome(data=data)
                add_run(store, "stall", outcome, at=start + hour * HOUR)
        return start

    return run


def numbers(series):
    return [number for _, number in series.points]


def test_each_line_is_its_records_own_through_shuffles_tokens_and_absences(store, ran, monkeypatch):
    chance, prices, history = random.Random(1), {f"Pan {n}": 50.5 for n in range(20)}, []
    for _ in range(40):
        for name in chance.sample(sorted(prices), 4):
            prices[name] = chance.choice([None, *(n + 0.5 for n in range(5, 95, 10))])
        history.append({name: price for name, price in prices.items() if price})
    ran(*(
        [{"name": name, "url": f"https://a.example/{name[4:]}?sid={chance.getrandbits(64):x}", "price": own[name]}
         for name in chance.sample(sorted(own), len(own))]
        for own in history
    ))  # fmt: skip
    whole, thinned = (plot(store, "stall", records=20, points=points).series[1:] for points in (200, 5))
    assert len(whole) == 20
    for line, thin in zip(whole, thinned, strict=True):
        at = dict(zip(line.runs, numbers(line), strict=True))
        held = [at.get(max((run for run in at if run <= number), default=0)) for number in range(1, 41)]
        assert held == [own.get(line.label) for own in history]
        known = sorted(filter(None, held))
        assert ({known[0], known[-1]} <= set(numbers(thin)), len(thin.points) <= 5) == (True, True)

    # What is too much for one answer comes in several, and no change falls between them.
    def changes(until):
        found = record_history(store, "stall", "Pan 7", until=until)
        own = [(event.run, event.change.kind) for event in found.events if not event.is_first]
        return own + (changes(found.earlier) if found.earlier else [])

    at_once = changes(None)
    monkeypatch.setattr(timeline, "_MOST_WORK", 500)
    assert (plot(store, "stall").earlier > 30, len(at_once) > 3, changes(None)) == (True, True, at_once)


def test_outages_and_missed_runs_are_gaps(store, ran):
    pan, down = [{"name": "Pan", "price": 5}], Outcome("partial", "down", problems=["It is down."])
    start = ran(pan, down, down, pan, pan, *[None] * 6, pan, pan, down)
    gaps = plot(store, "stall").gaps
    assert [(round((gap.end.timestamp() - start) / HOUR), gap.run) for gap in gaps] == [
        (3, 2),
        (11, None),
        (13, 8),
    ]


def test_a_dip_in_a_long_list_is_plotted_from_its_deltas(store, ran, monkeypatch):
    monkeypatch.setattr(timeline, "_MOST_WORK", 15_000)  # To parse every run would take more.
    rows, history = [{"name": f"Pan {n}", "price": 50.5} for n in range(400)], []
    for run in range(24):
        rows[run * 7] = rows[run * 7] | {"price": 51.5}
        history.append([*rows[:-1], rows[-1] | {"price": 5.5 if run == 2 else 50.5}])
    ran(*history, history[5], history[23])
    found = plot(store, "stall", records=1)
    assert (found.earlier, found.changed, found.series[1].label) == (None, {"price": 24}, "Pan 399")
    assert (numbers(found.series[1]), found.series[1].runs) == ([50.5, 5.5, 50.5, 50.5], [1, 3, 4, 26])


@pytest.mark.parametrize("seed", range(8))
def test_the_rows_that_differ_are_those_that_parsing_all_would_find(seed):
    chance, changes, rows, before = random.Random(seed), RowChanges(), [], set()

    def row():
        number, inner = chance.randrange(300), rows[chance.randrange(len(rows) + 1) :][:40]
        wrapped = [each for each in inner if not isinstance(each, list)]  # rows that are also inside another
        return chance.choice([number, {"n": number}, {"n": f'{number}}},{{"n":'}, [*wrapped, number]])

    for _ in range(60):
        for _ in range(chance.randrange(4)):
            at, (cut, added) = chance.randrange(len(rows) + 1), chance.choices([0, 1, 1, 2, 70], k=2)
            rows[at : at + cut] = [row() for _ in range(added)]
        data = chance.choice([*[rows] * 12, rows[::-1], [], None, {"rows": rows}])
        listed = data if isinstance(data, list) else [data] if data else []
        now, (gone, come) = set(map(orjson.dumps, listed)), changes.take(orjson.dumps(data))
        assert (sorted(gone), set(come), changes.length) == (sorted(before - now), now - before, len(listed))
        before = now


def test_the_rows_of_a_long_list_take_little_memory():
    text = orjson.dumps([{"name": f"Good {number}", "price": number} for number in range(2_000)])
    tracemalloc.start()
    _, come = RowChanges().take(text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (len(come), peak < 1_200 * 2_000) == (2_000, True)
