"""What a search carries down its recursion."""

from typing import Any, NamedTuple

import numpy as np

from buckshot.engine.bits import Layout
from buckshot.engine.constants import Constants
from buckshot.engine.state import MAX_SEATS, SHARED_BITS

# Counters that belong to the search, kept in the state's shared word so that they are in the key.
_counters = Layout(SHARED_BITS)
RELOADS_LEFT = _counters.take(3)
ITEMS_USED = _counters.take(3)  # this turn; counted only while a limit on them is set
KEY_BITS = _counters.used

TO_THE_END = RELOADS_LEFT.largest
NO_ITEM_LIMIT = ITEMS_USED.largest

# The deepest line is under 1,000 moves, and each keeps at most MAX_MOVES entries.
STACK_SIZE = 2**17

WORK_FIELDS: list[Any] = [
    ("advised", np.int64),
    ("scripted", np.int64),  # p2 is the dealer, not a minimiser
    ("items_a_turn", np.int64),
    ("dealt", np.int64, MAX_SEATS),  # the set of items that a reload deals to each seat
    ("node_limit", np.int64),
    ("cancel", np.int64, (1,)),  # written by another thread
    ("stopped", np.int64),
    ("nodes", np.int64),
    ("met_horizon", np.int64),
    ("met_reload", np.int64),
    ("entry_words", np.int64),
    ("buckets", np.int64),
    ("bucket_limit", np.int64),
    ("entries", np.int64),
    ("features", np.int64, 256),  # scratch for the horizon
    ("top", np.int64),  # the first free index of the two stacks
    ("moves", np.int64, STACK_SIZE),
    ("worths", np.float64, STACK_SIZE),
]


class Context(NamedTuple):
    rules: Constants
    horizon: Any  # a record of `kernels.horizon.HORIZON_FIELDS`
    work: Any  # a record of `WORK_FIELDS`
    table: Any  # the transposition table's words
