"""Shortcuts by dominance: skip a move that cannot be best, and make one that cannot be worse."""

from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import bit, contains, get
from buckshot.engine.effects import can_heal, phone_is_silent, play_move
from buckshot.engine.hands import (
    ADRENALINE,
    CIGARETTES,
    GLASS,
    PHONE,
    SAW,
    copies_of,
    first_slot,
    hand_size,
    holds,
    item_types,
)
from buckshot.engine.moves import ITEM, OWNER, is_shot, use_of
from buckshot.engine.state import (
    CUFFED,
    DEALER,
    FLIPPED,
    HAND,
    MOVER,
    NOBODY,
    PINNED,
    SEEN,
    State,
    is_alive,
    of_seat,
    shared,
)
from buckshot.engine.tube import CHAMBER, has_seen, is_blind, is_one_type, shell_count
from buckshot.solver.kernels.availability import may_hold, may_use_any
from buckshot.solver.kernels.context import RELOADS_LEFT, Context
from buckshot.solver.kernels.horizon import OURS, THEIRS
from buckshot.solver.kernels.named_shells import has_named
from buckshot.solver.kernels.shortcuts import CHARGE_ITEMS, REVEALING_ITEMS, codes_of

_REVEAL_LATER_SHELLS = codes_of(REVEALING_ITEMS & ~bit(GLASS))
_OTHER_CHARGE_ITEMS = codes_of(CHARGE_ITEMS & ~bit(CIGARETTES))


@helper
def useless_items(state: State, fires: float, context: Context) -> int:
    """Return the set of items that gain nothing now, if the chamber `fires` with this chance."""
    mover, rules = shared(state, MOVER), context.rules
    nothing_to_learn = is_one_type(state) and not shared(state, FLIPPED)
    useless = bit(ADRENALINE)
    if not can_heal(state, mover, rules):
        useless |= bit(CIGARETTES)
    if nothing_to_learn or has_seen(state, mover, CHAMBER):
        useless |= bit(GLASS)
    if nothing_to_learn or phone_is_silent(mover, shell_count(state), rules):
        useless |= bit(PHONE)
    if shell_count(state) > 1:
        # A saw can wait until the shot, and so until after any inverter.
        useless |= bit(SAW) if fires == 0.0 and rules.seats == 2 else 0
    elif rules.clear_cuffs and rules.first_after_reload != NOBODY and rules.seats == 2:
        useless |= bit(rules.restraint)
    return useless


@helper
def shells_at_dealers_turn(state: State) -> int:
    """Return the most shells that can be left when p1, who is to move, hands over the gun."""
    return max(shell_count(state) - 1 - of_seat(state, DEALER, CUFFED), 0)


@helper
def may_choose_blind(state: State, context: Context) -> bool:
    """Return whether a seat may yet choose without knowing a shell that another has seen."""
    more_loads = shared(state, RELOADS_LEFT) > 0
    if context.work.scripted:
        # A call matters to p1 only if two shells outlast a shot by each of them.
        may_matter = more_loads or shells_at_dealers_turn(state) >= 4
        return may_matter and may_use_any(state, DEALER, _REVEAL_LATER_SHELLS, context)
    # At a table of two, the chamber has left before the other seat moves.
    still_hidden = shared(state, PINNED) & ~(bit(CHAMBER) if context.rules.seats == 2 else 0)
    for seat in range(context.rules.seats):
        if is_alive(state, seat) and still_hidden & ~of_seat(state, seat, SEEN):
            return True
    shells_to_hide = more_loads or shell_count(state) > 2 or context.rules.seats > 2
    return shells_to_hide and may_use_any(
        state, context.work.advised, _REVEAL_LATER_SHELLS, context
    )


@routine
def items_safe_to_keep(state: State, context: Context) -> int:
    """Return the set of items that the mover is provably no worse off for holding.

    A seat with a spare item can play as it would without. That argument fails if the item can be
    stolen, takes the slot of a dealt item, lowers the horizon's value, or changes which moves tie
    in a blind choice.
    """
    mover, rules, work = shared(state, MOVER), context.rules, context.work
    reloads = shared(state, RELOADS_LEFT)
    hand = of_seat(state, mover, HAND)
    if reloads > 0 and hand_size(hand) + reloads * rules.fixed_deal_size[mover] > rules.item_limit:
        return 0
    if not work.shortcuts or may_choose_blind(state, context):
        return 0
    items = int(context.horizon.worth_keeping[OURS if mover == work.advised else THEIRS])
    if shell_count(state) > 1 or reloads > 0 or rules.seats > 2:
        for seat in range(rules.seats):
            if seat != mover and may_hold(state, seat, ADRENALINE, context):
                return items & bit(ADRENALINE)
    return items


@helper
def dominated_items(state: State, useless: int, context: Context) -> int:
    """Return those of the mover's own `useless` items whose use cannot beat its best other move."""
    useless &= item_types(of_seat(state, shared(state, MOVER), HAND))
    return useless & items_safe_to_keep(state, context) if useless else 0


@helper
def _can_use_cigarette(state: State, context: Context) -> bool:
    mover = shared(state, MOVER)
    has_one = holds(of_seat(state, mover, HAND), CIGARETTES)
    return has_one and can_heal(state, mover, context.rules) and shell_count(state) > 0


@routine
def _use_cigarettes_if_safe(state: State, context: Context) -> State:
    mover = shared(state, MOVER)
    for seat in range(2):
        if may_hold(state, seat, ADRENALINE, context):
            return state
    if has_named(state) or is_blind(state, mover):
        return state
    if may_use_any(state, mover, _OTHER_CHARGE_ITEMS, context):
        return state
    while _can_use_cigarette(state, context) and contains(
        items_safe_to_keep(state, context), CIGARETTES
    ):
        slot = first_slot(copies_of(of_seat(state, mover, HAND), CIGARETTES))
        state = play_move(state, use_of(CIGARETTES, mover, slot), 0, context.rules)
    return state


@helper
def with_cigarettes_used(state: State, context: Context) -> State:
    """Use a wounded mover's cigarettes at once, where that is provably no worse than waiting.

    That needs a horizon that counts only charges, and no other way to heal up to the maximum.
    """
    if contains(context.work.early_healers, shared(state, MOVER)) and _can_use_cigarette(
        state, context
    ):
        return _use_cigarettes_if_safe(state, context)
    return state


@helper
def uses_own_item(move: int, items: int, state: State) -> bool:
    """Return whether a move uses one of these items from the mover's own hand."""
    owned = not is_shot(move) and get(move, OWNER) == shared(state, MOVER)
    return owned and contains(items, get(move, ITEM))
