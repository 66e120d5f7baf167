"""A helper thread that searches the same position in another order, and shares the table.

The main search finds the helper's results in the table, and never waits for them. So its values
stay the same, but the number of states examined depends on timing.
"""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from buckshot.engine.constants import new_record
from buckshot.solver.kernels.context import SETTING_FIELDS, WORK_FIELDS
from buckshot.solver.kernels.root import enter_search, grow_table
from buckshot.solver.search import EVERY_MOVE_EXACT

# A new record's pages take longer to touch than a short search does.
_idle_records: list[Any] = []


@contextlib.contextmanager
def helping(arrays: tuple[Any, ...], records: tuple[Any, ...], nodes: int) -> Iterator[None]:
    """Run a helper thread for as long as the `with` block, in which the main search runs a slice.

    Args:
        arrays: The starts, their chances and the moves, as the kernel takes them.
        records: The main search's rules, horizon, work record and table.
        nodes: The size of the slice.
    """
    rules, horizon, main, words = records
    # Doubling moves the entries, so it is done beforehand. Both cores wait for it, so the table is
    # allowed to become three quarters full.
    grow_table((int(main["entries"]) + nodes // 2) * 4 // 3, *records)
    bucket_limit, main["bucket_limit"] = int(main["bucket_limit"]), main["buckets"]
    own, values = _record_like(main, node_limit=2 * nodes), np.empty(len(arrays[-1]))
    arguments = *arrays, EVERY_MOVE_EXACT, values, rules, horizon, own, words
    thread = threading.Thread(None, enter_search, "buckshot search", arguments)
    with contextlib.suppress(RuntimeError):  # Where no thread can start, the search goes on alone.
        thread.start()
    try:
        yield
    finally:
        own["stopped"] = 1
        if thread.is_alive():
            thread.join()
        main["bucket_limit"] = bucket_limit
        main["nodes"] += own["nodes"]
        main["entries"] += own["entries"]
        _idle_records.append(own)


def _record_like(main: Any, node_limit: int) -> Any:
    try:
        own = _idle_records.pop()
    except IndexError:
        own = np.asarray(new_record(WORK_FIELDS))
    for name, *_ in SETTING_FIELDS:
        own[name] = main[name]
    own["nodes"] = own["entries"] = own["stopped"] = own["choice_top"] = 0
    own["is_helper"], own["node_limit"] = 1, node_limit
    return own
