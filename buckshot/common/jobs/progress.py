"""Showing how far a job has got, and how long is left."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Protocol

from tqdm import tqdm

from buckshot.common.errors import BuckshotError

Progress = str | Callable[[int, int], None] | None

QUIET_SECONDS = 2.0

_LOGGED_EVERY_SECONDS = 15.0
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"


class Advance(Protocol):
    def __call__(self, *, resumed: bool) -> None: ...


@contextlib.contextmanager
def reporting(progress: Progress, total: int) -> Iterator[Advance]:
    """Gives a function to call as each chunk finishes, or is found on disk."""
    if not (progress is None or isinstance(progress, str) or callable(progress)):
        raise BuckshotError(f"progress is a label, a function or None, unlike {progress!r}")
    done = 0
    bar = _bar(progress, total) if isinstance(progress, str) and _is_watched() else None

    def advance(*, resumed: bool) -> None:
        nonlocal done
        done += 1
        if callable(progress):
            progress(done, total)
        elif bar is not None:
            # A chunk from disk took no time, so it must not count towards the pace.
            bar.initial += resumed
            bar.update()

    try:
        yield advance
    finally:
        if bar is not None:
            bar.close()


def _bar(label: str, total: int) -> tqdm:
    redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(
        desc=label,
        total=total,
        bar_format=_BAR,
        delay=QUIET_SECONDS,
        leave=False,
        miniters=1,
        mininterval=0.2 if redraws else _LOGGED_EVERY_SECONDS,
        smoothing=0,
    )


def _is_watched() -> bool:
    """False in a notebook run by a program (nbval, nbclient), whose outputs must be repeatable."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    kernel = getattr(shell, "kernel", None)
    if kernel is None:
        return sys.stderr is not None
    # Only a front end with somebody at it offers to answer input().
    return bool(kernel.get_parent().get("content", {}).get("allow_stdin"))
