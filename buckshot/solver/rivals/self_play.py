"""The kernel that plays one load of self-play, and records each step for the network to learn."""

from typing import Any

import numpy as np

from buckshot.compiling.intrinsics import bit_count, lowest_bit
from buckshot.compiling.jit import helper, kernel
from buckshot.engine.bits import below, contains, without_lowest
from buckshot.engine.effects import move_branch_chance, move_branch_count
from buckshot.engine.state import MAX_SEATS, MOVER, NOBODY, State, living_count, shared
from buckshot.engine.tube import shell_count, view_of
from buckshot.engine.turns import begin_load
from buckshot.model.items import HAND_SIZE
from buckshot.model.position import MAX_SHELLS
from buckshot.solver.rivals.context import Context, write_chances
from buckshot.solver.rivals.features import MOST_FEATURES, list_features
from buckshot.solver.rivals.maxn import Reach, after_move, estimate_move, list_moves, search
from buckshot.solver.rivals.network import estimate

MOST_STEPS = MAX_SEATS * HAND_SIZE + MAX_SHELLS + 1  # in one load, with its reload
DRAWS_A_STEP = 3
ESTIMATED, EXPECTED = range(2)

STEP = np.dtype(
    [
        ("living", np.int8),
        ("order", np.int8, MAX_SEATS),  # the living seats, from the mover
        ("reloads", np.int8),  # the tube is empty, so there is no move
        ("explored", np.int8),  # the move was a random one, and not among the best
        ("feature_count", np.int16),
        ("features", np.int16, MOST_FEATURES),
        # By seat: the network's estimate here, and the mean of its estimates after the best move.
        ("chances", np.float32, (2, MAX_SEATS)),
    ],
    align=True,
)


@helper
def _pick(members: int, draw: float) -> int:
    """Return a random member of a set."""
    for _ in range(int(draw * bit_count(members))):
        members = without_lowest(members)
    return lowest_bit(members)


@helper
def _draw_branch(state: State, move: int, draw: float, context: Context) -> int:
    drawn = 0
    for branch in range(move_branch_count(state, move, context.rules)):
        chance = move_branch_chance(state, move, branch, context.rules)
        if chance > 0.0 and draw >= 0.0:
            drawn, draw = branch, draw - chance
    return drawn


@kernel
def play_load(
    words: Any,
    live: int,
    blank: int,
    is_first: bool,
    shots: int,
    effort: int,
    exploration: float,
    draws: Any,
    steps: Any,
    rules: Any,
    network: Any,
    work: Any,
    rivals_network: Any,
    rivals_work: Any,
) -> int:
    """Load the state in `words`, play until the tube is empty or the round ends, and overwrite it.

    Write a row of `steps` for each state before the end of the round, and return their number. If
    `work.marked` is a seat, the others choose their moves with `rivals_network`. A move is random
    with the probability `exploration`. `draws` has a row of numbers in [0, 1) for each step.
    """
    context = Context(rules[()], network[()], work[()])
    rivals = Context(rules[()], rivals_network[()], rivals_work[()])
    state, marked = State(words[0], words[1], words[2], words[3], words[4]), context.work.marked
    state, count = begin_load(state, live, blank, is_first, context.rules), 0
    while living_count(state) > 1:
        step, mover = steps[count], shared(state, MOVER)
        step.living, step.reloads, step.explored = living_count(state), shell_count(state) == 0, 0
        step.feature_count = list_features(state, context.rules, marked, step.features, step.order)
        write_chances(step.chances, ESTIMATED, estimate(state, context))
        count += 1
        if step.reloads:
            break
        chooser = context if marked == NOBODY or mover == marked else rivals
        best = search(view_of(state, mover), Reach(shots, effort), chooser)[1]
        legal, moves = below(list_moves(state, context)), context.work.moves[0]
        index = _pick(best, draws[count, 0])
        write_chances(step.chances, EXPECTED, estimate_move(state, moves[index], context))
        if draws[count, 1] < exploration:
            index = _pick(legal, draws[count, 0])
            step.explored = not contains(best, index)
        branch = _draw_branch(state, moves[index], draws[count, 2], context)
        state = after_move(state, moves[index], branch, context)
    words[0], words[1], words[2], words[3], words[4] = state
    return count
