"""One step of a round, by any seat: a move's branches, their probabilities and their results."""

from buckshot.compiling.jit import helper
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import draws_chamber_unseen, is_scripted, play_scripted
from buckshot.engine.effects import move_branch_chance, move_branch_count, play_move
from buckshot.engine.state import State
from buckshot.engine.tube import CHAMBER, draw_chance

UNCERTAIN = -1


@helper
def branch_count(state: State, move: int, rules: Constants) -> int:
    """Return the number of branches, which count from 0. Some may have a probability of zero."""
    return 2 if draws_chamber_unseen(move) else move_branch_count(state, move, rules)


@helper
def branch_chance(state: State, move: int, branch: int, rules: Constants) -> float:
    if draws_chamber_unseen(move):
        return draw_chance(state, CHAMBER, branch)
    return move_branch_chance(state, move, branch, rules)


@helper
def certain_branch(state: State, move: int, rules: Constants) -> int:
    """Return a move's only possible branch, or UNCERTAIN. A phone's call is always UNCERTAIN."""
    if branch_count(state, move, rules) > 2:
        return UNCERTAIN
    chance = branch_chance(state, move, 0, rules)
    return 0 if chance == 1.0 else 1 if chance == 0.0 else UNCERTAIN


@helper
def step(state: State, move: int, branch: int, rules: Constants) -> State:
    """Return the state after a legal move takes a possible branch."""
    if is_scripted(move):
        return play_scripted(state, move, branch, rules)
    return play_move(state, move, branch, rules)
