"""The limits of a search, and the default sizes of searches and long jobs.

The defaults are kept here so that a command's help can show them without loading the solver.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass

from buckshot.common import settings

NO_NODE_LIMIT = 10**17
_MAX_MEGABYTES = 2**20
# A browser may be on a phone, and never gives memory back.
IN_BROWSER = sys.platform == "emscripten"
_DEFAULT_MEGABYTES = 128 if IN_BROWSER else 512
# For a short search that runs while a longer one holds a full-sized table.
SMALL_TABLE_MEGABYTES = 32

read_node_limit = settings.whole(1, NO_NODE_LIMIT)
# Commands and long jobs need a transposition table. One call from Python may do without.
read_memory = settings.whole(1, _MAX_MEGABYTES)
_read_memory_or_zero = settings.whole(0, _MAX_MEGABYTES)


@dataclass(frozen=True)
class Limits:
    """How much one search may use. It counts states, never seconds, so that results repeat.

    Attributes:
        node_limit: Past this many states, shallower searches examine about half as many again.
        memory: The most megabytes that the transposition table may take.
    """

    node_limit: int = 40_000_000
    memory: int = _DEFAULT_MEGABYTES

    def __post_init__(self) -> None:
        for name, read in (("node_limit", read_node_limit), ("memory", _read_memory_or_zero)):
            object.__setattr__(self, name, settings.named(name, read, getattr(self, name)))


ADVICE_LIMITS = Limits()
# The table is large enough for the node limit, and small enough to have one in every thread.
PLAYER_LIMITS = Limits(node_limit=5_000_000, memory=96)
# A person plays or watches one round at a time, so its searches can have a full-sized table.
SESSION_LIMITS = Limits(PLAYER_LIMITS.node_limit, ADVICE_LIMITS.memory)
ROLLOUT_LIMITS = Limits(500_000, PLAYER_LIMITS.memory)

BATCH_ROUNDS = 1000
ROLLOUT_ROUNDS = 2000
ROLLOUT_TOLERANCE = 0.01
ODDS_ROUNDS = 400
CASH_OUT_SETS = 10
FULL_POT = 70_000
