"""Plays a whole round between automatic players."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from buckshot.common.errors import IllegalMoveError, RulesError
from buckshot.common.streams import Seed
from buckshot.common.usage import recorded
from buckshot.engine.deals import draw_from
from buckshot.engine.packing import unpack_move
from buckshot.knowledge.request import Request
from buckshot.model.limits import PLAYER_LIMITS, Limits
from buckshot.model.opponents import MINIMISER, RIVALS, SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.play.players import (
    Player,
    SeatedPlayer,
    SolverPlayer,
    make_player,
    player_error,
    player_name,
    scripted_dealer,
)
from buckshot.play.runs import Carry
from buckshot.play.table import Table, fast_forward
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
        make_player(player, table.rules, table.opponent, reloads=reloads, limits=limits)
        for player in players
    ]
    decisions = play_to_end(table, [player.take_turn for player in seated], names, seated[0])
    quotes = tuple(
        Quote(seat, step, choice.value)
        for seat, step, choice in decisions
        if choice.value is not None
    )
    return Round(table, names, quotes)


def play_to_end(
    table: Table, players: Sequence[Choose], names: Sequence[str], p1: SeatedPlayer | None = None
) -> Iterator[Decision]:
    """Play a table to its end, and yield each player's decision once its move is made.

    `p1` is the player whose moves `players[0]` returns, if there is one. If it is the solver and
    faces the dealer, `fast_forward` makes most of those moves instead, which is quicker.
    """
    last_load = table.load + MOST_LOADS
    with Chooser() as chooser:
        turn = Turn(table, chooser)
        is_fast = _open_for_fast_forward(table, p1, chooser)
        while not table.is_over:
            if table.load > last_load:
                raise RulesError(
                    f"the round with seed {table.seed} did not end in {MOST_LOADS} loads"
                )
            if is_fast:
                load, first = table.load, len(table.steps)
                line = fast_forward(table, chooser)
                for index, value in line.quotes.items():
                    step = table.steps[first + index]
                    choice = Choice(unpack_move(step.move, step.before), value)
                    yield Decision(Seat.P1, first + index, choice)
                if line.to_draw is not None or table.load > load or table.is_over:
                    continue
            if table.dealer_to_move:
                table.advance_dealer()
            else:
                yield _take_turn(table, turn, players[table.mover], names[table.mover])


def _open_for_fast_forward(table: Table, p1: SeatedPlayer | None, chooser: Chooser) -> bool:
    """If `fast_forward` can stand in for p1 at this table, open its search and return True."""
    # A subclass may choose otherwise, and with no items a search's depth depends on the position.
    if type(p1) is not SolverPlayer or p1.rules != table.rules or not p1.rules.deals_items:
        return False
    request = Request(table.started.position, p1.rules, p1.opponent, Seat.P1, p1.reloads)
    if table.opponent != SCRIPTED_DEALER or not request.scripted:
        return False
    chooser.open(request, p1.limits, p1.horizon)
    return True


def _take_turn(table: Table, turn: Turn, player: Choose, name: str) -> Decision:
    seat, step, choice = table.mover, len(table.steps), player(turn)
    if choice.targets:
        pick = draw_from((0, len(choice.targets) - 1), turn.rng.random)
        choice = choice._replace(move=choice.targets[pick])
    try:
        table.play(choice.move)
    except IllegalMoveError as error:
        raise player_error(name, turn.position, f"chose an illegal move: {error}") from None
    return Decision(seat, step, choice)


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
