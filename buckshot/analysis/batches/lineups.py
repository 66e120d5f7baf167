"""Who plays, and under what: everything that decides a round but its seed."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from buckshot.common import settings
from buckshot.common.errors import PositionError, RulesError
from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.common.streams import Seed
from buckshot.common.usage import record
from buckshot.knowledge.request import Question, choose_opponent, pose
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.players import (
    MEMORY_MB,
    Player,
    SolverPlayer,
    make_player,
    player_name,
    read_memory,
)
from buckshot.play.round import finish_round, opponent_of
from buckshot.play.table import Carry, Table, read_rules, read_seats
from buckshot.solver.advise import read_node_limit
from buckshot.solver.choose import Choice, Chooser
from buckshot.solver.horizon import Horizon

MOST_ROUNDS = 10**7
REMEMBERED_CHOICES = 4096

Opponents = Player | str | Sequence[Player | str] | None


class Played(NamedTuple):
    """`choices` are those that a solver made in the lineup's own seat."""

    winner: Seat
    choices: list[Choice]


@dataclass(frozen=True)
class Lineup:
    """It holds every horizon itself, so a worker elsewhere plays as this machine would.

    Attributes:
        seat: Whose results are counted, and whose view `start` is.
        horizon: For valuing positions for that seat, whoever plays it.
    """

    rules: Rules
    players: tuple[Player, ...]
    names: tuple[str, ...]
    seat: Seat
    start: Position | None
    node_limit: int
    horizon: Horizon
    memory: int

    @property
    def opponent(self) -> str:
        return opponent_of(self.players)

    def table(self, seed: Seed, carry: Carry | None = None) -> Table:
        return Table(
            self.rules,
            seed=seed,
            seats=len(self.players),
            opponent=self.opponent,
            start=self.start,
            seat=self.seat,
            carry=carry,
        )

    def question(self, table: Table) -> Question:
        """The table as the seat sees it now, to be searched within its load."""
        return pose(table.view(self.seat), self.rules, self.opponent, self.seat, 0, self.horizon)

    def finish(self, table: Table) -> Played:
        """Play a table to its end, inside a job's chunk."""
        stop_if_cancelled()
        players = [
            _WatchedSolver(self.rules, lineup=self) if isinstance(player, SolverPlayer) else player
            for player in self.players
        ]
        winner, own = finish_round(table, players).winner, players[self.seat]
        assert winner is not None
        return Played(winner, own.choices if isinstance(own, _WatchedSolver) else [])

    def choose(
        self, position: Position, moves: tuple[Move, ...], chooser: Chooser | None = None
    ) -> Choice:
        """The choice of the solver that is to move."""
        at_start = self.start is not None and position.load == self.start.load
        if at_start or not self.rules.deals_items:
            # Many rounds meet this position. Which comes first is up to the threads, so it is
            # searched apart from any round's table.
            return self._recall(position, moves)
        return _choose(self.players, position, moves, chooser)

    @functools.cached_property
    def _recall(self) -> Callable[[Position, tuple[Move, ...]], Choice]:
        return functools.lru_cache(REMEMBERED_CHOICES)(functools.partial(_choose, self.players))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_recall"}


def _choose(
    players: Sequence[Player],
    position: Position,
    moves: tuple[Move, ...],
    chooser: Chooser | None = None,
) -> Choice:
    solver = players[position.turn]
    assert isinstance(solver, SolverPlayer)
    return solver.choose(position, moves, chooser)


@dataclass(frozen=True, kw_only=True)
class _WatchedSolver(SolverPlayer):
    """Notes each choice, and lets a cancelled job stop between searches."""

    lineup: Lineup
    choices: list[Choice] = field(default_factory=list)

    def choose(
        self, position: Position, moves: tuple[Move, ...], chooser: Chooser | None = None
    ) -> Choice:
        stop_if_cancelled()
        self.choices.append(self.lineup.choose(position, moves, chooser))
        return self.choices[-1]


def line_up(
    rules: Rules | None,
    *,
    node_limit: int,
    player: Player | str = "solver",
    opponent: Opponents = None,
    seats: int | None = None,
    seat: Seat | str = Seat.P1,
    start: Position | str | None = None,
    reloads: int | None = None,
    horizon: Horizon | None = None,
    memory: int = MEMORY_MB,
) -> Lineup:
    """Fill in the defaults, and refuse what does not fit together before anything is played."""
    rules, seat = read_rules(rules), Seat.parse(seat)
    record(rules=rules)  # One call may play under several rule sets, as story mode does.
    start = None if start is None else Position.parse(start)
    node_limit = settings.named("node_limit", read_node_limit, node_limit)
    memory = settings.named("memory", read_memory, memory)
    if start is not None and start.is_over:
        raise PositionError(f"the round is already over in {start}")
    if start is not None and seats is None:
        seats = len(start.seats)
    given = _seated(player, opponent, rules, seats, seat)
    kind = opponent_of(given)
    table = Table(rules, seats=len(given), opponent=kind, start=start, seat=seat)
    valued = pose(table.view(seat), rules, kind, seat, 0, horizon)

    players = []
    for place, each in zip(Seat, given, strict=False):
        made = make_player(each, rules, kind, reloads=reloads, node_limit=node_limit, memory=memory)
        if isinstance(made, SolverPlayer):
            chosen = made.horizon or (horizon if place is seat else None)
            asked = pose(table.view(place), made.rules, made.opponent, place, made.reloads, chosen)
            made = dataclasses.replace(made, horizon=asked.horizon)
        players.append(made)
    names = tuple(map(player_name, given))
    return Lineup(rules, tuple(players), names, seat, start, node_limit, valued.horizon, memory)


def read_job(rounds: int, seed: int) -> tuple[int, int]:
    return (
        settings.named("rounds", settings.whole(1, MOST_ROUNDS), rounds),
        settings.named("seed", settings.whole(0, 10**18 - 1), seed),
    )


def _seated(
    player: Player | str, opponent: Opponents, rules: Rules, seats: int | None, seat: Seat
) -> list[Player | str]:
    listed = list(opponent) if isinstance(opponent, list | tuple) else None
    usual = 2 if listed is None else len(listed) + 1
    count = settings.named("seats", read_seats, usual if seats is None else seats)
    if seat >= count:
        raise PositionError(f"there is no {seat} at a table of {count}")
    if listed is not None and count != usual:
        raise RulesError(f"a table of {count} needs {count - 1} opponents, not {len(listed)}")
    if opponent is None or opponent in ("dealer", "minimiser"):
        opponent = choose_opponent(rules, count, seat, opponent and str(opponent))
    others = listed or [opponent] * (count - 1)
    return [*others[:seat], player, *others[seat:]]
