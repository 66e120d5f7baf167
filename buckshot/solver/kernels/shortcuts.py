"""The switch for the search's shortcuts, and the sets of items that they may act on.

`phases`, `dominance` and `merging` reorder, skip and merge by arguments about what the items do.
Each of them checks `work.shortcuts`, which Python sets from `are_allowed`.
"""

from collections.abc import Callable, Iterable

from buckshot.engine.hands import item_types
from buckshot.engine.state import HAND, MAX_SEATS, State, of_seat
from buckshot.model.items import Item, ItemEffect, ItemTraits

# Set this to False to search without any shortcut. No kernel reads it, so nothing is recompiled.
ENABLED = True


def items_where(test: Callable[[ItemTraits], bool]) -> int:
    """Return the set of items whose traits pass a test."""
    return sum(2**item for item in Item if test(item.traits))


def codes_of(items: int) -> tuple[int, ...]:
    """Return a set of items as a tuple, over which the compiler unrolls a loop."""
    return tuple(int(item) for item in Item if items & 2**item)


UNKNOWN_ITEMS = items_where(lambda traits: traits.effect is ItemEffect.UNKNOWN)
REVEALING_ITEMS = items_where(lambda traits: traits.effect is ItemEffect.REVEALS_SHELLS)
CHARGE_ITEMS = items_where(lambda traits: traits.effect is ItemEffect.CHANGES_OWN_CHARGES)


def are_allowed(state: State, dealt: Iterable[int]) -> bool:
    """Return whether a search from `state` may take shortcuts, if these sets of items are dealt."""
    if not (ENABLED and UNKNOWN_ITEMS):
        return ENABLED
    held = (item_types(of_seat(state, seat, HAND)) for seat in range(MAX_SEATS))
    return not any(items & UNKNOWN_ITEMS for items in (*held, *dealt))
