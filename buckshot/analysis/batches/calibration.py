"""Whether quoted chances come true, a tenth of the range at a time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from buckshot.common.estimates import bootstrap_weights, ratio_error

TENTHS = 10
RESAMPLES = 500


class Tenth(NamedTuple):
    """The decisions quoted from `low` up to `high`, and how their rounds ended.

    `error` is the standard error of `won - quoted`. It is None when one round holds them all.
    """

    low: float
    high: float
    decisions: int
    rounds: int
    quoted: float
    won: float
    error: float | None

    @property
    def gap(self) -> float:
        return self.won - self.quoted


class CalibrationTally:
    """Running sums, of one size however many rounds are added.

    A round's decisions share its result, so the bootstrap draws whole rounds.
    """

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._rounds = np.zeros(TENTHS, np.int64)
        self._decisions = np.zeros(TENTHS, np.int64)
        self._quoted, self._won = np.zeros((2, TENTHS))
        self._drawn_gaps, self._drawn_decisions = np.zeros((2, TENTHS, RESAMPLES))

    def add_round(self, quotes: Iterable[float], won: bool) -> None:
        chances = np.fromiter(quotes, float)
        tenths = np.minimum((chances * TENTHS).astype(np.int64), TENTHS - 1)
        decisions = np.bincount(tenths, minlength=TENTHS)
        quoted = np.bincount(tenths, chances, minlength=TENTHS)
        self._rounds += decisions > 0
        self._decisions += decisions
        self._quoted += quoted
        self._won += decisions * won
        weights = bootstrap_weights(self._rng, 1, RESAMPLES).ravel().astype(float)
        for tenth in decisions.nonzero()[0]:
            self._drawn_gaps[tenth] += weights * (decisions[tenth] * won - quoted[tenth])
            self._drawn_decisions[tenth] += weights * decisions[tenth]

    def tenths(self) -> tuple[Tenth, ...]:
        """Those that hold a decision."""
        return tuple(self._tenth(index) for index in range(TENTHS) if self._decisions[index])

    def _tenth(self, index: int) -> Tenth:
        decisions, rounds = int(self._decisions[index]), int(self._rounds[index])
        error = ratio_error(self._drawn_gaps[index], self._drawn_decisions[index])
        return Tenth(
            low=index / TENTHS,
            high=(index + 1) / TENTHS,
            decisions=decisions,
            rounds=rounds,
            quoted=float(self._quoted[index]) / decisions,
            won=float(self._won[index]) / decisions,
            error=error if rounds > 1 else None,
        )
