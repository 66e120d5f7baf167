"""A person's round against the dealer or the solver."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from buckshot.common.autosave import Autosave
from buckshot.common.errors import IllegalMoveError, RulesError
from buckshot.common.slices import Slices
from buckshot.common.streams import Seed
from buckshot.model.events import Event
from buckshot.model.limits import Limits
from buckshot.model.moves import Move
from buckshot.model.names import SeatNames
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.model.wording import move_words
from buckshot.play.record import PERSON, Record
from buckshot.play.round import MOST_LOADS
from buckshot.play.saves import SavedRound, autosave
from buckshot.play.session import Session
from buckshot.play.setup import Setup
from buckshot.play.table import Table
from buckshot.solver.advice import Advice
from buckshot.solver.search import run_search

BLUNDER = 0.08
# A search this small lets three solvers finish a round in a second or two.
_SKIPPING_NODES = 2000


@dataclass(frozen=True)
class Observation:
    """Everything that the person may see. Views use only this, so they reveal nothing hidden.

    Attributes:
        moves: The person's choices. Empty while another seat moves, and at the end.
        remarks: The win chance that a solver quoted as it moved, in words, by the event's index.
        seed: None until the round is over, since it would give away the shells.
        save_error: Why the round is not on disk, or None.
    """

    names: SeatNames
    seat: Seat
    position: Position
    events: tuple[Event, ...]
    moves: tuple[Move, ...]
    remarks: Mapping[int, str]
    winner: Seat | None
    seed: Seed | None
    save_error: str | None

    @property
    def is_out(self) -> bool:
        """Whether the person has no charge left, and the others play on."""
        return self.winner is None and not self.position.seat(self.seat).alive

    @property
    def result(self) -> str:
        """How the round ended, in words."""
        assert self.winner is not None
        if self.winner is self.seat:
            return "You win."
        return f"You lose: {self.names.seat(self.winner)} wins."


@dataclass(frozen=True)
class Blunder:
    """A move that gives up at least `BLUNDER` of the win chance. The best move is not named."""

    move: Move
    words: str
    value: float
    best_value: float

    def __str__(self) -> str:
        return (
            f"Careful: if you {self.words}, your chance of winning falls "
            f"from {self.best_value:.1%} to {self.value:.1%}."
        )


class PlaySession(Session):
    """A person's round. Their first move saves it, if `keep` has not.

    Attributes:
        advice: The cached advice for the seat to move. A caller that must not block stores the
            result of `search` here, and `advance`, `hint` and `blunder` then do no search.
        remarks: As in `Observation`. The round's file does not hold them.
        is_skipping: See `skip_to_result`.
    """

    def __init__(
        self, table: Table, seat: Seat, file: Autosave[Record], limits: Limits, reloads: int | None
    ) -> None:
        super().__init__(table, seat, PERSON, file, limits, reloads)
        self.remarks: dict[int, str] = {}
        self.advice: Advice | None = None
        self.is_skipping = False

    @classmethod
    def start(cls, setup: Setup, limits: Limits, reloads: int | None = None) -> PlaySession:
        return cls(setup.table(), setup.seat, autosave("played"), limits, reloads)

    @classmethod
    def resume(cls, saved: SavedRound, limits: Limits, reloads: int | None = None) -> PlaySession:
        seat = saved.record.seat or Seat.P1
        session = cls(saved.record.resume(), seat, autosave("played", saved), limits, reloads)
        session.keep()
        return session

    @property
    def others_to_move(self) -> bool:
        return not self.is_over and self._table.mover is not self._seat

    def observe(self) -> Observation:
        table = self._table
        return Observation(
            names=self.names,
            seat=self._seat,
            position=table.view(self._seat),
            events=table.events(self._seat),
            moves=() if self.others_to_move else table.legal_moves(),
            remarks=dict(self.remarks),
            winner=table.winner,
            seed=table.seed if table.is_over else None,
            save_error=self.save_error,
        )

    def search(self) -> Slices[Advice | None]:
        return self.advice or (yield from super().search())

    def play(self, move: Move | str) -> None:
        self._check_turn()
        self._table.play(move)
        self.advice = None
        self.keep()

    def skip_to_result(self) -> None:
        """Let the solvers finish with very short searches, once the person is out."""
        if not self.observe().is_out:
            raise IllegalMoveError("only a seat that is out can skip to the result")
        node_limit = min(self._limits.node_limit, _SKIPPING_NODES)
        self._limits, self.is_skipping = replace(self._limits, node_limit=node_limit), True

    def advance(self) -> None:
        """Make one move for the dealer or a solver."""
        table = self._table
        if not self.others_to_move:
            raise IllegalMoveError("no other seat is to move")
        if table.load > MOST_LOADS:
            raise RulesError(f"the round did not end in {MOST_LOADS} loads")
        advice, self.advice = run_search(self.search()), None
        has_secret = _may_know_more(table.view(self._seat), table.mover, self._seat)
        if advice and not has_secret and not self.is_skipping:
            self.remarks[len(table.events(self._seat))] = _remark(advice)
        self._play_best(advice)

    def hint(self) -> Advice:
        """Rank the person's moves, from what the person has seen."""
        self._check_turn()
        self.advice = run_search(self.search())
        assert self.advice is not None
        return self.advice

    def blunder(self, move: Move | str) -> Blunder | None:
        """Return the tutor's warning about a move that has not been made yet, if it has one."""
        advice, find = self.hint(), self._table.find_move
        row = next(row for row in advice.moves if find(row.move) == find(move))
        words = move_words(row.move, self._seat, self.names)
        return Blunder(row.move, words, row.value, advice.value) if row.loss >= BLUNDER else None

    def _check_turn(self) -> None:
        if self.is_over:
            raise IllegalMoveError("the round is over")
        if self.others_to_move:
            raise IllegalMoveError(f"it is {self.names.possessive(self._table.mover)} turn")


def _may_know_more(view: Position, mover: Seat, viewer: Seat) -> bool:
    """Return whether the mover may know a shell that the viewer does not.

    This uses only the viewer's own view, so that a missing remark reveals nothing either.
    """
    theirs, ours = view.seat(mover), view.seat(viewer)
    return bool(theirs.phoned or dict(theirs.known).keys() - dict(ours.known).keys())


def _remark(advice: Advice) -> str:
    limit = "" if advice.complete else " (node limit met)"
    return f"{advice.seat} rated its chance at {advice.value:.1%}{limit}"
