"""Rounds a second of the solver against the dealer, and how a batch grows with its length.

    python -m benchmarks.rounds [ROUNDS]

Each batch is played in a process of its own, so that the peak memory is its alone.
"""

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import buckshot as bs
from benchmarks.measure import peak_megabytes

MODES = ("don", "story1", "story2", "story3")
ROUNDS = 2000
# A longer batch meets harder positions. Their tables stop at this size, so any other growth shows.
SMALL_TABLE_MB = 16


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def play(rounds: int, mode: str, options: dict[str, Any]) -> Cost:
    rules = bs.Rules.game(mode)
    bs.batch(1, rules, seed=1, progress=None)
    started, cpu_started = time.perf_counter(), time.process_time()
    bs.batch(rounds, rules, progress=None, **options)
    return Cost(time.perf_counter() - started, time.process_time() - cpu_started, peak_megabytes())


def cost_of(rounds: int, mode: str = "don", **options: Any) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(play, rounds, mode, options).result()


def print_rates(rounds: int) -> None:
    print("mode    threads  rounds a second  CPU ms a round")
    for mode in MODES:
        for threads in (1, 2):
            cost = cost_of(rounds, mode, threads=threads)
            rate, each = rounds / cost.seconds, 1000 * cost.cpu_seconds / rounds
            print(f"{mode:7} {threads:7} {rate:16,.0f} {each:15.2f}")


def print_growth(rounds: int) -> None:
    print("table MB   rounds  seconds    CPU s  peak MB")
    for table in ({}, {"memory": SMALL_TABLE_MB}):
        for length in (rounds, 10 * rounds):
            seconds, cpu_seconds, peak = cost_of(length, threads=2, **table)
            size = table.get("memory", "default")
            print(f"{size:>8} {length:8,} {seconds:8.1f} {cpu_seconds:8.1f} {peak:8.0f}")


def main() -> None:
    rounds = int(sys.argv[1]) if sys.argv[1:] else ROUNDS
    print_rates(rounds)
    print()
    print_growth(rounds // 2)


if __name__ == "__main__":
    main()
