"""Every seat's chance when each plays for its own win, and picks evenly among its best moves.

It follows every move to the end of the round, so the rules must deal no items.
"""

import functools
from dataclasses import dataclass

import numpy as np

from .effects import reload
from .moves import legal_moves, outcomes
from .notation import read
from .rules import Rules

TIE = 1e-9


@dataclass(frozen=True)
class _WithLoads(Rules):
    loads: tuple[tuple[int, int], ...] = ()

    def next_loads(self, load):
        return [(1 / len(self.loads), live, blank) for live, blank in self.loads]


def solve_rivals(line, loads):
    """The chances by seat, and the same after each move. `loads` has each (live, blank)."""
    rules = _WithLoads(False, "mp", "keep", False, 0, 1, clear_cuffs=False, loads=tuple(loads))

    def mean(branches):
        return sum(float(chance) * chances(after.with_sorted_hands()) for chance, after in branches)

    def after_moves(table):
        moves = legal_moves(rules, table, minimiser=False)
        return {move.label: mean(outcomes(rules, table, move)) for move in moves}

    @functools.cache
    def chances(table):
        if len(table.living) == 1:
            return np.eye(len(table.seats))[table.living[0]]
        if not table.tube.size:
            return mean(reload(rules, table, 1))
        if table.seats[table.mover].cuffed:
            return chances(table.skip_mover())
        believed = after_moves(table._replace(tube=table.tube.view(table.mover)))
        best = max(row[table.mover] for row in believed.values())
        tied = [label for label, row in believed.items() if row[table.mover] >= best - TIE]
        found = after_moves(table)
        return sum(found[label] for label in tied) / len(tied)

    table = read(line).table.with_sorted_hands()
    return chances(table), after_moves(table)
