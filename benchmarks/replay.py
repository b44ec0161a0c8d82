"""A replay beside its peers, as whole processes on the same pages, with the same records as the result.

python benchmarks/replay.py PYTHON     the interpreter that has peers/requirements.txt
"""

import asyncio
import json
import sys
import tempfile
import threading
import zlib
from contextlib import suppress
from pathlib import Path

from harness import WELLWORN, Command, catalogue, cost_of, nginx, race
from shops import SHOPS

PEERS = Path(__file__).with_name("peers")
PAGES, RECORDS, CRAWLED_PAGES = 1_000, 24, 25
LATENCY = 0.05


def records(output: Path) -> tuple[int, int]:
    """How many records some JSON Lines hold, and a checksum that their order does not change."""
    count = checksum = 0
    with output.open("rb") as lines:
        for line in map(json.loads, lines):
            for row in line.get("data", [line]):
                count, checksum = count + 1, checksum + zlib.crc32(json.dumps(row, sort_keys=True).encode())
    return count, checksum


def slow_site(pages: dict[str, str]) -> str:
    """Serves the pages after `LATENCY`, until this process ends. Gives the origin."""

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while path := (await reader.readuntil(b"\r\n\r\n")).split()[1].decode():
                await asyncio.sleep(LATENCY)
                status, body = ("200 OK", pages[path].encode()) if path in pages else ("404 Not Found", b"")
                head = f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\nContent-Length: {len(body)}\r\n\r\n"
                writer.write(head.encode() + body)
        writer.close()

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(answer, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


def learn(folder: Path, skill: str, url: str, rows: list[dict[str, object]]) -> None:
    (folder / "examples.json").write_text(json.dumps([{"url": url, "expected": rows[:3]}]))
    cost_of([*WELLWORN, "learn", "--examples", "examples.json", "--out", skill], folder)


def peers(python: Path, *job: str) -> dict[str, Command]:
    return {
        "aiohttp and selectolax": [python, PEERS / "with_aiohttp.py", *job],
        "Scrapy": [python, PEERS / "with_scrapy.py", *job],
    }


def list_pages(folder: Path, origin: str, python: Path, name: str, is_first: bool) -> None:
    """1,000 pages of a shop. The first shop is also run for one page, and for 10,000."""
    shop, skill = SHOPS[name], name.replace(" ", "-")
    for seed in range(PAGES):
        (folder / "site" / f"{seed}.html").write_text(shop.page(seed, RECORDS)[0])
    learn(folder, skill, f"{origin}/0.html", shop.page(0, RECORDS)[1])
    batch = {"wellworn run --params": [*WELLWORN, "run", skill, "--params", "urls.csv"]}
    job = "pages", "urls.csv", *shop.selectors
    others = peers(python, *job) | {
        "Scrapling": [python, PEERS / "with_scrapling.py", *job],
        "bare libraries": [sys.executable, PEERS / "with_bare_libraries.py", *job],
    }
    single = {
        "wellworn run": [*WELLWORN, "run", skill, "--format", "jsonl"],
        "python workflow.py": [sys.executable, f"{skill}/workflow.py", "--format", "jsonl"],
    }
    races = [(PAGES, 3, batch | others)]
    if is_first:
        races += [(1, 15, single | others), (10 * PAGES, 1, batch)]
    for count, rounds, commands in races:
        (folder / "urls.csv").write_text(
            "url\n" + "".join(f"{origin}/{n % PAGES}.html\n" for n in range(count))
        )
        race(f"List pages, {name}: {count:,}", commands, folder, rounds, records)


def list_with_details(folder: Path, python: Path) -> None:
    pages: dict[str, str] = {}
    examples: list[dict[str, object]] = []
    for seed in range(CRAWLED_PAGES):
        onward = f'<a rel="next" href="/list/{seed + 1}">Next</a>' * (seed + 1 < CRAWLED_PAGES)
        pages[f"/list/{seed}"], rows = catalogue(seed, RECORDS, onward)
        for row in rows:
            sku = f"SK{zlib.crc32(str(row).encode())}"
            pages[str(row["url"])] = (
                f'<html><body><h1>{row["name"]}</h1><p class="sku">{sku}</p></body></html>'
            )
            examples.append(row | {"sku": sku})
    learn(folder, "crawled", start := f"{slow_site(pages)}/list/0", examples)
    ours = {"wellworn run": [*WELLWORN, "run", "crawled", "--format", "jsonl"]}
    title = f"{CRAWLED_PAGES} list pages and {len(examples)} detail pages, {LATENCY * 1000:.0f} ms away"
    race(title, ours | peers(python, "crawl", start, *SHOPS["plain list"].selectors), folder, 3, records)


def main(python: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, nginx(folder := Path(scratch)) as origin:
        (folder / "site").mkdir()
        for place, name in enumerate(SHOPS):
            list_pages(folder, origin, python, name, is_first=place == 0)
        list_with_details(folder, python)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute()) if len(sys.argv) == 2 else sys.exit(__doc__)
