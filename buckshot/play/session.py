"""The base of `PlaySession` and `WatchSession`."""

from __future__ import annotations

from buckshot.common.autosave import Autosave
from buckshot.common.slices import Slices
from buckshot.knowledge.request import Request
from buckshot.model.limits import Limits
from buckshot.model.names import SeatNames
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.seats import Seat
from buckshot.play.record import PERSON, Record
from buckshot.play.table import Table
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise_in_slices


class Session:
    """A round that advances one move at a time. Only one thread may change it at a time.

    It is not saved until `keep` is called, so a notebook that only runs leaves no file.

    Args:
        name: What the record calls the player at `seat`.
    """

    def __init__(
        self,
        table: Table,
        seat: Seat,
        name: str,
        file: Autosave[Record],
        limits: Limits,
        reloads: int | None,
    ) -> None:
        table.request(seat, reloads)  # Raises if the settings do not fit the rules.
        self._table, self._seat, self._limits, self._reloads = table, seat, limits, reloads
        self._file, self._is_kept = file, False
        self.rules = table.rules
        other = "dealer" if table.opponent == SCRIPTED_DEALER else "solver"
        self.players = tuple(name if at == seat else other for at in range(table.seats))
        self.names = SeatNames.at_table(table.opponent, seat if name == PERSON else None)

    @property
    def is_over(self) -> bool:
        return self._table.is_over

    @property
    def save_name(self) -> str | None:
        """The name that `open_saved` takes, once the round is kept."""
        return self._file.name if self._is_kept else None

    @property
    def save_error(self) -> str | None:
        """Why the round is not on disk, or None."""
        return self._file.error

    def keep(self) -> None:
        """Save the round now, and after every move."""
        self._is_kept = True
        self._changed()

    def record(self) -> Record:
        """Return the round with every seat's private events. Do not show it to a player."""
        return self._table.record(self.players)

    def request(self) -> Request:
        """Return the request for advice of the seat to move."""
        return self._table.request(self._table.mover, self._reloads)

    def search(self) -> Slices[Advice | None]:
        """Compute the mover's advice without changing the session. The dealer needs none."""
        if self._table.is_over or self._table.dealer_to_move:
            return None
        return (yield from advise_in_slices(self.request(), self._limits))

    def _play_best(self, advice: Advice | None) -> None:
        """Make the best move of what `search` returned, or the dealer's move for None."""
        if advice is None:
            self._table.advance_dealer()
        else:
            self._table.play(advice.moves[0].move)
        self._changed()

    def _changed(self) -> None:
        if self._is_kept:
            self._file.save(self.record())
