"""Memory over 10,000 calls of `advise` in one Jupyter kernel, and over a batch ten times as long.

    python -m benchmarks.memory

The resident size steps up when a position needs a larger table than any before it. The count of
Python's own blocks does not, so it shows even a small leak.
"""

import gc
import itertools
import multiprocessing
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from jupyter_client.manager import run_kernel

import buckshot as bs
from benchmarks.rounds import cost_of
from buckshot.play.table import Table

CALLS = 10_000
EDITS = 250
READINGS = 5
SHORT_BATCH = 300


def played_positions() -> Iterator[str]:
    """Yield p1's positions from one seeded round after another, so that few of them repeat."""
    for seed in itertools.count():
        table = Table(seed=seed)
        while not table.is_over:
            if table.dealer_to_move:
                table.play_dealer()
                continue
            yield str(table.view("p1"))
            moves = table.legal_moves()
            table.play(moves[(seed + len(table.steps)) % len(moves)])


def print_memory_over(name: str, count: int, act: Callable[[str], object]) -> None:
    print(f"{name:>8}  resident MB  Python blocks  threads")
    process, positions = psutil.Process(), played_positions()
    for done in range(1, count + 1):
        act(next(positions))
        if done % (count // READINGS) == 0:
            gc.collect()
            megabytes, blocks = process.memory_info().rss / 2**20, sys.getallocatedblocks()
            print(f"{done:8,} {megabytes:12.1f} {blocks:14,} {process.num_threads():8}")


def in_kernel() -> None:
    from buckshot.widgets import Editor

    print_memory_over("calls", CALLS, bs.advise)
    editor = Editor()

    def edit(line: str) -> bs.Advice:
        editor.position = line
        return editor.advice

    print_memory_over("edits", EDITS, edit)


def compare_batches() -> None:
    """Play each batch in a new process, so that its peak memory is measured separately."""
    print("  rounds  seconds  CPU seconds  peak MB")
    for rounds in (SHORT_BATCH, 10 * SHORT_BATCH):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, cpu, peak = pool.submit(cost_of, rounds, "don", 2).result()
        print(f"{rounds:8,} {seconds:8.1f} {cpu:12.1f} {peak:8.0f}")


def main() -> None:
    with run_kernel(cwd=Path(__file__).resolve().parent.parent) as kernel:
        reply = kernel.execute_interactive("from benchmarks import memory; memory.in_kernel()")
    if reply["content"]["status"] != "ok":
        sys.exit(1)
    compare_batches()


if __name__ == "__main__":
    main()
