"""A whole round, played by functions."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from buckshot.common.errors import IllegalMoveError, RulesError
from buckshot.common.streams import Seed, stream
from buckshot.common.usage import recorded
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.players import (
    NODE_LIMIT,
    Player,
    PlayerError,
    SolverPlayer,
    make_player,
    player_name,
    scripted_dealer,
)
from buckshot.play.table import Carry, Table, read_rules
from buckshot.solver.choose import Chooser

if TYPE_CHECKING:
    from buckshot.play.record import Record

# Changed rules can let players drink or heal away every shell for ever.
MOST_LOADS = 2000


class Quote(NamedTuple):
    """The win chance that a solver gave itself as it chose `table.steps[step]`."""

    seat: Seat
    step: int
    value: float


@dataclass(frozen=True)
class Round:
    """A finished round, with the players' names by seat."""

    table: Table
    players: tuple[str, ...]
    quotes: tuple[Quote, ...]

    @property
    def winner(self) -> Seat | None:
        return self.table.winner

    def record(self) -> Record:
        return self.table.record(self.players)


@recorded
def play_round(
    players: Sequence[Player | str],
    rules: Rules | None = None,
    *,
    seed: Seed = 0,
    start: Position | str | None = None,
    seat: Seat | str = Seat.P1,
    carry: Carry | None = None,
    reloads: int | None = None,
    node_limit: int = NODE_LIMIT,
) -> Round:
    """Play one round to its end.

    Args:
        players: One a seat: "solver", "classic", "baseline", "random", "dealer" (p2 only), or a
            function of (position, moves, rng) that returns a move or its label.
        rules, seed, start, seat, carry: As for `Table`.
        reloads, node_limit: For the search of "solver" and "classic".
    """
    table = Table(
        read_rules(rules),
        seed=seed,
        opponent=opponent_of(players),
        seats=len(players),
        start=start,
        seat=seat,
        carry=carry,
    )
    return finish_round(table, players, reloads=reloads, node_limit=node_limit)


def finish_round(
    table: Table,
    players: Sequence[Player | str],
    *,
    reloads: int | None = None,
    node_limit: int = NODE_LIMIT,
) -> Round:
    """Play on from wherever `table` stands."""
    if (opponent_of(players), len(players)) != (table.opponent, table.seats):
        p2 = "the dealer" if table.opponent == "dealer" else "not the dealer"
        raise RulesError(f"this table needs {table.seats} players, and its p2 is {p2}")
    names = tuple(map(player_name, players))
    seated = [
        make_player(player, table.rules, table.opponent, reloads=reloads, node_limit=node_limit)
        for player in players
    ]
    generators: dict[Seat, random.Random] = {}
    quotes, last_load = [], table.load + MOST_LOADS
    with Chooser() as chooser:
        while not table.is_over:
            if table.load > last_load:
                raise RulesError(
                    f"the round with seed {table.seed} did not end in {MOST_LOADS} loads"
                )
            if table.dealer_to_move:
                table.advance_dealer()
                continue
            seat = table.mover
            if isinstance(player := seated[seat], SolverPlayer):
                choice = player.choose(table.view(seat), table.legal_moves(), chooser)
                quotes.append(Quote(seat, len(table.steps), choice.value))
                table.play(choice.move)
                continue
            if seat not in generators:
                generators[seat] = stream(table.seed, "player", seat)
            _let_move(table, player, names[seat], generators[seat])
    return Round(table, names, tuple(quotes))


def opponent_of(players: Sequence[Player | str]) -> str:
    """`dealer` if the script is among the players, and otherwise `solver`."""
    if isinstance(players, str) or not isinstance(players, Sequence):
        raise RulesError(f'players is a list such as ["solver", "dealer"], not {players!r}')
    scripted = [
        seat
        for seat, player in enumerate(players)
        if player is scripted_dealer or (isinstance(player, str) and player.lower() == "dealer")
    ]
    if scripted not in ([], [Seat.P2]):
        raise RulesError("the scripted dealer can sit only at p2")
    return "dealer" if scripted else "solver"


def _let_move(table: Table, player: Player, name: str, rng: random.Random) -> None:
    position, moves = table.view(table.mover), table.legal_moves()
    try:
        move = player(position, moves, rng)
    except Exception as error:
        raise _failure(name, position, f"raised {error!r}") from error
    try:
        table.play(move)
    except IllegalMoveError as error:
        raise _failure(name, position, f"chose badly: {error}") from None


def _failure(name: str, position: Position, what: str) -> PlayerError:
    return PlayerError(f'the player {name} ({position.turn}), at "{position}", {what}')
