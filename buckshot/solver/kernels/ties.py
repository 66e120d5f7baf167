"""The moves that a blind seat picks among: those that look equally best in its own view."""

from buckshot.compiling.intrinsics import bit_count
from buckshot.compiling.jit import routine
from buckshot.engine.bits import bit, contains
from buckshot.engine.moves import option_of
from buckshot.engine.state import State
from buckshot.solver.kernels import table
from buckshot.solver.kernels.context import MAX_BETA, Context

BLIND_TIE = 1e-12  # values this close are equal to a seat that chooses blind

_MAX_STORED_CHOICES = 63  # the bits of a table entry's payload


@routine
def find_ties(first: int, maximising: bool, context: Context) -> None:
    """Give the stacked choices that tie for the best value an equal chance, and the rest none."""
    choices, last = context.work.choices, context.work.choice_top
    sign = 1.0 if maximising else -1.0
    running_best, tied, start = -MAX_BETA, 0, first
    while start < last:
        # Moves that differ only in the copy spent are one option, played by its best copy.
        option, copy, stop = option_of(choices[start].move), start, start + 1
        while stop < last and option_of(choices[stop].move) == option:
            if sign * (choices[stop].value - choices[copy].value) > BLIND_TIE:
                copy = stop
            stop += 1
        gain = sign * choices[copy].value
        if gain > running_best + BLIND_TIE:
            running_best, tied = gain, 0
            for index in range(first, start):
                choices[index].chance = 0.0
        joins = gain >= running_best - BLIND_TIE
        for index in range(start, stop):
            choices[index].chance = 1.0 if joins and index == copy else 0.0
        tied += int(joins)
        start = stop
    for index in range(first, last):
        choices[index].chance /= tied


@routine
def load_ties(key: State, first: int, context: Context) -> bool:
    """Set the stacked choices' chances from the table, and return whether it had them."""
    work = context.work
    stored = table.find(key, table.hash_of(key), context)
    if not stored.bound:
        return False
    tied = stored.payload
    for index in range(first, work.choice_top):
        work.choices[index].chance = 1.0 / bit_count(tied) if contains(tied, index - first) else 0.0
    return True


@routine
def store_ties(key: State, first: int, nodes: int, context: Context) -> None:
    work = context.work
    if work.choice_top - first <= _MAX_STORED_CHOICES:
        tied = 0
        for index in range(first, work.choice_top):
            tied |= bit(index - first) if work.choices[index].chance > 0.0 else 0
        table.store(key, table.hash_of(key), table.Result(tied, table.EXACT, 0, nodes), context)
