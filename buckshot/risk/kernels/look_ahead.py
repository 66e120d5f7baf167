"""Kernels for agent files that look ahead, and so convert a state for every action they weigh."""

from __future__ import annotations

from typing import Any

from buckshot.compiling.jit import brief_kernel, helper
from buckshot.risk.kernels import layout as at
from buckshot.risk.kernels.dice import loss_chance
from buckshot.risk.kernels.layout import MAX_TROOPS, NONE, TURN, RulesArray, Runs, StateArray
from buckshot.risk.kernels.rules import apply, is_legal

# The numbers that `read_numbers` starts with.
_TURN_COLUMNS = (at.SEATS, at.MOVER, at.PHASE, at.SETS_TRADED, at.BONUS_TAKEN)
_LENGTHS, _LAST_ATTACK, _LISTS = 5, 8, 10


@helper
def _copy(numbers: Any, start: int, count: int, row: Any, low: int, high: int) -> bool:
    """Copy numbers to the start of a row, and return whether all are within these bounds."""
    fits = True
    for index in range(count):
        row[index] = numbers[start + index]
        fits &= low <= row[index] <= high
    return fits


@brief_kernel
def read_numbers(rules: RulesArray, numbers: Any, state: StateArray) -> bool:
    """Write a flattened state over another state of its game. Return False if it is not valid.

    The numbers are `_TURN_COLUMNS`, the lengths of the owners, the troops and the deck, the last
    attack, and those three lists. Then each seat has its reserve, whether it has conquered, the
    size of its hand, and the hand.
    """
    turn, size, last_card = (
        state[TURN],
        rules[at.SETTINGS, at.TERRITORIES],
        state[TURN, at.CARDS] - 1,
    )
    seats, deck = turn[at.SEATS], _LISTS + 2 * size
    if numbers[0] != seats or numbers[_LENGTHS] != size or numbers[_LENGTHS + 1] != size:
        return False
    for index, column in enumerate(_TURN_COLUMNS):
        turn[column] = numbers[index]
    valid = 0 <= turn[at.MOVER] < seats and turn[at.PHASE] != NONE
    valid &= 0 <= turn[at.SETS_TRADED] <= at.MAX_SETS
    lowest = NONE if numbers[_LAST_ATTACK] == NONE and turn[at.PHASE] != at.OCCUPY else 0
    valid &= _copy(numbers, _LAST_ATTACK, 2, turn[at.LAST_SOURCE :], lowest, size - 1)
    valid &= _copy(numbers, _LISTS, size, state[at.OWNERS], NONE, seats - 1)
    valid &= _copy(numbers, _LISTS + size, size, state[at.TROOPS], 0, MAX_TROOPS)
    state[at.IN_DECK] = 0
    start = deck + numbers[_LENGTHS + 2]
    for card in numbers[deck:start]:
        if not 0 <= card <= last_card:
            return False
        state[at.IN_DECK, card] = 1
    for seat in range(seats):
        held = state[at.HAND_SIZES, seat] = numbers[start + 2]
        if held > at.HAND_SLOTS:
            return False
        valid &= _copy(numbers, start, 1, state[at.RESERVES, seat:], 0, MAX_TROOPS)
        valid &= _copy(numbers, start + 3, held, state[at.HANDS + seat], at.HIDDEN, last_card)
        if seat == turn[at.MOVER]:
            turn[at.CONQUERED] = numbers[start + 1] != 0
        start += 3 + held
    return bool(valid)


@helper
def _has_same_cards(before: StateArray, after: StateArray) -> bool:
    same = True
    for column in range(before.shape[1]):
        same &= before[at.HAND_SIZES, column] == after[at.HAND_SIZES, column]
        same &= before[at.IN_DECK, column] == after[at.IN_DECK, column]
    return same


@brief_kernel
def preview(
    rules: RulesArray, before: StateArray, after: StateArray, runs: Runs, code: int, losses: int
) -> tuple[Any, ...]:
    """Play an action on a copy in `after`, in the action's own phase, and return what can change.

    The results are this outcome's chance, whether the attacker could lose more, the action's two
    territories and the turn. The chance is 0 if the action is illegal, places a troop that is
    lacking, or moves a card.
    """
    for row in range(len(before)):
        for column in range(before.shape[1]):
            after[row, column] = before[row, column]
    phase, source, target, _ = at.decode(code)
    turn, troops, mover = after[TURN], after[at.TROOPS], before[TURN, at.MOVER]
    turn[at.PHASE] = phase
    lacks_troop = phase == at.PLACE and before[at.RESERVES, mover] == 0
    chance = 1.0 if is_legal(rules, after, code, runs) and not lacks_troop else 0.0
    has_more = False
    if chance and phase == at.ATTACK and target != NONE:
        chance = loss_chance(troops[source], troops[target], losses)
        has_more = loss_chance(troops[source], troops[target], losses + 1) > 0
    if chance:
        apply(rules, after, code, losses, code)  # Any draw will do, since no card is kept.
    if not (chance and _has_same_cards(before, after)):
        chance, source, target = 0.0, NONE, NONE
    reserves, next_mover = after[at.RESERVES], turn[at.MOVER]
    ends = source, troops[source], target, troops[target], after[at.OWNERS, target]
    counters = turn[at.PHASE], turn[at.CONQUERED] != 0, turn[at.BONUS_TAKEN]
    return chance, has_more, ends, (next_mover, *counters, reserves[mover], reserves[next_mover])
