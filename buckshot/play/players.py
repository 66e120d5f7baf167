"""The built-in players. A player is any callable that picks one of `moves` in `position`."""

from __future__ import annotations

import dataclasses
import random
from collections.abc import Callable
from dataclasses import dataclass

from buckshot.common import settings
from buckshot.common.errors import BuckshotError, RulesError
from buckshot.engine.deals import draw_from
from buckshot.engine.effects import charges_after_hit
from buckshot.engine.packing import constants_of, pack
from buckshot.engine.state import CHARGES, of_seat
from buckshot.engine.tube import fire_chance
from buckshot.engine.turns import next_living
from buckshot.knowledge.request import pose
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import RULE_FLAGS, Rules
from buckshot.model.seats import Seat
from buckshot.solver.advise import answer, read_node_limit
from buckshot.solver.choose import Choice, Chooser, best_move
from buckshot.solver.horizon import Horizon

Player = Callable[[Position, tuple[Move, ...], random.Random], Move | str]

PLAYER_NAMES = ("solver", "classic", "baseline", "random", "dealer")
NODE_LIMIT = 5_000_000
# Enough for that limit, and small enough that a long batch takes no more than a short one.
MEMORY_MB = 96

read_memory = settings.whole(1, 2**20)


class PlayerError(BuckshotError):
    """A player failed, or chose something that is not one of its moves."""


@dataclass(frozen=True)
class SolverPlayer:
    """Plays the best move under its own `rules`, which need not be the table's."""

    rules: Rules
    opponent: str | None = None
    reloads: int | None = None
    node_limit: int = NODE_LIMIT
    horizon: Horizon | None = None
    memory: int = MEMORY_MB

    def choose(
        self, position: Position, moves: tuple[Move, ...], chooser: Chooser | None = None
    ) -> Choice:
        """The best of `moves`, with the win chance that it quotes. A `chooser` saves time."""
        question = pose(
            position, self.rules, self.opponent, position.turn, self.reloads, self.horizon
        )
        search = chooser.best_move if chooser else best_move
        choice = search(question, self.node_limit, self.memory)
        if choice.move in moves:
            return choice
        allowed = set(map(_any_copy, moves))
        if _any_copy(choice.move) in allowed:
            return choice
        advice = answer(question, self.node_limit, self.memory)
        row = next(row for row in advice.moves if _any_copy(row.move) in allowed)
        return Choice(row.move, row.value, advice.limit is None)

    def __call__(self, position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        return self.choose(position, moves).move


@dataclass(frozen=True)
class BaselinePlayer:
    """A sensible beginner: a fixed list of preferences, with no look ahead."""

    rules: Rules

    def __call__(self, position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        state = pack(position, self.rules)
        live, foe = fire_chance(state), Seat(next_living(state, position.turn))
        charges = of_seat(state, foe, CHARGES)
        kills = not charges_after_hit(charges, position.sawed, constants_of(position, self.rules))
        preferences = (
            (Move(target=foe), live == 1 and kills),
            (Move(Item.SAW), live == 1 and charges > 1),
            (Move(Item.CIGARETTES), True),
            (Move(Item.GLASS), 0 < live < 1),
            (Move(Item.HANDCUFFS, foe), True),
            (Move(Item.SAW), live > 0.5),
            (Move(), live < 0.5),
            (Move(target=foe), True),
        )
        first_copies = {_any_copy(move): move for move in reversed(moves)}
        return next(
            first_copies[move] for move, applies in preferences if applies and move in first_copies
        )


def random_player(position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
    """Any legal move, each as likely as the next."""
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
    node_limit: int = NODE_LIMIT,
    memory: int = MEMORY_MB,
) -> Player:
    """The built-in player of that name for this table. A callable is returned as it is."""
    if callable(player):
        return player
    name = str(player).lower()
    if name in ("solver", "classic"):
        rules = table_rules if name == "solver" else _classic_model_of(table_rules)
        limit = settings.named("node_limit", read_node_limit, node_limit)
        return SolverPlayer(rules, opponent, reloads, limit, memory=memory)
    if name == "baseline":
        return BaselinePlayer(table_rules)
    if name in ("random", "dealer"):
        return random_player if name == "random" else scripted_dealer
    raise RulesError(f"a player is {', '.join(PLAYER_NAMES)} or a function, not {player!r}")


def player_name(player: Player | str) -> str:
    """What to call a player in a record or an error."""
    if isinstance(player, str):
        return player.lower()
    if isinstance(player, SolverPlayer | BaselinePlayer):
        return "solver" if isinstance(player, SolverPlayer) else "baseline"
    if player in (random_player, scripted_dealer):
        return "random" if player is random_player else "dealer"
    return str(getattr(player, "__name__", type(player).__name__))


def _classic_model_of(rules: Rules) -> Rules:
    flags = {name: value for name, value in rules.changes().items() if name in RULE_FLAGS}
    # The table shows stage 3 with six charges, which are the classic model's five.
    return Rules.classic(rules.mode, faded_maximum=rules.faded_maximum, **flags)


def _any_copy(move: Move) -> Move:
    return move if move.copy is None else dataclasses.replace(move, copy=None)
