"""The moves that a search ranks, and how many possible states it averages them over."""

from __future__ import annotations

from buckshot.engine.bits import contains, get
from buckshot.engine.calls import ALL_ITEMS, legal_moves
from buckshot.engine.hands import NO_ITEM, RESTRAINTS
from buckshot.engine.moves import ITEM, OWNER, TARGET
from buckshot.engine.state import DEALER, MOVER, State, shared
from buckshot.engine.turns import turn_order
from buckshot.knowledge.request import Request
from buckshot.knowledge.starts import MAX_STARTS, Starts
from buckshot.solver.kernels.choices import MINIMISER_ITEMS

# Listing one possible starting state takes about as long as searching this many states.
_NODES_PER_START = 1000
_FEWEST_STARTS = 64
_STARTS_AMONG_RIVALS = 128  # enough for two unheard phone calls on a full tube


def most_starts(request: Request, node_limit: int) -> int:
    """Return how many possible starting states a search with this node limit averages over."""
    if request.has_rivals:
        return _STARTS_AMONG_RIVALS
    return min(max(node_limit // _NODES_PER_START, _FEWEST_STARTS), MAX_STARTS)


def choices(request: Request, starts: Starts) -> list[int]:
    """Return the moves to rank: none after the round, on an empty tube or on the dealer's turn."""
    position, first = request.position, starts.states[0]
    mover = shared(first, MOVER)
    if position.is_over or not len(position.tube) or (request.scripted and mover == DEALER):
        return []
    if request.has_rivals:
        return _in_turn_order(legal_moves(first, request.constants), first)
    items = ALL_ITEMS if mover == request.seat else MINIMISER_ITEMS
    return legal_moves(first, request.constants, items)


def _in_turn_order(moves: list[int], state: State) -> list[int]:
    """Sort moves as the engine does, but by turn order, so that ties ignore the seats' numbers."""
    place = turn_order(state).index

    def order(move: int) -> tuple[int, int, int]:
        item = get(move, ITEM)
        target = place(get(move, TARGET)) if item == NO_ITEM or contains(RESTRAINTS, item) else 0
        return 0 if item == NO_ITEM else place(get(move, OWNER)), item, target

    return sorted(moves, key=order)
