"""Replay in Chromium, as whole processes, at a usual size and at ten times it. CPU time is that of all the processes.

python benchmarks/browser.py [ROUNDS]

Both tools use the browser that WELLWORN_BROWSER names, or else Chromium's headless shell, or else Chromium.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from harness import WELLWORN, Command, catalogue, cost_of, nginx, race
from replay import PEERS, records

WHOLE_TREE = sys.executable, Path(__file__).with_name("whole_tree.py")
RECORDS, SCREENS, PAGES = 24, 4, 4
# It shows the records of each list page that its query names, the next one when its end comes into view.
APP = """<!doctype html><html lang="en"><title>Goods</title><body><main><h1>Goods</h1><ul class="results"></ul>
<p id="end">&nbsp;</p></main><script>
const parts = new URLSearchParams(location.search).get("show").split("-");
new IntersectionObserver(async ([end]) => {
  if (!end.isIntersecting || !parts.length) return;
  const html = await (await fetch(`/${parts.shift()}.html`)).text();
  const cards = new DOMParser().parseFromString(html, "text/html").querySelectorAll(".product");
  document.querySelector(".results").append(...cards);
}).observe(document.querySelector("#end"));
</script></body></html>"""


def showing(origin: str, *parts: object) -> str:
    return f"{origin}/app.html?show={'-'.join(map(str, parts))}"


def learn(folder: Path, skill: str, url: str, *options: str) -> None:
    (folder / "examples.json").write_text(
        json.dumps([{"url": url, "expected": catalogue(0, RECORDS)[1][:3]}])
    )
    cost_of(
        [*WELLWORN, "learn", "--examples", "examples.json", "--fetcher", "browser", "--out", skill, *options],
        folder,
    )


def timed(title: str, count: int, commands: dict[str, Command], folder: Path, rounds: int) -> None:
    race(
        title, {name: [*WHOLE_TREE, *command] for name, command in commands.items()}, folder, rounds, records
    )
    if (found := records(folder / "out")[0]) != count:
        sys.exit(f"There were {found} records, not {count}.")


def pages(folder: Path, urls: list[str], count: int, rounds: int) -> None:
    (folder / "urls.csv").write_text("\n".join(["url", *urls]))
    commands: dict[str, Command] = {
        "wellworn run --params": [*WELLWORN, "run", "shown", "--params", "urls.csv"],
        "Playwright": [sys.executable, PEERS / "with_playwright.py", "pages", "urls.csv"],
    }
    timed(f"In a browser: {len(urls)} x {count} records", len(urls) * count, commands, folder, rounds)


def main(rounds: int = 3) -> None:
    program = os.environ.get("WELLWORN_BROWSER") or shutil.which("chromium-headless-shell") or "chromium"
    os.environ.update(WELLWORN_BROWSER=program, no_proxy="127.0.0.1")
    with tempfile.TemporaryDirectory() as scratch, nginx(folder := Path(scratch)) as origin:
        (site := folder / "site").mkdir()
        (site / "app.html").write_text(APP)
        (site / "long.html").write_text(catalogue(0, 10 * RECORDS)[0])
        for seed in range(10 * max(SCREENS, PAGES)):
            (site / f"{seed}.html").write_text(catalogue(seed, RECORDS)[0])
        learn(folder, "shown", showing(origin, 0), "--max-pages", "1")
        learn(folder, "scrolled", showing(origin, *range(SCREENS)))
        for times, part in ((1, 0), (10, "long")):
            pages(folder, [showing(origin, part)], times * RECORDS, rounds)
        for times in (1, 10):
            pages(folder, [showing(origin, seed) for seed in range(times * PAGES)], RECORDS, rounds)
        for loads in (SCREENS, 10 * SCREENS):
            run = [*WELLWORN, "run", "scrolled", "--format", "jsonl", "--url", showing(origin, *range(loads))]
            timed(
                f"Scrolled: {loads} x {RECORDS} records",
                loads * RECORDS,
                {"wellworn run": run},
                folder,
                rounds,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
