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
from buckshot.solver.kernels.root import evaluate_moves, grow_table
from buckshot.solver.search import EVERY_MOVE_EXACT


class SecondCore:
    """The helper of the search that has this `work`, and passes these `records` to the kernel."""

    def __init__(self, work: Any, records: tuple[Any, ...]) -> None:
        self._main, self._records = work, records
        self._own = np.asarray(new_record(WORK_FIELDS))
        self._own["is_helper"] = 1

    @contextlib.contextmanager
    def helping(self, arrays: tuple[Any, Any, Any], nodes: int) -> Iterator[None]:
        """Search these starts, chances and moves, during a block that examines `nodes` states."""
        main, own, bucket_limit = self._main, self._own, int(self._main["bucket_limit"])
        # Doubling moves the entries, so it is done beforehand.
        grow_table(nodes // 2, *self._records)
        main["bucket_limit"] = main["buckets"]
        for name, *_ in SETTING_FIELDS:
            own[name] = main[name]
        own["nodes"] = own["entries"] = own["stopped"] = own["choice_top"] = 0
        own["node_limit"] = 2 * nodes
        (rules, horizon, _, words), values = self._records, np.empty(len(arrays[-1]))
        arguments = *arrays, EVERY_MOVE_EXACT, values, rules, horizon, own, words
        thread = threading.Thread(None, evaluate_moves, "buckshot search", arguments)
        thread.start()
        try:
            yield
        finally:
            own["stopped"] = 1
            thread.join()
            main["bucket_limit"] = bucket_limit
            main["nodes"] += own["nodes"]
            main["entries"] += own["entries"]
