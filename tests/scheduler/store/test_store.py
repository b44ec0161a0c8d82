"""History, on SQLite and PostgreSQL alike."""

import csv
import io
import json
import random
import time

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import MetaData, func, select, text
from stall import GOODS, priced

from wellworn import scheduler as api
from wellworn.runtime import Outcome, Usage
from wellworn.scheduler.daemon.jobs import job_without_skill
from wellworn.scheduler.daemon.recording import record
from wellworn.scheduler.history import deliveries, feed, retention
from wellworn.scheduler.store import tables
from wellworn.scheduler.store.database import monitor_row
from wellworn.scheduler.store.migrations import v0001_first
from wellworn.scheduler.workers.job import Result

pytestmark = pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)

DAY = 86_400
STALE = Outcome("stale", "changed", problems=["price was not found.\0"])


def rows_in(store, table):
    with store.reading() as db:
        return db.scalar(select(func.count()).select_from(table))


@pytest.fixture
def seeded(store, watched):
    """A run a day, of which the last was 12 hours ago."""

    def seed(*steps, **settings):
        watched(**settings)
        for days, step in enumerate(steps, 1 - len(steps)):
            outcome = step if isinstance(step, Outcome) else Outcome(data=priced(step))
            api.add_run(store, "stall", outcome, at=time.time() + (days - 0.5) * DAY)

    return seed


def test_the_migrations_make_the_tables_that_the_code_expects(store):
    with store.reading() as db:
        context = MigrationContext.configure(db, opts={"version_table": tables.VERSION_TABLE})
        assert (compare_metadata(context, tables.metadata), context.get_current_revision()) == (
            [],
            tables.HEAD,
        )


def test_a_store_from_a_newer_version_is_left_alone(store):
    with store.writing() as db:
        db.execute(text("UPDATE wellworn_version SET version_num = '9999'"))
    with pytest.raises(Usage, match="newer wellworn"):
        api.Store()


def test_several_processes_open_a_new_store_at_once(database, skill, spawn):
    racers = [spawn("watch", skill, "--every", "1h", "--name", f"m{n}") for n in range(4)]
    assert [racer.wait(120) for racer in racers] == [0] * 4, [racer.said() for racer in racers]
    with api.Store() as store:
        assert api.count(store) == 4


def test_every_run_is_kept_and_the_same_data_once(store, seeded):
    seeded(1, 1, 2, STALE, 1, Outcome("partial", "incomplete", priced(1)[:1]))
    history = api.runs(store, "stall")
    assert [(run.number, run.exit_code, run.changed) for run in history[::-1]] == [
        (1, 0, 0), (2, 0, 0), (3, 0, 1), (4, 2, 0), (5, 0, 1), (6, 1, 0),
    ]  # fmt: skip
    # Three sets of data, and one of notes.
    assert (rows_in(store, tables.snapshots), api.data_of(store, "stall")) == (4, priced(1))
    assert [run.number for run in api.runs(store, "stall", before=5, changes_only=True)] == [3]
    last = api.diff(store, "stall")
    assert (last.old.number, last.new.number, last.changes[0].fields) == (3, 5, {"price": (2, 1)})
    assert api.diff(store, "stall", 5, 1).changes == []
    for number in (4, 7, 10**30):
        with pytest.raises(api.NoSuchRun):
            api.diff(store, "stall", number)


def test_a_run_delivered_twice_is_stored_and_alerted_once(store, seeded):
    seeded(1)
    with store.reading() as db:
        job = job_without_skill(monitor_row(db, "stall"), time.time(), scheduled=True)
    first, second = ((job, Result.of(job, Outcome(data=priced(price)), job.sent)) for price in (2, 3))
    for batch in ([first, second], [first]):
        with store.writing() as db:
            record(db, batch, time.time())
    assert (rows_in(store, tables.runs), rows_in(store, tables.outbox)) == (2, 1)
    assert api.data_of(store, "stall") == priced(2)


def test_retention_spares_the_last_good_data(store, seeded, monkeypatch):
    monkeypatch.setattr(retention, "_AT_ONCE", 4)
    seeded(*range(1, 10), STALE, STALE, STALE)
    api.send_alerts(store)
    retention.prune_history(store)
    assert rows_in(store, tables.runs) == 12
    seeded(keep="2d")
    retention.prune_history(store)
    assert [run.number for run in api.runs(store, "stall")] == [12, 11, 9]
    assert (rows_in(store, tables.snapshots), api.data_of(store, "stall")) == (2, priced(9))
    assert {each.run for each in deliveries(store, "stall", range(13))} == {9}


def test_a_feed_works_out_each_change_once_and_follows_edits_and_pruning(store, seeded, monkeypatch):
    def entries():
        return feed.atom(store, api.open_feed(store, "stall")[7:-5]).count(b"<entry>")

    compared = []
    monkeypatch.setattr(feed, "diff", lambda *given: compared.append(given[2]) or api.diff(*given))
    seeded(1, 2, 3, 4)
    assert (entries(), entries(), compared) == (3, 3, [4, 3, 2])
    with store.writing() as db:
        db.execute(tables.runs.delete().where(tables.runs.c.number == 1))
    assert entries() == 2
    seeded(ignore=["price"])
    assert entries() == 0


def test_a_long_list_is_stored_as_its_changes_and_pruned_whole(store, seeded):
    pick = random.Random(3)
    rows = [{"name": f"{pick.getrandbits(80):x} é}},{{", "price": n} for n in range(400)]
    history = []
    for day in range(20):
        place = pick.randrange(len(rows))
        new = [{"name": f"new {day}", "price": 0.5}] * pick.randrange(2)
        history.append(rows := [*rows[:place], *new, *rows[place + 1 :]])
    history[12] = history[3]

    def stored():
        with store.reading() as db:
            return sorted(db.scalars(select(func.length(tables.snapshots.c.data))))

    def read():
        return [data for _, data in api.all_runs(store, "stall", with_data=True)]

    seeded(*(Outcome(data=rows) for rows in history))
    assert (read(), stored()[-2] < 400 < 5_000 < stored()[-1]) == (history, True)
    for days in (14, 9, 2):
        seeded(Outcome(data=(rows := rows[1:])), keep=f"{days}d")
        history.append(rows)
        retention.prune_history(store)
        kept = read()
        assert (kept, stored()[-2] < 400) == (history[-len(kept) :], True)
    assert (len(kept), len(stored())) == (5, 6)  # and one of notes


def test_the_released_tables_are_migrated_with_their_data(store, skill):
    rows = [{"name": f"Good {n}", "price": n} for n in range(400)]
    api.watch(store, api.Monitor(skill, every="1h"))
    api.add_run(store, "stall", Outcome(data=rows))
    with store.writing() as db:
        held = {
            table.name: db.execute(select(table)).mappings().all() for table in tables.metadata.sorted_tables
        }
        tables.metadata.drop_all(db)
        with Operations.context(MigrationContext.configure(db)):
            v0001_first.upgrade()
        (released := MetaData()).reflect(db)
        for name in ("monitors", "runs", "snapshots"):
            table = released.tables[name]
            db.execute(table.insert(), [{c.name: row[c.name] for c in table.c} for row in held[name]])
        db.execute(text("UPDATE wellworn_version SET version_num = '0001'"))
    with api.Store() as migrated:
        assert api.add_run(migrated, "stall", Outcome(data=rows[:-1])).removed == 1
        assert [api.data_of(migrated, "stall", number) for number in (1, 2)] == [rows, rows[:-1]]
        with migrated.reading() as db:
            assert db.scalar(select(func.count(tables.snapshots.c.base))) == 1


def test_removing_a_monitor_leaves_nothing(store, seeded):
    seeded(1, 2)
    api.remove(store, "stall")
    assert [
        rows_in(store, table) for table in (tables.runs, tables.snapshots, tables.outbox, tables.copies)
    ] == [0] * 4


def test_exports(store, seeded):
    seeded(1, STALE, Outcome(data=[{"name": "=1+1", "price": -2}]))

    def export(form, with_data, **options):
        history = api.all_runs(store, "stall", with_data=with_data, **options)
        return b"".join(api.exported(history, form, with_data=with_data)).decode()

    assert [run["status"] for run in json.loads(export("json", False))] == ["ok", "stale", "ok"]
    assert json.loads(export("json", False, since=time.time())) == []
    assert [json.loads(line)["data"] for line in export("jsonl", True).splitlines()][:2] == [priced(1), None]
    rows = list(csv.DictReader(io.StringIO(export("csv", True, last=2))))
    assert [(row["run.number"], row["name"], row["price"]) for row in rows] == [
        ("2", "", ""),
        ("3", "'=1+1", "-2"),
    ]
    assert next(csv.DictReader(io.StringIO(export("csv", False, changes_only=True))))["removed"] == "4"


def test_numbers_over_time(store, seeded):
    seeded(5, 5, Outcome(data=GOODS[1:]), STALE, 7, 7)
    lines = {
        (s.field, s.label): [value for _, value in s.points] for s in api.series(store, "stall", records=2)
    }
    assert lines == {
        ("records", ""): [4, 3, 4, 4],
        ("price", "Copper kettle"): [5, None, 7, 7],
        ("price", "Iron pan"): [40.5] * 2,
    }
    assert [value for _, value in api.series(store, "stall", points=2)[1].points] == [5, None, 7, 7]


def test_monitors_at_a_glance(store, skill, seeded):
    seeded(1, 2, STALE, heal=False)
    api.watch(store, *(api.Monitor(skill, f"a_{n}", every="1m") for n in range(5)))
    api.pause(store, "a_0")

    def names(**options):
        return [status.name for status in api.statuses(store, **options)]

    assert names(order="health") == ["stall", "a_1", "a_2", "a_3", "a_4", "a_0"]
    assert (names(limit=2, offset=1), names(order="last_change", limit=1)) == (["a_1", "a_2"], ["stall"])
    assert (names(health="paused"), api.count(store, search="A_"), names(search="%\0")) == (["a_0"], 5, [])
    totals = api.totals(store)
    assert (totals.monitors, totals.health["new"], totals.health["stale"], totals.unsent_alerts) == (
        6,
        4,
        1,
        2,
    )
    with pytest.raises(api.NoSuchMonitor):
        api.status(store, "a\0")
