"""The built-in players, and the adapter for a user's function."""

from __future__ import annotations

import abc
import dataclasses
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from buckshot.common.errors import BuckshotError, RulesError
from buckshot.engine.deals import draw_from
from buckshot.engine.effects import charges_after_hit
from buckshot.engine.packing import constants_of, pack
from buckshot.engine.state import CHARGES, of_seat
from buckshot.engine.tube import fire_chance
from buckshot.engine.turns import next_living
from buckshot.knowledge.request import Request, make_request
from buckshot.model.items import Item
from buckshot.model.limits import PLAYER_LIMITS, Limits
from buckshot.model.moves import Move
from buckshot.model.opponents import MINIMISER, RIVALS, read_opponent
from buckshot.model.position import Position
from buckshot.model.rules import DEALER_FLAGS, RULE_FLAGS, Rules
from buckshot.model.seats import Seat
from buckshot.play.cheat_sheet import CheatSheetPlayer
from buckshot.play.turn import Turn
from buckshot.solver.advise import answer
from buckshot.solver.choose import Choice, Chooser, best_move
from buckshot.solver.horizon import Horizon

Player = Callable[[Position, tuple[Move, ...], random.Random], Move | str]
"""A player as users write one: a function of (position, moves, rng) that picks a move."""

PLAYER_NAMES = (
    "solver",
    "classic",
    "baseline",
    "cheat_sheet",
    "random",
    "dealer",
    "rivals",
    "minimiser",
)


class PlayerError(BuckshotError):
    """A player failed, or chose something that is not one of its moves."""


class SeatedPlayer(abc.ABC):
    """A player as a round uses it. `make_player` makes one from a name or a function."""

    # Whether a choice is slow to find and uses no randomness, so that it pays to cache it.
    cacheable: ClassVar[bool] = False

    @abc.abstractmethod
    def choose(
        self,
        position: Position,
        moves: tuple[Move, ...],
        rng: random.Random | None = None,
        chooser: Chooser | None = None,
    ) -> Choice:
        """Pick one of `moves`. A `chooser` lets a round's searches share a table."""

    def take_turn(self, turn: Turn) -> Choice:
        return self.choose(turn.position, turn.moves, turn.rng, turn.chooser)

    def __call__(self, position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        return self.choose(position, moves, rng).move


@dataclass(frozen=True)
class SolverPlayer(SeatedPlayer):
    """Plays the best move under its own `rules`, which need not be the table's."""

    __name__ = "solver"
    cacheable = True

    rules: Rules
    opponent: str | None = None
    reloads: int | None = None
    limits: Limits = PLAYER_LIMITS
    horizon: Horizon | None = None

    def request(self, position: Position, seat: Seat) -> Request:
        """Return the request that this player searches when it sits at `seat`."""
        return make_request(position, self.rules, self.opponent, seat, self.reloads)

    def take_turn(self, turn: Turn) -> Choice:
        return self.choose(turn.position, turn.moves, chooser=turn.chooser)

    def choose(
        self,
        position: Position,
        moves: tuple[Move, ...],
        rng: random.Random | None = None,
        chooser: Chooser | None = None,
    ) -> Choice:
        request = self.request(position, position.turn)
        search = chooser.best_move if chooser else best_move
        choice = search(request, self.limits, self.horizon)
        if choice.move in moves:
            return choice
        allowed = set(map(_any_copy, moves))
        if _any_copy(choice.move) in allowed:
            return choice
        advice = answer(request, self.limits, self.horizon)
        row = next(row for row in advice.moves if _any_copy(row.move) in allowed)
        return Choice(row.move, row.value, advice.complete)


@dataclass(frozen=True)
class FunctionPlayer(SeatedPlayer):
    """Adapts a `Player` function, which may return anything: the table validates its move."""

    function: Callable[..., Any]

    def choose(
        self,
        position: Position,
        moves: tuple[Move, ...],
        rng: random.Random | None = None,
        chooser: Chooser | None = None,
    ) -> Choice:
        try:
            return Choice(self.function(position, moves, rng))
        except Exception as error:
            raise player_error(player_name(self), position, f"raised {error!r}") from error


@dataclass(frozen=True)
class BaselinePlayer:
    """Plays by a fixed list of preferences, with no look ahead."""

    __name__ = "baseline"

    rules: Rules

    def __call__(self, position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        state = pack(position, self.rules)
        live, rival = fire_chance(state), Seat(next_living(state, position.turn))
        charges = of_seat(state, rival, CHARGES)
        kills = not charges_after_hit(charges, position.sawed, constants_of(position, self.rules))
        preferences = (
            (Move(target=rival), live == 1 and kills),
            (Move(Item.SAW), live == 1 and charges > 1),
            (Move(Item.CIGARETTES), True),
            (Move(Item.GLASS), 0 < live < 1),
            (Move(Item.HANDCUFFS, rival), True),
            (Move(Item.SAW), live > 0.5),
            (Move(), live < 0.5),
            (Move(target=rival), True),
        )
        first_copies = {_any_copy(move): move for move in reversed(moves)}
        return next(
            first_copies[move] for move, applies in preferences if applies and move in first_copies
        )


def random_player(position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
    """Pick a legal move uniformly at random."""
    return moves[draw_from((0, len(moves) - 1), rng.random)]


def scripted_dealer(position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
    """Marks the dealer's seat. His script reads the true tube, so only a table can run it."""
    raise PlayerError("the scripted dealer plays only as p2, through Table.play_dealer")


def make_player(
    player: Player | str,
    table_rules: Rules,
    opponent: str | None = None,
    *,
    reloads: int | None = None,
    limits: Limits = PLAYER_LIMITS,
) -> SeatedPlayer:
    """Return the built-in player of that name for this table, or adapt a user's function."""
    if callable(player):
        return player if isinstance(player, SeatedPlayer) else FunctionPlayer(player)
    name = str(player).lower()
    if name == "solver":
        return SolverPlayer(table_rules, opponent, reloads, limits)
    if name == "classic":
        opponent = MINIMISER if opponent == RIVALS else opponent
        return SolverPlayer(_classic_model_of(table_rules), opponent, reloads, limits)
    if name in ("rivals", "minimiser"):
        return SolverPlayer(table_rules, read_opponent(name), reloads, limits)
    if name == "baseline":
        return FunctionPlayer(BaselinePlayer(table_rules))
    if name == "cheat_sheet":
        return FunctionPlayer(CheatSheetPlayer(table_rules))
    if name in ("random", "dealer"):
        return FunctionPlayer(random_player if name == "random" else scripted_dealer)
    raise RulesError(f"a player is {', '.join(PLAYER_NAMES)} or a function, not {player!r}")


def player_name(player: Player | str) -> str:
    """Return the name of a player, for records and error messages."""
    if isinstance(player, str):
        return player.lower()
    if isinstance(player, FunctionPlayer):
        return player_name(player.function)
    if player in (random_player, scripted_dealer):
        return "random" if player is random_player else "dealer"
    return str(getattr(player, "__name__", type(player).__name__))


def player_error(name: str, position: Position, what: str) -> PlayerError:
    """Return an error that names the player, its position and what it did."""
    return PlayerError(f'the player {name} ({position.turn}), at "{position}", {what}')


def _classic_model_of(rules: Rules) -> Rules:
    names = RULE_FLAGS + DEALER_FLAGS
    flags = {name: value for name, value in rules.changes().items() if name in names}
    # The game shows six charges in stage 3, which the classic model counts as five.
    return Rules.classic(rules.mode, faded_maximum=rules.faded_maximum, **flags)


def _any_copy(move: Move) -> Move:
    return move if move.copy is None else dataclasses.replace(move, copy=None)
