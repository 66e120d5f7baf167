"""Python's entry points to the compiled engine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from buckshot.compiling import jit
from buckshot.compiling.jit import brief_kernel, helper
from buckshot.engine.constants import Constants, constants_for
from buckshot.engine.dealer import dealer_choice, is_thought
from buckshot.engine.effects import MAX_BRANCHES
from buckshot.engine.hands import ITEM_CODES
from buckshot.engine.moves import MAX_MOVES, list_legal_moves
from buckshot.engine.state import STATE_WORDS, State
from buckshot.engine.step import UNCERTAIN, branch_chance, branch_count, certain_branch, step
from buckshot.engine.turns import begin_load
from buckshot.model.rules import Rules

ALL_ITEMS = 2**ITEM_CODES - 1


class Outcome(NamedTuple):
    """One way that a move can turn out. `engine.effects` says what branch numbers mean."""

    branch: int
    chance: float
    state: State


def legal_moves(state: State, rules: Constants, items: int = ALL_ITEMS) -> list[int]:
    """List the mover's moves that use only the set `items`. The tube must not be empty."""
    moves = np.empty(MAX_MOVES, np.int64)
    count = _legal_moves(*state, items, np.asarray(rules), moves)
    return cast(list[int], moves[:count].tolist())


def dealer_moves(state: State, rules: Constants) -> list[tuple[int, float]]:
    """List the one or two moves that the script can make next, with their probabilities."""
    move, chance, otherwise = _dealer_choice(*state, np.asarray(rules))
    choices = [(int(move), float(chance)), (int(otherwise), 1 - float(chance))]
    return [choice for choice in choices if choice[1] > 0]


def dealer_actions(state: State, rules: Constants) -> Iterator[tuple[State, int]]:
    """Yield each shot or use of an item that the script can make next, and the state before it.

    Any thoughts that come first are played out in every branch.
    """
    for move, _ in dealer_moves(state, rules):
        if is_thought(move):
            for outcome in outcomes(state, move, rules):
                yield from dealer_actions(outcome.state, rules)
        else:
            yield state, move


def outcomes(state: State, move: int, rules: Constants) -> list[Outcome]:
    """List the branches of a move whose probability is above zero."""
    chances = np.empty(MAX_BRANCHES)
    states = np.empty((MAX_BRANCHES, STATE_WORDS), np.int64)
    count = _outcomes(*state, move, np.asarray(rules), chances, states)
    return [
        Outcome(branch, chance, State._make(states[branch].tolist()))
        for branch, chance in enumerate(chances[:count].tolist())
        if chance > 0
    ]


def after_branch(state: State, move: int, branch: int, rules: Constants) -> State:
    """Return the state after a legal move takes a possible branch."""
    return _state_of(_step(*state, move, branch, np.asarray(rules))[1:])


def only_outcome(state: State, move: int, rules: Constants) -> Outcome | None:
    """Return the outcome of a move that can turn out only one way, or else None."""
    branch, *after = _step(*state, move, UNCERTAIN, np.asarray(rules))
    return None if branch == UNCERTAIN else Outcome(int(branch), 1.0, _state_of(after))


def after_load(state: State, live: int, blank: int, is_first: bool, rules: Constants) -> State:
    """Return the state with its empty tube filled, and a seat to move. No items are dealt."""
    return _state_of(_begin_load(*state, live, blank, int(is_first), np.asarray(rules)))


def _state_of(words: Sequence[int]) -> State:
    return State(*map(int, words))  # Without numba, they may be numpy's integers.


def example_rules() -> Any:
    """Return some rules as a kernel takes them, to load it with."""
    return np.asarray(constants_for(Rules.game(), (1, 1)))


def load_kernels() -> None:
    """Compile these kernels or read them from disk, replacing any damaged file."""
    state, rules = State(0, 0, 0, 0, 0), example_rules()
    jit.load(_legal_moves, *state, 0, rules, np.empty(0, np.int64))
    jit.load(_step, *state, 0, 0, rules)
    jit.load(_begin_load, *state, 0, 0, 0, rules)
    jit.load(_dealer_choice, *state, rules)
    jit.load(_outcomes, *state, 0, rules, np.empty(0), np.empty((1, STATE_WORDS), np.int64))


@helper
def state_in_row(states: Any, row: int) -> State:
    return State(states[row, 0], states[row, 1], states[row, 2], states[row, 3], states[row, 4])


# These take a State word by word, and the rules inside a zero-dimensional array, because numba is
# slow to convert an argument that is a named tuple or a record.


@brief_kernel
def _legal_moves(
    p1: int, p2: int, p3: int, p4: int, shared: int, items: int, boxed: Any, out: Any
) -> int:
    return list_legal_moves(State(p1, p2, p3, p4, shared), items, boxed[()], out)


@brief_kernel
def _dealer_choice(
    p1: int, p2: int, p3: int, p4: int, shared: int, boxed: Any
) -> tuple[int, float, int]:
    return dealer_choice(State(p1, p2, p3, p4, shared), boxed[()])


@brief_kernel
def _outcomes(
    p1: int, p2: int, p3: int, p4: int, shared: int, move: int, boxed: Any, chances: Any, out: Any
) -> int:
    """Fill `chances[branch]` and the row `out[branch]`, and return the number of branches."""
    state, rules = State(p1, p2, p3, p4, shared), boxed[()]
    count = branch_count(state, move, rules)
    for branch in range(count):
        chances[branch] = branch_chance(state, move, branch, rules)
        if chances[branch] > 0:
            after = step(state, move, branch, rules)
            for word in range(STATE_WORDS):
                out[branch, word] = after[word]
    return count


@brief_kernel
def _step(
    p1: int, p2: int, p3: int, p4: int, shared: int, move: int, branch: int, boxed: Any
) -> tuple[int, ...]:
    """Return the branch, and the state after it. UNCERTAIN asks for the only branch, if any."""
    state, rules = State(p1, p2, p3, p4, shared), boxed[()]
    branch = certain_branch(state, move, rules) if branch == UNCERTAIN else branch
    after = state if branch == UNCERTAIN else step(state, move, branch, rules)
    return branch, after.p1, after.p2, after.p3, after.p4, after.shared


@brief_kernel
def _begin_load(
    p1: int, p2: int, p3: int, p4: int, shared: int, live: int, blank: int, first: int, boxed: Any
) -> tuple[int, ...]:
    after = begin_load(State(p1, p2, p3, p4, shared), live, blank, first > 0, boxed[()])
    return after.p1, after.p2, after.p3, after.p4, after.shared


KERNELS = (_legal_moves, _dealer_choice, _outcomes, _step, _begin_load)
