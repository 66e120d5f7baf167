"""What is chosen before a round is played or watched."""

from __future__ import annotations

import secrets
import threading
from dataclasses import dataclass

from buckshot.common import settings
from buckshot.common.errors import PositionError
from buckshot.common.streams import Seed, read_seed
from buckshot.knowledge.request import Question, choose_opponent, pose
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.players import NODE_LIMIT
from buckshot.play.table import Table, read_rules, read_seats
from buckshot.solver.advice import Advice
from buckshot.solver.advise import answer, read_node_limit
from buckshot.solver.search import MEMORY_MB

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


@dataclass(frozen=True)
class Effort:
    """How hard a seat searches. It counts states, never seconds, so that a seed replays."""

    reloads: int | None = None
    node_limit: int = NODE_LIMIT
    memory: int = MEMORY_MB

    def __post_init__(self) -> None:
        settings.named("node_limit", read_node_limit, self.node_limit)

    def question(self, table: Table, seat: Seat) -> Question:
        """What `seat` would ask. It refuses settings that do not fit the table's rules."""
        return pose(table.view(seat), table.rules, table.opponent, seat, self.reloads)

    def advice(self, table: Table, cancel: threading.Event | None = None) -> Advice:
        """Every move of the mover's, ranked from its own view."""
        return answer(self.question(table, table.mover), self.node_limit, self.memory, cancel)


def usual_opponent_to_watch(rules: Rules, seats: int) -> str:
    """The dealer wherever he can play, whichever opponent the rules' search usually expects."""
    return "dealer" if seats == 2 and not rules.multiplayer else "solver"
