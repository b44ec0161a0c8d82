"""Whether a page watch on real software is silent until the content changes, and then alerts: make bench-watch"""

# pyright cannot follow an editable install's mapping of folders.
# pyright: reportMissingImports=false, reportUnknownParameterType=false
# pyright: reportUnknownArgumentType=false, reportUnknownMemberType=false, reportUnknownVariableType=false

import argparse
import json
import os
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from pathlib import Path
from random import Random
from urllib.parse import urljoin
from urllib.request import urlopen

from program import PAGE_SIZE, Edit, Program

from wellworn.scheduler import Daemon, Store, remove, run_soon, watch_page

# Beside its lists and records, each program's pages that show the time, ages, or who is online.
_LIVE_PAGES = {
    "gitea": ["/owner?tab=activity", "/explore/repos"],
    "machina": ["/"],
    "mediawiki": ["/index.php/Special:RecentChanges", "/index.php/Special:Statistics"],
    "oscar": [],
    "trac": ["/timeline"],
    "wordpress": ["/feed/"],
}
_COLUMNS = ("pages", "ignored", "quiet runs", "false alerts", "changes", "missed")
_RECORDS = PAGE_SIZE - 1  # So that one more is on the first page too.
_PAUSES = (5, 25, 40, 60)  # seconds before each quiet round


@contextmanager
def _receiver(alerts: dict[str, str]) -> Generator[str, None, None]:
    """Keeps each alert under the last part of its address. Gives the address up to that part."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            alerts[self.path.strip("/")] = alert["message"]
            self.send_response(200)
            self.end_headers()

        def log_message(self, format: str, *args: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"json://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class _Trial:
    """A program's pages, each with a monitor. `counts` has the columns of the report."""

    def __init__(self, site: Program, stack: ExitStack) -> None:
        self.counts, self.notes = Counter[str](), list[str]()
        self._site, self._store = site, stack.enter_context(Store())
        self._alerts: dict[str, str] = {}
        self._receiver = stack.enter_context(_receiver(self._alerts))
        self._names: dict[str, str] = {}  # of the monitors, by address

    def shown(self) -> dict[str, object]:
        """The values that each page shows, by the program's API. A list's first task is what the list itself has."""
        pages: dict[str, object] = {}
        for task in self._site.tasks(self._site.records()):
            rows = [[record[field] for field in task.fields.split()] for record in task.records]
            if task.url is None:
                pages |= {record["url"]: row for record, row in zip(task.records, rows, strict=True)}
            elif "with details" not in task.name:
                pages[task.url] = rows[:PAGE_SIZE]
        return pages

    def watch(self, urls: Iterable[str]) -> None:
        for url in urls:
            name = self._names[url] = f"page-{len(self._names)}"
            done = watch_page(
                self._store, url, workflows=self._site.folder / "workflows", fetcher="http", name=name,
                every="1d", notify=[self._receiver + name],
            )  # fmt: skip
            ignored = [line for note in done.notes if "It ignores" in note for line in note.splitlines()[1:]]
            self.counts.update(pages=1, ignored=len(ignored))
            self.notes += (f"ignored on {url}: {line.strip()}" for line in ignored)
        self._run()

    def rest(self, seconds: float) -> None:
        """Others visit each record, time passes, and no monitor may alert."""
        for record in self._site.records():
            urlopen(record["url"]).close()
        time.sleep(seconds)
        alerts = self._run()
        self.counts.update({"quiet runs": len(self._names), "false alerts": len(alerts)})
        self.notes += (f"FALSE ALERT on {url}: {alert!r:.600}" for url, alert in alerts.items())

    def judge(self, kind: str, before: dict[str, object]) -> None:
        """After an edit, each page whose values have changed must alert. One that has gone is watched no more."""
        after = self.shown()
        for url in (before.keys() - after.keys()) & self._names.keys():
            remove(self._store, self._names.pop(url))
        alerts = self._run()
        changed = [url for url in self._names if before.get(url) != after.get(url)]
        missed = [url for url in changed if url not in alerts]
        self.counts.update(changes=len(changed), missed=len(missed))
        self.notes += (f"MISSED {kind} on {url}: {before[url]} to {after[url]}" for url in missed)

    def _run(self) -> dict[str, str]:
        """Has the daemon run every monitor, and gives the alerts by address."""
        self._alerts.clear()
        for name in self._names.values():
            run_soon(self._store, name)
        if (runs := Daemon(self._store, workers=1).run_once() or 0) < len(self._names):
            raise RuntimeError(f"Only {runs} of {len(self._names)} monitors ran.")
        return {url: self._alerts[name] for url, name in self._names.items() if name in self._alerts}


def _trial(program: str, seed: int) -> tuple[Counter[str], list[str]]:
    """Takes a process of its own, as it sets the environment and may set Django up."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=f"watch-{program}-")))
        os.environ.update(WELLWORN_HOME=f"{folder}/home", no_proxy="127.0.0.1")
        site: Program = import_module(f"programs.{program}").Site(folder, Random(f"{program} {seed}"), stack)
        site.start()
        for _ in range(_RECORDS):
            site.add(site.content.title())
        trial = _Trial(site, stack)
        pages = list(trial.shown())
        trial.watch([*pages, *(urljoin(pages[0], path) for path in _LIVE_PAGES[program])])
        for seconds in _PAUSES:
            trial.rest(seconds)
        edits: dict[str, Edit] = {
            **site.edits(),
            "add": lambda _: site.add(site.content.title()),
            "rename": lambda record: site.rename(record, site.content.title()),
            "delete": site.delete,
        }
        for kind, edit in edits.items():
            before = trial.shown()
            edit(site.pick.choice(site.records()))
            trial.judge(kind, before)
        trial.rest(_PAUSES[0])
        return trial.counts, trial.notes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", action="append", choices=_LIVE_PAGES, help="only this; may be repeated")
    args = parser.parse_args()
    programs = args.program or list(_LIVE_PAGES)
    lines = [["", *_COLUMNS]]
    with ProcessPoolExecutor(len(programs), max_tasks_per_child=1) as pool:
        for program, (counts, notes) in zip(
            programs, pool.map(partial(_trial, seed=args.seed), programs), strict=True
        ):
            print(*notes, sep="\n", flush=True)
            lines.append([program, *(str(counts[column]) for column in _COLUMNS)])
    for line in lines:
        print(*(f"{cell:>12}" for cell in line))


if __name__ == "__main__":
    main()
