"""Plays p1's best moves and the dealer's script through a load, without returning to Python."""

from typing import Any

from buckshot.compiling.jit import helper
from buckshot.engine.calls import state_in_row
from buckshot.engine.dealer import NO_MOVE, dealer_choice
from buckshot.engine.state import (
    DEALER,
    MOVER,
    PLAYER,
    SEEN,
    STATE_WORDS,
    living_count,
    shared,
    with_seat,
    with_shared,
)
from buckshot.engine.step import UNCERTAIN, certain_branch
from buckshot.engine.tube import shell_count, view_of
from buckshot.solver.kernels.best_move import best_move
from buckshot.solver.kernels.children import step_not_inlined
from buckshot.solver.kernels.context import MOST_PLAYED, RELOADS_LEFT, Context
from buckshot.solver.kernels.dominance import shells_at_dealers_turn


@helper
def play_on(states: Any, coins: Any, tie: float, context: Context) -> None:
    """Write the steps that follow to `work.played`, and count them and the `coins` they used.

    `states` has two rows: the state, and the same with every shell pinned, which is kept up to
    date. That one decides what a move does, and never which move is made.

    Play stops when the load or the round ends. It leaves p1's move to the caller if `best_move`
    gives none, or if its value could depend on what the dealer has seen. It also stops at a phone
    or medicine, whose step has the branch UNCERTAIN for the caller to draw.
    """
    state, truth = state_in_row(states, 0), state_in_row(states, 1)
    work, rules = context.work, context.rules
    work.steps_played = work.coins_used = 0
    while shell_count(state) and living_count(state) > 1 and work.steps_played < MOST_PLAYED:
        if shared(state, MOVER) == PLAYER:
            if work.dealer_may_know_more and shells_at_dealers_turn(state) > 1:
                return
            view = with_seat(view_of(state, PLAYER), DEALER, SEEN, 0)
            move, value = best_move(with_shared(view, RELOADS_LEFT, work.reloads), tie, context)
            if move == NO_MOVE or work.stopped:
                return
        else:
            move, chance, otherwise = dealer_choice(state, rules)
            move, value = move if coins[work.coins_used] < chance else otherwise, 0.0
            work.coins_used += int(0.0 < chance < 1.0)
        played = work.played[work.steps_played]
        work.steps_played += 1
        played.move, played.branch, played.value = move, certain_branch(truth, move, rules), value
        if played.branch == UNCERTAIN:
            return
        state = step_not_inlined(state, move, played.branch, rules)
        truth = step_not_inlined(truth, move, played.branch, rules)
        played.p1, played.p2, played.p3, played.p4, played.shared = state
        for word in range(STATE_WORDS):
            states[1, word] = truth[word]
