"""The rules of the itemless duel, and what a seat sees of it.

They follow EightBitByte's buckshot-roulette-sim, as do the names `GameState` and `Move`.
"""

from __future__ import annotations

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from buckshot.common import settings
from buckshot.common.errors import RulesError

LIMITS = {"live": (1, 12), "blank": (0, 12), "health": (1, 12)}


class Move(enum.Enum):
    SHOOT_OPPO = "the opponent"
    SHOOT_OPP = SHOOT_OPPO
    SHOOT_SELF = "itself"


class GameState(NamedTuple):
    """What the seat to move sees. `health` is its own."""

    live_shells: int
    blank_shells: int
    health: int
    opponent_health: int

    def __str__(self) -> str:
        return (
            f"{self.live_shells} live, {self.blank_shells} blank, "
            f"health {self.health} against {self.opponent_health}"
        )


@dataclass(frozen=True, kw_only=True)
class Duel:
    """The settings of a duel: the shells in every load, and both seats' starting health."""

    live: int = 4
    blank: int = 4
    health: int = 3

    def __post_init__(self) -> None:
        errors = []
        for name, limits in LIMITS.items():
            try:
                value = settings.named(name, settings.whole(*limits), getattr(self, name))
                object.__setattr__(self, name, value)
            except RulesError as error:
                errors.append(str(error))
        if str(self.live) == "0":
            errors[0] = "live: a load needs a live shell, or no match would end"
        if errors:
            raise RulesError(*errors)

    def __str__(self) -> str:
        return f"{self.live} live, {self.blank} blank, health {self.health}"


EXPERIMENTS = tuple(Duel(blank=blank, health=health) for health in (3, 5) for blank in (4, 2, 1))

Duels = Duel | Iterable[Duel]


def read_duel(duel: object) -> Duel:
    if not isinstance(duel, Duel):
        raise RulesError(f"expected a Duel(live=4, blank=4, health=3), not {duel!r}")
    return duel


def read_duels(duels: Duels) -> tuple[Duel, ...]:
    given = list(duels) if isinstance(duels, Iterable) else [duels]
    if not given:
        raise RulesError("a tournament needs at least one duel")
    return tuple(dict.fromkeys(map(read_duel, given)))


def shoot(duel: Duel, state: GameState, at_self: bool, is_live: bool) -> tuple[GameState, bool]:
    """Return the shooter's `GameState` after a shot, and whether the shooter keeps the turn."""
    live, blank = state.live_shells - is_live, state.blank_shells - (not is_live)
    if not live + blank:
        live, blank = duel.live, duel.blank
    health = state.health - (is_live and at_self)
    opponent_health = state.opponent_health - (is_live and not at_self)
    return GameState(live, blank, health, opponent_health), at_self and not is_live
