"""The choice between cashing out and doubling, at the end of a tracked set."""

from __future__ import annotations

from importlib import resources

from buckshot.analysis.odds import SetOdds, set_odds
from buckshot.common.reports import share
from buckshot.common.usage import recorded
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.play.table import Table

# Few, because the user is waiting at the game's own prompt.
_OPENINGS = 16


@recorded
def doubling_advice(finished: Position, rules: Rules) -> str:
    """Describe the odds of another set with the items left on a won round's table."""
    # The shipped odds of a cleared table are close enough under any fit of the same rules.
    with resources.as_file(resources.files("buckshot.data") / "odds" / "don.json") as path:
        odds = SetOdds.load(path)
    if odds.rules != rules:
        odds = set_odds(rules, rounds=_OPENINGS, progress=None)
    chance = odds.next_set(Table(rules, start=finished, opponent=SCRIPTED_DEALER), _OPENINGS)
    return (
        f"Your chance of surviving another set with these items: {share(chance)}. "
        f"On average, doubling multiplies the pot by {2 * chance.value:.2f}."
    )
