"""The authoring commands, as whole processes, on sources of a usual size and on ones ten times as large.

    python benchmarks/commands.py [--once] [KIND | KIND=COUNT]...

A kind is a function of `large_pages`. The benchmark fails unless each learned or healed skill gives all the records.
"""

import json
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import large_pages
from harness import WELLWORN, nginx, race

SIZES = {
    "cards": (24, 500, 5_000),
    "fields": (4, 40),
    "table": (2_000, 20_000),
    "api": (9_700, 97_000),
    "csv": (2_000, 20_000),
    "xlsx": (2_000, 20_000),
    "pdf": (400, 4_000),
    "article": (100, 1_000),
}
RUN = *WELLWORN, "run", "skill", "--output", "records.json"


def on_one_source(title: str, source: large_pages.Source, folder: Path, origin: str, rounds: int) -> None:
    (file := folder / "site" / source.name).write_bytes(source.body)
    url, title = f"{origin}/{source.name}", f"{title}, {len(source.body) / 1e6:.2f} MB"
    if not source.rows:
        watch = [*WELLWORN, "watch", url, "--every", "1h", "--fetcher", "http", "--name", "page", "--replace"]
        race(title, {"watch": watch}, folder, rounds)
        return
    (folder / "examples.json").write_text(json.dumps([{"url": url, "expected": source.rows[:3]}]))
    learn = [*WELLWORN, "learn", "--examples", "examples.json", "--out", "skill", "--force"]
    race(title, {"learn": learn, "review": [*WELLWORN, "review", "skill"], "run": RUN}, folder, rounds)
    check_records(source, folder, origin)
    if source.redesigned:
        file.write_bytes(source.redesigned)
        heal, undo = [*WELLWORN, "heal", "skill", "--no-agent"], [*WELLWORN, "rollback", "skill"]
        commands = {"heal": heal, "run": RUN, "rollback": undo}
        forget = partial(
            shutil.rmtree, folder / "home"
        )  # A repair that was undone is only proposed the next time.
        race("The same, redesigned", commands, folder, rounds, after_a_round=forget)
        check_records(source, folder, origin)


def check_records(source: large_pages.Source, folder: Path, origin: str) -> None:
    if json.loads((folder / "records.json").read_text().replace(origin, "")) != source.rows:
        sys.exit(f"The skill gave other records than {source.name} has.")


def main() -> None:
    rounds = 1 if "--once" in sys.argv else 3
    wanted = [word.partition("=") for word in [word for word in sys.argv[1:] if word != "--once"] or SIZES]
    with tempfile.TemporaryDirectory() as scratch, nginx(folder := Path(scratch)) as origin:
        (folder / "site").mkdir()
        race("With no input", {"--help": [*WELLWORN, "--help"]}, folder, rounds)
        for kind, _, given in wanted:
            for count in [int(given)] if given else SIZES[kind]:
                source = getattr(large_pages, kind)(count)
                on_one_source(f"{kind}: {count:,}", source, folder, origin, rounds)


if __name__ == "__main__":
    main()
