"""`Rules` as one flat record that kernels can read."""

from __future__ import annotations

import functools
from typing import Any, TypeAlias

import numpy as np

from buckshot.engine.hands import HANDCUFFS, JAMMER, pack_hand
from buckshot.engine.state import DEALER, MAX_SEATS, NOBODY, PLAYER
from buckshot.model.dealer import COINS
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.position import MAX_SHELLS
from buckshot.model.rule_values import MAX_LOADS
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
    "dealer_stale_list",
    "dealer_wastes_cigarettes",
)

_FIELDS: list[Any] = [
    *((name, np.int64) for name in _COPIED_FROM_RULES),
    ("med_success", np.float64),
    ("seats", np.int64),
    ("maximum", np.int64, MAX_SEATS),
    ("dealer_chair", np.int64),  # whose phone and saw follow the dealer's rules, or NOBODY
    ("dealer_items", np.int64),  # the set that he may use
    ("dealer_priority", np.int64),  # packed as a hand is
    ("dealer_counts", np.int64),
    ("dealer_keeps_aim", np.int64),  # after a beer
    ("dealer_keeps_belief", np.int64),
    ("dealer_attacks", np.float64, (MAX_SHELLS + 1, MAX_SHELLS + 1)),  # by live and blank count
    ("ties_by_survival", np.int64),
    ("restraint", np.int64),  # handcuffs or jammer, whichever these rules allow
    ("first_after_reload", np.int64),  # a seat, or NOBODY to leave the turn where it is
    ("loads_in_sequence", np.int64),
    ("load_count", np.int64),
    ("load_live", np.int64, MAX_LOADS),
    ("load_blank", np.int64, MAX_LOADS),
    ("load_chance", np.float64, MAX_LOADS),
    ("fixed_deal_size", np.int64, MAX_SEATS),
    ("fixed_deal", np.int64, (MAX_SEATS, HAND_SIZE)),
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
    _write_dealer(record, rules)
    record.ties_by_survival = rules.tie_break == "survival"
    record.restraint = JAMMER if rules.multiplayer else HANDCUFFS
    record.first_after_reload = {"keep": NOBODY, "p1": PLAYER, "dealer": DEALER}[rules.reload_turn]

    live, blank, weights = np.array(rules.loads).T
    record.loads_in_sequence = rules.load_order == "sequence"
    record.load_count = count = len(rules.loads)
    record.load_live[:count], record.load_blank[:count] = live, blank
    record.load_chance[:count] = weights / weights.sum()

    for seat in range(seats):
        items = _fixed_deal(seat, rules.for_seat(seat, seats))
        record.fixed_deal_size[seat], record.fixed_deal[seat, : len(items)] = len(items), items
    return record


def _write_dealer(record: Constants, rules: Rules) -> None:
    record.dealer_items = sum(2**item for item in Item if item not in rules.dealer_never_uses)
    record.dealer_priority = pack_hand(rules.dealer_priority)
    record.dealer_counts = rules.dealers_habit("dealer_counts")
    memory = rules.dealers_habit("dealer_beer_memory")
    record.dealer_keeps_aim, record.dealer_keeps_belief = memory != "nothing", memory == "belief"
    coin = COINS[rules.dealers_habit("dealer_coin")]
    for live, blank in np.ndindex(record.dealer_attacks.shape):
        record.dealer_attacks[live, blank] = coin(live, blank) if live + blank else 0


def _fixed_deal(seat: int, rules: Rules) -> list[Item]:
    """Return a seat's hand in the classic deal: the pool in order, from the seat's own index."""
    pool, count = rules.item_pool, (sum(rules.items_per_load) + 1) // 2
    return [pool[(seat + number) % len(pool)] for number in range(count if pool else 0)]
