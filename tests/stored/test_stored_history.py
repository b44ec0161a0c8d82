"""A database that an earlier version wrote still opens, with all that it held, and takes further runs."""

import json
import sqlite3
from contextlib import closing

import pytest
from stored_shop import LAMPS

from wellworn.scheduler import Store, data_of, heals, run_now
from wellworn.scheduler.history import atom, deliveries

ROWS = [{key: lamp[key] for key in ("name", "price", "maker")} for lamp in LAMPS]
LATER = [ROWS[0] | {"price": 29.5}, *ROWS[2:]]


@pytest.fixture(autouse=True)
def database(stored, monkeypatch):
    monkeypatch.setenv("WELLWORN_DATABASE", f"sqlite:///{stored / 'history.db'}")
    return stored / "history.db"


@pytest.fixture
def printed(wellworn):
    return lambda *words: json.loads(wellworn(*words, "--json").stdout)


def only(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_status(printed):
    assert only(
        printed("status"), "name", "health", "runs", "schedule", "params", "when", "unsent_alerts"
    ) == [
        ("lamps", "waiting", 5, "every 1h", {}, ["price drops 10%"], 2),
        ("sheet", "paused", 1, "at 0 9 * * mon-fri (Europe/Paris)", {"word": "globe"}, [], 0),
    ]


def test_history(printed):
    assert only(printed("history", "lamps", "--data"), "number", "status", "reason", "data") == [
        (1, "ok", None, ROWS[:5]),
        (2, "ok", None, ROWS[:5]),
        (3, "partial", "down", None),
        (4, "ok", None, LATER),
        (5, "stale", "changed", None),
    ]


def test_diff(printed):
    assert only(printed("diff", "lamps"), "kind", "label", "fields") == [
        ("changed", "Harbour lamp", {"price": [34.5, 29.5]}),
        ("added", "Paper shade", {}),
        ("removed", "Storm lantern", {}),
    ]


def test_alerts_that_waited_belong_to_their_runs():
    with Store() as store:
        assert [(each.run, each.state) for each in deliveries(store, "lamps", range(6))] == [
            (4, "waiting"),
            (5, "waiting"),
        ]


def test_a_repair_still_waits_for_approval():
    with Store() as store:
        [heal] = heals(store, "lamps", waiting=True)
    assert ('css(".price")' in heal.old_script, 'css(".cost")' in heal.new_script) == (True, True)


def test_a_new_run_is_compared_with_the_old_ones(stored, database, shop):
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE monitors SET skill = ? || skill", [str(stored)])
    with Store() as store:
        run = run_now(store, "lamps")
        assert (run.status, run.added, run.removed, run.changed) == ("ok", 1, 0, 1)
        assert data_of(store, "lamps") == ROWS


def test_a_monitor_has_no_feed_until_it_is_asked_for(wellworn):
    assert "has no feed" in wellworn("feed", "lamps", "--revoke").stderr
    secret = wellworn("feed", "lamps").stdout.strip().removeprefix("http://localhost:3000/feeds/")
    with Store() as store:
        assert b"Harbour lamp: price 34.5" in atom(store, secret.removesuffix(".atom"))
