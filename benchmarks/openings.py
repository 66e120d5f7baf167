"""Rank every move of 1,000 positions, each the start of a load in a played Double or Nothing round.

python -m benchmarks.openings
"""

import time
from pathlib import Path

import numpy as np

import buckshot as bs
from benchmarks.measure import peak_megabytes

OPENINGS = Path(__file__).with_name("openings.txt")


def main() -> None:
    lines = OPENINGS.read_text(encoding="utf-8").splitlines()
    bs.advise(lines[0])
    seconds, states = [], []
    for line in lines:
        started = time.perf_counter()
        advice = bs.advise(line)
        seconds.append(time.perf_counter() - started)
        states.append(advice.states)
        assert advice.complete, line
    for name, rank in (("median", 50), ("95th", 95), ("99th", 99), ("worst", 100)):
        milliseconds = 1000 * np.percentile(seconds, rank)
        print(f"{name:7} {milliseconds:8.1f} ms {np.percentile(states, rank):12,.0f} states")
    print(f"{'total':7} {1000 * sum(seconds):8.1f} ms {sum(states):12,} states")
    print(f"Peak memory: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
