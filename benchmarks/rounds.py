"""Rounds a second of the solver against the dealer, by mode, on one thread and on two.

python -m benchmarks.rounds [ROUNDS]
"""

import sys
import threading
import time
from collections import defaultdict
from typing import Any, NamedTuple
from unittest import mock

import buckshot as bs
from benchmarks.measure import peak_megabytes
from buckshot.common.slices import Slices
from buckshot.solver.exhaustive import ExhaustiveSearch

ROUNDS = {"don": 1500, "story1": 2000, "story2": 1000, "story3": 400}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    search_seconds: float  # The part of `cpu_seconds` that was spent searching.
    peak_megabytes: float


def cost_of(rounds: int, mode: str, threads: int) -> Cost:
    rules, move_values = bs.Rules.game(mode), ExhaustiveSearch.move_values
    searching: defaultdict[int, float] = defaultdict(float)
    bs.batch(1, rules, seed=1, progress=None, resume=False)

    def timed(*arguments: Any) -> Slices[list[float]]:
        started, thread = time.thread_time(), threading.get_ident()
        try:
            return (yield from move_values(*arguments))
        finally:
            searching[thread] += time.thread_time() - started

    with mock.patch.object(ExhaustiveSearch, "move_values", timed):
        started, cpu_started = time.perf_counter(), time.process_time()
        bs.batch(rounds, rules, threads=threads, progress=None, resume=False)
        seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    return Cost(seconds, cpu_seconds, sum(searching.values()), peak_megabytes())


def main() -> None:
    print("mode    threads  rounds a second  CPU ms a round  in the search")
    for mode, usual in ROUNDS.items():
        rounds = int(sys.argv[1]) if sys.argv[1:] else usual
        for threads in (1, 2):
            cost = cost_of(rounds, mode, threads)
            rate, each = rounds / cost.seconds, 1000 * cost.cpu_seconds / rounds
            share = cost.search_seconds / cost.cpu_seconds
            print(f"{mode:7} {threads:7} {rate:16,.0f} {each:15.2f} {share:14.0%}", flush=True)


if __name__ == "__main__":
    main()
