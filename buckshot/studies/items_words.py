"""Estimates as the words of a sentence, so that a notebook's verdicts follow its data."""

from collections.abc import Iterable

from buckshot.common.estimates import Estimate


def in_points(change: Estimate, digits: int = 1) -> str:
    """A change in win chance with its interval, such as `+2.5 points (+2.2 to +2.9)`."""
    value, low, high = (f"{round(100 * end, digits) + 0.0:+.{digits}f}" for end in change)
    return f"{value} points ({low} to {high})"


def in_percent(chance: Estimate) -> str:
    return f"{chance.value:.1%} ({chance.low:.1%} to {chance.high:.1%})"


def by_sign(change: Estimate, above: str, below: str, unclear: str) -> str:
    """The words for an interval that is wholly above zero, wholly below it, or neither."""
    return above if change.low > 0 else below if change.high < 0 else unclear


def listed(names: Iterable[str]) -> str:
    *others, last = list(names) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last
