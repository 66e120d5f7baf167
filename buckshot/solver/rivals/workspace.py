"""Lends out the large record in which the rivals' search works."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from buckshot.engine.constants import new_record
from buckshot.engine.state import NOBODY
from buckshot.model.limits import NO_NODE_LIMIT
from buckshot.solver.rivals.context import WORK_FIELDS

# It fits in the processor's cache, and holds most searches that the network cuts short.
SMALL_TABLE = 2**15

_idle: list[Any] = []


@contextlib.contextmanager
def borrowed_work() -> Iterator[Any]:
    """Provide a record of `WORK_FIELDS`. Call `clear_table` before using it."""
    try:
        work = _idle.pop()
    except IndexError:
        work = new_record(WORK_FIELDS)
    work["nodes"], work["marked"] = 0, NOBODY
    try:
        yield work
    finally:
        _idle.append(work)


def clear_table(work: Any, size: int = SMALL_TABLE) -> None:
    """Forget every searched state, and any limit that was set or met."""
    work["keys"][:size] = 0
    work["table_size"], work["node_limit"] = size, NO_NODE_LIMIT
    work["stopped"] = work["depth"] = work["met_network"] = work["met_reload"] = 0
