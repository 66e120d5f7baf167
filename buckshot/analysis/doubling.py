"""The choice between cashing out and doubling, at the end of a tracked set."""

from __future__ import annotations

from buckshot.analysis.odds import ROUNDS, set_odds
from buckshot.analysis.reports import share
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.play.table import Table

# The game's own odds are shipped. Any others are sampled while the user waits.
_QUICK_ROUNDS = 32


def doubling_advice(finished: Position, rules: Rules) -> str:
    """In words, the odds of another set with the items left on a won round's table."""
    rounds = ROUNDS if rules == Rules.game() else _QUICK_ROUNDS
    odds = set_odds(rules, rounds=rounds, progress=None)
    chance = odds.next_set(Table(rules, start=finished, opponent="dealer"))
    return (
        f"Your chance of surviving another set with these items: {share(chance)}. "
        f"On average, doubling multiplies the pot by {2 * chance.value:.2f}."
    )
