"""Expectiminimax with alpha-beta windows, carried through chance nodes by Ballard's Star1.

Every function here fails soft: a result inside the window (alpha, beta) is the true value, one at
or below alpha is an upper bound, and one at or above beta is a lower bound. All are inlined into
the one recursive function, `state_value`. docs/reference/solver.md describes the model.
"""

from buckshot.compiling.intrinsics import float_to_word
from buckshot.compiling.jit import helper, inlined, routine
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.state import MOVER, State, shared, with_shared
from buckshot.engine.tube import is_blind, shell_count, view_of
from buckshot.solver.kernels import table
from buckshot.solver.kernels.children import (
    is_dealers_turn,
    look_up,
    push_cases,
    push_reloads,
    state_of,
)
from buckshot.solver.kernels.choices import expand_choices, push_every_choice, push_ordered_choices
from buckshot.solver.kernels.context import (
    HOLDS_TIES,
    MAX_BETA,
    MIN_ALPHA,
    STACK_MARGIN,
    STACK_SIZE,
    Context,
)
from buckshot.solver.kernels.dealers_turn import push_dealer_outcomes
from buckshot.solver.kernels.named_shells import has_named, without_named
from buckshot.solver.kernels.ties import BLIND_TIE, find_ties, load_ties, store_ties

_ROUNDING = 1e-14


@helper
def _round_certain_win(value: float) -> float:
    """Round a certain win to exactly 1, so that it cuts off the search for a better move."""
    return 1.0 if value > 1.0 - _ROUNDING else value


@helper
def _works_backwards(alpha: float, beta: float, context: Context) -> bool:
    """Return whether this is the helper thread, at a node that needs all of its children."""
    return bool(context.work.is_helper) and alpha <= MIN_ALPHA and beta >= MAX_BETA


@inlined
def mean_value(first: int, last: int, alpha: float, beta: float, context: Context) -> float:
    """Return the mean value of these stacked children, searching each only as far as needed."""
    children = context.work.children
    lower = upper = mean = 0.0
    for index in range(first, last):
        child = children[index]
        look_up(child, context)
        lower += child.chance * child.low
        upper += child.chance * child.high
    backwards = _works_backwards(alpha, beta, context)
    for index in range(first, last):
        child = children[first + last - 1 - index if backwards else index]
        if upper <= alpha or lower >= beta:
            break
        value = child.low
        if child.low < child.high:
            # Outside this window, the mean is outside its own whatever the other children are.
            child_alpha = max(child.high - (upper - alpha) / child.chance, MIN_ALPHA)
            child_beta = min(child.low + (beta - lower) / child.chance, MAX_BETA)
            value = state_value(state_of(child), child.hashed, child_alpha, child_beta, context)
            lower += child.chance * (value - child.low)
            upper += child.chance * (value - child.high)
            # A bound is clamped to its side of the window, or rounding could make it look exact.
            if value <= child_alpha:
                lower, upper = 0.0, min(upper, alpha)
            elif value >= child_beta:
                lower, upper = max(lower, beta), 1.0
        mean += child.chance * value
    return upper if upper <= alpha else lower if lower >= beta else _round_certain_win(mean)


@helper
def _tries_first_alone(context: Context) -> bool:
    """Return whether to search a node's first move before expanding the others.

    Against a minimiser that move often causes a cutoff, which saves expanding them. Against the
    dealer it seldom does, and expanding all at once gives their prefetches time to arrive. But
    expanding a move can set `met_horizon`, so that waits until the answer is inexact anyway.
    """
    return not (context.work.scripted and context.work.met_horizon)


@inlined
def _best_value(
    state: State, hint: int, alpha: float, beta: float, context: Context
) -> tuple[float, int]:
    """Return the value and the best move for a mover that has seen every pinned shell."""
    work = context.work
    maximising = shared(state, MOVER) == work.advised
    first = work.choice_top
    push_ordered_choices(state, hint, context)
    last = work.choice_top
    best, best_move = (MIN_ALPHA if maximising else MAX_BETA), NO_MOVE
    backwards = _works_backwards(alpha, beta, context)
    expanded = first
    for index in range(first, last):
        if index == expanded:
            expanded = index + 1 if index == first and _tries_first_alone(context) else last
            expand_choices(state, index, expanded, context)
        choice = work.choices[first + last - index if backwards and index > first else index]
        value = mean_value(choice.first_child, choice.last_child, alpha, beta, context)
        if value > best if maximising else value < best:
            best, best_move = value, choice.move
            if maximising:
                alpha = max(alpha, best)
            else:
                beta = min(beta, best)
            if best >= min(beta, 1.0) if maximising else best <= max(alpha, 0.0):
                break
    return best, best_move


@inlined
def _push_blind_outcomes(state: State, context: Context) -> None:
    """Push the outcomes of the moves that look best to a mover who has not seen every shell.

    The caller's window says nothing about the mover's view, so the view is searched in full.
    """
    work = context.work
    view = view_of(without_named(state), shared(state, MOVER))
    key = with_shared(view, HOLDS_TIES, 1)
    first, first_child = work.choice_top, work.child_top
    push_every_choice(view, context)
    if not load_ties(key, first, context):
        nodes_before = work.nodes
        maximising = shared(state, MOVER) == work.advised
        best = state_value(view, table.hash_of(view), MIN_ALPHA, MAX_BETA, context)
        # A move that is not tied needs only a bound. The margin covers chains of near ties.
        low = best - 10 * BLIND_TIE if maximising else MIN_ALPHA
        high = MAX_BETA if maximising else best + 10 * BLIND_TIE
        expand_choices(view, first, work.choice_top, context)
        for index in range(first, work.choice_top):
            choice = work.choices[index]
            choice.value = mean_value(choice.first_child, choice.last_child, low, high, context)
        find_ties(first, maximising, context)
        store_ties(key, first, work.nodes - nodes_before, context)
        work.child_top = first_child
    for index in range(first, work.choice_top):
        if work.choices[index].chance > 0.0:
            push_cases(state, work.choices[index].move, work.choices[index].chance, context)


@helper
def _must_stop(context: Context) -> bool:
    work = context.work
    out_of_room = max(work.child_top, work.choice_top) > STACK_SIZE - STACK_MARGIN
    if work.nodes >= work.node_limit or out_of_room:
        work.stopped = 1
    return bool(work.stopped)


@routine
def state_value(state: State, hashed: int, alpha: float, beta: float, context: Context) -> float:
    """Return the advised seat's chance in an unfinished round. Ignore it if `work.stopped`."""
    stored = table.find(state, hashed, context)
    low, high = table.bounds_of(stored)
    if stored.bound and (high <= alpha or low == high):
        return high
    if stored.bound and low >= beta:
        return low
    best_move = stored.best_move if stored.bound else NO_MOVE
    if _must_stop(context):
        return 0.0

    work = context.work
    nodes_before, first_choice, first_child = work.nodes, work.choice_top, work.child_top
    work.nodes += 1
    reloading, scripted = shell_count(state) == 0, is_dealers_turn(state, context)
    if reloading or scripted or has_named(state) or is_blind(state, shared(state, MOVER)):
        if reloading:
            push_reloads(state, context)
        elif scripted:
            push_dealer_outcomes(state, context)
        else:
            _push_blind_outcomes(state, context)
        value = mean_value(first_child, work.child_top, alpha, beta, context)
    else:
        value, best_move = _best_value(state, best_move, alpha, beta, context)
    work.choice_top, work.child_top = first_choice, first_child

    bound, nodes = table.bound_of(value, alpha, beta), work.nodes - nodes_before
    result = table.Result(float_to_word(value), bound, max(best_move, 0), nodes)
    table.store(state, hashed, result, context)
    return value
