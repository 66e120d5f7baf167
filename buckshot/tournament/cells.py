"""The result of one ordered pairing."""

from __future__ import annotations

from typing import Any, NamedTuple

from buckshot.common import settings
from buckshot.common.estimates import Interval, wilson
from buckshot.tournament.duel import Duel

read_trials = settings.whole(0, 10**8)


class Cell(NamedTuple):
    """The first mover's wins in a pairing, and its `exact` chance unless a `Stratagem` played."""

    live: int
    blank: int
    health: int
    first: str
    second: str
    trials: int
    first_wins: int
    exact: float | None

    @property
    def duel(self) -> Duel:
        return Duel(live=self.live, blank=self.blank, health=self.health)

    @property
    def chance(self) -> float:
        """The first mover's win probability: exact if known, and otherwise the share won."""
        return self.first_wins / self.trials if self.exact is None else self.exact

    @property
    def interval(self) -> Interval:
        return wilson(self.first_wins, self.trials)

    def to_dict(self) -> dict[str, Any]:
        rate = self.first_wins / self.trials if self.trials else None
        return {**self._asdict(), "win_rate": rate, **self.interval._asdict()}
