"""Time the slower published positions, beside the C++ solver's recorded figures.

    python -m benchmarks.published [--oracle]

Each position is solved in a new process, so that its peak memory is measured separately.
"""

import json
import multiprocessing
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import buckshot as bs
from benchmarks.measure import peak_megabytes
from tests.oracle import solve

CASES = Path(__file__).resolve().parent.parent / "tests" / "cases" / "classic-published.jsonl"
MAX_ORACLE_STATES = 300_000
MIN_CPP_SECONDS = 0.1


def measure(row: dict[str, Any], with_oracle: bool) -> tuple[float, int, float, float | None]:
    """Return seconds, states and peak megabytes, and the oracle's seconds on a small case."""
    settings = {name.replace("-", "_"): value for name, value in row["flags"].items()}
    rules = bs.Rules.classic(row["mode"], **settings)
    search = {"opponent": row["opponent"], "reloads": row["reloads"]}
    advice = bs.advise(row["position"], rules, **search)
    assert abs(advice.value - row["value"]) < 1e-9
    repeats = 1 if row["cpu_s"] > 60 else 3
    ours = min(
        timeit.repeat(lambda: bs.advise(row["position"], rules, **search), number=1, repeat=repeats)
    )
    peak, oracle = peak_megabytes(), None
    if with_oracle and row["states"] <= MAX_ORACLE_STATES:
        started = time.process_time()
        solve(row["position"], mode=row["mode"], **search, **settings)
        oracle = time.process_time() - started
    return ours, advice.states, peak, oracle


def main() -> None:
    rows = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    print("line  reloads  opponent     states  seconds  peak MB    C++ s  C++ MB  times  oracle s")
    ratios = []
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        for line, row in enumerate(rows, 1):
            if row["cpu_s"] <= MIN_CPP_SECONDS:
                continue
            ours, states, peak, oracle = pool.submit(measure, row, "--oracle" in sys.argv).result()
            ratio = row["cpu_s"] / ours
            ratios.append(ratio)
            print(
                f"{line:4}  {row['reloads']:7}  {row['opponent']:8} {states:10,} {ours:8.4f}"
                f" {peak:8.0f} {row['cpu_s']:8.3f} {row['peak_mb']:7.0f} {ratio:6.1f}"
                f" {'-' if oracle is None else f'{oracle:.3f}':>9}"
            )
    print(
        f"Where C++ takes over {MIN_CPP_SECONDS} s: {min(ratios):.0f} to {max(ratios):.0f} times."
    )


if __name__ == "__main__":
    main()
