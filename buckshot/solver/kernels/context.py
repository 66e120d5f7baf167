"""The records that a search passes down its recursion."""

from typing import Any, NamedTuple

import numpy as np

from buckshot.engine.bits import Layout
from buckshot.engine.constants import Constants
from buckshot.engine.moves import MAX_MOVES
from buckshot.engine.state import MAX_SEATS, SHARED_BITS, State
from buckshot.knowledge.request import TO_THE_END

# Counters that belong to the search, kept in the state's shared word so that they are in the key.
_counters = Layout(SHARED_BITS)
RELOADS_LEFT = _counters.take(TO_THE_END.bit_length())  # or TO_THE_END, which never counts down
ITEMS_USED = _counters.take(3)  # this turn; counted only while a limit on them is set
PHASE = _counters.take(3)  # see `phases`
NAMED_LIVE = _counters.take(3)  # see `named_shells`
NAMED_BLANK = _counters.take(3)
HOLDS_TIES = _counters.take(1)  # marks the key of a table entry that is a set of moves, not a value

NO_ITEM_LIMIT = ITEMS_USED.largest

# The widest window: no value reaches either end.
MIN_ALPHA = -1.0
MAX_BETA = 2.0

# A search stops, as at a node limit, when a stack has less room left than one node may need.
STACK_SIZE = 2**16
STACK_MARGIN = 512
MOST_PLAYED = 64  # steps in one call of `play_on`
MOST_FEATURES = 256  # that `horizon.list_features` writes for one state


def _records(*fields: tuple[str, Any]) -> Any:
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


_CHOICE = _records(
    ("move", np.int64),
    ("phase", np.int64),  # of the turn, after the move
    ("priority", np.int64),
    ("value", np.float64),
    ("chance", np.float64),  # that a blind mover makes it
    ("first_child", np.int64),
    ("last_child", np.int64),
)
_CHILD = _records(
    *((word, np.int64) for word in State._fields),
    ("hashed", np.int64),
    ("chance", np.float64),
    ("low", np.float64),  # the bounds on its value that are known so far
    ("high", np.float64),
)
PLAYED_STEP = _records(
    ("move", np.int64),
    ("branch", np.int64),
    ("value", np.float64),  # that p1 quoted, if the move is p1's
    *((word, np.int64) for word in State._fields),  # the state after it
)

# What a search shares with its helper thread.
SETTING_FIELDS: list[Any] = [
    ("advised", np.int64),
    ("scripted", np.int64),  # p2 is the dealer, not a minimiser
    ("items_a_turn", np.int64),  # the most that a choosing seat may use, or NO_ITEM_LIMIT
    ("dealt", np.int64, MAX_SEATS),  # the set of items that a reload deals to each seat
    ("shortcuts", np.int64),  # see `shortcuts`
    ("early_healers", np.int64),  # the set of seats that `with_cigarettes_used` may act for
    ("extension_offset", np.int64),  # see `table`; 0 with two seats
    ("buckets", np.int64),  # in use now; a power of two, or 0 before the table is cleared
    ("bucket_limit", np.int64),
]
WORK_FIELDS: list[Any] = [
    *SETTING_FIELDS,
    ("is_helper", np.int64),  # see `solver.second_core`
    ("node_limit", np.int64),
    ("stopped", np.int64),
    ("nodes", np.int64),
    ("met_horizon", np.int64),
    ("met_reload", np.int64),
    ("entries", np.int64),
    ("features", np.int64, MOST_FEATURES),  # scratch for the horizon
    ("moves", np.int64, MAX_MOVES),  # scratch for the move generator
    ("root_moves", np.int64, MAX_MOVES),  # scratch for `best_move`
    ("reloads", np.int64),  # to search through
    ("dealer_may_know_more", np.int64),  # this and the next three belong to `play_on`
    ("steps_played", np.int64),
    ("coins_used", np.int64),
    ("played", PLAYED_STEP, MOST_PLAYED),
    ("choice_top", np.int64),  # the first free index of each stack
    ("child_top", np.int64),
    ("choices", _CHOICE, STACK_SIZE),
    ("children", _CHILD, STACK_SIZE),
]


class Context(NamedTuple):
    """Everything but the state that a function of the search needs."""

    rules: Constants
    horizon: Any  # a record of `kernels.horizon.HORIZON_FIELDS`
    work: Any  # a record of `WORK_FIELDS`
    table: Any  # the transposition table's words
