"""The duel's compiled loops. The rules reach them only as the arrays of `graph.Graph`."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling.jit import helper, kernel

# The two finished states come first in every table.
FIRST_WON, SECOND_WON, FINISHED = 0, 1, 2
# A state's four outcomes are numbered by adding these.
LIVE, AT_SELF, OUTCOMES = 1, 2, 4
# Given as a seat's probability of shooting itself, to have it play optimally.
BEST = -1.0
MIN_GAIN = 1e-12
# A probability is simulated as a threshold on a 32-bit random number.
DRAWS = 2**32

_HALF_BITS = np.uint64(32)
_LOW_HALF = np.uint64(DRAWS - 1)
_STRIDE = np.uint64(0x9E3779B97F4A7C15)


@helper
def _mix(word: np.uint64) -> np.uint64:
    """Apply the output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def count_first_wins(
    successors: NDArray[np.uint32],
    live_limits: NDArray[np.uint64],
    self_limits: NDArray[np.uint64],
    start: int,
    matches: int,
    counter: np.uint64,
    playing: NDArray[np.uint32],
) -> int:
    """Simulate matches, and return the first mover's wins. `playing` is a buffer of any length.

    A block of matches advances one shot at a time, and finished ones are removed without branching.
    So consecutive shots are independent, and no branch depends on a random number.
    """
    wins = 0
    for begun in range(0, matches, len(playing)):
        unfinished = min(len(playing), matches - begun)
        for match in range(unfinished):
            playing[match] = start
        while unfinished:
            # Unsigned, so that numba does not check for a negative index.
            kept = np.uint64(0)
            for match in range(unfinished):
                state = playing[np.uint64(match)]
                counter += _STRIDE
                draw = _mix(counter)
                live = np.uint64((draw & _LOW_HALF) < live_limits[state])
                at_self = np.uint64((draw >> _HALF_BITS) < self_limits[state])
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
    self_chances: NDArray[np.float64],
    values: NDArray[np.float64],
) -> None:
    """Write the first seat's win probability in each state to `values`, by backward induction.

    `self_chances` holds the mover's probability of shooting itself. Each `BEST` is overwritten with
    the better shot, which in a tie is the one at the opponent.
    """
    values[FIRST_WON], values[SECOND_WON] = 1.0, 0.0
    for state in range(FINISHED, len(values)):
        live = live_chances[state]
        at_opponent = (
            live * values[successors[state, LIVE]] + (1 - live) * values[successors[state, 0]]
        )
        at_self_value = live * values[successors[state, AT_SELF + LIVE]]
        at_self_value += (1 - live) * values[successors[state, AT_SELF]]
        if self_chances[state] == BEST:
            gain = (
                at_self_value - at_opponent if first_to_move[state] else at_opponent - at_self_value
            )
            self_chances[state] = 1.0 if gain > MIN_GAIN else 0.0
        values[state] = (
            self_chances[state] * at_self_value + (1 - self_chances[state]) * at_opponent
        )
