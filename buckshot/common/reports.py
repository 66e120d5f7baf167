"""The base class of results that print as a report, and the wording of their estimates."""

from __future__ import annotations

from abc import ABC, abstractmethod

from buckshot.common.estimates import Estimate
from buckshot.common.formatting import format_estimate


class Report(ABC):
    """A result that shows its report when printed, and as a notebook cell's value."""

    @abstractmethod
    def report(self) -> str: ...

    def __repr__(self) -> str:
        return self.report()


def share(estimate: Estimate) -> str:
    """Format a win rate with its interval."""
    return format_estimate(estimate, "{value}% (95% interval {low}% to {high}%)", 2)


def points(change: Estimate) -> str:
    """Format a difference between win rates with its interval."""
    return format_estimate(change, "{value} points (95% interval {low} to {high})", 2, signed=True)
