"""Times clicks on pages of 500 KB, in the web app in Chromium: python benchmarks/clicks.py

Each is timed from the click until its column is drawn.
The server's CPU time is that of all its threads, until it answers.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import WORDS, catalogue, nginx
from playwright.sync_api import Page, expect, sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from screen import aim_at, part, press, teach

from wellworn.runtime.browser.chromium import find_chromium
from wellworn.server import Server, Settings

ROUNDS = 3
PATIENCE = 300_000  # milliseconds
OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking"]
# From the next click until the frame after the table has changed.
TIMER = """() => void (window.timed = new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
  const drawn = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
  const watcher = new MutationObserver(() => document.querySelector("th.changed") && (watcher.disconnect(), drawn()));
  watcher.observe(document.querySelector(".bench"), { childList: true, subtree: true });
}, { once: true, capture: true })))"""


def pages() -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each page's name, its markup, and for some fields the words to click."""
    markup, rows = catalogue(1, 265)
    yield "265 cards", markup, {"title": str(rows[120]["name"]), "price": f"${rows[7]['price']:,.2f}"}
    pick = random.Random(1)
    cells = [
        (f"{' '.join(pick.sample(WORDS, 3))} {number}", f"${pick.randrange(100, 99_999) / 100:.2f}")
        for number in range(4_700)
    ]
    body = "".join(
        f'<tr><td><a href="/p/{n}">{name}</a></td><td>{price}</td><td>{n % 97}</td>'
        f"<td>{pick.choice(WORDS)} works</td></tr>"
        for n, (name, price) in enumerate(cells)
    )
    head = "<thead><tr><th>Name</th><th>Price</th><th>Stock</th><th>Maker</th></tr></thead>"
    markup = f"<!doctype html><title>Goods</title><main><table>{head}<tbody>{body}</tbody></table></main>"
    yield "4,700 rows", markup, {"name": cells[2_000][0], "price": cells[7][1]}


def clicks(page: Page, words: dict[str, str]) -> Iterator[tuple[float, float, float]]:
    """Takes each field out and clicks it again. Gives the seconds on the clock, of the server and of the page."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        return next(
            m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration"
        )

    for name in [*words] * ROUNDS:
        press(page, f"Remove {name}")
        page.get_by_title(f"Rename {name}").wait_for(state="detached")
        x, y = aim_at(page, words[name])
        page.evaluate(TIMER)
        server, browser = time.process_time(), spent()
        with page.expect_response("**/steps"):
            page.mouse.click(x, y)
        server = time.process_time() - server
        yield page.evaluate("timed") / 1000, server, spent() - browser


def main() -> None:
    expect.set_options(timeout=PATIENCE)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        (site := (folder := Path(name)) / "site").mkdir()
        os.environ.update(WELLWORN_HOME=f"{folder}/home", no_proxy="127.0.0.1")
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=OFFLINE)
        print(f"{'Page':12}{'KB':>5}  seconds, median (worst): wall, server's CPU, page's CPU")
        with (
            nginx(folder) as origin,
            Server(Settings(allow=[origin], workflows=folder / "workflows"), port=0, daemon=False) as server,
        ):
            for title, markup, words in pages():
                (site / "index.html").write_text(markup)
                (page := browser.new_page()).set_default_timeout(PATIENCE)
                page.goto(server.link)
                teach(page, f"{origin}/")
                part(page, "Table").wait_for()
                columns = zip(*clicks(page, words), strict=True)
                figures = (f"{statistics.median(each):.2f} ({max(each):.2f})" for each in columns)
                print(f"{title:12}{len(markup) // 1000:5}", *figures, sep="  ", flush=True)
                press(page, "Discard")
                page.close()


if __name__ == "__main__":
    main()
