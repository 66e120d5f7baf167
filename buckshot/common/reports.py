"""The base class of results that print as a report."""

from __future__ import annotations

from abc import ABC, abstractmethod


class TextReport(ABC):
    """A result that shows its report when printed, and as a notebook cell's value."""

    @abstractmethod
    def report(self) -> str: ...

    def __repr__(self) -> str:
        return self.report()
