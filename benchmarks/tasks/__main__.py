"""Whether tasks in users' words compile as they were meant, on real software: make bench-tasks"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

from prompts import PROMPTS
from replies import named_model, record, recorded_model
from runs import Result, results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model", metavar="PROVIDER:ID", help="ask this model, in place of the recorded replies"
    )
    parser.add_argument("--record", action="store_true", help="keep its replies")
    parser.add_argument("--program", action="append", choices=PROMPTS, help="only this one; may be repeated")
    args = parser.parse_args()
    model = partial(named_model, args.model) if args.model else recorded_model
    done: list[Result] = []
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        for own in pool.map(partial(results, model=model), args.program or PROMPTS):
            done += own
            for result in own:
                print(f"{result.name:16}{result.tokens:8,} tokens ", *result.worst, flush=True)
                if args.record:
                    record(result)
    counts = Counter(result.worst[0] for result in done)
    print(f"{len(done)} tasks:", *(f"{count} {verdict}," for verdict, count in counts.items()), end=" ")
    print(f"{median(result.tokens for result in done):,.0f} tokens at the median")


if __name__ == "__main__":
    main()
