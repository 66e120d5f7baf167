"""What the cheat sheet wins, and what each of its tips is worth."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Mapping

from buckshot.analysis.batches.running import batch
from buckshot.common.estimates import Estimate
from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.common.jobs.progress import Progress
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.cheat_sheet import TIPS, CheatSheetPlayer, Situation, Tip
from buckshot.play.round import play_round
from buckshot.studies.calibration import BATCHES
from buckshot.studies.item_worth.sampling import batch_winners, measure_rounds
from buckshot.studies.stored import Part, Study
from buckshot.studies.summaries import lead

__all__ = ["CHEAT_SHEET", "TIPS", "CheatSheetPlayer", "Tip", "solver_winners", "tip_worths"]

ROUNDS = 5000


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
