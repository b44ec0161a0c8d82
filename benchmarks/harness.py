"""What the benchmarks share: generated pages, nginx to serve them, and the timing of whole processes."""

import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

WORDS = "amber birch cedar delta ember fjord grove heron inlet jetty kelp larch maple north otter".split()
WELLWORN = sys.executable, "-m", "wellworn.cli"

Command = Sequence[str | Path]


def catalogue(seed: int, count: int, after: str = "") -> tuple[str, list[dict[str, object]]]:
    """A list page of about 2 KB a record, and its records. `after` is the markup below the list."""
    pick = random.Random(seed)
    rows: list[dict[str, object]] = []
    cards: list[str] = []
    for number in range(count):
        name, url = f"{' '.join(pick.sample(WORDS, 3)).title()} {number}", f"/p/{seed}-{number}"
        price, rating, maker = (
            pick.randrange(100, 200_000) / 100,
            pick.randrange(10, 50) / 10,
            pick.choice(WORDS),
        )
        rows.append({"name": name, "url": url, "price": price, "rating": rating, "maker": f"{maker} works"})
        notes = "".join(
            f'<li class="note"><span>{" ".join(pick.choices(WORDS, k=22))}</span></li>' for _ in range(10)
        )
        cards.append(
            f'<li class="product"><img src="/i/{number}.jpg" alt="{name}"><h2><a href="{url}">{name}</a></h2>'
            f'<p><span class="price" data-price="{price}">${price:,.2f}</span> <b class="rating">{rating}</b></p>'
            f'<p class="maker">{maker} works</p><ul class="notes">{notes}</ul></li>'
        )
    menu = "".join(f'<a href="/c/{word}">{word}</a> ' for word in WORDS)
    body = f'<nav>{menu}</nav><main><h1>Goods</h1><ul class="results">{"".join(cards)}</ul>{after}</main>'
    return f'<!doctype html><html lang="en"><title>Goods</title><body>{body}</body></html>', rows


@contextmanager
def nginx(folder: Path) -> Generator[str, None, None]:
    """Serves the folder's `site`, and gives the origin."""
    if shutil.which("nginx") is None:
        sys.exit("This needs nginx on the PATH.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors; events {{}} http {{ "
        f"access_log off; default_type text/html; server {{ listen 127.0.0.1:{port}; root {folder}/site; }} }}"
    )
    with subprocess.Popen(["nginx", "-e", folder / "errors", "-c", folder / "nginx.conf"]) as server:
        try:
            while not (folder / "pid").exists() and server.poll() is None:
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@contextmanager
def serving(folder: Path, environment: Mapping[str, str], *options: str) -> Generator[str, None, None]:
    """Runs `wellworn serve` in the folder, and gives the origin."""
    command = [*WELLWORN, "serve", "--port", "0", *options]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            words = (word for line in server.stderr or () for word in line.split())
            yield next(word for word in words if "http://" in word).rstrip("/")
        finally:
            server.terminate()


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def cost_of(command: Command, folder: Path) -> Cost:
    """Runs it once in the folder, and leaves what it printed in the file `out`."""
    as_usual = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUNBUFFERED": ""}
    environment = os.environ | as_usual | {"WELLWORN_HOME": f"{folder}/home"}
    with (folder / "out").open("wb") as out, (folder / "said").open("wb") as said:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=said, env=environment)
        _, process.returncode, used = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed: {(folder / 'said').read_text()[-2000:]}")
    return Cost(used.ru_utime + used.ru_stime, time.perf_counter() - started, used.ru_maxrss / 1024)


def race(
    title: str,
    commands: Mapping[str, Command],
    folder: Path,
    rounds: int = 5,
    gist: Callable[[Path], object] | None = None,
    after_a_round: Callable[[], None] = lambda: None,
) -> None:
    """Runs the commands by turns, and prints each one's medians. The `gist` of their outputs must be one."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    gists: dict[str, object] = {}
    for _ in range(rounds):
        for name, command in commands.items():
            costs[name].append(cost_of(command, folder))
            gists[name] = gists.get(name) or (gist and gist(folder / "out"))
        after_a_round()
    print(f"\n{title:56} {'CPU s':>7} {'wall s':>7} {'MB':>5}")
    for name, runs in costs.items():
        cpu, wall, megabytes = map(statistics.median, zip(*runs, strict=True))
        print(f"  {name:54} {cpu:7.3f} {wall:7.3f} {megabytes:5.0f}", flush=True)
    if len(set(gists.values())) > 1:
        sys.exit(f"They gave different records: {gists}")
