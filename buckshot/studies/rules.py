"""Notebook 5: the effect of the eight settings, of each assumed rule, and of a pair of rules."""

from __future__ import annotations

import dataclasses
from functools import partial
from typing import Any, NamedTuple

from buckshot.analysis.sensitivity.results import Sensitivity
from buckshot.analysis.sensitivity.running import sensitivity
from buckshot.common.usage import recorded
from buckshot.model.opponents import MINIMISER
from buckshot.model.rules import Rules
from buckshot.studies.stored import Part, Study

NODE_LIMIT = 30_000

# The eight settings, and a house rule for comparison.
SETTINGS = {
    "reload_turn": ["keep", "dealer"],
    "saw_survives": False,
    "clear_cuffs": False,
    "items_per_load": ["1-4", "3-6"],
    "item_limit": 4,
    "med_success": [0.25, 0.75],
    "med_heal": 1,
    "heal_floor": 2,
    "saw_damage": 3,
}

# p1 has just emptied a sawed gun with beer, which in multiplayer passes the turn.
SAWED_RELOAD = "p1=3/3 p2=3/3 tube=0L0B sawed turn=p2"


class Assumption(NamedTuple):
    """A rule that docs/reference/rules.md marks as assumed, and the parts that measure it."""

    rule: str
    setting: str | None
    parts: tuple[str, ...] = ()


ASSUMED = (
    Assumption("Every order of the shells is equally likely", None),
    Assumption("The theft that p1's counter notices is the saw's", "drift_exempt_item", ("drift",)),
    Assumption("A sawed barrel goes to the next seat", "saw_survives", ("mp", "mp-sawed")),
    Assumption("Seats draw scarce items in a random order", "deal_order", ("mp",)),
)


def _part(rules: Rules, changes: dict[str, Any], rounds: int, **options: Any) -> Part:
    parameters = {"changes": changes, "rounds": rounds, "node_limit": NODE_LIMIT, **options}
    return Part(_measure, rules, parameters)


def _multiplayer_part(changes: dict[str, Any], rounds: int, **options: Any) -> Part:
    part = _part(Rules.game("mp"), changes, rounds, **options)
    return dataclasses.replace(
        part, function=partial(_measure, opponent=MINIMISER), opponent=MINIMISER
    )


def _measure(rules: Rules, **arguments: Any) -> dict[str, Any]:
    return sensitivity(rules=rules, method="play", refit=False, **arguments).to_dict()


PRICES = Study(
    "rules",
    {
        "settings": _part(Rules.game(), SETTINGS, 840),
        "drift": _part(Rules.game(), {"drift_exempt_item": "beer", "counter_drift": False}, 1800),
        "mp": _multiplayer_part({"saw_survives": False, "deal_order": "seat"}, 500),
        "mp-sawed": _multiplayer_part({"saw_survives": False}, 400, positions=SAWED_RELOAD),
        "pair": _part(
            Rules.game("story2"),
            {"items_per_load": [0, 1, 2, 3], "reload_turn": ["p1", "keep", "dealer"]},
            1000,
            grid=True,
        ),
    },
)


@recorded
def prices(*, recompute: bool = False) -> dict[str, Sensitivity]:
    """Load each part of the study, by name."""
    parts = PRICES.load(recompute=recompute)
    return {name: Sensitivity.from_dict(body) for name, body in parts.items()}
