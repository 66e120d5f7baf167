"""The players, rules and starting position that all the rounds of a job share."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from buckshot.common import settings
from buckshot.common.errors import PositionError, RulesError
from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.common.streams import Seed
from buckshot.common.usage import record
from buckshot.knowledge.request import choose_opponent
from buckshot.model.limits import PLAYER_LIMITS, Limits, read_memory
from buckshot.model.moves import Move
from buckshot.model.opponents import RIVALS, SCRIPTED_DEALER, read_opponent
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.play.players import Player, SeatedPlayer, SolverPlayer, make_player, player_name
from buckshot.play.round import Choose, Decision, opponent_of, play_to_end
from buckshot.play.runs import Carry
from buckshot.play.table import Table, read_seats
from buckshot.play.turn import Turn
from buckshot.solver.choose import Choice
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import choose_horizon, opponent_for, was_fitted_to

CACHED_CHOICES = 4096

Opponents = Player | str | Sequence[Player | str] | None


class Played(NamedTuple):
    """A finished round."""

    winner: Seat
    decisions: list[Decision]

    def decisions_of(self, seat: Seat) -> list[Decision]:
        return [decision for decision in self.decisions if decision.seat is seat]


@dataclass(frozen=True)
class Lineup:
    """Everything that determines a round except its seed.

    It includes the horizons, so that a worker on another machine plays the same moves.

    Attributes:
        seat: The seat whose results are counted. `start` is that seat's view.
        horizon: Values positions for that seat, even if its player is not a solver.
    """

    rules: Rules
    players: tuple[SeatedPlayer, ...]
    names: tuple[str, ...]
    seat: Seat
    start: Position | None
    opponent: str
    limits: Limits
    horizon: Horizon

    @property
    def has_own_fit(self) -> bool:
        """Whether `horizon` was fitted to these rules, this opponent and this many seats."""
        return was_fitted_to(self.horizon, self.rules, self.opponent, len(self.players))

    @property
    def quoting_seats(self) -> list[Seat]:
        """`seat`, and then any rivals that have the same player, whose quotes test it as well."""
        own = self.players[self.seat]
        copies = [seat for seat, each in zip(Seat, self.players, strict=False) if each == own]
        copies.remove(self.seat)
        return [self.seat, *copies] if self.opponent == RIVALS else [self.seat]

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

    def finish(self, table: Table, own_player: Choose | None = None) -> Played:
        """Play a table to its end, inside a job's chunk. `own_player` takes the lineup's seat."""
        stop_if_cancelled()
        players: list[Choose] = [self._choose] * len(self.players)
        players[self.seat] = own_player or self._choose
        p1, decisions = None if own_player else self.players[Seat.P1], []
        for decision in play_to_end(table, players, self.names, p1):
            stop_if_cancelled()
            decisions.append(decision)
        assert table.winner is not None
        return Played(table.winner, decisions)

    def _choose(self, turn: Turn) -> Choice:
        player = self.players[turn.seat]
        at_start = self.start is not None and turn.load == self.start.load
        if player.cacheable and (at_start or not self.rules.deals_items):
            # Many rounds reach this position. Its cached move is searched without any round's
            # transposition table, so that it does not depend on which thread gets here first.
            return self._cached_choice(turn.position, turn.moves)
        return player.take_turn(turn)

    @functools.cached_property
    def _cached_choice(self) -> Callable[[Position, tuple[Move, ...]], Choice]:
        players = self.players
        cached = functools.lru_cache(CACHED_CHOICES)
        return cached(lambda position, moves: players[position.turn].choose(position, moves))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_cached_choice"}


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
    memory: int = PLAYER_LIMITS.memory,
) -> Lineup:
    """Build a lineup from `batch`'s keywords, and validate it before any round is played."""
    rules, seat = read_rules(rules), Seat.parse(seat)
    record(rules=rules)  # One call may play under several rule sets, as story mode does.
    start = None if start is None else Position.parse(start)
    limits = Limits(node_limit, settings.named("memory", read_memory, memory))
    if start is not None and start.is_over:
        raise PositionError(f"the round is already over in {start}")
    if start is not None and seats is None:
        seats = len(start.seats)
    given = _players_by_seat(player, opponent, rules, seats, seat)
    kind = opponent_of(given, rules)
    if kind != SCRIPTED_DEALER:
        # A solver that is named for a model, or given a horizon, brings that model to the table.
        own = player_name(player)
        named = read_opponent(own) if own in ("rivals", "minimiser") else None
        kind = opponent_for(horizon, rules, named) or kind
    table = Table(rules, seats=len(given), opponent=kind, start=start, seat=seat)
    own_horizon = choose_horizon(table.request(seat, 0), horizon)

    players = []
    for place, each in zip(Seat, given, strict=False):
        made = make_player(each, rules, kind, reloads=reloads, limits=limits)
        if isinstance(made, SolverPlayer):
            chosen = made.horizon or (horizon if place is seat else None)
            request = made.request(table.view(place), place)
            made = dataclasses.replace(made, horizon=choose_horizon(request, chosen))
        players.append(made)
    names = tuple(map(player_name, given))
    return Lineup(rules, tuple(players), names, seat, start, kind, limits, own_horizon)


def read_job(rounds: int, seed: int) -> tuple[int, int]:
    """Validate a job's number of rounds and its seed."""
    rounds = settings.named("rounds", settings.whole(1, 10**7), rounds)
    return rounds, settings.named("seed", settings.whole(0, 10**18 - 1), seed)


def _players_by_seat(
    player: Player | str, opponent: Opponents, rules: Rules, seats: int | None, seat: Seat
) -> list[Player | str]:
    listed = list(opponent) if isinstance(opponent, list | tuple) else None
    usual = 2 if listed is None else len(listed) + 1
    count = settings.named("seats", read_seats, usual if seats is None else seats)
    if seat >= count:
        raise PositionError(f"there is no {seat} at a table of {count}")
    if listed is not None and count != usual:
        raise RulesError(f"a table of {count} needs {count - 1} opponents, not {len(listed)}")
    if opponent is None or opponent == "dealer":
        model = choose_opponent(rules, count, seat, opponent and str(opponent))
        opponent = "dealer" if model == SCRIPTED_DEALER else "solver"
    elif opponent == "minimiser" and rules.default_opponent != RIVALS:
        opponent = "solver"  # Here they are one player, and results have always had this name.
    others = listed or [opponent] * (count - 1)
    return [*others[:seat], player, *others[seat:]]
