"""Expectiminimax with alpha-beta windows, carried through chance nodes by Ballard's Star1.

Every function here fails soft: a result inside the window (alpha, beta) is the true value, one at
or below alpha is an upper bound, and one at or above beta is a lower bound. All are pieces of the
one recursive function, `state_value`. docs/solver.md describes the model.
"""

from buckshot.engine.bits import (
    contains,
    float_to_word,
    get,
    only,
    put,
    read_shared,
    size_of,
    word_to_float,
)
from buckshot.engine.calls import ALL_ITEMS
from buckshot.engine.dealer import dealer_choice
from buckshot.engine.hands import GLASS, PHONE
from buckshot.engine.jit import helper, inlined, recursive
from buckshot.engine.moves import OWNER, add_legal_moves, is_shot, option_of
from buckshot.engine.state import (
    DEALER,
    MOVER,
    PLAYER,
    State,
    is_alive,
    living_count,
    shared,
    with_shared,
)
from buckshot.engine.step import branch_chance, branch_count, step
from buckshot.engine.tube import fire_chance, is_blind, shell_count, view_of
from buckshot.engine.turns import deal_fixed, load_chance, reload, skip_cuffed_mover
from buckshot.solver.kernels import table
from buckshot.solver.kernels.context import (
    ITEMS_USED,
    NO_ITEM_LIMIT,
    RELOADS_LEFT,
    TO_THE_END,
    Context,
)
from buckshot.solver.kernels.horizon import horizon_value
from buckshot.solver.kernels.ordering import promise
from buckshot.solver.kernels.shortcuts import (
    dominated_items,
    idle_items,
    simplified,
    spends_own,
    with_hands_in_order,
)
from buckshot.solver.kernels.windows import (
    NO_CEILING,
    NO_FLOOR,
    UNSETTLED,
    Sum,
    add_term,
    result_of,
    window_for,
)

TIE = 1e-12  # options this close are the same to a seat that chooses blind
MINIMISER_ITEMS = ALL_ITEMS & ~(2**GLASS | 2**PHONE)

_NO_HINT = table.BEST_MOVE.largest
_TRIED = -1.0
_TIES_THAT_FIT = 63


@helper
def _is_dealers_turn(state: State, context: Context) -> bool:
    return bool(context.work.scripted) and shared(state, MOVER) == DEALER


@helper
def _push_moves(state: State, context: Context) -> tuple[int, int]:
    """Put the mover's choices on the stack, and return their range. The caller pops them."""
    work = context.work
    items = ALL_ITEMS if shared(state, MOVER) == work.advised else MINIMISER_ITEMS
    if shared(state, ITEMS_USED) >= work.items_a_turn:
        items = 0
    first = work.top
    work.top = add_legal_moves(state, items, context.rules, work.moves, first)
    return first, work.top


@helper
def child_of(state: State, move: int, branch: int, context: Context) -> State:
    child = step(state, move, branch, context.rules)
    if _is_dealers_turn(state, context):
        stole = not is_shot(move) and get(move, OWNER) == PLAYER
        return with_hands_in_order(child, context) if stole else child
    if context.work.items_a_turn == NO_ITEM_LIMIT:
        return child
    same_turn = shared(child, MOVER) == shared(state, MOVER) and shell_count(child) > 0
    used = min(shared(state, ITEMS_USED) + int(not is_shot(move)), context.work.items_a_turn)
    return with_shared(child, ITEMS_USED, used if same_turn else 0)


@helper
def _after_reload(state: State, index: int, context: Context) -> State:
    rules = context.rules
    if shared(state, RELOADS_LEFT) != TO_THE_END:
        state = with_shared(state, RELOADS_LEFT, shared(state, RELOADS_LEFT) - 1)
    state = deal_fixed(reload(state, rules.load_live[index], rules.load_blank[index], rules), rules)
    return with_hands_in_order(skip_cuffed_mover(state), context)


@helper
def _leaf_value(state: State, context: Context) -> float:
    """The value of a state that needs no search, or UNSETTLED."""
    if not is_alive(state, context.work.advised):
        return 0.0
    if living_count(state) == 1:
        return 1.0
    if shell_count(state) == 0 and shared(state, RELOADS_LEFT) == 0:
        return horizon_value(state, context)
    return UNSETTLED


@inlined
def move_worth(state: State, move: int, alpha: float, beta: float, context: Context) -> float:
    total = Sum(0.0, 1.0, UNSETTLED)
    for branch in range(branch_count(state, move, context.rules)):
        chance = branch_chance(state, move, branch, context.rules)
        if chance > 0.0:
            low, high = window_for(total, chance, alpha, beta)
            value = state_value(child_of(state, move, branch, context), low, high, context)
            total = add_term(total, chance, value, alpha, beta)
            if total.cutoff != UNSETTLED:
                break
    return result_of(total)


@inlined
def _reload_value(state: State, alpha: float, beta: float, context: Context) -> float:
    context.work.met_reload = 1
    total = Sum(0.0, 1.0, UNSETTLED)
    for index in range(context.rules.load_count):
        chance = load_chance(state, index, context.rules)
        if chance > 0.0:
            low, high = window_for(total, chance, alpha, beta)
            value = state_value(_after_reload(state, index, context), low, high, context)
            total = add_term(total, chance, value, alpha, beta)
            if total.cutoff != UNSETTLED:
                break
    return result_of(total)


@inlined
def _mixed_value(state: State, first: int, alpha: float, beta: float, context: Context) -> float:
    """The mean worth of the moves from `first` to the top of the stack, which it pops.

    Each move's chance of being made is beside it, in `work.worths`.
    """
    work = context.work
    total = Sum(0.0, 1.0, UNSETTLED)
    for index in range(first, work.top):
        chance = work.worths[index]
        if chance > 0.0:
            low, high = window_for(total, chance, alpha, beta)
            worth = move_worth(state, work.moves[index], low, high, context)
            total = add_term(total, chance, worth, alpha, beta)
            if total.cutoff != UNSETTLED:
                break
    work.top = first
    return result_of(total)


@helper
def _push_dealer_moves(state: State, context: Context) -> None:
    work = context.work
    move, chance, otherwise = dealer_choice(state, context.rules)
    work.moves[work.top], work.worths[work.top] = move, chance
    work.moves[work.top + 1], work.worths[work.top + 1] = otherwise, 1.0 - chance
    work.top += 2


@helper
def _rate_moves(state: State, first: int, hint: int, context: Context) -> None:
    """Put each stacked move's promise beside it, or _TRIED if it need not be searched."""
    work = context.work
    fires, idle = fire_chance(state), idle_items(state, context)
    dominated = dominated_items(state, context)
    for index in range(first, work.top):
        move = work.moves[index]
        if spends_own(move, dominated, state):
            work.worths[index] = _TRIED
        else:
            hinted = index - first == hint
            work.worths[index] = 100 if hinted else promise(state, move, fires, idle, context)


@helper
def _take_most_promising(first: int, context: Context) -> int:
    work = context.work
    chosen, highest = table.ABSENT, 0.0
    for index in range(first, work.top):
        if work.worths[index] > highest:
            chosen, highest = index, work.worths[index]
    if chosen != table.ABSENT:
        work.worths[chosen] = _TRIED
    return chosen


@inlined
def _best_value(
    state: State, hint: int, alpha: float, beta: float, context: Context
) -> tuple[float, int]:
    """The value to a mover that has seen every pinned shell, and the index of its best move."""
    work = context.work
    maximising = shared(state, MOVER) == work.advised
    first, _ = _push_moves(state, context)
    _rate_moves(state, first, hint, context)
    best, best_index = (NO_FLOOR if maximising else NO_CEILING), first
    while True:
        index = _take_most_promising(first, context)
        if index == table.ABSENT:
            break
        worth = move_worth(state, work.moves[index], alpha, beta, context)
        if worth > best if maximising else worth < best:
            best, best_index = worth, index
            if maximising:
                alpha = max(alpha, best)
            else:
                beta = min(beta, best)
            if best >= min(beta, 1.0) if maximising else best <= max(alpha, 0.0):
                break
    work.top = first
    return best, best_index - first


@helper
def _share_out_ties(first: int, maximising: bool, context: Context) -> None:
    """Turn the stacked moves' worths into the chances that a blind mover makes each."""
    work = context.work
    sign = 1.0 if maximising else -1.0
    running_best, tied, start = -NO_CEILING, 0, first
    while start < work.top:
        # Moves that differ only in the copy spent are one option, played by its best copy.
        option, copy, stop = option_of(work.moves[start]), start, start + 1
        while stop < work.top and option_of(work.moves[stop]) == option:
            if sign * (work.worths[stop] - work.worths[copy]) > TIE:
                copy = stop
            stop += 1
        gain = sign * work.worths[copy]
        if gain > running_best + TIE:
            running_best, tied = gain, 0
            for index in range(first, start):
                work.worths[index] = 0.0
        joins = gain >= running_best - TIE
        for index in range(start, stop):
            work.worths[index] = 1.0 if joins and index == copy else 0.0
        tied += int(joins)
        start = stop
    for index in range(first, work.top):
        work.worths[index] /= tied


@helper
def _recall_ties(key: State, first: int, context: Context) -> bool:
    work = context.work
    entry = table.find(key, table.hash_of(key), context)
    if entry == table.ABSENT:
        return False
    tied = table.payload_at(entry, context)
    for index in range(first, work.top):
        work.worths[index] = 1.0 / size_of(tied) if contains(tied, index - first) else 0.0
    return True


@helper
def _remember_ties(key: State, first: int, nodes: int, context: Context) -> None:
    work = context.work
    if work.top - first <= _TIES_THAT_FIT:
        tied = 0
        for index in range(first, work.top):
            tied |= only(index - first) if work.worths[index] > 0.0 else 0
        details = put(0, table.BOUND, table.EXACTLY)
        table.store(key, table.hash_of(key), tied, details, nodes, context)


@inlined
def _push_blind_choices(state: State, context: Context) -> None:
    """Stack the moves that look best to a mover who has not seen every pinned shell.

    The caller's window says nothing about the mover's view, so the view is searched in full.
    """
    work = context.work
    view = view_of(state, shared(state, MOVER))
    key = with_shared(view, table.HOLDS_TIES, 1)
    first, last = _push_moves(view, context)
    if not _recall_ties(key, first, context):
        nodes_before = work.nodes
        maximising = shared(state, MOVER) == work.advised
        best = state_value(view, NO_FLOOR, NO_CEILING, context)
        # A move only has to be proved clear of the tie; the margin covers chains of near ties.
        low = best - 10 * TIE if maximising else NO_FLOOR
        high = NO_CEILING if maximising else best + 10 * TIE
        for index in range(first, last):
            work.worths[index] = move_worth(view, work.moves[index], low, high, context)
        _share_out_ties(first, maximising, context)
        _remember_ties(key, first, work.nodes - nodes_before, context)


@recursive
def state_value(state: State, alpha: float, beta: float, context: Context) -> float:
    """The advised seat's chance of being the last alive. It means nothing once `work.stopped`."""
    value = _leaf_value(state, context)
    if value != UNSETTLED:
        return value

    state = simplified(state, context)
    hashed = table.hash_of(state)
    entry = table.find(state, hashed, context)
    best_move = _NO_HINT
    if entry != table.ABSENT:
        value = word_to_float(table.payload_at(entry, context))
        if table.settles(table.details_at(entry, context), value, alpha, beta):
            return value
        best_move = get(table.details_at(entry, context), table.BEST_MOVE)

    work = context.work
    nodes_before = work.nodes
    if nodes_before >= work.node_limit or read_shared(work.cancel):
        work.stopped = 1
        return 0.0
    work.nodes += 1

    if shell_count(state) == 0:
        value = _reload_value(state, alpha, beta, context)
    elif _is_dealers_turn(state, context) or is_blind(state, shared(state, MOVER)):
        first = work.top
        if _is_dealers_turn(state, context):
            _push_dealer_moves(state, context)
        else:
            _push_blind_choices(state, context)
        value = _mixed_value(state, first, alpha, beta, context)
    else:
        value, best_move = _best_value(state, best_move, alpha, beta, context)

    details = put(
        put(0, table.BOUND, table.bound_of(value, alpha, beta)), table.BEST_MOVE, best_move
    )
    table.store(state, hashed, float_to_word(value), details, work.nodes - nodes_before, context)
    return value
