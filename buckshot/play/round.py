"""Plays a whole round between automatic players."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from buckshot.common.errors import IllegalMoveError, RulesError
from buckshot.common.streams import Seed
from buckshot.common.usage import recorded
from buckshot.engine.deals import draw_from
from buckshot.model.limits import PLAYER_LIMITS, Limits
from buckshot.model.opponents import MINIMISER, RIVALS, SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.play.players import Player, make_player, player_error, player_name, scripted_dealer
from buckshot.play.runs import Carry
from buckshot.play.table import Table
from buckshot.play.turn import Turn
from buckshot.solver.choose import Choice, Chooser

if TYPE_CHECKING:
    from buckshot.play.record import Record

# Under changed rules a round may never end, if players always eject the shells or heal.
MOST_LOADS = 2000


class Quote(NamedTuple):
    """The win chance that a solver gave itself as it chose `table.steps[step]`."""

    seat: Seat
    step: int
    value: float


class Decision(NamedTuple):
    """A player's choice of `table.steps[step]`."""

    seat: Seat
    step: int
    choice: Choice


Choose = Callable[[Turn], Choice]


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
    node_limit: int = PLAYER_LIMITS.node_limit,
) -> Round:
    """Play one round to its end.

    Args:
        players: For each seat, "solver", "classic", "baseline", "cheat_sheet", "random", "dealer"
            (p2 only), or a function of (position, moves, rng) that returns a move or its label.
            "rivals" and "minimiser" are the solver with that model of the other seats.
        rules, seed, start, seat, carry: As for `Table`.
        reloads, node_limit: For the search of "solver" and "classic".
    """
    rules = read_rules(rules)
    table = Table(
        rules,
        seed=seed,
        opponent=opponent_of(players, rules),
        seats=len(players),
        start=start,
        seat=seat,
        carry=carry,
    )
    limits = Limits(node_limit, PLAYER_LIMITS.memory)
    names = tuple(map(player_name, players))
    seated = [
        make_player(player, table.rules, table.opponent, reloads=reloads, limits=limits).take_turn
        for player in players
    ]
    quotes = tuple(
        Quote(seat, step, choice.value)
        for seat, step, choice in play_to_end(table, seated, names)
        if choice.value is not None
    )
    return Round(table, names, quotes)


def play_to_end(
    table: Table, players: Sequence[Choose], names: Sequence[str]
) -> Iterator[Decision]:
    """Play a table to its end, and yield each player's decision once its move is made."""
    last_load = table.load + MOST_LOADS
    with Chooser() as chooser:
        turn = Turn(table, chooser)
        while not table.is_over:
            if table.load > last_load:
                raise RulesError(
                    f"the round with seed {table.seed} did not end in {MOST_LOADS} loads"
                )
            if table.dealer_to_move:
                table.advance_dealer()
                continue
            seat, step = table.mover, len(table.steps)
            choice = players[seat](turn)
            if choice.targets:
                pick = draw_from((0, len(choice.targets) - 1), turn.rng.random)
                choice = choice._replace(move=choice.targets[pick])
            try:
                code = table.find_move(choice.move) if choice.code is None else choice.code
            except IllegalMoveError as error:
                what = f"chose an illegal move: {error}"
                raise player_error(names[seat], turn.position, what) from None
            table.play_code(code)
            yield Decision(seat, step, choice)


def opponent_of(players: Sequence[Player | str], rules: Rules) -> str:
    """Return the opponent model of a table with these players."""
    if isinstance(players, str) or not isinstance(players, Sequence):
        raise RulesError(f'players is a list such as ["solver", "dealer"], not {players!r}')
    scripted = [
        seat
        for seat, player in enumerate(players)
        if player is scripted_dealer or (isinstance(player, str) and player.lower() == "dealer")
    ]
    if scripted not in ([], [Seat.P2]):
        raise RulesError("the scripted dealer can sit only at p2")
    if scripted:
        return SCRIPTED_DEALER
    return RIVALS if RIVALS in (rules.default_opponent, *map(player_name, players)) else MINIMISER
