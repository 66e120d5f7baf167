"""The values that the sensitivity panel offers for each rule."""

from typing import Any

import buckshot as bs
from buckshot.model.items import HAND_SIZE

# The eight settings but for the size of a deal, then the assumed rules that are not among them.
VALUES: dict[str, list[Any]] = {
    "reload_turn": ["p1", "keep", "dealer"],
    "saw_survives": [True, False],
    "clear_cuffs": [True, False],
    "item_limit": [4, 8],
    "med_success": [0.25, 0.5, 0.75],
    "med_heal": [1, 2],
    "heal_floor": [1, 2],
    "drift_exempt_item": ["saw", "beer"],
    "deal_order": ["seat", "random"],
}


def values_to_try(rules: bs.Rules) -> dict[str, list[Any]]:
    """`VALUES`, with deals of one item fewer and one more than these rules give."""
    low, high = rules.items_per_load
    shifts = [shift for shift in (-1, 0, 1) if low + shift >= 0 and high + shift <= HAND_SIZE]
    return VALUES | {"items_per_load": [(low + shift, high + shift) for shift in shifts]}


def alternatives(rules: bs.Rules) -> dict[str, list[Any]]:
    """Each value that differs from `rules`. With no deal, none is added, so it stays exact."""
    acts = {
        "items_per_load": rules.deals_items,
        "drift_exempt_item": rules.counter_drift and bs.Item.ADRENALINE in rules.item_pool,
        "deal_order": bool(rules.table_caps),
    }
    others = {
        name: [value for value in values if rules.replace(**{name: value}) != rules]
        for name, values in values_to_try(rules).items()
        if acts.get(name, True)
    }
    return {name: values for name, values in others.items() if values}
