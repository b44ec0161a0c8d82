"""How often skills survive ordinary edits on real software: make bench-edits"""

import argparse
import math
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from edits import THEME
from judge import VERDICTS
from trials import Trial, trials

PROGRAMS = sorted(file.stem for file in Path(__file__).with_name("programs").glob("*.py"))


def _line(name: str, some: list[Trial]) -> None:
    counts = Counter(trial.verdict for trial in some)
    share = counts["right"] / max(len(some), 1)
    print(f"{name:28}{len(some):8}", *(f"{counts[verdict]:8}" for verdict in VERDICTS), f"{share:8.1%}")


def _report(results: list[Trial]) -> None:
    print(f"{'':28}{'edits':>8}", *(f"{verdict:>8}" for verdict in VERDICTS), f"{'right':>8}")
    for program in sorted({trial.program for trial in results}):
        _line(program, [trial for trial in results if trial.program == program])
    print()
    for kind in sorted({trial.kind for trial in results}):
        _line(kind, [trial for trial in results if trial.kind == kind])
    print()
    _line("all but changes of theme", [trial for trial in results if trial.kind != THEME])
    _line("all with every field taught", [trial for trial in results if not trial.lacks_fields])
    _line("all", results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--edits", type=int, default=500, help="in all, shared evenly among the programs")
    parser.add_argument("--program", action="append", choices=PROGRAMS, help="only this one; may be repeated")
    parser.add_argument("--misses", action="store_true", help="print each edit that was not right")
    args = parser.parse_args()
    programs = args.program or PROGRAMS
    play = partial(trials, seed=args.seed, edits=math.ceil(args.edits / len(programs)))
    results: list[Trial] = []
    with ProcessPoolExecutor(len(programs), max_tasks_per_child=1) as pool:
        for own in pool.map(play, programs):
            results += own
            for number, trial in enumerate(own, 1):
                if args.misses and trial.misses:
                    print(
                        f"{trial.program}, edit {number}, {trial.kind}:",
                        *trial.misses,
                        sep="\n  ",
                        flush=True,
                    )
    _report(results)


if __name__ == "__main__":
    main()
