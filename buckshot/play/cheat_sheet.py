"""Rules of thumb for Double or Nothing, and a player that follows them exactly.

They were tuned on the rounds of seeds 100 and 101, so measure them on others.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from buckshot.common.errors import BuckshotError
from buckshot.engine.packing import pack
from buckshot.engine.tube import fire_chance
from buckshot.engine.turns import next_living
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

SHOOT_YOURSELF = Move()


class Situation:
    """The facts that the tips depend on. `live` is the probability that the next shell is live."""

    def __init__(self, position: Position, moves: tuple[Move, ...], rules: Rules) -> None:
        state = pack(position, rules)
        rival = Seat(next_living(state, position.turn))
        self.you, self.him = position.seats[position.turn], position.seats[rival]
        self.shoot_him = Move(target=rival)
        self.shells = len(position.tube)
        self.live = fire_chance(state)
        self.unsure = 0 < self.live < 1
        self.gun_would_pass = self.shells > 1 and not self.him.cuffed
        self.damage = rules.saw_damage if position.sawed else 1
        self.saw_damage = rules.saw_damage
        self.moves, self.steals = moves, True

    def use(self, item: Item, when: bool) -> Move | None:
        """If `when` is true, return a move that uses the item: one's own, or else a stolen one."""
        may_steal = self.steals and item is not Item.PHONE
        uses = (m for m in self.moves if m.item is item and (may_steal or m.stolen_from is None))
        return next(uses, None) if when else None

    @property
    def beers(self) -> int:
        adrenaline = self.you.hand.count(Item.ADRENALINE) if self.steals else 0
        return self.you.hand.count(Item.BEER) + min(adrenaline, self.him.hand.count(Item.BEER))


class Tip(NamedTuple):
    """A rule of thumb. `move` returns None if it does not apply."""

    name: str
    words: str
    icon: Item | None
    move: Callable[[Situation], Move | None]


def _finish(now: Situation) -> Move | None:
    saw = now.use(Item.SAW, now.him.charges <= now.saw_damage)
    kills = now.him.charges <= now.damage
    if now.live == 1:
        return now.shoot_him if kills else saw
    return now.use(Item.INVERTER, now.live == 0 and (kills or saw is not None))


def _drink(now: Situation) -> Move | None:
    reaches_the_last = now.gun_would_pass and now.beers >= now.shells - 1
    return now.use(Item.BEER, reaches_the_last and (now.unsure or now.you.charges <= 2))


def _steal(now: Situation) -> Move | None:
    return None  # It only widens the other tips: see `Situation.steals`.


def _smoke(now: Situation) -> Move | None:
    return now.use(Item.CIGARETTES, now.you.charges < now.you.maximum)


def _cuff(now: Situation) -> Move | None:
    return now.use(Item.HANDCUFFS, now.shells > 1)


def _keep_the_gun(now: Situation) -> Move | None:
    return SHOOT_YOURSELF if now.live == 0 and now.gun_would_pass else None


def _phone(now: Situation) -> Move | None:
    return now.use(Item.PHONE, now.unsure and now.shells > 2)


def _look(now: Situation) -> Move | None:
    return now.use(Item.GLASS, now.unsure)


def _invert(now: Situation) -> Move | None:
    return now.use(Item.INVERTER, now.live < 0.5)


def _saw(now: Situation) -> Move | None:
    return now.use(Item.SAW, now.live >= 0.5 and now.him.charges > 1)


def _shoot_him(now: Situation) -> Move | None:
    return now.shoot_him if now.live > 0 else None


STEAL = Tip(
    "Steal",
    "With Adrenaline, count his items as yours in every rule below, except his phone.",
    Item.ADRENALINE,
    _steal,
)
TIPS = (
    STEAL,
    Tip(
        "Finish",
        "If you know the shell and can kill with it, do. Invert it and saw it as needed.",
        None,
        _finish,
    ),
    Tip("Smoke", "Smoke whenever you are hurt.", Item.CIGARETTES, _smoke),
    Tip("Cuff", "Cuff him, unless this is the last shell.", Item.HANDCUFFS, _cuff),
    Tip(
        "Keep the gun",
        "Fire a known blank at yourself, unless he is cuffed or it is the last shell.",
        None,
        _keep_the_gun,
    ),
    Tip("Phone", "Unsure of the shell, with three or more left? Phone.", Item.PHONE, _phone),
    Tip(
        "Drink",
        "If he is not cuffed and your beer reaches the last shell, drink when you are unsure "
        "or down to two charges or fewer.",
        Item.BEER,
        _drink,
    ),
    Tip("Look", "Still unsure? Use the glass.", Item.GLASS, _look),
    Tip("Invert", "Invert when blank is likelier than live.", Item.INVERTER, _invert),
    Tip("Saw", "Saw at even odds or better, unless he is on his last charge.", Item.SAW, _saw),
    Tip(
        "Shoot him",
        "Shoot him if the shell could be live, even against the odds. Otherwise shoot yourself.",
        None,
        _shoot_him,
    ),
)


@dataclass(frozen=True)
class CheatSheetPlayer:
    """Plays by the first of `tips` that applies. If none does, it shoots by the odds.

    Its rival is the seat that moves next.
    """

    __name__ = "cheat_sheet"

    rules: Rules = field(default_factory=Rules.game)
    tips: tuple[Tip, ...] = TIPS

    def __call__(self, position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        return self.choose(Situation(position, moves, self.rules))

    def choose(self, now: Situation) -> Move:
        now.steals = STEAL in self.tips
        by_the_odds = now.shoot_him if now.live >= 0.5 else SHOOT_YOURSELF
        return next(filter(None, (tip.move(now) for tip in self.tips)), by_the_odds)

    def without(self, name: str) -> CheatSheetPlayer:
        """Return the same player with one tip removed."""
        names = [tip.name for tip in self.tips]
        if name not in names:
            raise BuckshotError(f"there is no tip {name!r}, only {', '.join(names)}")
        return CheatSheetPlayer(self.rules, tuple(tip for tip in self.tips if tip.name != name))
