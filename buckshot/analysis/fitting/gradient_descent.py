"""Trains one value network on its targets: cross-entropy, backpropagation and Adam."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckshot.analysis.fitting.self_play import Experience
from buckshot.engine.state import MAX_SEATS
from buckshot.solver.rivals.features import TUBE_FEATURES
from buckshot.solver.rivals.network import layer_shapes

Matrix = NDArray[np.float32]

_BATCH = 384
_MOMENTUM, _SMOOTHING, _EPSILON = 0.9, 0.995, 1e-7


def random_layers(living: int, rng: np.random.Generator) -> list[Matrix]:
    """Return a network that has learnt nothing."""
    (rows, units), *later = layer_shapes(living)
    # Only the tube's rows break the symmetry, so that a feature that never occurs has no effect.
    first = np.zeros((rows, units))
    first[:TUBE_FEATURES] = rng.normal(0, 0.1, (TUBE_FEATURES, units))
    deviations = [*(np.sqrt(2 / rows) for rows, _ in later[:-1]), 0.01]
    rest = map(rng.normal, [0] * len(later), deviations, later)
    return [layer.astype(np.float32) for layer in (first, *rest)]


class Learner:
    """The network for one number of living seats, and the state of its optimiser."""

    def __init__(self, living: int, layers: list[Matrix]) -> None:
        self.living, self.layers = living, [layer.copy() for layer in layers]
        self._velocities = [np.zeros_like(layer) for layer in layers]
        self._squares = [np.zeros_like(layer) for layer in layers]
        self._updates = 0

    def learn(self, experience: Experience, rate: float, rng: np.random.Generator) -> None:
        """Make one pass, in random order, over the steps that have this many living seats."""
        rows = rng.permutation(np.flatnonzero(experience.steps["living"] == self.living))
        for batch in np.array_split(rows, max(len(rows) // _BATCH, 1)):
            steps = experience.steps[batch]
            order = steps["order"][:, : self.living]
            targets = np.take_along_axis(experience.targets[batch], order, axis=1)
            self._update(self._gradients(self._inputs(steps), targets), rate)

    def predict(self, steps: NDArray[Any]) -> Matrix:
        """Return the chances, in turn order, at those steps that have this many living seats."""
        return self._forward(self._inputs(steps[steps["living"] == self.living]))[1]

    def _inputs(self, steps: NDArray[Any]) -> Matrix:
        width, features = len(self.layers[0]), steps["features"]
        listed = np.arange(features.shape[1]) < steps["feature_count"][:, None]
        cells = (features + width * np.arange(len(steps))[:, None])[listed]
        inputs = np.zeros((len(steps), width), np.float32)
        np.add.at(inputs.ravel(), cells, np.float32(1))
        return inputs

    def _forward(self, inputs: Matrix) -> tuple[list[Matrix], Matrix]:
        """Return each hidden layer's units, and the chances."""
        first, *later = self.layers
        sums, hidden = inputs @ first, []
        for layer in later:
            hidden.append(np.maximum(sums, 0))
            sums = hidden[-1] @ layer[:-1] + layer[-1]
        shares = np.exp(sums[:, : self.living] - sums[:, : self.living].max(axis=1, keepdims=True))
        return hidden, shares / shares.sum(axis=1, keepdims=True)

    def _gradients(self, inputs: Matrix, targets: Matrix) -> list[Matrix]:
        hidden, chances = self._forward(inputs)
        errors = np.zeros((len(inputs), MAX_SEATS), np.float32)
        errors[:, : self.living] = chances - targets
        gradients = []
        for layer, units in zip(reversed(self.layers[1:]), reversed(hidden), strict=True):
            gradients.append(np.vstack([units.T @ errors, errors.sum(axis=0)]))
            errors = (errors @ layer[:-1].T) * (units > 0)
        return [inputs.T @ errors, *reversed(gradients)]

    def _update(self, gradients: list[Matrix], rate: float) -> None:
        self._updates += 1
        size = rate * (1 - _MOMENTUM) * ((1 - _SMOOTHING**self._updates) / (1 - _SMOOTHING)) ** 0.5
        size /= 1 - _MOMENTUM**self._updates
        for layer, velocity, square, gradient in zip(
            self.layers, self._velocities, self._squares, gradients, strict=True
        ):
            # The constant keeps idle weights' sums from decaying into subnormals, which are slow.
            gradient += 1e-15
            velocity *= _MOMENTUM
            velocity += gradient
            square *= _SMOOTHING
            square += gradient * gradient
            layer -= size * velocity / (np.sqrt(square) + _EPSILON)
