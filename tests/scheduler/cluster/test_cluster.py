"""The same monitors on Celery, with real Redis and PostgreSQL."""

import shutil
import threading

import pytest
from stall import (
    GOODS,
    Arrivals,
    Gauge,
    limited_to,
    listing,
    priced,
    redesigned,
    until,
    with_odd_prices,
    write_skill,
)

from wellworn import scheduler as api
from wellworn.explorer import Given, learn

pytestmark = [
    pytest.mark.parametrize("database", ["postgres"], indirect=True),
    pytest.mark.usefixtures("broker"),
]


@pytest.fixture
def worker(spawn, tmp_path_factory):
    """Starts a worker with a home of its own, and no database."""
    return lambda *options: spawn(
        "worker",
        *options,
        env={"WELLWORN_HOME": str(tmp_path_factory.mktemp("worker")), "WELLWORN_DATABASE": ""},
    )


def test_a_worker_killed_mid_run_loses_nothing(site, store, watched, serve, daemon, worker, inbox):
    watched()
    serve(listing())
    release = threading.Event()
    site["/"] = lambda request: release.wait(90) and listing(priced(1))
    api.run_soon(store, "stall")
    doomed = worker()
    daemon()
    until(lambda: len(site.visited) == 2)
    doomed.kill()
    doomed.wait()
    release.set()
    successor = worker()
    until(lambda: inbox.alerts)
    assert [(run.status, run.changed) for run in api.runs(store, "stall")] == [("ok", 1), ("ok", 0)]
    successor.terminate()
    assert (successor.wait(90), inbox.titles) == (0, ["stall: 1 changed"])


def test_a_job_delivered_twice_is_run_stored_and_alerted_once(
    site, store, watched, serve, daemon, worker, inbox, broker
):
    watched()
    serve(listing())
    site["/"] = listing(priced(1))
    api.run_soon(store, "stall")
    daemon()
    message = until(lambda: broker.lindex("wellworn", 0))
    broker.lpush("wellworn", message)
    worker()
    until(lambda: inbox.alerts)
    broker.lpush("wellworn", message)
    watched(name="later", notify=[], params={"url": site.url("/?later")})
    until(lambda: api.status(store, "later").runs)
    assert (site.visited.count("/"), api.status(store, "stall").runs, len(inbox.alerts)) == (2, 2, 1)


def test_host_limits_hold_across_workers(site, store, skill, daemon, worker, broker):
    site["/"] = gauge = Gauge(0.25)
    for _ in range(2):
        worker("--concurrency", "2")
    until(lambda: sum(client["cmd"] == "brpop" for client in broker.client_list()) >= 2)
    api.watch(store, *(api.Monitor(skill, f"m{n}", every="1h") for n in range(20)))
    daemon()
    until(lambda: api.count(store, health="ok") == 20)
    assert gauge.most == 2
    assert len([request for request in site.requests if request.path == "/robots.txt"]) >= 2  # one a worker


def test_a_standby_with_no_skill_folder_takes_over_and_heals(
    site, store, watched, spawn, worker, inbox, tmp_path
):
    learn([Given(site.url(), GOODS[:2])]).write(folder := tmp_path / "learned")
    watched(folder, name="stall", every="1s")
    shutil.rmtree(folder)
    worker()
    leader = spawn("daemon")
    until(lambda: api.status(store, "stall").runs)
    standby = spawn("daemon", env={"WELLWORN_HOME": str(tmp_path / "elsewhere")})
    until(lambda: "stands by" in standby.said())
    leader.kill()
    leader.wait()
    site["/"] = redesigned(priced(1))
    until(lambda: len(inbox.alerts) >= 2)
    assert sorted(inbox.titles) == ["stall was healed", "stall: 1 changed"]
    assert api.script_of(store, "stall") == api.heals(store)[-1].new_script


def test_it_outlasts_lost_connections_and_an_emptied_redis(store, watched, daemon, worker, broker):
    watched(every="1s")
    worker()
    daemon()
    until(lambda: api.status(store, "stall").runs)
    broker.flushall()
    broker.client_kill_filter(_type="normal", skipme=True)
    with store.reading() as db:
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        db.exec_driver_sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
    before = api.status(store, "stall").runs
    until(lambda: api.status(store, "stall").runs > before + 3)


def test_with_no_worker_a_monitor_fails_rather_than_falls_silent(store, watched):
    watched(timeout="1s")
    assert api.Daemon(store).run_once() == 1
    assert "No worker took this run" in api.status(store, "stall").problem


def test_a_skills_rate_holds_across_workers(site, store, daemon, worker, broker, tmp_path):
    site["/"] = arrivals = Arrivals()
    skill = write_skill(tmp_path / "limited", site.url(), limited_to("10/s"))
    for _ in range(2):
        worker()
    until(lambda: sum(client["cmd"] == "brpop" for client in broker.client_list()) >= 2)
    api.watch(store, *(api.Monitor(skill, f"m{n}", every="1h") for n in range(30)))
    daemon()
    until(lambda: api.count(store, health="ok") == 30)
    assert arrivals.most_within(1) < 16  # The site may see some late. Two limits of their own would allow 20.
    assert len([request for request in site.requests if request.path == "/robots.txt"]) >= 2  # one a worker


def test_nulls_and_withheld_records_come_through_the_broker(
    site, store, skill, watched, serve, daemon, worker, inbox
):
    write_skill(skill, site.url(), schema={})
    watched(heal=False)
    serve(listing())
    site["/"] = with_odd_prices()
    api.run_soon(store, "stall")
    worker()
    daemon()
    until(lambda: inbox.alerts)
    assert (inbox.titles, 'none ("Ask us")' in inbox.text) == (["stall: 1 changed, 1 withheld"], True)
