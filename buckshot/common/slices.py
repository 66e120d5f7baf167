"""Long computations as generators, so that a host without threads can interleave them."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Generator, Iterable
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Item = TypeVar("Item")

Slices: TypeAlias = Generator[None, None, T]
"""A computation that yields between slices of its work and returns a T. Closing it cancels it."""


def run_slices(slices: Slices[T], check: Callable[[], None] = lambda: None) -> T:
    """Run a computation to its end. `check` is called after each slice, and may raise to cancel."""
    with contextlib.closing(slices):
        while True:
            try:
                next(slices)
            except StopIteration as finished:
                result: T = finished.value
                break
            check()
    check()
    return result


def map_in_slices(work: Callable[[Item], Slices[T]], items: Iterable[Item]) -> Slices[list[T]]:
    """Compute `work` for each item. It stands in for a comprehension, which cannot yield."""
    results = []
    for item in items:
        results.append((yield from work(item)))
    return results
