"""The limits of a search, and their defaults."""

from __future__ import annotations

from dataclasses import dataclass

from buckshot.common import settings

NO_NODE_LIMIT = 10**17
_MAX_MEGABYTES = 2**20

read_node_limit = settings.whole(1, NO_NODE_LIMIT)
# Commands and long jobs need a transposition table. One call from Python may do without.
read_memory = settings.whole(1, _MAX_MEGABYTES)
_read_memory_or_zero = settings.whole(0, _MAX_MEGABYTES)


@dataclass(frozen=True)
class Limits:
    """How much one search may use. It counts states, never seconds, so that results repeat.

    Attributes:
        node_limit: Past this many states, a shallower search values every move instead.
        memory: The most megabytes that the transposition table may take.
    """

    node_limit: int = 40_000_000
    memory: int = 512

    def __post_init__(self) -> None:
        for name, read in (("node_limit", read_node_limit), ("memory", _read_memory_or_zero)):
            object.__setattr__(self, name, settings.named(name, read, getattr(self, name)))


ADVICE_LIMITS = Limits()
# The table is large enough for the node limit, and small enough to have one in every thread.
PLAYER_LIMITS = Limits(node_limit=5_000_000, memory=96)
# A person plays or watches one round at a time, so its searches can have a full-sized table.
SESSION_LIMITS = Limits(PLAYER_LIMITS.node_limit, ADVICE_LIMITS.memory)
