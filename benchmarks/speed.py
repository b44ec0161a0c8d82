"""How long learning and replaying take, as whole processes, against nginx on loopback.

python benchmarks/speed.py
"""

import json
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

PAGES = 1_000
RECORDS = 24
REPEATS = 5
WORDS = "amber birch cedar delta ember fjord grove heron inlet jetty kelp larch maple north otter".split()

# The same job on the same libraries, with no witnesses, checks, robots.txt or schema: the practical limit.
BARE = """
import sys, orjson, pycurl, turbohtml
urls, multi, live = open(sys.argv[1]).read().split()[:0:-1], pycurl.CurlMulti(), {}
while urls or live:
    while urls and len(live) < 16:
        handle = pycurl.Curl()
        live[handle] = parts = []
        handle.setopt(pycurl.URL, urls.pop())
        handle.setopt(pycurl.WRITEFUNCTION, parts.append)
        multi.add_handle(handle)
    multi.perform()
    done = multi.info_read()[1]
    for handle in done:
        multi.remove_handle(handle)
        page = turbohtml.parse(b"".join(live.pop(handle)), positions=False)
        rows = [
            {
                "name": card.select_one("h2").text,
                "url": sys.argv[2] + card.select_one("h2 a").attr("href"),
                "price": float(card.select_one(".price").text[1:].replace(",", "")),
                "rating": float(card.select_one(".rating").text),
                "maker": card.select_one(".maker").text,
            }
            for card in page.select("li.product")
        ]
        sys.stdout.buffer.write(orjson.dumps(rows) + b"\\n")
    if not done:
        multi.select(0.01)
"""


def catalogue(seed: int, count: int) -> tuple[str, list[dict[str, object]]]:
    """A list page of about 2 KB a record, and its records."""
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
    body = f'<nav>{menu}</nav><main><h1>Goods</h1><ul class="results">{"".join(cards)}</ul></main>'
    return f'<!doctype html><html lang="en"><title>Goods</title><body>{body}</body></html>', rows


@contextmanager
def nginx(folder: Path) -> Generator[str, None, None]:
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


def measure(name: str, folder: Path, *words: str, repeats: int = REPEATS) -> bytes:
    """Print the median CPU seconds and wall seconds. Gives what the command printed."""
    runs: list[tuple[float, float]] = []
    for _ in range(repeats):
        with (folder / "out").open("wb") as out, (folder / "said").open("wb") as said:
            started = time.perf_counter()
            process = subprocess.Popen([sys.executable, *words], cwd=folder, stdout=out, stderr=said)
            _, status, used = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{name} failed: {(folder / 'said').read_text()}")
        runs.append((used.ru_utime + used.ru_stime, time.perf_counter() - started))
    cpu, wall = map(statistics.median, zip(*runs, strict=True))
    print(f"{name:44} {cpu:7.3f} {wall:7.3f}", flush=True)
    return (folder / "out").read_bytes()


def main() -> None:
    if shutil.which("nginx") is None:
        sys.exit("This needs nginx on the PATH.")
    with tempfile.TemporaryDirectory() as scratch, nginx(folder := Path(scratch)) as origin:
        os.environ["WELLWORN_HOME"] = f"{folder}/home"
        (folder / "site").mkdir()
        for seed in range(PAGES):
            (folder / "site" / f"{seed}.html").write_text(catalogue(seed, RECORDS)[0])
        for name, count in (("many", PAGES), ("one", 1)):
            (folder / f"{name}.csv").write_text(
                "url\n" + "".join(f"{origin}/{n}.html\n" for n in range(count))
            )
        command = "-m", "wellworn.cli"
        print(f"{'':44} {'CPU s':>7} {'wall s':>7}")
        for count in (5_000, 500, RECORDS):
            html, rows = catalogue(0, count)
            (folder / "site" / "0.html").write_text(html)
            (folder / "examples.json").write_text(
                json.dumps([{"url": f"{origin}/0.html", "expected": rows[:3]}])
            )
            learn = "learn", "--examples", "examples.json", "--out", "skill", "--force"
            measure(f"learn, one page of {count:,} records", folder, *command, *learn, repeats=3)
        measure("test", folder, *command, "test", "skill")
        measure("one page: wellworn run", folder, *command, "run", "skill")
        measure("one page: python workflow.py", folder, "skill/workflow.py")
        measure("one page: bare libraries", folder, "-c", BARE, "one.csv", origin)
        ours = measure(
            f"{PAGES:,} pages: wellworn run --params",
            folder,
            *command,
            "run",
            "skill",
            "--params",
            "many.csv",
        )
        bare = measure(f"{PAGES:,} pages: bare libraries", folder, "-c", BARE, "many.csv", origin)
        got = sorted(json.dumps(json.loads(line)["data"]) for line in ours.splitlines())
        if got != sorted(json.dumps(json.loads(line)) for line in bare.splitlines()):
            sys.exit("The two gave different records.")


if __name__ == "__main__":
    main()
