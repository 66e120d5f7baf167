"""Rules of thumb for Double or Nothing, and the player that follows them to the letter.

They were tuned on the rounds of seeds 100 and 101. The stored result plays those of seed 1.
"""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from buckshot.analysis.batches.results import Batch
from buckshot.analysis.batches.running import batch
from buckshot.common.errors import BuckshotError
from buckshot.common.estimates import Estimate, paired_difference, wilson
from buckshot.common.jobs.chunks import run_chunks, spans, stop_if_cancelled
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import Progress
from buckshot.engine.packing import pack
from buckshot.engine.tube import fire_chance
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.round import play_round
from buckshot.solver.horizon_store import horizon_for
from buckshot.studies.stored import Part, Study, places, stale

ROUNDS = 5000
SHOOT_HIM, SHOOT_YOURSELF = Move(target=Seat.P2), Move()
_CHUNK_ROUNDS = 50


class Glance:
    """What p1 takes in at the table. `live` is the chance that the chamber fires."""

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
        """Your own copy, or else his. Moves list your own first."""
        may_steal = self.steals and item is not Item.PHONE
        uses = (m for m in self.moves if m.item is item and (may_steal or m.stolen_from is None))
        return next(uses, None) if when else None

    @property
    def beers(self) -> int:
        adrenaline = self.you.hand.count(Item.ADRENALINE) if self.steals else 0
        return self.you.hand.count(Item.BEER) + min(adrenaline, self.him.hand.count(Item.BEER))


class Tip(NamedTuple):
    name: str
    words: str
    icon: Item | None
    move: Callable[[Glance], Move | None]


def _finish(at: Glance) -> Move | None:
    saw = at.use(Item.SAW, at.him.charges <= at.saw_damage)
    kills = at.him.charges <= at.damage
    if at.live == 1:
        return SHOOT_HIM if kills else saw
    return at.use(Item.INVERTER, at.live == 0 and (kills or saw is not None))


def _drink(at: Glance) -> Move | None:
    reaches_the_last = at.gun_would_pass and at.beers >= at.shells - 1
    return at.use(Item.BEER, reaches_the_last and (at.unsure or at.you.charges <= 2))


STEAL = Tip(
    "Steal",
    "With Adrenaline, count his items as yours in every rule below, except his phone.",
    Item.ADRENALINE,
    lambda at: None,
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
        lambda at: at.use(Item.CIGARETTES, at.you.charges < at.you.maximum),
    ),
    Tip(
        "Cuff",
        "Cuff him, unless this is the last shell.",
        Item.HANDCUFFS,
        lambda at: at.use(Item.HANDCUFFS, at.shells > 1),
    ),
    Tip(
        "Keep the gun",
        "Fire a known blank at yourself, unless he is cuffed or it is the last shell.",
        None,
        lambda at: SHOOT_YOURSELF if at.live == 0 and at.gun_would_pass else None,
    ),
    Tip(
        "Phone",
        "Unsure of the shell, with three or more left? Phone.",
        Item.PHONE,
        lambda at: at.use(Item.PHONE, at.unsure and at.shells > 2),
    ),
    Tip(
        "Drink",
        "If he is not cuffed and your beer reaches the last shell, drink when you are unsure "
        "or down to two charges or fewer.",
        Item.BEER,
        _drink,
    ),
    Tip(
        "Look", "Still unsure? Use the glass.", Item.GLASS, lambda at: at.use(Item.GLASS, at.unsure)
    ),
    Tip(
        "Invert",
        "Invert when blank is likelier than live.",
        Item.INVERTER,
        lambda at: at.use(Item.INVERTER, at.live < 0.5),
    ),
    Tip(
        "Saw",
        "Saw at even odds or better, unless he is on his last charge.",
        Item.SAW,
        lambda at: at.use(Item.SAW, at.live >= 0.5 and at.him.charges > 1),
    ),
    Tip(
        "Shoot him",
        "Shoot him if the shell could be live, even against the odds. Otherwise shoot yourself.",
        None,
        lambda at: SHOOT_HIM if at.live > 0 else None,
    ),
)


@dataclass(frozen=True)
class CheatSheetPlayer:
    """Plays p1 by the first of `tips` that applies, and when none does, shoots by the odds."""

    rules: Rules = field(default_factory=Rules.game)
    tips: tuple[Tip, ...] = TIPS

    def __call__(self, position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        if len(position.seats) != 2 or position.turn is not Seat.P1:
            raise BuckshotError("the cheat sheet plays only p1, at a table of two")
        return self.choose(Glance(position, moves, self.rules))

    def choose(self, at: Glance) -> Move:
        at.steals = STEAL in self.tips
        by_the_odds = SHOOT_HIM if at.live >= 0.5 else SHOOT_YOURSELF
        return next(filter(None, (tip.move(at) for tip in self.tips)), by_the_odds)

    def without(self, name: str) -> CheatSheetPlayer:
        names = [tip.name for tip in self.tips]
        if name not in names:
            raise BuckshotError(f"there is no tip {name!r}, only {', '.join(names)}")
        return CheatSheetPlayer(self.rules, tuple(tip for tip in self.tips if tip.name != name))


def won(winners: str) -> Estimate:
    """p1's share of rounds, given as `Batch.winners` is."""
    wins = winners.count("1")
    return Estimate(wins / len(winners), *wilson(wins, len(winners)))


def lead(first: str, second: str) -> Estimate:
    """p1's share in `first` less that in `second`, paired over the rounds that both played."""
    pairs = list(zip(first, second, strict=False))
    return paired_difference(pairs.count(("1", "2")), pairs.count(("2", "1")), len(pairs))


def tip_worths(winners: Mapping[str, str]) -> dict[str, Estimate]:
    """What the sheet loses when each tip alone is struck out."""
    return {tip.name: lead(winners["whole"], winners[tip.name]) for tip in TIPS}


def _winner_by_sheet(rules: Rules, seed: tuple[int, int]) -> dict[str, str]:
    """A round is replayed without a tip only if that would change one of its moves."""
    stop_if_cancelled()
    whole = CheatSheetPlayer(rules)
    shorter = {tip.name: whole.without(tip.name) for tip in TIPS}
    changed: set[str] = set()

    def watched(position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        at = Glance(position, moves, rules)
        move = whole.choose(at)
        changed.update(
            name for name in shorter.keys() - changed if shorter[name].choose(at) != move
        )
        return move

    def digit(player: Callable[[Position, tuple[Move, ...], random.Random], Move]) -> str:
        return "1" if play_round([player, "dealer"], rules, seed=seed).winner is Seat.P1 else "2"

    usual = digit(watched)
    replayed = {name: digit(shorter[name]) if name in changed else usual for name in shorter}
    return {"whole": usual} | replayed


def _chunk(rules: Rules, seed: int, numbers: range) -> list[dict[str, str]]:
    return [_winner_by_sheet(rules, (seed, number)) for number in numbers]


def _sheet_winners(
    rules: Rules, *, seed: int, progress: Progress, rounds: int, tips: list[str]
) -> dict[str, str]:
    """`tips` is their wording, which is here so that rewording one makes the result stale."""
    work = functools.partial(_chunk, rules, seed)
    chunks = run_chunks(work, spans(rounds, _CHUNK_ROUNDS), JobOptions(progress=progress))
    rows = [row for chunk in chunks for row in chunk]
    return {name: "".join(row[name] for row in rows) for name in rows[0]}


def _baseline_winners(rules: Rules, *, seed: int, progress: Progress, rounds: int) -> str:
    played = batch(rounds, rules, seed=seed, player="baseline", progress=progress, resume=False)
    return played.winners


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
    """The solver's results on the sheet's rounds, from the shipped Double or Nothing batch."""
    rules, seed = Rules.game(), CHEAT_SHEET.seed
    if recompute:
        return batch(ROUNDS, rules, seed=seed).winners
    shipped = Batch.load(places("batches", "don")[1])
    wanted = (rules, seed, horizon_for(rules, "dealer", 2).identity)
    if (shipped.rules, shipped.seed, shipped.horizon) != wanted:
        raise stale("don", ["its rules, seed or horizon differ"], str(shipped.command))
    return shipped.winners[:ROUNDS]
