"""The stack of moves that the seats along the current line can choose from."""

from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import bit
from buckshot.engine.calls import ALL_ITEMS
from buckshot.engine.hands import ADRENALINE
from buckshot.engine.moves import list_legal_moves
from buckshot.engine.state import MOVER, State, shared, with_shared
from buckshot.engine.tube import fire_chance
from buckshot.solver.kernels.children import push_outcomes
from buckshot.solver.kernels.context import ITEMS_USED, PHASE, Context
from buckshot.solver.kernels.dominance import dominated_items, useless_items, uses_own_item
from buckshot.solver.kernels.ordering import TOP_PRIORITY, move_priority
from buckshot.solver.kernels.phases import ANY_TIME, could_have_waited, items_in_phase, phase_after
from buckshot.solver.kernels.shortcuts import REVEALING_ITEMS

MINIMISER_ITEMS = ALL_ITEMS & ~REVEALING_ITEMS


@helper
def _list_moves(state: State, items: int, context: Context) -> int:
    work = context.work
    if shared(state, MOVER) != work.advised:
        items &= MINIMISER_ITEMS
    if shared(state, ITEMS_USED) >= work.items_a_turn:
        items = 0
    return list_legal_moves(state, items, context.rules, work.moves)


@routine
def push_every_choice(state: State, context: Context) -> None:
    work = context.work
    for index in range(_list_moves(state, ALL_ITEMS, context)):
        choice = work.choices[work.choice_top]
        choice.move, choice.phase = work.moves[index], ANY_TIME
        work.choice_top += 1


@routine
def push_ordered_choices(state: State, hint: int, context: Context) -> None:
    """Push the moves that could be best, by priority. `hint` is the table's best move."""
    work = context.work
    first = top = work.choice_top
    fires, in_order = fire_chance(state), items_in_phase(state, context)
    count = _list_moves(state, in_order | bit(ADRENALINE), context)
    useless = unwanted = 0
    if count > 2 or context.rules.seats > 2:
        useless = useless_items(state, fires, context)
        unwanted = dominated_items(state, useless, context) | ~in_order
    # The first legal move is the shot at oneself.
    for index in range(int(could_have_waited(state, fires)), count):
        move = work.moves[index]
        if uses_own_item(move, unwanted, state):
            continue
        priority = move_priority(state, move, fires, useless, context)
        priority = TOP_PRIORITY if move == hint else priority
        place = top
        top += 1
        while place > first and work.choices[place - 1].priority < priority:
            later, earlier = work.choices[place], work.choices[place - 1]
            later.move, later.phase = earlier.move, earlier.phase
            later.priority = earlier.priority
            place -= 1
        choice = work.choices[place]
        choice.move, choice.priority = move, priority
        choice.phase = phase_after(state, move, context)
    work.choice_top = top


@routine
def expand_choices(state: State, first: int, last: int, context: Context) -> None:
    """Push the outcomes of these stacked choices."""
    work = context.work
    for index in range(first, last):
        choice = work.choices[index]
        choice.first_child = work.child_top
        push_outcomes(with_shared(state, PHASE, choice.phase), choice.move, 1.0, context)
        choice.last_child = work.child_top
