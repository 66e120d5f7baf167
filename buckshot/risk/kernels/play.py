"""The kernels that Python calls: listing and playing actions, and the two compiled agents."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling.jit import brief_kernel, helper, kernel, routine
from buckshot.risk.kernels import layout as at
from buckshot.risk.kernels.dice import nth_draw
from buckshot.risk.kernels.layout import FIRST_CODE, LENGTH, RulesArray, Runs, StateArray
from buckshot.risk.kernels.rules import ROLL, apply, income, is_legal, list_runs, phase_of

RANDOM, ATTACKER = 0, 1


@brief_kernel
def list_codes(
    rules: RulesArray, state: StateArray, phase: int, runs: Runs, codes: NDArray[np.int64]
) -> int:
    """Count the actions of `phase`, and write as many as fit to `codes`."""
    count = 0
    for run in range(list_runs(rules, state, phase, runs)):
        for offset in range(min(runs[run, LENGTH], len(codes) - count)):
            codes[count + offset] = runs[run, FIRST_CODE] + offset
        count += runs[run, LENGTH]
    return count


@brief_kernel
def step(
    rules: RulesArray, state: StateArray, runs: Runs, code: int, losses: int, key: int, index: int
) -> bool:
    """Play an action in place if it is legal, and return whether it was.

    Its dice or card come from draw number `index` of the random stream `key`.
    """
    legal = is_legal(rules, state, code, runs)
    if legal:
        apply(rules, state, code, losses, nth_draw(key, index))
    return legal


@brief_kernel
def income_of(rules: RulesArray, state: StateArray, seat: int) -> int:
    return income(rules, state, seat)


@helper
def _foreign_neighbours(rules: RulesArray, state: StateArray, code: int) -> int:
    """Count the enemy neighbours of an action's target, or return 0 for a pass."""
    target, count = at.decode(code)[2], 0
    if target != at.NONE:
        for border in range(rules[at.DEGREES, target]):
            if state[at.OWNERS, rules[at.NEIGHBOURS + target, border]] != state[at.TURN, at.MOVER]:
                count += 1
    return count


@routine
def _choose(rules: RulesArray, state: StateArray, runs: Runs, agent: int, draw: int) -> int:
    phase = phase_of(state)
    count = list_runs(rules, state, phase, runs)
    if agent == ATTACKER and phase == at.ATTACK:
        return int(runs[0, FIRST_CODE])
    to_front = agent == ATTACKER and (
        phase == at.SET_UP or phase == at.PLACE or phase == at.FORTIFY
    )
    actions = front_weight = 0
    for run in range(count):
        actions += runs[run, LENGTH]
        if to_front:
            weight = _foreign_neighbours(rules, state, runs[run, FIRST_CODE])
            front_weight += weight * runs[run, LENGTH]
    pick = draw % max(front_weight if front_weight else actions, 1)
    for run in range(count):
        weight = _foreign_neighbours(rules, state, runs[run, FIRST_CODE]) if front_weight else 1
        if pick < weight * runs[run, LENGTH]:
            return int(runs[run, FIRST_CODE] + pick // weight)
        pick -= weight * runs[run, LENGTH]
    return at.NONE


@kernel
def choose(rules: RulesArray, state: StateArray, runs: Runs, agent: int, draw: int) -> int:
    """Return the code of a compiled agent's action, or NONE if no action is legal."""
    return _choose(rules, state, runs, agent, draw)


@kernel
def play_out(
    rules: RulesArray,
    state: StateArray,
    runs: Runs,
    agents: NDArray[np.int64],
    dice_key: int,
    choice_key: int,
    limit: int,
    codes: NDArray[np.int64],
) -> int:
    """Play to the end or the limit. Return the number of actions, and store those that fit."""
    for index in range(limit):
        if state[at.TURN, at.PHASE] == at.OVER:
            return index
        agent = agents[state[at.TURN, at.MOVER]]
        code = _choose(rules, state, runs, agent, nth_draw(choice_key, index))
        apply(rules, state, code, int(np.int64(ROLL)), nth_draw(dice_key, index))
        if index < len(codes):
            codes[index] = code
    return limit
