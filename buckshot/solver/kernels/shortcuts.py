"""Moves that cannot be best, and one that cannot be wrong. Neither changes any value."""

from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import contains, get, only
from buckshot.engine.effects import can_heal, phone_is_silent, play_move
from buckshot.engine.hands import (
    ADRENALINE,
    CIGARETTES,
    GLASS,
    MEDICINE,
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
from buckshot.solver.kernels.context import RELOADS_LEFT, Context
from buckshot.solver.kernels.horizon import OURS, THEIRS
from buckshot.solver.kernels.reach import may_hold, may_use


@helper
def idle_items(state: State, fires: float, context: Context) -> int:
    """The set of items that would only be spent, if the chamber `fires` with this chance."""
    mover, rules = shared(state, MOVER), context.rules
    nothing_to_learn = is_one_type(state) and not shared(state, FLIPPED)
    idle = only(ADRENALINE)
    if not can_heal(state, mover, rules):
        idle |= only(CIGARETTES)
    if nothing_to_learn or has_seen(state, mover, CHAMBER):
        idle |= only(GLASS)
    if nothing_to_learn or phone_is_silent(mover, shell_count(state), rules):
        idle |= only(PHONE)
    if shell_count(state) > 1:
        # A saw can wait until the shot, and so until after any inverter.
        idle |= only(SAW) if fires == 0.0 and rules.seats == 2 else 0
    elif rules.clear_cuffs and rules.first_after_reload != NOBODY and rules.seats == 2:
        idle |= only(rules.restraint)
    return idle


@helper
def _may_turn_blind(state: State, context: Context) -> bool:
    """Whether a seat may yet have to choose without knowing a shell that another has seen."""
    more_loads = shared(state, RELOADS_LEFT) > 0
    if context.work.scripted:
        # He phones on three shells or more, and one leaves before his turn.
        return (more_loads or shell_count(state) > 3) and may_use(state, DEALER, PHONE, context)
    # At a table of two, the chamber has left before the other seat moves.
    lasting = shared(state, PINNED) & ~(only(CHAMBER) if context.rules.seats == 2 else 0)
    for seat in range(context.rules.seats):
        if is_alive(state, seat) and lasting & ~of_seat(state, seat, SEEN):
            return True
    shells_to_hide = more_loads or shell_count(state) > 2 or context.rules.seats > 2
    return shells_to_hide and may_use(state, context.work.advised, PHONE, context)


@routine
def items_worth_keeping(state: State, context: Context) -> int:
    """The set of items that the mover is provably no worse off for holding.

    A seat with a spare item can play as it would without. That argument fails if the item can be
    stolen, crowds out a deal, lowers the horizon, or changes what ties in a blind choice.
    """
    mover, rules, work = shared(state, MOVER), context.rules, context.work
    reloads = shared(state, RELOADS_LEFT)
    hand = of_seat(state, mover, HAND)
    if reloads > 0 and hand_size(hand) + reloads * rules.fixed_deal_size > rules.item_limit:
        return 0
    if _may_turn_blind(state, context):
        return 0
    items = int(context.horizon.worth_keeping[OURS if mover == work.advised else THEIRS])
    if shell_count(state) > 1 or reloads > 0 or rules.seats > 2:
        for seat in range(rules.seats):
            if seat != mover and may_hold(state, seat, ADRENALINE, context):
                return items & only(ADRENALINE)
    return items


@helper
def dominated_items(state: State, idle: int, context: Context) -> int:
    """Those of the mover's own `idle` items whose use now cannot beat its best other move."""
    idle &= item_types(of_seat(state, shared(state, MOVER), HAND))
    return idle & items_worth_keeping(state, context) if idle else 0


@helper
def _could_smoke(state: State, context: Context) -> bool:
    mover = shared(state, MOVER)
    has_one = holds(of_seat(state, mover, HAND), CIGARETTES)
    return has_one and can_heal(state, mover, context.rules) and shell_count(state) > 0


@routine
def _after_smoking(state: State, context: Context) -> State:
    mover = shared(state, MOVER)
    for seat in range(2):
        if may_hold(state, seat, ADRENALINE, context):
            return state
    if is_blind(state, mover) or may_hold(state, mover, MEDICINE, context):
        return state
    while _could_smoke(state, context) and contains(
        items_worth_keeping(state, context), CIGARETTES
    ):
        slot = first_slot(copies_of(of_seat(state, mover, HAND), CIGARETTES))
        state = play_move(state, use_of(CIGARETTES, mover, slot), 0, context.rules)
    return state


@helper
def after_sure_smokes(state: State, context: Context) -> State:
    """Smoke for a wounded mover, where a charge now is provably worth a cigarette later.

    That needs a horizon that counts only charges, and no other way to heal up to the maximum.
    """
    if contains(context.work.eager_smokers, shared(state, MOVER)) and _could_smoke(state, context):
        return _after_smoking(state, context)
    return state


@helper
def spends_own(move: int, items: int, state: State) -> bool:
    owned = not is_shot(move) and get(move, OWNER) == shared(state, MOVER)
    return owned and contains(items, get(move, ITEM))
