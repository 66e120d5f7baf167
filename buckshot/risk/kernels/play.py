"""Python's ways into the rules, the two stock agents, and a whole game between them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling.jit import helper, kernel, routine
from buckshot.risk.kernels import layout as at
from buckshot.risk.kernels.dice import nth_draw
from buckshot.risk.kernels.layout import FIRST_CODE, LENGTH, PHASE, TURN, Cells, Runs, Table
from buckshot.risk.kernels.rules import ROLL, apply, income, list_runs

RANDOM, ATTACKER = 0, 1


@helper
def _phase(cells: Cells) -> int:
    # Widened, or numba would compile `list_runs` once for each size of integer.
    return int(np.int64(cells[TURN, PHASE]))


@kernel
def list_codes(table: Table, cells: Cells, phase: int, runs: Runs, codes: NDArray[np.int64]) -> int:
    """Count the actions of `phase`, and write as many as fit to `codes`."""
    count = 0
    for run in range(list_runs(table, cells, phase, runs)):
        for offset in range(min(runs[run, LENGTH], len(codes) - count)):
            codes[count + offset] = runs[run, FIRST_CODE] + offset
        count += runs[run, LENGTH]
    return count


@kernel
def step(
    table: Table, cells: Cells, runs: Runs, code: int, losses: int, key: int, index: int
) -> bool:
    """Play action number `index` of the game `key` on `cells`, and say whether it was legal."""
    for run in range(list_runs(table, cells, _phase(cells), runs)):
        if 0 <= code - runs[run, FIRST_CODE] < runs[run, LENGTH]:
            apply(table, cells, code, losses, nth_draw(key, index))
            return True
    return False


@kernel
def income_of(table: Table, cells: Cells, seat: int) -> int:
    return income(table, cells, seat)


@helper
def _foreign_neighbours(table: Table, cells: Cells, code: int) -> int:
    """Of the territory where an action sends troops. A pass has none."""
    target, count = at.decode(code)[2], 0
    if target != at.NONE:
        for border in range(table[at.DEGREES, target]):
            if cells[at.OWNERS, table[at.NEIGHBOURS + target, border]] != cells[TURN, at.MOVER]:
                count += 1
    return count


@routine
def _choose(table: Table, cells: Cells, runs: Runs, agent: int, draw: int) -> int:
    phase = _phase(cells)
    count = list_runs(table, cells, phase, runs)
    if agent == ATTACKER and phase == at.ATTACK:
        return int(runs[0, FIRST_CODE])
    to_front = agent == ATTACKER and (
        phase == at.SET_UP or phase == at.PLACE or phase == at.FORTIFY
    )
    actions = front_weight = 0
    for run in range(count):
        actions += runs[run, LENGTH]
        if to_front:
            weight = _foreign_neighbours(table, cells, runs[run, FIRST_CODE])
            front_weight += weight * runs[run, LENGTH]
    ticket = draw % max(front_weight if front_weight else actions, 1)
    for run in range(count):
        weight = _foreign_neighbours(table, cells, runs[run, FIRST_CODE]) if front_weight else 1
        if ticket < weight * runs[run, LENGTH]:
            return int(runs[run, FIRST_CODE] + ticket // weight)
        ticket -= weight * runs[run, LENGTH]
    return at.NONE


@kernel
def choose(table: Table, cells: Cells, runs: Runs, agent: int, draw: int) -> int:
    """The code of a stock agent's action, or NONE if there is no legal one."""
    return _choose(table, cells, runs, agent, draw)


@kernel
def play_out(
    table: Table,
    cells: Cells,
    runs: Runs,
    agents: NDArray[np.int64],
    dice_key: int,
    choice_key: int,
    limit: int,
    codes: NDArray[np.int64],
) -> int:
    """Play `cells` to the end or the limit. Counts the actions, and keeps those that fit."""
    for index in range(limit):
        if cells[TURN, PHASE] == at.OVER:
            return index
        agent = agents[cells[TURN, at.MOVER]]
        code = _choose(table, cells, runs, agent, nth_draw(choice_key, index))
        apply(table, cells, code, int(np.int64(ROLL)), nth_draw(dice_key, index))
        if index < len(codes):
            codes[index] = code
    return limit
