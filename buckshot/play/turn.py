"""What a player is given when its seat must choose."""

from __future__ import annotations

import random

from buckshot.common.streams import stream
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.play.table import Table
from buckshot.solver.choose import Chooser


class Turn:
    """What the seat that is to move may know and use.

    One serves a whole round, since each property reads the table as it is at that moment.

    Attributes:
        chooser: Lets the round's searches share a transposition table.
    """

    def __init__(self, table: Table, chooser: Chooser) -> None:
        self._table, self.chooser = table, chooser
        self._generators: dict[Seat, random.Random] = {}

    @property
    def seat(self) -> Seat:
        return self._table.mover

    @property
    def load(self) -> int:
        return self._table.load

    @property
    def position(self) -> Position:
        return self._table.view(self.seat)

    @property
    def moves(self) -> tuple[Move, ...]:
        return self._table.legal_moves()

    @property
    def rng(self) -> random.Random:
        """The seat's own generator, for the whole round."""
        if self.seat not in self._generators:
            self._generators[self.seat] = stream(self._table.seed, "player", self.seat)
        return self._generators[self.seat]
