"""The daemon as a process: stopped, killed, and out of disk."""

import itertools
import os
import random
import re
import resource
import signal
import subprocess
import sys
import threading
import time

import pytest
from stall import listing, priced, until

from wellworn import scheduler as api

KILLS = int(os.environ.get("CRASH_KILLS", "20"))

# Imports once, then forks a real daemon for each line that it reads. That makes many starts affordable.
FORKER = """
import os, sys
import apprise
from wellworn.scheduler import Daemon, Store
apprise.Apprise.instantiate("json://127.0.0.1")
for _ in sys.stdin:
    if pid := os.fork():
        print(pid, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
    else:
        Daemon(Store()).run()
"""


def is_intact(store):
    with store.reading() as db:
        return db.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"


@pytest.fixture
def restless(site, skill):
    """Each request gets a price that none has had."""
    prices = itertools.count(1)
    site["/"] = lambda request: listing(priced(next(prices)))


@pytest.fixture
def held(site, skill):
    """The page is answered once this event is set."""
    release = threading.Event()
    site["/"] = lambda request: release.wait(90) and listing()
    yield release
    release.set()


def test_kills_lose_no_run_and_no_alert(site, store, watched, inbox, restless):
    names, pick, seen = [watched(name=f"m{n}", every="1s").name for n in range(8)], random.Random(6), set()

    def stored():
        return {(name, run.number, run.started) for name in names for run in api.runs(store, name, limit=999)}

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-c", FORKER], **pipes) as forker:
        for _ in range(KILLS):
            api.run_soon(store, *names)
            print(file=forker.stdin)
            pid = int(forker.stdout.readline())
            try:
                # From the start, from a request or from an alert, so that kills land in every part of the work.
                if (
                    events := pick.choice([None, site.requests, site.requests, inbox.site.requests])
                ) is not None:
                    until(lambda events=events, count=len(events): len(events) > count)  # noqa: B008
                time.sleep(pick.random() ** 2 * 0.25)
                seen |= stored()
            finally:
                os.kill(pid, signal.SIGKILL)
            assert int(forker.stdout.readline()) == -signal.SIGKILL
    api.Daemon(store).run_once()
    assert is_intact(store)
    assert len(seen) > KILLS * 0.6
    assert seen <= stored()
    expected = set()
    for name in names:
        history = list(api.all_runs(store, name, with_data=True))
        assert [(run.number, run.status) for run, _ in history] == [
            (n + 1, "ok") for n in range(len(history))
        ]
        expected |= set(itertools.pairwise(data[0]["price"] for _, data in history))
    told = [(float(old), float(new)) for old, new in re.findall(r"price ([\d.]+) → ([\d.]+)", inbox.text)]
    assert set(told) == expected
    assert api.totals(store).unsent_alerts == 0


def test_sigterm_drains(site, store, watched, inbox, spawn, serve):
    watched()
    serve(listing(priced(1)))
    release = threading.Event()
    site["/"] = lambda request: release.wait(90) and listing()
    api.run_soon(store, "stall")
    daemon = spawn("daemon")
    until(lambda: len(site.visited) == 2)
    daemon.terminate()
    until(lambda: "Stopping" in daemon.said())
    release.set()
    assert (daemon.wait(90), inbox.titles) == (0, ["stall: 1 changed"])


def test_after_a_kill_the_next_start_makes_the_run_that_was_cut_off(site, store, watched, spawn, held):
    watched()
    daemon = spawn("daemon")
    until(lambda: site.visited)
    daemon.kill()
    daemon.wait()
    held.set()
    assert api.Daemon(store).run_once() == 1


def test_it_loads_no_model_code(store, watched, spawn, held):
    held.set()
    watched(notify=[])
    daemon = spawn("daemon", "--once", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert daemon.wait(90) == 0
    until(lambda: "Runs made: 1" in daemon.said())
    assert re.findall(r"langchain|openai|pydantic|wellworn\.compiler|alembic|celery", daemon.said()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="It changes another process's limits.")
def test_a_full_disk_is_told_and_loses_nothing(site, store, watched, inbox, spawn, restless):
    """The kernel refuses the daemon's writes, through its limit on the size of files."""
    watched(every="1s")
    daemon = spawn("daemon")
    until(lambda: inbox.alerts)
    usual = resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    until(lambda: "The disk is full" in daemon.said())
    before = api.status(store, "stall").runs
    assert (is_intact(store), daemon.poll()) == (True, None)
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, usual)
    until(lambda: api.status(store, "stall").runs > before + 1)
    daemon.terminate()
    assert daemon.wait(90) == 0
    assert daemon.said().count("The disk is full") == 1
    assert len(site.visited) == api.status(store, "stall").runs == len(inbox.alerts) + 1


def test_a_store_that_cannot_grow_refuses_the_whole_run(store, watched, serve):
    watched()
    serve(listing())
    with store.reading() as db:
        db.exec_driver_sql("PRAGMA max_page_count = 1")
    many = [{"name": os.urandom(20).hex(), "price": n} for n in range(2_000)]
    with pytest.raises(api.StoreError, match=r"The disk is full, so .*history\.db cannot be written"):
        serve(listing(many))
    assert (is_intact(store), api.status(store, "stall").runs, api.totals(store).unsent_alerts) == (
        True,
        1,
        0,
    )
