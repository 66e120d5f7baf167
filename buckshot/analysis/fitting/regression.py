"""Fitting a horizon's weights to sampled values: logistic regression, shrunk towards a prior."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from buckshot.common.slices import Slices
from buckshot.engine.bits import contains
from buckshot.engine.hands import ITEM_CODES
from buckshot.model.opponents import MINIMISER
from buckshot.solver.horizon import ITEM_BLOCKS, Weights, block_of
from buckshot.solver.kernels import horizon as layout
from buckshot.solver.kernels.choices import MINIMISER_ITEMS

# The ridge penalty of each table of weights: weak for main effects, and strong for interactions.
_RIDGE = {
    "standing": 0.5,
    "rivals": 0.02,
    "wounded": 0.05,
    "sawed": 0.3,
    "cuffed": 0.3,
    "item_copy": 0.3,
    "item_our_charges": 3.0,
    "item_their_charges": 3.0,
    "item_situation": 2.0,
    "item_exposed": 2.0,
}
_MOST_STEPS = 40
_CONVERGED = 1e-4
_ROWS_AT_ONCE = 4096
_COLUMNS_PER_SLICE = 16  # A browser's numpy has no BLAS, and takes seconds over a whole product.
_DECIMALS = 4


class Sample(NamedTuple):
    features: list[int]
    value: float


def predictions(weights: Weights, samples: Sequence[Sample]) -> Weights:
    return _logistic(np.array([weights[sample.features].sum() for sample in samples]))


def regress(
    samples: Sequence[Sample], prior: Weights, shrinkage: float, opponent: str
) -> Slices[Weights]:
    """Compute the weights that minimise the cross-entropy, by projected Newton steps.

    Cross-entropy makes the mean prediction match the mean value wherever a feature is present.
    """
    seen = np.array(sorted({feature for sample in samples for feature in sample.features}))
    design = np.zeros((len(samples), len(seen)), np.float32)
    for row, sample in zip(design, samples, strict=True):
        np.add.at(row, np.searchsorted(seen, sample.features), 1)
    values = np.array([sample.value for sample in samples])
    low, high = (bound[seen] for bound in _bounds(opponent))
    ridge, centre = shrinkage * _ridge()[seen], prior[seen]

    def loss(weights: Weights) -> float:
        log_odds = (design @ weights.astype(np.float32)).astype(np.float64)
        misfit = np.logaddexp(0, log_odds) - values * log_odds
        return float(misfit.sum() + (ridge * (weights - centre) ** 2).sum() / 2)

    weights = np.clip(centre, low, high)
    for _ in range(_MOST_STEPS):
        predicted = _logistic(design @ weights.astype(np.float32))
        gradient = design.T @ (predicted - values).astype(np.float32) + ridge * (weights - centre)
        blocked = (weights <= low) & (gradient > 0) | (weights >= high) & (gradient < 0)
        free = ~blocked & (low < high)
        hessian = (yield from _gram(design, predicted * (1 - predicted))) + np.diag(ridge)
        step = np.zeros(len(seen))
        step[free] = -np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        before = loss(weights)
        while (
            loss(moved := np.clip(weights + step, low, high)) > before and np.abs(step).max() > 1e-9
        ):
            step /= 2
        weights = moved
        if before - loss(weights) < _CONVERGED:
            break
    fitted = prior.copy()
    fitted[seen] = weights.round(_DECIMALS)
    return fitted


def _logistic(log_odds: Weights) -> Weights:
    return np.exp(-np.logaddexp(0, -log_odds))


def _gram(design: np.ndarray, row_weights: Weights) -> Slices[Weights]:
    gram = np.zeros((design.shape[1], design.shape[1]))
    for first in range(0, len(design), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        scaled = design[rows] * np.sqrt(row_weights[rows, None]).astype(np.float32)
        for column in range(0, len(gram), _COLUMNS_PER_SLICE):
            columns = slice(column, column + _COLUMNS_PER_SLICE)
            gram[columns] += scaled[:, columns].T @ scaled
            yield
    return gram


def _ridge() -> Weights:
    ridge = np.zeros(layout.FEATURE_COUNT)
    for name, block in layout.BLOCKS.items():
        block_of(ridge, block)[:] = _RIDGE[name]
    return ridge


def _bounds(opponent: str) -> tuple[Weights, Weights]:
    """Return the lowest and highest value of each weight.

    An item may never count against a seat that chooses its moves, because the search assumes that
    discarding one cannot help. The dealer's are unbounded: his script uses some to his own harm.
    """
    low, high = np.full(layout.FEATURE_COUNT, -np.inf), np.full(layout.FEATURE_COUNT, np.inf)
    chosen = [item for item in range(ITEM_CODES) if contains(MINIMISER_ITEMS, item)]
    for block in ITEM_BLOCKS:
        block_of(low, block)[layout.OURS] = 0
        if opponent == MINIMISER:
            block_of(high, block)[layout.THEIRS, chosen] = 0
    # An item that can be stolen is the baseline. One that cannot is worth no less to its holder.
    safe, exposed = 0, 1
    block_of(high, layout.ITEM_EXPOSED)[layout.THEIRS, :, safe] = 0
    for bound in (low, high):
        block_of(bound, layout.ITEM_EXPOSED)[:, :, exposed] = 0
    return low, high
