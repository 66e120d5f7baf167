"""A hand packed into one integer: four bits a slot, oldest item lowest, no gaps.

A *slot mask* has the lowest bit of some slots set. A set of items has one bit for each item's code.
"""

from collections.abc import Iterable

import numpy as np

from buckshot.compiling.intrinsics import bit_count, lowest_bit
from buckshot.compiling.jit import helper
from buckshot.engine.bits import below, bit, contains
from buckshot.model.items import HAND_SIZE, ITEM_BITS, Item

SLOT_BITS = ITEM_BITS
HAND_BITS = SLOT_BITS * HAND_SIZE
ITEM_CODES: int = 2**SLOT_BITS

# Plain integers, because numba gives an enum member a type of its own.
NO_ITEM = 0
GLASS = int(Item.GLASS)
BEER = int(Item.BEER)
CIGARETTES = int(Item.CIGARETTES)
HANDCUFFS = int(Item.HANDCUFFS)
SAW = int(Item.SAW)
PHONE = int(Item.PHONE)
ADRENALINE = int(Item.ADRENALINE)
INVERTER = int(Item.INVERTER)
MEDICINE = int(Item.MEDICINE)
JAMMER = int(Item.JAMMER)
REMOTE = int(Item.REMOTE)

RESTRAINTS = 2**HANDCUFFS | 2**JAMMER

_LOW_BIT_OF_EACH_SLOT = 0x11111111
_TYPES_OF_CODE = 2 ** np.arange(ITEM_CODES) & ~(2**NO_ITEM)
_TYPES_IN_TWO_SLOTS = np.bitwise_or.outer(_TYPES_OF_CODE, _TYPES_OF_CODE).ravel()


@helper
def front_item(hand: int) -> int:
    return hand & (ITEM_CODES - 1)


@helper
def after_front(hand: int) -> int:
    return hand >> SLOT_BITS


@helper
def item_at(hand: int, slot: int) -> int:
    return front_item(hand >> (slot * SLOT_BITS))


@helper
def _filled_slots(hand: int) -> int:
    """Return the slot mask of the slots that are not zero."""
    pairs = hand | (hand >> 2)
    return (pairs | (pairs >> 1)) & _LOW_BIT_OF_EACH_SLOT


@helper
def copies_of(hand: int, item: int) -> int:
    """Return the slot mask of the slots that hold `item`."""
    return _filled_slots(hand ^ (item * _LOW_BIT_OF_EACH_SLOT)) ^ _LOW_BIT_OF_EACH_SLOT


@helper
def runs_of(hand: int, item: int) -> int:
    """Return the slot mask of the first slot in each run of adjacent copies of `item`."""
    copies = copies_of(hand, item)
    return copies & ~(copies << SLOT_BITS)


@helper
def first_slot(slot_mask: int) -> int:
    return lowest_bit(slot_mask) // SLOT_BITS


@helper
def holds(hand: int, item: int) -> bool:
    return copies_of(hand, item) != 0


@helper
def hand_size(hand: int) -> int:
    return bit_count(_filled_slots(hand))


@helper
def item_types(hand: int) -> int:
    """Return the set of items in a hand."""
    types = 0
    for slot in range(0, HAND_SIZE, 2):
        types |= _TYPES_IN_TWO_SLOTS[(hand >> (slot * SLOT_BITS)) & (ITEM_CODES**2 - 1)]
    return int(types)


@helper
def without_slot(hand: int, slot: int) -> int:
    earlier = below(slot * SLOT_BITS)
    return (hand & earlier) | (after_front(hand) & ~earlier)


@helper
def without_first(hand: int, item: int) -> int:
    return without_slot(hand, first_slot(copies_of(hand, item)))


@helper
def with_item(hand: int, item: int) -> int:
    """Return the hand with `item` at its end. There must be room."""
    return hand | (item << (hand_size(hand) * SLOT_BITS))


@helper
def filter_hand(hand: int, items: int) -> int:
    """Return the hand with only the items of this set, in their order."""
    kept = count = 0
    while hand:
        if contains(items, front_item(hand)):
            kept |= front_item(hand) << (count * SLOT_BITS)
            count += 1
        hand = after_front(hand)
    return kept


@helper
def in_item_order(hand: int) -> int:
    """Return the hand sorted by item code."""
    ordered = 0
    types = item_types(hand)
    while types:
        item = lowest_bit(types)
        types &= ~bit(item)
        run = (item * _LOW_BIT_OF_EACH_SLOT) & below(bit_count(copies_of(hand, item)) * SLOT_BITS)
        ordered |= run << (hand_size(ordered) * SLOT_BITS)
    return ordered


def pack_hand(items: Iterable[int]) -> int:
    hand = 0
    for slot, item in enumerate(items):
        hand |= item << (slot * SLOT_BITS)
    return hand
