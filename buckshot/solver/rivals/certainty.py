"""Proves wins that no shell and no rival can prevent. The network could only estimate them.

A proof *in turn* ends before a rival moves, so it can leave out many moves. Any other proof must
answer every reply, and is often too large to finish.
"""

from buckshot.compiling.intrinsics import bit_count
from buckshot.compiling.jit import helper, inlined, routine
from buckshot.engine.bits import contains, get
from buckshot.engine.constants import Constants
from buckshot.engine.effects import move_branch_chance, move_branch_count
from buckshot.engine.hands import (
    ADRENALINE,
    CIGARETTES,
    GLASS,
    INVERTER,
    MEDICINE,
    NO_ITEM,
    REMOTE,
    SAW,
    copies_of,
    holds,
)
from buckshot.engine.moves import ITEM, OWNER
from buckshot.engine.state import (
    CHARGES,
    FLIPPED,
    HAND,
    LIVE,
    MOVER,
    SAWED,
    State,
    is_alive,
    living_count,
    of_seat,
    shared,
)
from buckshot.engine.tube import fire_chance, is_blind, shell_count, view_of
from buckshot.solver.rivals.context import (
    NO_CHANCES,
    Context,
    is_stored,
    key_of,
    must_stop,
    slot_of,
    store,
    stored,
)
from buckshot.solver.rivals.maxn import LAST_QUESTION, after_move, list_moves

_FIRST_QUESTION = LAST_QUESTION + 1  # the table has two for each seat
_NO_USE_IN_TURN = 2**CIGARETTES | 2**MEDICINE | 2**REMOTE | 2**ADRENALINE


@helper
def _within_reach(state: State, seat: int, item: int, rules: Constants) -> int:
    """Return how many of an item a seat could use, counting those that it could steal."""
    held = bit_count(copies_of(of_seat(state, seat, HAND), item))
    on_table = 0
    for owner in range(rules.seats):
        on_table += bit_count(copies_of(of_seat(state, owner, HAND), item))
    return min(on_table, held + bit_count(copies_of(of_seat(state, seat, HAND), ADRENALINE)))


@helper
def _has_the_firepower(state: State, seat: int, rules: Constants) -> bool:
    """Return whether this load could put out every rival, if the seat fired all of it."""
    inverted = shared(state, FLIPPED) + _within_reach(state, seat, INVERTER, rules)
    hits = min(shared(state, LIVE) + inverted, shell_count(state))
    saws = shared(state, SAWED) + _within_reach(state, seat, SAW, rules)
    for rival in range(rules.seats):
        charges = 0 if rival == seat else of_seat(state, rival, CHARGES)
        while charges > 0:
            is_sawed = saws > 0 and charges > 1
            charges -= rules.saw_damage if is_sawed else 1
            saws, hits = saws - int(is_sawed), hits - 1
    # Beyond two, a saw's damage can be wasted, and this use of the saws need not be the best.
    return bool(hits >= 0 or (rules.saw_damage > 2 and shell_count(state) > 0))


@helper
def _may_help_in_turn(view: State, move: int, rules: Constants) -> bool:
    item, owner, mover = get(move, ITEM), get(move, OWNER), shared(view, MOVER)
    if contains(_NO_USE_IN_TURN, item) or (item == INVERTER and shared(view, FLIPPED)):
        return False
    if item == GLASS and not 0.0 < fire_chance(view) < 1.0:
        return False
    if item == NO_ITEM or owner == mover or not rules.steal_from_eliminated:
        return True
    # One stolen copy is as good as another, and the mover's own saves the adrenaline.
    for seat in range(rules.seats):
        if (seat == mover or seat < owner) and holds(of_seat(view, seat, HAND), item):
            return False
    return True


@inlined
def _always_wins(view: State, move: int, seat: int, in_turn: int, context: Context) -> bool:
    for branch in range(move_branch_count(view, move, context.rules)):
        if move_branch_chance(view, move, branch, context.rules) > 0.0:
            after = after_move(view, move, branch, context)
            after = view_of(after, seat) if is_blind(after, seat) else after
            if not is_certain_win(after, seat, in_turn, context):
                return False
    return True


@routine
def is_certain_win(view: State, seat: int, in_turn: int, context: Context) -> bool:
    """Return whether a seat can make sure of winning in this load, on what it has seen.

    `in_turn` is 1 or 0. It returns False, and sets `work.stopped`, if it meets the node limit.
    """
    work, is_ours = context.work, shared(view, MOVER) == seat
    if not is_alive(view, seat) or living_count(view) == 1:
        return is_alive(view, seat)
    if (in_turn and not is_ours) or not _has_the_firepower(view, seat, context.rules):
        return False
    key = key_of(view, _FIRST_QUESTION + 2 * seat + in_turn)
    slot = slot_of(key, work)
    if is_stored(key, slot, work):
        return stored(slot, work)[1] == 1
    if must_stop(work):
        return False
    # The seat needs one move that wins, and a rival needs one that does not.
    depth, count, wins = work.depth, list_moves(view, context), not is_ours
    work.depth += 1
    for index in range(count):
        move = work.moves[depth, index]
        if in_turn and not _may_help_in_turn(view, move, context.rules):
            continue
        if _always_wins(view, move, seat, in_turn, context) == is_ours:
            wins = is_ours
            break
    work.depth -= 1
    store(key, slot, NO_CHANCES, int(wins), work)
    return wins
