"""What a long list costs a monitor: memory to compare it, and disk to keep its history. Linux only.

python benchmarks/long_lists.py       # 200,000 records under a daemon, then 1,000 runs of 5,000
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import orjson
from harness import WELLWORN, WORDS, cost_of

from wellworn import scheduler as api
from wellworn.runtime import Outcome

# It reads a file, so that no page is parsed and what is measured is the scheduler.
SCRIPT = """
import orjson
from wellworn.runtime import Run, workflow


@workflow
def collect(run: Run) -> object:
    with open({path!r}, "rb") as file:
        return orjson.loads(file.read())
"""
PLOT = "from wellworn.scheduler import Store, series; series(Store(), 'long')"


def goods(count: int) -> list[dict[str, object]]:
    pick = random.Random(1)
    return [
        {
            "sku": f"{pick.getrandbits(40):010X}",
            "name": f"{' '.join(pick.sample(WORDS, 3)).title()} {number}",
            "url": f"https://shop.example/p/{number}",
            "price": pick.randrange(100, 200_000) / 100,
            "stock": pick.randrange(500),
        }
        for number in range(count)
    ]


def watched(store: api.Store, folder: Path, name: str) -> None:
    (skill := folder / name).mkdir()
    (skill / "workflow.py").write_text(SCRIPT.format(path=str(folder / "data.json")))
    (skill / "schema.json").write_text("{}")
    api.watch(store, api.Monitor(skill, every="1h"))


def peaks_of_a_pass() -> dict[str, float]:
    """The most megabytes that `daemon --once` and each of its processes had resident, by module."""
    peaks: dict[str, float] = {}
    with subprocess.Popen([*WELLWORN, "daemon", "--once"], stderr=subprocess.DEVNULL) as daemon:
        while daemon.poll() is None:
            with suppress(OSError, IndexError):
                tasks = Path(f"/proc/{daemon.pid}/task").glob("*/children")
                for pid in [daemon.pid, *(child for task in tasks for child in task.read_text().split())]:
                    module = Path(f"/proc/{pid}/cmdline").read_text().split("\0-m\0")[1].split("\0")[0]
                    kilobytes = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
                    peaks[module] = max(peaks.get(module, 0), kilobytes / 1024)
            time.sleep(0.02)
    return peaks


def memory(store: api.Store, folder: Path, count: int) -> None:
    watched(store, folder, "long")
    rows = goods(count)
    for turn in ("first run", "one changed price"):
        (folder / "data.json").write_bytes(orjson.dumps(rows))
        api.run_soon(store, "long")
        print(f"\n{count:,} records, {turn}: peak MB")
        for module, megabytes in peaks_of_a_pass().items():
            print(f"  {module:48} {megabytes:5.0f}", flush=True)
        rows[count // 2]["price"] = 0.5
    for title, command in (
        ("its diff", [*WELLWORN, "diff", "long"]),
        ("its plot", [sys.executable, "-c", PLOT]),
    ):
        cost = cost_of(command, folder)
        print(f"  {title:48} {cost.megabytes:5.0f}, in {cost.cpu:.1f} CPU s")
    if [(run.status, run.changed) for run in api.runs(store, "long")] != [("ok", 1), ("ok", 0)]:
        sys.exit(f"The change was not found: {api.runs(store, 'long')}")


def disk(store: api.Store, folder: Path, count: int, runs: int) -> None:
    def size() -> int:
        with store.reading() as db:
            return db.exec_driver_sql(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).scalar_one()

    watched(store, folder, "often")
    rows, pick, written = goods(count), random.Random(2), dict[int, int]()
    empty = first = size()
    for number in range(1, runs + 1):
        pick.choice(rows)["price"] = 2_000 + number
        api.add_run(store, "often", Outcome(data=rows))
        written[number] = hash(orjson.dumps(rows))
        first = size() if number == 1 else first
    costs: list[float] = []
    for number, expected in written.items():
        started = time.process_time()
        data = api.data_of(store, "often", number)
        costs.append(1_000 * (time.process_time() - started))
        if hash(orjson.dumps(data)) != expected:
            sys.exit(f"Run {number} does not read as it was written.")
    print(f"\n{runs:,} runs of {count:,} records, with one change each")
    later = (size() - first) / (runs - 1)
    print(f"  the first run stores {(first - empty) / 1e3:.0f} KB, and a later one {later / 1e3:.2f} KB")
    print(f"  CPU ms to read a run: median {sorted(costs)[runs // 2]:.1f}, worst {max(costs):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=200_000)
    parser.add_argument("--runs", type=int, default=1_000)
    options = parser.parse_args()
    for name in ("WELLWORN_DATABASE", "WELLWORN_BROKER"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WELLWORN_HOME"] = f"{scratch}/home"
        with api.Store() as store:
            memory(store, Path(scratch), options.records)
            disk(store, Path(scratch), 5_000, options.runs)


if __name__ == "__main__":
    main()
