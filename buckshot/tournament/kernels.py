"""The duel's two loops. They know no rules, only the tables of `graph.Graph`."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling.jit import helper, kernel

# The two finished states come first in every table.
FIRST_WON, SECOND_WON, FINISHED = 0, 1, 2
# A state's four outcomes are numbered by adding these.
LIVE, AT_SELF, OUTCOMES = 1, 2, 4
# In place of a chance of shooting itself: the seat plays perfectly.
BEST = -1.0
TIE = 1e-12
# A chance is played as a limit on a 32-bit draw.
DRAWS = 2**32

_HALF_BITS = np.uint64(32)
_LOW_HALF = np.uint64(DRAWS - 1)
_STRIDE = np.uint64(0x9E3779B97F4A7C15)


@helper
def _scramble(word: np.uint64) -> np.uint64:
    """The output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def count_first_wins(
    successors: NDArray[np.uint32],
    live_limits: NDArray[np.uint64],
    aim_limits: NDArray[np.uint64],
    start: int,
    matches: int,
    counter: np.uint64,
    playing: NDArray[np.uint32],
) -> int:
    """Play `matches`, shot by shot. `playing`, of any length, is overwritten.

    A block of matches takes each shot together, and finished ones are squeezed out by arithmetic.
    So no shot waits for the one before it, and no branch depends on a draw.
    """
    wins = 0
    for begun in range(0, matches, len(playing)):
        unfinished = min(len(playing), matches - begun)
        for match in range(unfinished):
            playing[match] = start
        while unfinished:
            # Unsigned, or numba would test every index for counting from the end.
            kept = np.uint64(0)
            for match in range(unfinished):
                state = playing[np.uint64(match)]
                counter += _STRIDE
                draw = _scramble(counter)
                live = np.uint64((draw & _LOW_HALF) < live_limits[state])
                at_self = np.uint64((draw >> _HALF_BITS) < aim_limits[state])
                after = successors[state, at_self * np.uint64(AT_SELF) + live]
                playing[kept] = after
                kept += np.uint64(after >= FINISHED)
                wins += int(after == FIRST_WON)
            unfinished = int(np.int64(kept))
    return wins


@kernel
def back_up(
    successors: NDArray[np.uint32],
    live_chances: NDArray[np.float64],
    first_to_move: NDArray[np.bool_],
    aims: NDArray[np.float64],
    values: NDArray[np.float64],
) -> None:
    """Write the first seat's win chance in each state to `values`. Successors come earlier.

    `aims` holds the mover's chance of shooting itself. Each `BEST` is overwritten with the better
    shot, which in a tie is the one at the opponent.
    """
    values[FIRST_WON], values[SECOND_WON] = 1.0, 0.0
    for state in range(FINISHED, len(values)):
        live = live_chances[state]
        away = live * values[successors[state, LIVE]] + (1 - live) * values[successors[state, 0]]
        inward = live * values[successors[state, AT_SELF + LIVE]]
        inward += (1 - live) * values[successors[state, AT_SELF]]
        if aims[state] == BEST:
            gain = inward - away if first_to_move[state] else away - inward
            aims[state] = 1.0 if gain > TIE else 0.0
        values[state] = aims[state] * inward + (1 - aims[state]) * away
