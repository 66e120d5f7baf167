"""`Rules` as one flat record that kernels can read."""

from __future__ import annotations

import functools
from typing import Any, TypeAlias

import numpy as np

from buckshot.engine.hands import HANDCUFFS, JAMMER
from buckshot.engine.state import DEALER, MAX_SEATS, NOBODY, PLAYER
from buckshot.model.rule_values import MAX_LOADS, MAX_POOL
from buckshot.model.rules import Rules

Constants: TypeAlias = Any
"""A numpy record of the fields below, which a type checker cannot check."""

_COPIED_FROM_RULES = (
    "saw_survives",
    "clear_cuffs",
    "item_limit",
    "med_heal",
    "heal_floor",
    "saw_damage",
    "phone_nearest",
    "phone_names_eighth",
    "multiplayer",
    "random_first_turn",
    "one_restraint_a_turn",
    "last_beer_passes_turn",
    "remote_needs_alive",
    "steal_from_eliminated",
    "adrenaline_can_lapse",
)

_FIELDS: list[Any] = [
    *((name, np.int64) for name in _COPIED_FROM_RULES),
    ("med_success", np.float64),
    ("seats", np.int64),
    ("maximum", np.int64, MAX_SEATS),
    ("dealer_chair", np.int64),  # whose phone and saw follow the dealer's rules, or NOBODY
    ("endless_dealer", np.int64),
    ("restraint", np.int64),  # handcuffs or jammer, whichever these rules allow
    ("first_after_reload", np.int64),  # a seat, or NOBODY to leave the turn where it is
    ("loads_in_sequence", np.int64),
    ("load_count", np.int64),
    ("load_live", np.int64, MAX_LOADS),
    ("load_blank", np.int64, MAX_LOADS),
    ("load_chance", np.float64, MAX_LOADS),
    ("fixed_deal_size", np.int64),
    ("pool_size", np.int64),
    ("pool", np.int64, MAX_POOL),
]


def new_record(fields: list[Any]) -> Any:
    """Return a zeroed numpy record, which kernels take by reference."""
    return np.zeros(1, np.dtype(fields, align=True)).view(np.recarray)[0]


@functools.lru_cache(maxsize=256)
def constants_for(rules: Rules, maxima: tuple[int, ...]) -> Constants:
    """Return the record for seats with these maximum charges. It is shared: never write to it."""
    seats = len(maxima)
    rules = rules.for_seats(seats)
    record = new_record(_FIELDS)
    for name in (*_COPIED_FROM_RULES, "med_success"):
        record[name] = getattr(rules, name)
    record.seats = seats
    record.maximum[:seats] = maxima
    record.dealer_chair = DEALER if seats == 2 and not rules.multiplayer else NOBODY
    record.endless_dealer = rules.dealer_brain == "endless"
    record.restraint = JAMMER if rules.multiplayer else HANDCUFFS
    record.first_after_reload = {"keep": NOBODY, "p1": PLAYER, "dealer": DEALER}[rules.reload_turn]

    live, blank, weights = np.array(rules.loads).T
    record.loads_in_sequence = rules.load_order == "sequence"
    record.load_count = count = len(rules.loads)
    record.load_live[:count], record.load_blank[:count] = live, blank
    record.load_chance[:count] = weights / weights.sum()

    record.fixed_deal_size = (sum(rules.items_per_load) + 1) // 2 if rules.deals_items else 0
    record.pool_size = len(rules.item_pool)
    record.pool[: len(rules.item_pool)] = rules.item_pool
    return record
