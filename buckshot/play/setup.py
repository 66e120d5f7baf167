"""What is chosen before a round is played or watched."""

from __future__ import annotations

import secrets
from dataclasses import dataclass

from buckshot.common import settings
from buckshot.common.errors import PositionError
from buckshot.common.streams import Seed, read_seed
from buckshot.knowledge.request import choose_opponent
from buckshot.model.opponents import MINIMISER, SCRIPTED_DEALER
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.play.table import Table, read_seats

DRAWN_SEEDS = 10**9


@dataclass(frozen=True)
class Setup:
    """A table to be laid. With no `seed`, each table draws its own."""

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
        self.seated_opponent()

    def seated_opponent(self) -> str:
        return choose_opponent(self.rules, self.seats, self.seat, self.opponent)

    def table(self) -> Table:
        seed = secrets.randbelow(DRAWN_SEEDS) if self.seed is None else self.seed
        return Table(self.rules, seed=seed, seats=self.seats, opponent=self.seated_opponent())


def usual_opponent_to_watch(rules: Rules, seats: int) -> str:
    """The dealer wherever he can play, whichever opponent the rules' search usually expects."""
    return SCRIPTED_DEALER if seats == 2 and not rules.multiplayer else MINIMISER
