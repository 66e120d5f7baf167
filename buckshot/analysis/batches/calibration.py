"""Calibration: quoted win chances against results, in ten bins of equal width."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from buckshot.common.estimates import bootstrap_weights, ratio_error

TENTHS = 10
RESAMPLES = 500


class Tenth(NamedTuple):
    """One bin: the decisions with a quote from `low` to `high`, and how their rounds ended.

    `error` is the standard error of `won - quoted`. It is None if all come from one round.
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
    """Accumulates the bins in constant memory.

    A round's decisions share its result, so the bootstrap resamples whole rounds.
    """

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._rounds = np.zeros(TENTHS, np.int64)
        self._decisions = np.zeros(TENTHS, np.int64)
        self._quoted, self._won = np.zeros((2, TENTHS))
        self._drawn_gaps, self._drawn_decisions = np.zeros((2, TENTHS, RESAMPLES))

    def add_rounds(self, rounds: Sequence[Iterable[tuple[Iterable[float], bool]]]) -> None:
        """Add some rounds. Each has the quotes of one or more seats, and whether that seat won."""
        rows = [
            (number, quote, won)
            for number, seats in enumerate(rounds)
            for quotes, won in seats
            for quote in quotes
        ]
        numbers, chances, results = np.array(rows, float).reshape(-1, 3).T
        # A chance such as 3/5 must not change its tenth with the order in which it was added up.
        tenths = np.minimum((chances * TENTHS).round(9).astype(np.int64), TENTHS - 1)
        cells = numbers.astype(np.int64) * TENTHS + tenths
        decisions, quoted, wins = (
            np.bincount(cells, summed, len(rounds) * TENTHS).reshape(-1, TENTHS)
            for summed in (None, chances, results)
        )
        self._rounds += np.count_nonzero(decisions, axis=0)
        self._decisions += decisions.sum(axis=0)
        self._quoted += quoted.sum(axis=0)
        self._won += wins.sum(axis=0)
        # Drawn round by round, so that they do not depend on how the rounds are grouped.
        weights = bootstrap_weights(self._rng, RESAMPLES, len(rounds))
        self._drawn_gaps += np.einsum("rt,rs->ts", wins - quoted, weights)
        self._drawn_decisions += np.einsum("rt,rs->ts", decisions, weights)

    def tenths(self) -> tuple[Tenth, ...]:
        """Return the bins that are not empty."""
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


def calibration_table(tenths: Iterable[Tenth]) -> str:
    """Format the bins as a text table."""
    lines = ["  Tenth  Decisions  Rounds  Quoted     Won  Standard error"]
    for tenth in tenths:
        span = f"{100 * tenth.low:.0f}-{tenth.high:.0%}"
        error = "-" if tenth.error is None else f"{tenth.error:.1%}"
        counts = f"{tenth.decisions:>10,} {tenth.rounds:>7,}"
        lines.append(f"{span:>7} {counts} {tenth.quoted:>7.1%} {tenth.won:>7.1%} {error:>15}")
    return "\n".join(lines)
