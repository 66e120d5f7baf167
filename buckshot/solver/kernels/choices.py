"""The stack of moves that the seats along the current line can choose from."""

from buckshot.compiling.intrinsics import bit_count
from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import contains, only
from buckshot.engine.calls import ALL_ITEMS
from buckshot.engine.hands import ADRENALINE, GLASS, PHONE
from buckshot.engine.moves import list_legal_moves, option_of
from buckshot.engine.state import MOVER, State, shared, with_shared
from buckshot.engine.tube import fire_chance
from buckshot.solver.kernels import table
from buckshot.solver.kernels.children import push_outcomes
from buckshot.solver.kernels.context import ITEMS_USED, NO_CEILING, PHASE, Context
from buckshot.solver.kernels.ordering import promise
from buckshot.solver.kernels.phases import OPEN, could_have_waited, items_in_order, phase_after
from buckshot.solver.kernels.shortcuts import dominated_items, idle_items, spends_own

TIE = 1e-12  # options this close are the same to a seat that chooses blind
MINIMISER_ITEMS = ALL_ITEMS & ~(2**GLASS | 2**PHONE)

_TIES_THAT_FIT = 63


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
        choice.move, choice.phase = work.moves[index], OPEN
        work.choice_top += 1


@routine
def push_promising_choices(state: State, hint: int, context: Context) -> None:
    """Push the moves that could be best, the likeliest first. `hint` was best last time."""
    work = context.work
    first = top = work.choice_top
    fires, in_order = fire_chance(state), items_in_order(state, context)
    count = _list_moves(state, in_order | only(ADRENALINE), context)
    idle = unwanted = 0
    if count > 2 or context.rules.seats > 2:
        idle = idle_items(state, fires, context)
        unwanted = dominated_items(state, idle, context) | ~in_order
    # The first legal move is the shot at oneself.
    for index in range(int(could_have_waited(state, fires)), count):
        move = work.moves[index]
        if spends_own(move, unwanted, state):
            continue
        score = 100 if move == hint else promise(state, move, fires, idle, context)
        place = top
        top += 1
        while place > first and work.choices[place - 1].promise < score:
            later, earlier = work.choices[place], work.choices[place - 1]
            later.move, later.phase, later.promise = earlier.move, earlier.phase, earlier.promise
            place -= 1
        choice = work.choices[place]
        choice.move, choice.phase, choice.promise = move, phase_after(state, move, context), score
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


@routine
def find_ties(first: int, maximising: bool, context: Context) -> None:
    """Give the stacked choices that tie for the best worth an even chance, and the rest none."""
    choices, last = context.work.choices, context.work.choice_top
    sign = 1.0 if maximising else -1.0
    running_best, tied, start = -NO_CEILING, 0, first
    while start < last:
        # Moves that differ only in the copy spent are one option, played by its best copy.
        option, copy, stop = option_of(choices[start].move), start, start + 1
        while stop < last and option_of(choices[stop].move) == option:
            if sign * (choices[stop].worth - choices[copy].worth) > TIE:
                copy = stop
            stop += 1
        gain = sign * choices[copy].worth
        if gain > running_best + TIE:
            running_best, tied = gain, 0
            for index in range(first, start):
                choices[index].chance = 0.0
        joins = gain >= running_best - TIE
        for index in range(start, stop):
            choices[index].chance = 1.0 if joins and index == copy else 0.0
        tied += int(joins)
        start = stop
    for index in range(first, last):
        choices[index].chance /= tied


@routine
def recall_ties(key: State, first: int, context: Context) -> bool:
    work = context.work
    entry = table.find(key, table.hash_of(key), context)
    if entry == table.ABSENT:
        return False
    tied = table.payload_at(entry, context)
    for index in range(first, work.choice_top):
        work.choices[index].chance = 1.0 / bit_count(tied) if contains(tied, index - first) else 0.0
    return True


@routine
def remember_ties(key: State, first: int, nodes: int, context: Context) -> None:
    work = context.work
    if work.choice_top - first <= _TIES_THAT_FIT:
        tied = 0
        for index in range(first, work.choice_top):
            tied |= only(index - first) if work.choices[index].chance > 0.0 else 0
        table.store(key, table.hash_of(key), table.Result(tied, table.EXACTLY, 0, nodes), context)
