"""Estimates from stored results. `winners` is a string with the winning seat of each round."""

from collections.abc import Sequence

from buckshot.common.estimates import Estimate, Moments, paired_difference, proportion


def mean_of(samples: Sequence[float]) -> Estimate:
    return Moments.of(samples).estimate()


def win_rate(winners: str, seat: str = "1") -> Estimate:
    return proportion(winners.count(seat), len(winners))


def lead(first: str, second: str, seat: str = "1") -> Estimate:
    """Return the win rate in `first` minus that in `second`, paired over their common rounds."""
    pairs = [(one == seat, other == seat) for one, other in zip(first, second, strict=False)]
    return paired_difference(pairs.count((True, False)), pairs.count((False, True)), len(pairs))
