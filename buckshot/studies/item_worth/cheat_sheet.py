"""Rules of thumb for Double or Nothing, and a player that follows them exactly.

They were tuned on the rounds of seeds 100 and 101, and are measured on those of seed 1.
"""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from buckshot.analysis.batches.running import batch
from buckshot.common.errors import BuckshotError
from buckshot.common.estimates import Estimate
from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.common.jobs.progress import Progress
from buckshot.engine.packing import pack
from buckshot.engine.tube import fire_chance
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.round import play_round
from buckshot.studies.calibration import BATCHES
from buckshot.studies.item_worth.sampling import batch_winners, measure_rounds
from buckshot.studies.stored import Part, Study
from buckshot.studies.summaries import lead

ROUNDS = 5000
SHOOT_HIM, SHOOT_YOURSELF = Move(target=Seat.P2), Move()


class Situation:
    """The facts that the tips depend on. `live` is the probability that the next shell is live."""

    def __init__(self, position: Position, moves: tuple[Move, ...], rules: Rules) -> None:
        self.you, self.him = position.seats
        self.shells = len(position.tube)
        self.live = fire_chance(pack(position, rules))
        self.unsure = 0 < self.live < 1
        self.gun_would_pass = self.shells > 1 and not self.him.cuffed
        self.damage = rules.saw_damage if position.sawed else 1
        self.saw_damage = rules.saw_damage
        self.moves, self.steals = moves, True

    def use(self, item: Item, when: bool) -> Move | None:
        """If `when` is true, return a move that uses the item: p1's own, or else a stolen one."""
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
        return SHOOT_HIM if kills else saw
    return now.use(Item.INVERTER, now.live == 0 and (kills or saw is not None))


def _drink(now: Situation) -> Move | None:
    reaches_the_last = now.gun_would_pass and now.beers >= now.shells - 1
    return now.use(Item.BEER, reaches_the_last and (now.unsure or now.you.charges <= 2))


STEAL = Tip(
    "Steal",
    "With Adrenaline, count his items as yours in every rule below, except his phone.",
    Item.ADRENALINE,
    lambda now: None,
)
TIPS = (
    STEAL,
    Tip(
        "Finish",
        "If you know the shell and can kill with it, do. Invert it and saw it as needed.",
        None,
        _finish,
    ),
    Tip(
        "Smoke",
        "Smoke whenever you are hurt.",
        Item.CIGARETTES,
        lambda now: now.use(Item.CIGARETTES, now.you.charges < now.you.maximum),
    ),
    Tip(
        "Cuff",
        "Cuff him, unless this is the last shell.",
        Item.HANDCUFFS,
        lambda now: now.use(Item.HANDCUFFS, now.shells > 1),
    ),
    Tip(
        "Keep the gun",
        "Fire a known blank at yourself, unless he is cuffed or it is the last shell.",
        None,
        lambda now: SHOOT_YOURSELF if now.live == 0 and now.gun_would_pass else None,
    ),
    Tip(
        "Phone",
        "Unsure of the shell, with three or more left? Phone.",
        Item.PHONE,
        lambda now: now.use(Item.PHONE, now.unsure and now.shells > 2),
    ),
    Tip(
        "Drink",
        "If he is not cuffed and your beer reaches the last shell, drink when you are unsure "
        "or down to two charges or fewer.",
        Item.BEER,
        _drink,
    ),
    Tip(
        "Look",
        "Still unsure? Use the glass.",
        Item.GLASS,
        lambda now: now.use(Item.GLASS, now.unsure),
    ),
    Tip(
        "Invert",
        "Invert when blank is likelier than live.",
        Item.INVERTER,
        lambda now: now.use(Item.INVERTER, now.live < 0.5),
    ),
    Tip(
        "Saw",
        "Saw at even odds or better, unless he is on his last charge.",
        Item.SAW,
        lambda now: now.use(Item.SAW, now.live >= 0.5 and now.him.charges > 1),
    ),
    Tip(
        "Shoot him",
        "Shoot him if the shell could be live, even against the odds. Otherwise shoot yourself.",
        None,
        lambda now: SHOOT_HIM if now.live > 0 else None,
    ),
)


@dataclass(frozen=True)
class CheatSheetPlayer:
    """Plays p1 by the first of `tips` that applies. If none does, it shoots by the odds."""

    rules: Rules = field(default_factory=Rules.game)
    tips: tuple[Tip, ...] = TIPS

    def __call__(self, position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        if len(position.seats) != 2 or position.turn is not Seat.P1:
            raise BuckshotError("the cheat sheet plays only p1, at a table of two")
        return self.choose(Situation(position, moves, self.rules))

    def choose(self, now: Situation) -> Move:
        now.steals = STEAL in self.tips
        by_the_odds = SHOOT_HIM if now.live >= 0.5 else SHOOT_YOURSELF
        return next(filter(None, (tip.move(now) for tip in self.tips)), by_the_odds)

    def without(self, name: str) -> CheatSheetPlayer:
        names = [tip.name for tip in self.tips]
        if name not in names:
            raise BuckshotError(f"there is no tip {name!r}, only {', '.join(names)}")
        return CheatSheetPlayer(self.rules, tuple(tip for tip in self.tips if tip.name != name))


def tip_worths(winners: Mapping[str, str]) -> dict[str, Estimate]:
    """Return how much the win rate falls when each tip alone is removed."""
    return {tip.name: lead(winners["whole"], winners[tip.name]) for tip in TIPS}


def _winner_by_sheet(rules: Rules, seed: tuple[int, int]) -> dict[str, str]:
    """Return a round's winner with the whole sheet, and with each tip removed.

    The round is replayed without a tip only if that would change one of its moves.
    """
    stop_if_cancelled()
    whole = CheatSheetPlayer(rules)
    shorter = {tip.name: whole.without(tip.name) for tip in TIPS}
    changed: set[str] = set()

    def play_and_compare(position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        now = Situation(position, moves, rules)
        move = whole.choose(now)
        changed.update(
            name for name in shorter.keys() - changed if shorter[name].choose(now) != move
        )
        return move

    def winner(player: Callable[[Position, tuple[Move, ...], random.Random], Move]) -> str:
        return "1" if play_round([player, "dealer"], rules, seed=seed).winner is Seat.P1 else "2"

    usual = winner(play_and_compare)
    replayed = {name: winner(shorter[name]) if name in changed else usual for name in shorter}
    return {"whole": usual} | replayed


def _sheet_winners(
    rules: Rules, *, seed: int, progress: Progress, rounds: int, tips: list[str]
) -> dict[str, str]:
    """Play the rounds. `tips` is unused: it makes the result stale when a tip is reworded."""
    rows = measure_rounds(_winner_by_sheet, rules, seed=seed, progress=progress, rounds=rounds)
    return {name: "".join(row[name] for row in rows) for name in rows[0]}


_baseline_winners = functools.partial(batch_winners, player="baseline")

CHEAT_SHEET = Study(
    "cheat_sheet",
    {
        "sheet": Part(
            _sheet_winners, Rules.game(), {"rounds": ROUNDS, "tips": [tip.words for tip in TIPS]}
        ),
        "baseline": Part(_baseline_winners, Rules.game(), {"rounds": ROUNDS}),
    },
)


def solver_winners(*, recompute: bool = False) -> str:
    """Return the winners when the solver plays the same rounds, from its stored batch."""
    if recompute:
        return batch(ROUNDS, seed=CHEAT_SHEET.seed).winners
    return BATCHES["don"][0].load().winners[:ROUNDS]
