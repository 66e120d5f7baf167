"""Reports a job's progress, to a bar on stderr or to a callback."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Protocol

from buckshot.common.errors import BuckshotError

if TYPE_CHECKING:
    from tqdm import tqdm

Progress = str | Callable[[int, int], None] | bool | None

QUIET_SECONDS = 2.0

_LOGGED_EVERY_SECONDS = 15.0
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"


class Advance(Protocol):
    def __call__(self, *, resumed: bool) -> None: ...


def check_progress(progress: object) -> None:
    """Raise an error unless `progress` is a label, a callback, True, False or None."""
    if not (progress is None or isinstance(progress, str | bool) or callable(progress)):
        raise BuckshotError(f"progress is a label, a function or False, unlike {progress!r}")


@contextlib.contextmanager
def reporting(progress: Progress, total: int) -> Iterator[Advance]:
    """Provide a function to call as each of `total` chunks finishes, or is found on disk."""
    check_progress(progress)
    done = 0
    label = "Working" if progress is True else progress
    bar = _bar(label, total) if isinstance(label, str) and is_interactive() else None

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
    from tqdm import tqdm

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


def is_interactive() -> bool:
    """Return False in a notebook run by nbval or nbclient, whose outputs must be repeatable."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    kernel = getattr(shell, "kernel", None)
    if kernel is None:
        return sys.stderr is not None
    # Only an interactive front end allows input().
    return bool(kernel.get_parent().get("content", {}).get("allow_stdin"))
