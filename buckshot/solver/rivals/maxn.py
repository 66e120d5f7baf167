"""The search: max-n with chance nodes, in which each mover picks what is best for itself.

A line ends after a set number of shots, where the network estimates it. So lines that use the same
items in another order meet, and every move is judged on the same kind of state.

Before then the search is selective. The network scores each move. The best is always followed, and
the others use up *effort*, by their rank and regret, as do unlikely outcomes. A move that would
leave none is passed over, and an outcome that leaves none is estimated at once. A result depends
only on the state and its `Reach`, and never on the order of the search.
"""

from typing import NamedTuple

from buckshot.compiling.intrinsics import bit_count, bit_length
from buckshot.compiling.jit import helper, inlined, routine
from buckshot.engine.bits import below, bit, contains
from buckshot.engine.calls import ALL_ITEMS
from buckshot.engine.effects import move_branch_chance, move_branch_count, play_move
from buckshot.engine.moves import is_shot, list_legal_moves
from buckshot.engine.state import MOVER, State, living_count, shared
from buckshot.engine.tube import is_blind, shell_count, view_of
from buckshot.engine.turns import load_chance, reload, skip_cuffed_mover
from buckshot.solver.rivals.context import (
    NO_CHANCES,
    Chances,
    Context,
    add_scaled,
    chance_of,
    is_stored,
    key_of,
    must_stop,
    slot_of,
    store,
    stored,
)
from buckshot.solver.rivals.network import ESTIMATE, estimate

TIE = 1e-9
REGRET_STEP = 0.03  # each one by which a move scores below the best costs it a unit of effort
# As a number of shots: follow every move to the end of the round. Reloads must deal no items.
ALL_SHOTS = 15
MOST_EFFORT = 15
LAST_QUESTION = ESTIMATE + (ALL_SHOTS + 1) * (MOST_EFFORT + 1)


class Reach(NamedTuple):
    """How far a search goes from a state."""

    shots: int
    effort: int


@routine
def after_move(state: State, move: int, branch: int, context: Context) -> State:
    """Do what `play_move` does, from one copy of its code."""
    return play_move(state, move, branch, context.rules)


@routine
def list_moves(state: State, context: Context) -> int:
    """Write the mover's moves to the row of `work.moves` for this depth, and count them."""
    return list_legal_moves(state, ALL_ITEMS, context.rules, context.work.moves[context.work.depth])


@routine
def estimate_move(state: State, move: int, context: Context) -> Chances:
    """Return the mean of the network's estimates over a move's outcomes."""
    mean = NO_CHANCES
    for branch in range(move_branch_count(state, move, context.rules)):
        chance = move_branch_chance(state, move, branch, context.rules)
        if chance > 0.0:
            after = after_move(state, move, branch, context)
            mean = add_scaled(mean, chance, estimate(after, context))
    return mean


@helper
def is_leaf(state: State, reach: Reach) -> bool:
    if reach.shots == ALL_SHOTS:
        return living_count(state) <= 1
    return min(reach.shots, reach.effort, shell_count(state), living_count(state) - 1) <= 0


@helper
def _reach_after(index: int, count: int, reach: Reach, context: Context) -> Reach:
    """Return what is left for a move, from its rank and regret among the scores."""
    if reach.shots == ALL_SHOTS:
        return reach
    scores, depth = context.work.scores, context.work.depth
    shots = reach.shots - int(is_shot(context.work.moves[depth, index]))
    if shots <= 0:
        return Reach(shots, reach.effort)  # Its score is its value, which costs nothing.
    best = score = scores[depth, index]
    rank = 0
    for other in range(count):
        rank += int(scores[depth, other] > score + TIE)
        best = max(best, scores[depth, other])
    return Reach(shots, reach.effort - bit_length(rank) - int((best - score) / REGRET_STEP))


@helper
def _after_chance(reach: Reach, chance: float) -> Reach:
    """Take away a unit of effort for each halving of the chance, to the nearest."""
    halvings = 0 if reach.shots == ALL_SHOTS else bit_length(int(1.42 / chance)) - 1
    return Reach(reach.shots, reach.effort - halvings)


@inlined
def _search_move(state: State, move: int, reach: Reach, context: Context) -> Chances:
    mean = NO_CHANCES
    context.work.depth += 1
    for branch in range(move_branch_count(state, move, context.rules)):
        chance = move_branch_chance(state, move, branch, context.rules)
        if chance > 0.0:
            after, left = after_move(state, move, branch, context), _after_chance(reach, chance)
            if is_leaf(after, left):
                mean = add_scaled(mean, chance, estimate(after, context))
            else:
                mean = add_scaled(mean, chance, search(after, left, context)[0])
    context.work.depth -= 1
    return mean


@inlined
def _search_loads(state: State, reach: Reach, context: Context) -> Chances:
    rules, mean = context.rules, NO_CHANCES
    context.work.met_reload = 1
    for index in range(rules.load_count):
        chance = load_chance(state, index, rules)
        if chance > 0.0:
            loaded = reload(state, rules.load_live[index], rules.load_blank[index], rules)
            mean = add_scaled(mean, chance, search(skip_cuffed_mover(loaded), reach, context)[0])
    return mean


@inlined
def _search_moves(state: State, reach: Reach, context: Context) -> tuple[Chances, int]:
    work, mover = context.work, shared(state, MOVER)
    # A mover that has not seen every pinned shell chooses as if nobody had seen the others.
    blind = is_blind(state, mover)
    view = view_of(state, mover) if blind else state
    chosen = search(view, reach, context)[1] if blind else 0
    count = list_moves(state, context)
    if reach.shots != ALL_SHOTS:
        for index in range(count):
            scored = estimate_move(view, work.moves[work.depth, index], context)
            work.scores[work.depth, index] = chance_of(scored, mover)
    candidates = chosen if blind else below(count)
    total, top = NO_CHANCES, -1.0
    for index in range(count):
        left = _reach_after(index, count, reach, context)
        if contains(candidates, index) and left.effort > 0:
            chances = _search_move(state, work.moves[work.depth, index], left, context)
            if not blind and chance_of(chances, mover) > top + TIE:
                total, top, chosen = NO_CHANCES, chance_of(chances, mover), 0
            if blind or chance_of(chances, mover) >= top - TIE:
                total, chosen = add_scaled(total, 1.0, chances), chosen | bit(index)
    return add_scaled(NO_CHANCES, 1.0 / bit_count(chosen), total), chosen


@routine
def search(state: State, reach: Reach, context: Context) -> tuple[Chances, int]:
    """Return every seat's chance, and the set of the mover's best moves, by their index.

    The state must be no leaf, except that with no shots left the mover looks one move ahead. Hands
    must be in item order, which keeps the moves few enough for a set. The mover picks evenly among
    its best moves. If `work.stopped` is set, the result means nothing.
    """
    work = context.work
    key = key_of(state, ESTIMATE + reach.shots * (MOST_EFFORT + 1) + reach.effort)
    slot = slot_of(key, work)
    if is_stored(key, slot, work):
        return stored(slot, work)
    if must_stop(work):
        return NO_CHANCES, 0
    if shell_count(state) == 0:
        chances, best = _search_loads(state, reach, context), 0
    else:
        chances, best = _search_moves(state, reach, context)
    store(key, slot, chances, best, work)
    return chances, best
