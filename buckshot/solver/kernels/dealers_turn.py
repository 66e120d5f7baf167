"""The children of a state in which the scripted dealer moves."""

from buckshot.compiling.intrinsics import bit_count, lowest_bit
from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import contains, get
from buckshot.engine.dealer import PHONE_MIN_SHELLS, dealer_choice, steals_from_player
from buckshot.engine.effects import phone_reading
from buckshot.engine.hands import PHONE
from buckshot.engine.moves import ITEM
from buckshot.engine.state import DEALER, MOVER, PINNED, PLAYER, State, living_count, shared
from buckshot.engine.step import UNCERTAIN, certain_branch
from buckshot.engine.tube import CHAMBER, draw_chance, keep_pinned, pin, shell_count
from buckshot.solver.kernels.availability import may_use
from buckshot.solver.kernels.children import (
    push_child_not_inlined,
    push_outcomes,
    push_outcomes_not_inlined,
    push_state,
    step_not_inlined,
)
from buckshot.solver.kernels.context import Context
from buckshot.solver.kernels.merging import with_hands_sorted
from buckshot.solver.kernels.named_shells import (
    add_named,
    case_chance,
    case_count,
    has_named,
    named_share,
    place_named,
    unpinned_offsets,
    with_named_placed,
)


@helper
def _must_pin_chamber(state: State, context: Context) -> bool:
    """Return whether to draw the chamber first: he may have named it, or a call would skip it."""
    if contains(shared(state, PINNED), CHAMBER) or not context.work.shortcuts:
        return False
    may_call = shell_count(state) >= PHONE_MIN_SHELLS and may_use(state, DEALER, PHONE, context)
    return may_call or has_named(state)


@routine
def _push_call(state: State, move: int, weight: float, context: Context) -> None:
    """Push the outcomes of his phone. The first offset that is not pinned stands for them all."""
    unpinned = unpinned_offsets(state)
    for case in range(case_count(state, move, context.rules)):
        offset, live = phone_reading(case // 2)
        is_open = contains(unpinned, offset)
        if is_open and offset != lowest_bit(unpinned):
            continue
        chance = weight * case_chance(state, move, case, context)
        if chance > 0.0:
            after = step_not_inlined(state, move, case // 2, context.rules)
            if is_open:
                after = add_named(keep_pinned(after, ~unpinned), live, 1 - case % 2)
                chance *= bit_count(unpinned)
            push_state(after, chance, context)


@routine
def _push_script(state: State, weight: float, context: Context) -> None:
    """Push the outcomes of his script, playing straight through its certain steps."""
    while True:
        move, chance, otherwise = dealer_choice(with_named_placed(state), context.rules)
        if chance == 0.0:
            move, chance = otherwise, 1.0
        branch = certain_branch(state, move, context.rules) if chance == 1.0 else UNCERTAIN
        if branch == UNCERTAIN:
            break
        state = step_not_inlined(state, move, branch, context.rules)
        if steals_from_player(move):
            state = with_hands_sorted(state, context)
        has_stopped = shell_count(state) == 0 or living_count(state) == 1
        if has_stopped or shared(state, MOVER) == PLAYER or _must_pin_chamber(state, context):
            push_child_not_inlined(state, weight, context)
            return
    if get(move, ITEM) == PHONE and context.work.shortcuts:
        _push_call(state, move, weight, context)
        return
    push_outcomes(state, move, weight * chance, context)
    if chance < 1.0:
        push_outcomes_not_inlined(state, otherwise, weight * (1.0 - chance), context)


@routine
def push_dealer_outcomes(state: State, context: Context) -> None:
    if not _must_pin_chamber(state, context):
        _push_script(state, 1.0, context)
        return
    for live in (1, 0):
        chance = draw_chance(state, CHAMBER, live)
        named = named_share(state, live) if chance > 0.0 and has_named(state) else 0.0
        if named > 0.0:
            _push_script(place_named(state, CHAMBER, live), chance * named, context)
        if chance > 0.0 and named < 1.0:
            _push_script(pin(state, CHAMBER, live), chance * (1.0 - named), context)
