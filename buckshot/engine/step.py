"""One step of a round, by anyone: a move's branches, their chances, and where each leads."""

from buckshot.compiling.jit import helper
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import draws_chamber_unseen, is_scripted, play_scripted
from buckshot.engine.effects import move_branch_chance, move_branch_count, play_move
from buckshot.engine.state import State
from buckshot.engine.tube import CHAMBER, draw_chance


@helper
def branch_count(state: State, move: int, rules: Constants) -> int:
    """Branches are numbered from 0. Some may have no chance."""
    return 2 if draws_chamber_unseen(move) else move_branch_count(state, move, rules)


@helper
def branch_chance(state: State, move: int, branch: int, rules: Constants) -> float:
    if draws_chamber_unseen(move):
        return draw_chance(state, CHAMBER, branch)
    return move_branch_chance(state, move, branch, rules)


@helper
def step(state: State, move: int, branch: int, rules: Constants) -> State:
    """The state after a legal move takes a branch that has some chance."""
    if is_scripted(move):
        return play_scripted(state, move, branch, rules)
    return play_move(state, move, branch, rules)
