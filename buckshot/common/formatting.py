"""Formats estimates, probabilities and counts for people to read."""

from __future__ import annotations

from buckshot.common.estimates import Estimate


def format_estimate(
    estimate: Estimate, template: str, digits: int = 1, *, signed: bool = False
) -> str:
    """Fill in `{value}`, `{low}`, `{high}` and `{margin}`, each in percentage points.

    The margin is half the interval's width. `signed` puts a sign on the other three.
    For `Estimate(0.025, 0.022, 0.028)`:

        "{value}% ({low}% to {high}%)"                  2.5% (2.2% to 2.8%)
        "{value} points ({low} to {high})", signed      +2.5 points (+2.2 to +2.8)
        "{value} ± {margin}"                            2.5 ± 0.3
    """
    value, low, high = (f"{100 * end:{'+' if signed else ''}z.{digits}f}" for end in estimate)
    margin = f"{50 * (estimate.high - estimate.low):.{digits}f}"
    return template.format(value=value, low=low, high=high, margin=margin)


def format_rate(rate: Estimate) -> str:
    """Format a win rate with its interval, as a report gives it."""
    return format_estimate(rate, "{value}% (95% interval {low}% to {high}%)", 2)


def format_difference(change: Estimate) -> str:
    """Format a difference between win rates with its interval, as a report gives it."""
    return format_estimate(change, "{value} points (95% interval {low} to {high})", 2, signed=True)


def percent(chance: float) -> str:
    """Format a probability to two decimals. Only an exact 0 or 1 shows as 0.00% or 100.00%."""
    if 1e-12 < chance < 1 - 1e-12:
        chance = min(max(chance, 0.0001), 0.9999)
    return f"{abs(round(chance, 10)):.2%}"


def counted(count: int, noun: str) -> str:
    """Return "no items", "1 item" or "2 items"."""
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
