"""The value network: a multilayer perceptron from a state's features to each seat's chance.

There is one for each number of living seats. Its hidden units are rectified, and its outputs, one
for each living seat in turn order from the mover, go through a softmax.
"""

import math
from typing import Any

import numpy as np

from buckshot.compiling.intrinsics import sum_rows
from buckshot.compiling.jit import helper, routine
from buckshot.engine.state import MAX_SEATS, MOVER, State, living_count, shared
from buckshot.engine.turns import next_living
from buckshot.solver.rivals.context import (
    HIDDEN_UNITS,
    Chances,
    Context,
    is_stored,
    key_of,
    slot_of,
    store,
    stored,
    won_by,
)
from buckshot.solver.rivals.features import SEAT_FEATURES, TABLE_FEATURES, list_features

LIVING_COUNTS = (2, 3, 4)
LAYER_NAMES = ("first", "second", "third", "outputs")
ESTIMATE = 0  # the table's question: what does the network say?

# Added to each seat's share, so that only a proved result is quoted as certain.
_DOUBT = 1e-5


def layer_shapes(living: int) -> list[tuple[int, int]]:
    """Return the shape of each layer's matrix. After the first, the last row is the bias."""
    inputs = [TABLE_FEATURES + living * SEAT_FEATURES, *(units + 1 for units in HIDDEN_UNITS)]
    return list(zip(inputs, [*HIDDEN_UNITS, MAX_SEATS], strict=True))


# Each field stacks one layer of the three networks, padded to the size of the largest.
NETWORK_FIELDS: list[Any] = [
    (name, np.float32, (len(LIVING_COUNTS) * rows, columns))
    for name, (rows, columns) in zip(LAYER_NAMES, layer_shapes(MAX_SEATS), strict=True)
]
_MOST_INPUTS = layer_shapes(MAX_SEATS)[0][0]


@helper
def _apply_layer(units: Any, matrices: Any, which: int, out: Any, work: Any) -> None:
    """Rectify `units`, and multiply them by the matrix of network `which`. Most are then zero."""
    first_row, count = which * (len(units) + 1), 0
    for unit in range(len(units)):
        work.rows[count], work.scales[count] = first_row + unit, units[unit]
        count += int(units[unit] > 0)
    work.rows[count], work.scales[count] = first_row + len(units), 1
    sum_rows(matrices, work.rows, work.scales, count + 1, out)


@helper
def _softmax_by_seat(living: int, work: Any) -> Chances:
    top, total, shares = work.outputs[0], 0.0, work.by_seat
    for place in range(living):
        top = max(top, work.outputs[place])
    shares[0] = shares[1] = shares[2] = shares[3] = 0.0
    for place in range(living):
        share = math.exp(np.float64(work.outputs[place] - top)) + _DOUBT
        shares[work.order[place]] = share
        total += share
    return Chances(shares[0] / total, shares[1] / total, shares[2] / total, shares[3] / total)


@helper
def _predict(state: State, living: int, context: Context) -> Chances:
    network, work, which = context.network, context.work, living - LIVING_COUNTS[0]
    count = list_features(state, context.rules, work.marked, work.rows, work.order)
    for index in range(count):
        work.rows[index] += which * _MOST_INPUTS
        work.scales[index] = 1
    sum_rows(network.first, work.rows, work.scales, count, work.first)
    _apply_layer(work.first, network.second, which, work.second, work)
    _apply_layer(work.second, network.third, which, work.third, work)
    _apply_layer(work.third, network.outputs, which, work.outputs, work)
    return _softmax_by_seat(living, work)


@routine
def estimate(state: State, context: Context) -> Chances:
    """Return the result if the round is over, and otherwise the network's chances."""
    work, living = context.work, living_count(state)
    if living <= 1:
        return won_by(next_living(state, shared(state, MOVER)))
    key = key_of(state, ESTIMATE)
    slot = slot_of(key, work)
    work.met_network = 1
    if is_stored(key, slot, work):
        return stored(slot, work)[0]
    work.nodes += 1
    chances = _predict(state, living, context)
    store(key, slot, chances, 0, work)
    return chances
