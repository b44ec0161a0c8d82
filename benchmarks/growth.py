"""The CPU time of the daemon's chores and of the API's requests, on a store of a usual size and on one of ten times it.

python benchmarks/growth.py

Everything runs in this process, on SQLite. The receiver of the alerts that wait is a closed port on loopback.
"""

import logging
import os
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import orjson
from fastapi.testclient import TestClient
from long_lists import SCRIPT, goods
from sqlalchemy import insert, select, update

from wellworn import scheduler as api
from wellworn.runtime import Outcome
from wellworn.scheduler.history import prune_history
from wellworn.scheduler.store import snapshots
from wellworn.scheduler.store.tables import monitors, outbox, runs
from wellworn.server import Settings, create_app

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from loopback import Site

MONITORS, ALERTS_EACH = 1_000, 10
RUNS, RECORDS, A_CHANGE_IN = 10_000, 200, 20  # of the monitor "old"
WIDE_RUNS, WIDE_RECORDS = 25, 2_000  # of the monitor "wide", which changes in every run
IDLE_SECONDS = 10

Chores = Iterator[tuple[str, Callable[[], object]]]


def fill_history(store: api.Store, name: str, count: int, rows: list[dict[str, Any]], period: int) -> None:
    """A run every five minutes. One price changes in each `period` of them."""
    now, made, digest = time.time(), list[dict[str, Any]](), None
    with store.writing() as db:
        monitor = db.execute(select(monitors.c.id).where(monitors.c.name == name)).scalar_one()
        for number in range(count):
            if fresh := int(number % period == 0):
                rows[number // period % len(rows)]["price"] = 2_000.5 + number
                like, digest = digest, str(number)
                snapshots.save(db, monitor, digest, rows, like)
            at = now - (count - number) * 300
            made.append({
                "monitor": monitor, "number": number + 1, "due": at, "started": at, "seconds": 0.1, "status": "ok",
                "skipped": False, "digest": digest, "records": len(rows), "fresh": fresh, "changed": fresh,
            })  # fmt: skip
        db.execute(insert(runs), made)
        state = {"runs": count, "digest": digest, "known": digest, "records": len(rows), "health": "ok"}
        db.execute(update(monitors).where(monitors.c.id == monitor).values(state))


def fill_outbox(store: api.Store, receiver: str) -> None:
    alert = {"receiver": receiver, "kind": "change", "title": "1 changed", "body": "A price. " * 30}
    with store.writing() as db:
        owners = db.scalars(select(monitors.c.id)).all() * ALERTS_EACH
        db.execute(insert(outbox), [alert | {"monitor": owner, "created": time.time()} for owner in owners])


def idle_cost(store: api.Store) -> float:
    """The CPU seconds in each second of a daemon that has started, and has nothing to run."""
    daemon = api.Daemon(store)
    (thread := threading.Thread(target=daemon.run)).start()
    time.sleep(IDLE_SECONDS)
    cost = cpu_of(partial(time.sleep, IDLE_SECONDS))
    daemon.stop()
    thread.join()
    return cost / IDLE_SECONDS


def requests(client: TestClient, store: api.Store, label: str) -> Chores:
    def get(path: str) -> Callable[[], object]:
        return lambda: client.get(path).raise_for_status()

    for path in ("overview", "monitors?limit=25&recent=24&order=health", "monitors?search=99", "workflows"):
        yield f"GET /v1/{path}", get(f"/v1/{path}")
    yield "POST pause", lambda: client.post("/v1/monitors/m7/pause").raise_for_status()
    for name in ("old", "wide"):
        for part in ("runs", "runs?changes_only=1", "data?run=2", "diff", "plot", "plot?days=1", "export"):
            yield f"{name}: GET {part}", get(f"/v1/monitors/{name}/{part}")
        yield f"{name}: GET record", get(f"/v1/monitors/{name}/record?label={label}")
        yield f"{name}: its Atom feed", get(api.open_feed(store, name))


def cpu_of(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def rounds(store: api.Store, names: list[str], data: Path, site: Site) -> Iterator[tuple[str, float]]:
    """Of the daemon's own process, without its workers."""
    rows = goods(10)
    for title in ("a first run of each", "a run of each with no change", "a change and its alert for each"):
        rows[0]["price"] = 0.5 if "alert" in title else 1
        data.write_bytes(orjson.dumps(rows))
        api.run_soon(store, *names)
        yield f"The daemon: {title}", cpu_of(api.Daemon(store).run_once)
    if not site.requests or api.totals(store).unsent_alerts:
        sys.exit("The alerts were not sent.")


def measure(folder: Path, times: int, site: Site, closed: str) -> Iterator[tuple[str, float]]:
    os.environ["WELLWORN_HOME"] = f"{folder}/home"
    (skill := folder / "workflows" / "goods").mkdir(parents=True)
    (skill / "workflow.py").write_text(SCRIPT.format(path=str(data := folder / "data.json")))
    (skill / "schema.json").write_text("{}")
    yearly = partial(api.Monitor, skill, cron="0 0 29 2 *", notify=[site.origin.replace("http", "json")])
    lists = {"old": goods(RECORDS), "wide": goods(WIDE_RECORDS * times)}
    with api.Store() as store:
        names = [f"m{number}" for number in range(MONITORS * times)]
        api.watch(store, *map(yearly, [*lists, *names]))
        yield from rounds(store, names, data, site)
        fill_history(store, "old", RUNS * times, lists["old"], A_CHANGE_IN)
        fill_history(store, "wide", WIDE_RUNS, lists["wide"], 1)
        yield "The daemon: an idle second", idle_cost(store)
        for name, rows in lists.items():
            rows[0]["price"] = 0.5
            yield f"{name}: storing a change", cpu_of(partial(api.add_run, store, name, Outcome(data=rows)))
        fill_outbox(store, closed)
        yield "The daemon: an idle second, with alerts waiting", idle_cost(store)
        app = create_app(Settings(token="benchmark", workflows=skill.parent), store)
        with TestClient(app, "http://127.0.0.1", headers={"Authorization": "Bearer benchmark"}) as client:
            for title, request in requests(client, store, api.diff(store, "old").changes[0].label):
                first, again = cpu_of(request), cpu_of(request)
                if "feed" in title:
                    yield f"{title}, the first time", first
                yield title, again
        for title, hours in (("the first pruning", 1), ("an hour's pruning", 2)):
            api.watch(store, yearly("old", keep=f"{RUNS * times * 5 // 60 - 24 - 2 * hours}h"), replace=True)
            yield f"old: {title}", cpu_of(partial(prune_history, store))


def main() -> None:
    logging.disable()
    for name in ("WELLWORN_DATABASE", "WELLWORN_BROKER"):
        os.environ.pop(name, None)
    os.environ.update(no_proxy="127.0.0.1", PYTHON_DOTENV_DISABLED="1")
    with tempfile.TemporaryDirectory() as scratch, Site() as site, socket.socket() as closed:
        site["/"] = ""
        closed.bind(("127.0.0.1", 0))
        receiver = f"json://127.0.0.1:{closed.getsockname()[1]}"
        usual = dict(measure(Path(scratch, "usual"), 1, site, receiver))
        print(f"{'CPU ms':56} {'usual':>8} {'tenfold':>8}")
        for title, cost in measure(Path(scratch, "tenfold"), 10, site, receiver):
            print(f"{title:56} {usual[title] * 1e3:8.1f} {cost * 1e3:8.1f}", flush=True)


if __name__ == "__main__":
    main()
