"""Time batches of the solver against the dealer, with the default threads and with one.

python -m benchmarks.rounds [MODE ...]
"""

import sys
import time
from typing import NamedTuple

import buckshot as bs
from benchmarks.measure import peak_megabytes

ROUNDS = {"don": 1000, "story1": 2000, "story2": 1000, "story3": 400}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def cost_of(rounds: int, mode: str, threads: int | None) -> Cost:
    rules = bs.Rules.game(mode)
    bs.batch(1, rules, seed=1, progress=None, resume=False)
    started, cpu_started = time.perf_counter(), time.process_time()
    bs.batch(rounds, rules, threads=threads, progress=None)
    return Cost(time.perf_counter() - started, time.process_time() - cpu_started, peak_megabytes())


def main() -> None:
    for mode in sys.argv[1:] or ROUNDS:
        usual, alone = (
            1000 * cost_of(ROUNDS[mode], mode, n).seconds / ROUNDS[mode] for n in (None, 1)
        )
        print(f"{mode:7} {usual:6.2f} ms a round, and {alone:6.2f} on one thread", flush=True)


if __name__ == "__main__":
    main()
