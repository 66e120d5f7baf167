"""How sampled results read as text."""

from __future__ import annotations

from abc import ABC, abstractmethod

from buckshot.common.estimates import Estimate


class Report(ABC):
    """A result that shows its report when printed, and as a notebook cell's value."""

    @abstractmethod
    def report(self) -> str: ...

    def __repr__(self) -> str:
        return self.report()


def share(estimate: Estimate) -> str:
    return f"{estimate.value:.2%} (95% interval {estimate.low:.2%} to {estimate.high:.2%})"


def points(difference: Estimate) -> str:
    value, low, high = (f"{100 * end:+.2f}" for end in difference)
    return f"{value} points (95% interval {low} to {high})"
