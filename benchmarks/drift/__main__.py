"""How often a change to a site ends in wrong data, a false alarm, or a repair: python benchmarks/drift"""

import argparse
import os
import tempfile
from collections import Counter
from pathlib import Path

from trials import Trial, rates, trials

VERDICTS = ("right", "healed", "flagged", "silent", "crashed")


def _line(name: str, some: list[Trial]) -> None:
    counts = Counter(trial.verdict for trial in some)
    print(f"{name:40}{len(some):8}", *(f"{counts[verdict]:8}" for verdict in VERDICTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2000, help="the first shop")
    parser.add_argument("--shops", type=int, default=48)
    parser.add_argument("--mutation", default="", help="only those whose name contains this")
    parser.add_argument(
        "--misses", action="store_true", help="print each trial that did not end as it should"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(WELLWORN_HOME=f"{scratch}/home", no_proxy="127.0.0.1")
        results = list(trials(range(args.seed, args.seed + args.shops), Path(scratch), args.mutation))
    for trial in results if args.misses else ():
        if trial.verdict not in {"data": ["right"], "loss": ["flagged"]}.get(trial.group, VERDICTS[:2]):
            print(f"{trial.verdict}: {trial.mutation}, seed {trial.seed}: {trial.note}")
    print(f"{'':40}{'trials':>8}", *(f"{verdict:>8}" for verdict in VERDICTS))
    for group in ("markup", "data", "both", "loss"):
        own = [trial for trial in results if trial.group == group]
        _line(group, own)
        for name in dict.fromkeys(trial.mutation for trial in own):
            _line(f"  {name}", [trial for trial in own if trial.mutation == name])
    for name, (count, total) in rates(results).items():
        print(f"{name}: {count} of {total}, {count / max(total, 1):.2%}")


main()
