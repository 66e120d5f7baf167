"""Phrases for the notebooks' conclusions, which are generated from their results."""

from collections.abc import Iterable

from buckshot.common.estimates import Estimate
from buckshot.common.formatting import format_estimate


def in_points(change: Estimate, digits: int = 1) -> str:
    """Format a change in win chance, such as `+2.5 points (+2.2 to +2.9)`."""
    return format_estimate(change, "{value} points ({low} to {high})", digits, signed=True)


def unsigned_points(change: Estimate) -> str:
    """Format a change without plus signs, such as `2.5 points (2.2 to 2.9)`."""
    return format_estimate(change, "{value} points ({low} to {high})")


def in_percent(chance: Estimate) -> str:
    """Format a probability, such as `2.5% (2.2% to 2.9%)`."""
    return format_estimate(chance, "{value}% ({low}% to {high}%)")


def short_percent(chance: Estimate) -> str:
    """Format a probability for a table, such as `2.5% (2.2 to 2.9)`."""
    return format_estimate(chance, "{value}% ({low} to {high})")


def by_sign(change: Estimate, above: str, below: str, unclear: str) -> str:
    """Choose the words for an interval that is entirely above zero, entirely below, or neither."""
    return above if change.low > 0 else below if change.high < 0 else unclear


def listed(names: Iterable[str]) -> str:
    """Return "none", "a", or "a, b and c"."""
    *others, last = list(names) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last
