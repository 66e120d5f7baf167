"""What a search carries down its recursion."""

from typing import Any, NamedTuple

import numpy as np

from buckshot.engine.bits import Layout
from buckshot.engine.constants import Constants
from buckshot.engine.moves import MAX_MOVES
from buckshot.engine.state import MAX_SEATS, SHARED_BITS, State

# Counters that belong to the search, kept in the state's shared word so that they are in the key.
_counters = Layout(SHARED_BITS)
RELOADS_LEFT = _counters.take(3)
ITEMS_USED = _counters.take(3)  # this turn; counted only while a limit on them is set
PHASE = _counters.take(3)  # see `phases`
HOLDS_TIES = _counters.take(1)  # marks the key of a table entry that is a set of moves, not a value

TO_THE_END = RELOADS_LEFT.largest
NO_ITEM_LIMIT = ITEMS_USED.largest

# The widest window: no value reaches either end.
NO_FLOOR = -1.0
NO_CEILING = 2.0

# A search that comes within one node's needs of the end of its stacks stops, as at a limit.
STACK_SIZE = 2**16
STACK_MARGIN = 512
MOST_FEATURES = 256  # that one state shows the horizon


def _records(*fields: tuple[str, Any]) -> Any:
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


_CHOICE = _records(
    ("move", np.int64),
    ("phase", np.int64),  # that it leads to
    ("promise", np.int64),
    ("worth", np.float64),
    ("chance", np.float64),  # of being made, by a mover that picks at random
    ("first_child", np.int64),
    ("last_child", np.int64),
)
_CHILD = _records(
    *((word, np.int64) for word in State._fields),
    ("hashed", np.int64),
    ("chance", np.float64),
    ("low", np.float64),  # what is known of its value so far
    ("high", np.float64),
)

WORK_FIELDS: list[Any] = [
    ("advised", np.int64),
    ("scripted", np.int64),  # p2 is the dealer, not a minimiser
    ("items_a_turn", np.int64),
    ("dealt", np.int64, MAX_SEATS),  # the set of items that a reload deals to each seat
    ("eager_smokers", np.int64),  # the seats for which `after_sure_smokes` may hold
    ("node_limit", np.int64),
    ("cancel", np.int64, (1,)),  # written by another thread
    ("stopped", np.int64),
    ("nodes", np.int64),
    ("met_horizon", np.int64),
    ("met_reload", np.int64),
    ("annex", np.int64),  # see `table`; 0 at a table of two
    ("buckets", np.int64),
    ("bucket_limit", np.int64),
    ("entries", np.int64),
    ("features", np.int64, MOST_FEATURES),  # scratch for the horizon
    ("moves", np.int64, MAX_MOVES),  # scratch for the move generator
    ("choice_top", np.int64),  # the first free index of each stack
    ("child_top", np.int64),
    ("choices", _CHOICE, STACK_SIZE),
    ("children", _CHILD, STACK_SIZE),
]


class Context(NamedTuple):
    rules: Constants
    horizon: Any  # a record of `kernels.horizon.HORIZON_FIELDS`
    work: Any  # a record of `WORK_FIELDS`
    table: Any  # the transposition table's words
