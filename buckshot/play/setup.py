"""The settings of a round that is to be played or watched."""

from __future__ import annotations

import secrets
from dataclasses import dataclass

from buckshot.common import settings
from buckshot.common.errors import PositionError
from buckshot.common.streams import Seed, read_seed
from buckshot.knowledge.request import choose_opponent
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.play.table import Table, read_seats

RANDOM_SEEDS = 10**9


@dataclass(frozen=True)
class Setup:
    """The validated settings for a new table. With no `seed`, each table gets a random one."""

    rules: Rules
    opponent: str | None = None
    seats: int = 2
    seat: Seat = Seat.P1
    seed: Seed | None = None

    def __post_init__(self) -> None:
        read_rules(self.rules)
        object.__setattr__(self, "seats", settings.named("seats", read_seats, self.seats))
        if self.seat >= self.seats:
            raise PositionError(f"there is no {self.seat} at a table of {self.seats}")
        if self.seed is not None:
            read_seed(self.seed)
        choose_opponent(self.rules, self.seats, self.seat, self.opponent)  # Raises if impossible.

    def table(self) -> Table:
        seed = secrets.randbelow(RANDOM_SEEDS) if self.seed is None else self.seed
        opponent = choose_opponent(self.rules, self.seats, self.seat, self.opponent)
        return Table(self.rules, seed=seed, seats=self.seats, opponent=opponent)
