"""What it costs to plot a long history: python benchmarks/plots.py [--runs N] [--records N] [--changes N]

The runs are an hour apart. In each, some prices change, and in every tenth the first record leaves for a new last one.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from long_lists import goods, watched
from sqlalchemy import insert

from wellworn.scheduler import Store
from wellworn.scheduler.history import Plot, plot
from wellworn.scheduler.history.record_history import RecordHistory, record_history
from wellworn.scheduler.store import monitor_row, snapshots
from wellworn.scheduler.store.tables import runs

HOUR = 3_600
DIP = 0.01  # The price of the record in the middle, for one early run.


def fill(store: Store, folder: Path, count: int, records: int, changes: int) -> str:
    """Stores the runs as the daemon does, but compares none. Gives the name of the record with the dip."""
    watched(store, folder, "long")
    made, pick, like = goods(records + count), random.Random(2), None
    dipping, start = made[records // 2], time.time() - count * HOUR
    with store.writing() as db:
        monitor = monitor_row(db, "long")["id"]
        for number in range(1, count + 1):
            rows = made[number // 10 :][:records]
            for row in pick.sample(rows, changes):
                row["price"] = pick.randrange(100, 200_000) / 100
            if number in (3, 4):
                dipping["price"] = DIP if number == 3 else 1_000
            snapshots.save(db, monitor, digest := str(number), rows, like)
            at, like = start + number * HOUR, digest
            run = {
                "monitor": monitor,
                "number": number,
                "due": at,
                "started": at,
                "seconds": 0.1,
                "digest": digest,
            }
            db.execute(insert(runs), run | {"status": "ok", "skipped": False, "records": records, "fresh": 1})
    return str(dipping["name"])


def has_the_dip(answer: Plot | RecordHistory) -> bool:
    if isinstance(answer, RecordHistory):
        return any(event.run == 3 for event in answer.events)
    return any(number == DIP for line in answer.series for _, number in line.points)


def measure(store: Store, label: str) -> None:
    now = time.time()
    asks: dict[str, Callable[[int | None], Plot | RecordHistory]] = {
        "The last day": lambda until: plot(store, "long", since=now - 24 * HOUR, until=until),
        "The last month": lambda until: plot(store, "long", since=now - 720 * HOUR, until=until),
        "All": lambda until: plot(store, "long", until=until),
        "All, searched for one record": lambda until: plot(store, "long", until=until, search=label),
        "One record's history": lambda until: record_history(store, "long", label, until=until),
    }
    print(f"{'':32} {'answers':>7} {'CPU s':>7}")
    for title, ask in asks.items():
        started = time.process_time()
        answers = [ask(None)]
        while earlier := answers[-1].earlier:
            answers.append(ask(earlier))
        print(f"{title:32} {len(answers):7} {time.process_time() - started:7.2f}", flush=True)
        if not title.startswith("The last") and not any(map(has_the_dip, answers)):
            sys.exit("The dip is hidden.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option, usual in {"--runs": 3_000, "--records": 5_000, "--changes": 5}.items():
        parser.add_argument(option, type=int, default=usual)
    options = parser.parse_args()
    for name in ("WELLWORN_DATABASE", "WELLWORN_BROKER"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WELLWORN_HOME"] = f"{scratch}/home"
        with Store() as store:
            measure(store, fill(store, Path(scratch), options.runs, options.records, options.changes))


if __name__ == "__main__":
    main()
