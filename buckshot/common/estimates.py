"""Estimates with confidence intervals, from counts and sums so that no samples are kept."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckshot.common.errors import BuckshotError

CONFIDENCE = 0.95


class Interval(NamedTuple):
    """A confidence interval."""

    low: float
    high: float

    def covers(self, value: float) -> bool:
        return self.low <= value <= self.high


class Estimate(NamedTuple):
    """An estimated value, and the bounds of its confidence interval."""

    value: float
    low: float
    high: float

    @property
    def interval(self) -> Interval:
        return Interval(self.low, self.high)

    def as_chance(self) -> Estimate:
        """Return the estimate clamped to between 0 and 1."""
        return Estimate(*(min(max(end, 0.0), 1.0) for end in self))


@dataclass(frozen=True)
class Moments:
    """The count, sum and sum of squares of some samples. Add two to pool them."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, samples: Iterable[float]) -> Moments:
        values = list(samples)
        return cls(len(values), math.fsum(values), math.fsum(value * value for value in values))

    def __add__(self, other: Moments) -> Moments:
        return Moments(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else math.nan

    @property
    def standard_error(self) -> float:
        if self.count < 2:
            return math.inf
        spread = max(self.squares - self.total * self.mean, 0.0)
        return math.sqrt(spread / (self.count - 1) / self.count)

    def estimate(self, confidence: float = CONFIDENCE) -> Estimate:
        """Return the mean, with its normal interval."""
        margin = z_score(confidence) * self.standard_error
        return Estimate(self.mean, self.mean - margin, self.mean + margin)


def z_score(confidence: float = CONFIDENCE) -> float:
    """Return the half-width of a two-sided normal interval, in standard errors."""
    if not 0 < confidence < 1:
        raise BuckshotError(f"a confidence lies between 0 and 1, unlike {confidence!r}")
    return NormalDist().inv_cdf((1 + confidence) / 2)


def wilson(wins: int, trials: int, confidence: float = CONFIDENCE) -> Interval:
    """Return Wilson's score interval (1927) for a proportion. With no trials it is 0 to 1."""
    if not 0 <= wins <= trials:
        raise BuckshotError(f"{wins} wins in {trials} trials is not possible")
    if not trials:
        return Interval(0.0, 1.0)
    z = z_score(confidence)
    centre = (wins + z * z / 2) / (trials + z * z)
    margin = z * math.sqrt(wins * (trials - wins) / trials + z * z / 4) / (trials + z * z)
    return Interval(centre - margin if wins else 0.0, centre + margin if wins < trials else 1.0)


def proportion(wins: int, trials: int, confidence: float = CONFIDENCE) -> Estimate:
    """Return the share of trials won, with Wilson's interval."""
    return Estimate(wins / trials, *wilson(wins, trials, confidence))


def paired_difference(
    only_first: int, only_second: int, pairs: int, confidence: float = CONFIDENCE
) -> Estimate:
    """Return the first win rate minus the second, from the pairs that only one of them won.

    The interval is Bonett and Price's (2012): Wald's, after adding one pair of each kind, so that
    it keeps a width when few pairs differ.
    """
    if min(only_first, only_second) < 0 or pairs < max(only_first + only_second, 1):
        raise BuckshotError(f"{only_first} and {only_second} of {pairs} pairs is not possible")
    first, second = (only_first + 1) / (pairs + 2), (only_second + 1) / (pairs + 2)
    centre = first - second
    margin = z_score(confidence) * math.sqrt((first + second - centre**2) / (pairs + 2))
    difference = (only_first - only_second) / pairs
    return Estimate(difference, max(centre - margin, -1.0), min(centre + margin, 1.0))


def bootstrap_weights(rng: np.random.Generator, units: int, resamples: int) -> NDArray[np.int64]:
    """Return how often each resample (a row) draws each unit, in the Poisson bootstrap.

    Units are drawn independently, so the weighted sums of separate chunks can be added.
    """
    return np.asarray(rng.poisson(1.0, (resamples, units)), np.int64)


def ratio_error(numerators: NDArray[np.float64], denominators: NDArray[np.float64]) -> float:
    """Return a ratio's standard error from resampled sums, or nan with under two non-empty."""
    drawn = denominators > 0
    if drawn.sum() < 2:
        return math.nan
    return float(np.std(numerators[drawn] / denominators[drawn], ddof=1))
