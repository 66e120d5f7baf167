"""The one entry point from Python to the rivals' search."""

from typing import Any

from buckshot.compiling.jit import helper, kernel, routine
from buckshot.engine.bits import contains
from buckshot.engine.calls import state_in_row
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.effects import move_branch_chance, move_branch_count
from buckshot.engine.state import (
    MAX_SEATS,
    MOVER,
    NOBODY,
    PINNED,
    SEEN,
    State,
    living_count,
    of_seat,
    shared,
)
from buckshot.engine.tube import keep_pinned, view_of
from buckshot.solver.rivals.certainty import is_certain_win
from buckshot.solver.rivals.context import (
    NO_CHANCES,
    Chances,
    Context,
    add_scaled,
    chance_of,
    won_by,
    write_chances,
)
from buckshot.solver.rivals.maxn import ALL_SHOTS, Reach, after_move, is_leaf, search
from buckshot.solver.rivals.network import estimate

# The most states in a proof through rivals' turns, and in one that ends before they move.
MOST_PROOF_NODES = (1_000, 1_000_000)
_WORTH_A_PROOF = 0.8  # a seat's chance


@helper
def _reweighted(chances: Chances, old: Chances, new: Chances) -> Chances:
    """Scale each seat's chance as the network's estimate changes from `old` to `new`."""
    scaled = Chances(
        chances.p1 * new.p1 / old.p1 if chances.p1 else 0.0,
        chances.p2 * new.p2 / old.p2 if chances.p2 else 0.0,
        chances.p3 * new.p3 / old.p3 if chances.p3 else 0.0,
        chances.p4 * new.p4 / old.p4 if chances.p4 else 0.0,
    )
    total = scaled.p1 + scaled.p2 + scaled.p3 + scaled.p4
    return Chances(scaled.p1 / total, scaled.p2 / total, scaled.p3 / total, scaled.p4 / total)


@helper
def _is_proved(state: State, seat: int, is_likely: bool, context: Context) -> bool:
    work, view, limit = context.work, view_of(state, seat), context.work.node_limit
    for in_turn in range(1, -1 if is_likely else 0, -1):
        work.node_limit = work.nodes + MOST_PROOF_NODES[in_turn]
        wins = is_certain_win(view, seat, in_turn, context)
        work.node_limit, work.stopped = limit, 0
        if wins:
            return True
    return False


@routine
def _chances_in(
    state: State, reach: Reach, informed: int, hopeful: int, context: Context
) -> Chances:
    """Return every seat's chance. Try to prove a win for the favourite, and the seat `hopeful`."""
    if reach.effort == 0 or living_count(state) <= 1:
        return estimate(state, context)
    if reach.shots == ALL_SHOTS:
        return search(state, reach, context)[0]
    seen = 0
    for seat in range(MAX_SEATS):
        seen |= of_seat(state, seat, SEEN) if contains(informed, seat) else 0
    # Many states differ only in what the other seats have seen. They share one search, and the
    # network says what that knowledge changes.
    common = keep_pinned(state, seen)
    chances = estimate(common, context)
    if not is_leaf(common, reach):
        chances = search(common, reach, context)[0]
    for seat in range(context.rules.seats):
        is_likely = chance_of(chances, seat) >= _WORTH_A_PROOF
        if (is_likely or seat == hopeful) and _is_proved(common, seat, is_likely, context):
            return won_by(seat)
    if seen == shared(state, PINNED):
        return chances
    return _reweighted(chances, estimate(common, context), estimate(state, context))


@kernel
def evaluate_moves(
    starts: Any,
    weights: Any,
    moves: Any,
    reaches: Any,
    informed: int,
    chances: Any,
    rules: Any,
    network: Any,
    work: Any,
) -> None:
    """Set the row `chances[i]` to every seat's mean chance after `moves[i]`, over `starts`.

    Its outcomes are searched with the `Reach` in the row `reaches[i]`. NO_MOVE stands for the
    starts themselves. `informed` is the set of seats whose knowledge of the shells the search
    follows. The records come in zero-dimensional arrays, as in `engine.calls`.
    """
    context = Context(rules[()], network[()], work[()])
    for index in range(len(moves)):
        # The mover has hope of a certain win until one outcome of its move is less than that.
        move, mean, hopeful = moves[index], NO_CHANCES, shared(state_in_row(starts, 0), MOVER)
        reach = Reach(reaches[index, 0], reaches[index, 1])
        for row in range(len(starts)):
            start = state_in_row(starts, row)
            stays = move == NO_MOVE
            for branch in range(1 if stays else move_branch_count(start, move, context.rules)):
                chance = 1.0 if stays else move_branch_chance(start, move, branch, context.rules)
                if chance > 0.0:
                    after = start if stays else after_move(start, move, branch, context)
                    found = _chances_in(after, reach, informed, hopeful, context)
                    hopeful = hopeful if chance_of(found, hopeful) == 1.0 else NOBODY
                    mean = add_scaled(mean, weights[row] * chance, found)
        # Dividing by the sum keeps a certain win at exactly 1, whatever was lost to rounding.
        total = mean.p1 + mean.p2 + mean.p3 + mean.p4
        mean = Chances(mean.p1 / total, mean.p2 / total, mean.p3 / total, mean.p4 / total)
        write_chances(chances, index, mean)
