"""Times the web app's requests with 10,000 monitors and a million runs: python benchmarks/dashboard.py

They share 200 skills. Each has 90 runs of a list of 50, but one has 100,090. Every twentieth run found a change.
"""

import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from harness import catalogue, nginx, serving
from sqlalchemy import func, insert, select, update

from wellworn.explorer import Given, learn
from wellworn.scheduler import Monitor, Store, watch
from wellworn.scheduler.store import snapshots
from wellworn.scheduler.store.tables import monitors, runs

MONITORS, SKILLS, RUNS, LONG_RUNS = 10_000, 200, 90, 100_090
ROUNDS, TARGET = 15, 0.3
TOKEN = "for-the-benchmark"

PARTS = "diff?limit=20", "data", "runs?limit=11"
WHOLE_PLOT = "Its plot of all runs"  # It reads every change, so it is not held to the target.
LIST, LONG = "monitors?limit=25&recent=24&order=", "monitors/monitor-00000"
# What each page asks for: the requests of one list at once, and the lists in turn.
PAGES = {
    "Monitors, worst first": [["overview", f"{LIST}health"]],
    "Monitors, last page by last change": [["overview", f"{LIST}last_change&offset={MONITORS - 25}"]],
    "Monitors, searched and filtered": [["overview", f"{LIST}health&search=99&health=ok"]],
    "A monitor with 90 runs": [
        ["monitors/monitor-00007"],
        [f"monitors/monitor-00007/{part}" for part in ("plot?points=1000", *PARTS)],
    ],
    "A monitor with 100,090 runs": [
        [LONG],
        [f"{LONG}/{part}" for part in ("plot?points=1000&days=30", *PARTS)],
    ],
    "Its plot of the last day": [[f"{LONG}/plot?points=1000&days=1"]],
    WHOLE_PLOT: [[f"{LONG}/plot?points=1000"]],
    "Skills": [["workflows?limit=25"]],
    "A skill": [
        ["workflows/skill-007/heals", "monitors?skill=skill-007&order=health&limit=8"],
        ["workflows/skill-007"],
    ],
}


def make_skills(folder: Path) -> list[dict[str, Any]]:
    page, rows = catalogue(1, 50)
    (folder / "site").mkdir()
    (folder / "site/index.html").write_text(page)
    with nginx(folder) as origin:
        skill = learn([Given(f"{origin}/", rows[:2])], max_pages=1)
    skill.write(first := folder / "workflows/skill-000")
    for number in range(1, SKILLS):
        shutil.copytree(first, first.with_name(f"skill-{number:03}"))
    return skill.data


def history(monitor: int, count: int, now: float) -> Iterator[dict[str, Any]]:
    for number in range(1, count + 1):
        at, fresh = now - (count - number) * 300, int(number % 20 == 1)
        yield {
            "monitor": monitor, "number": number, "due": at, "started": at, "seconds": 0.1, "status": "ok",
            "skipped": False, "digest": str((number - 1) // 20), "records": 50, "fresh": fresh, "changed": fresh,
        }  # fmt: skip


def fill(store: Store, folder: Path, rows: list[dict[str, Any]]) -> None:
    """Only the two monitors whose pages are opened get their data. No other request reads any."""
    skills = sorted((folder / "workflows").iterdir())
    watch(store, *(Monitor(skills[n % SKILLS], f"monitor-{n:05}", every="5m") for n in range(MONITORS)))
    with store.writing() as db:
        for place, monitor in enumerate(db.scalars(select(monitors.c.id).order_by(monitors.c.name)).all()):
            made = list(history(monitor, RUNS if place else LONG_RUNS, now := time.time()))
            db.execute(insert(runs), made)
            for digest in {run["digest"] for run in made} if place in (0, 7) else ():
                data = [rows[0] | {"price": 100 + int(digest) / 100}, *rows[1:]]
                snapshots.save(db, monitor, digest, data)
            state = {
                "runs": len(made), "digest": made[-1]["digest"], "records": 50, "last_run": now, "last_ok": now,
                "last_change": now - place, "health": "failing" if place % 97 == 96 else "ok",
            }  # fmt: skip
            db.execute(update(monitors).where(monitors.c.id == monitor).values(state))
        print(
            f"{MONITORS:,} monitors, {db.scalar(select(func.count()).select_from(runs)):,} runs", flush=True
        )


def measure(origin: str) -> bool:
    opener = build_opener(ProxyHandler({}))

    def get(path: str) -> None:
        with opener.open(
            Request(f"{origin}/v1/{path}", headers={"Authorization": f"Bearer {TOKEN}"})
        ) as answer:
            if not json.load(answer):
                sys.exit(f"{path} gave nothing.")

    def seconds(turns: list[list[str]]) -> float:
        started = time.perf_counter()
        for paths in turns:
            list(pool.map(get, paths))
        return time.perf_counter() - started

    print(f"\n{'All the requests of a page, in ms':40} {'first':>7} {'median':>7} {'worst':>7}")
    medians: dict[str, float] = {}
    with ThreadPoolExecutor(4) as pool:
        for title, turns in PAGES.items():
            first, *rest = (seconds(turns) for _ in range(1 + ROUNDS))
            medians[title] = median = statistics.median(rest)
            print(f"  {title:38} {first * 1e3:7.0f} {median * 1e3:7.0f} {max(rest) * 1e3:7.0f}", flush=True)
    return all(median < TARGET for title, median in medians.items() if title != WHOLE_PLOT)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        for name in ("WELLWORN_DATABASE", "WELLWORN_BROKER"):
            os.environ.pop(name, None)
        os.environ.update(
            WELLWORN_HOME=f"{folder}/home",
            WELLWORN_TOKEN=TOKEN,
            no_proxy="127.0.0.1",
            PYTHON_DOTENV_DISABLED="1",
        )
        with Store() as store:
            fill(store, folder, make_skills(folder))
        with serving(folder, os.environ, "--no-daemon") as origin:
            is_quick = measure(origin)
    sys.exit(None if is_quick else f"A page's median is over {TARGET * 1e3:.0f} ms.")


if __name__ == "__main__":
    main()
