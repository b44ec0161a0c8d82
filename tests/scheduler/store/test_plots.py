"""Whatever the history, a plot has each record's highs and lows."""

import random
import time

import pytest

from wellworn.runtime import Outcome
from wellworn.scheduler import add_run
from wellworn.scheduler.history import plot, record_history, timeline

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
