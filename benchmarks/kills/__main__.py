"""Kills the daemon, its workers, its healers and its browser at random moments, and checks that nothing is lost.

python benchmarks/kills --kills 1000 --seed 1       # Linux only, with Chromium

It kills only its own descendants. The seed fixes the victims and the delays, but not what a process is doing by then.
"""

import argparse
import itertools
import multiprocessing
import os
import random
import resource
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from audit import audit
from processes import Daemons, adopt_orphans, have_all_ended, within
from stall import Stall
from trial import Stuck, Trial

from wellworn.scheduler import Store

VICTIMS = ["daemon"] * 4 + ["worker"] * 4 + ["healer", "browser"]
IN_A_ROW = 5  # A kill also ends the processes below its victim, so changing victims costs their starts.
A_TRIAL = 250  # kills, on one store
TEMPORARY = tempfile.gettempdir()  # A trial sets $TMPDIR, for what a killed browser leaves.


def run_trial(seed: str, kills: int, victims: list[str]) -> tuple[Counter[str], list[str]]:
    """Gives what it counted, and the faults."""
    adopt_orphans()
    pick = random.Random(seed)
    with tempfile.TemporaryDirectory(dir=TEMPORARY) as scratch, Stall() as site:
        os.environ.update(WELLWORN_HOME=f"{scratch}/home", TMPDIR=scratch, no_proxy="127.0.0.1")
        threading.Thread(target=site.serve_forever, daemon=True).start()
        with Store() as store:
            with Daemons() as daemons:
                trial = Trial(Path(scratch), site, store, daemons, pick)
                try:
                    for victim in itertools.cycle(pick.sample(victims, len(victims))):
                        if (enough := min(trial.kills.total() + IN_A_ROW, kills)) == trial.kills.total():
                            break
                        while trial.kills.total() < enough:
                            trial.kill(victim)
                        print(f"Trial {seed}: {enough} kills", file=sys.stderr)
                    trial.finish()
                except Stuck as stuck:
                    trial.faults.append(f"{stuck} Kills until then: {dict(trial.kills)}")
            if not within(60, have_all_ended, 0.1):
                trial.faults.append("A process has outlived the daemon.")
            counts, faults = audit(trial)
    return counts, [f"Trial {seed}: {fault}" for fault in (*trial.faults, *faults)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--victim", choices=sorted(set(VICTIMS)), help="kill only this")
    parser.add_argument("--jobs", type=int, default=2, help="trials at a time")
    options = parser.parse_args()
    for name in ("WELLWORN_DATABASE", "WELLWORN_BROKER", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    sizes = [min(A_TRIAL, options.kills - done) for done in range(0, options.kills, A_TRIAL)]
    seeds = [f"{options.seed}.{number}" for number in range(len(sizes))]
    victims = [options.victim] if options.victim else VICTIMS
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork")) as pool:
        results = list(pool.map(partial(run_trial, victims=victims), seeds, sizes))
    counts = Counter[str]()
    for counted, _ in results:
        counts.update(counted)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    faults = [fault for _, found in results for fault in found]
    for what, count in {
        **counts,
        "CPU seconds": used.ru_utime + used.ru_stime,
        "faults": len(faults),
    }.items():
        print(f"{what:48} {count:7,.0f}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
