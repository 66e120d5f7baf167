"""What a player is given when its seat must choose."""

from __future__ import annotations

import functools
import random

from buckshot.common.streams import stream
from buckshot.engine.state import State
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.play.table import Table
from buckshot.solver.choose import Chooser


class Turn:
    """The mover's side of a table, whoever the mover now is. Each part is built when it is read.

    Attributes:
        chooser: Lets the round's searches share a transposition table.
    """

    def __init__(self, table: Table, chooser: Chooser) -> None:
        self._table, self.chooser, self.rules = table, chooser, table.rules
        self._generator = functools.cache(functools.partial(stream, table.seed, "player"))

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
        return self._generator(self.seat)

    @property
    def state(self) -> State | None:
        """`position` as the engine's state, if p1 faces a dealer who has kept no secret."""
        return self._table.state if self._table.hides_nothing_from_player else None
