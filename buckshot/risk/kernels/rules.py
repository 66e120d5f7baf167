"""The only implementation of RISK's rules: which actions are legal, and what each does."""

from __future__ import annotations

import numpy as np

from buckshot.compiling.jit import helper, routine
from buckshot.risk.kernels import layout as at
from buckshot.risk.kernels.dice import ATTACK_DICE, dice, rolled_losses
from buckshot.risk.kernels.layout import (
    HAND_SIZES,
    HANDS,
    MOVER,
    NONE,
    OWNERS,
    PHASE,
    RESERVES,
    SETTINGS,
    TROOPS,
    TURN,
    RulesArray,
    Runs,
    StateArray,
    decode,
    encode,
)

MIN_INCOME, TERRITORIES_PER_TROOP = 3, 3
SET_SIZE, FULL_HAND, TERRITORY_BONUS = 3, 5, 2
# Passed as the attacker's losses to have the dice rolled.
ROLL = -1


@helper
def phase_of(state: StateArray) -> int:
    # Cast to int64, or numba would compile `list_runs` once for each size of integer.
    return int(np.int64(state[TURN, PHASE]))


@helper
def _count_owned(rules: RulesArray, state: StateArray, seat: int) -> int:
    count = 0
    for land in range(rules[SETTINGS, at.TERRITORIES]):
        if state[OWNERS, land] == seat:
            count += 1
    return count


@helper
def income(rules: RulesArray, state: StateArray, seat: int) -> int:
    troops = max(MIN_INCOME, _count_owned(rules, state, seat) // TERRITORIES_PER_TROOP)
    for continent in range(rules[SETTINGS, at.CONTINENTS]):
        bonus = rules[at.CONTINENT_BONUSES, continent]
        for land in range(rules[SETTINGS, at.TERRITORIES]):
            if rules[at.CONTINENT_OF, land] == continent and state[OWNERS, land] != seat:
                bonus = 0
                break
        troops += bonus
    return troops


@helper
def set_value(rules: RulesArray, sets_traded: int) -> int:
    listed = min(sets_traded, rules[SETTINGS, at.LISTED_SETS] - 1)
    beyond = int(sets_traded - listed) * int(rules[SETTINGS, at.SET_INCREMENT])
    return int(rules[at.SET_VALUES, listed]) + beyond


@helper
def is_set(state: StateArray, first: int, second: int, third: int) -> bool:
    if min(first, second, third) == at.HIDDEN:
        return False
    a = state[at.CARD_PICTURES, first]
    b = state[at.CARD_PICTURES, second]
    c = state[at.CARD_PICTURES, third]
    return bool(min(a, b, c) == at.WILD or a == b == c or (a != b and b != c and a != c))


@helper
def _append_run(runs: Runs, count: int, code: int, length: int) -> int:
    runs[count, at.FIRST_CODE] = code
    runs[count, at.LENGTH] = length
    return count + 1


@helper
def _list_trades(state: StateArray, runs: Runs) -> int:
    hand, size = HANDS + state[TURN, MOVER], state[HAND_SIZES, state[TURN, MOVER]]
    count = 0
    for i in range(size):
        for j in range(i + 1, size):
            for k in range(j + 1, size):
                first, second, third = state[hand, i], state[hand, j], state[hand, k]
                if is_set(state, first, second, third):
                    count = _append_run(runs, count, encode(at.TRADE, first, second, third), 1)
    # Any five cards hold a set, unless they are hidden in a view.
    if size < FULL_HAND or count == 0:
        count = _append_run(runs, count, encode(at.TRADE, NONE, NONE, NONE), 1)
    return count


@helper
def _list_moves(rules: RulesArray, state: StateArray, phase: int, runs: Runs) -> int:
    mover, count = state[TURN, MOVER], 0
    for source in range(rules[SETTINGS, at.TERRITORIES]):
        spare = state[TROOPS, source] - 1
        if spare < 1 or state[OWNERS, source] != mover:
            continue
        for border in range(rules[at.DEGREES, source]):
            target = rules[at.NEIGHBOURS + source, border]
            if phase == at.ATTACK and state[OWNERS, target] != mover:
                count = _append_run(runs, count, encode(phase, source, target, NONE), 1)
            elif phase == at.FORTIFY and state[OWNERS, target] == mover:
                count = _append_run(runs, count, encode(phase, source, target, 1), spare)
    return _append_run(runs, count, encode(phase, NONE, NONE, NONE), 1)


@helper
def _list_occupations(state: StateArray, runs: Runs) -> int:
    source, target = state[TURN, at.LAST_SOURCE], state[TURN, at.LAST_TARGET]
    if source == NONE:
        return 0
    most = max(state[TROOPS, source] - 1, 0)
    least = min(ATTACK_DICE, most)
    return _append_run(runs, 0, encode(at.OCCUPY, source, target, least), most - least + 1)


@routine
def list_runs(rules: RulesArray, state: StateArray, phase: int, runs: Runs) -> int:
    """Write the actions of `phase` to `runs`, in the toolkit's order. Return the row count."""
    if phase == at.TRADE:
        return _list_trades(state, runs)
    if phase == at.ATTACK or phase == at.FORTIFY:
        return _list_moves(rules, state, phase, runs)
    if phase == at.OCCUPY:
        return _list_occupations(state, runs)
    count = 0
    if phase != at.OVER:
        owner = NONE if phase == at.CLAIM else state[TURN, MOVER]
        for land in range(rules[SETTINGS, at.TERRITORIES]):
            if state[OWNERS, land] == owner:
                count = _append_run(runs, count, encode(phase, NONE, land, NONE), 1)
    return count


@helper
def is_legal(rules: RulesArray, state: StateArray, code: int, runs: Runs) -> bool:
    for run in range(list_runs(rules, state, phase_of(state), runs)):
        if 0 <= code - runs[run, at.FIRST_CODE] < runs[run, at.LENGTH]:
            return True
    return False


@helper
def _advance_set_up(rules: RulesArray, state: StateArray) -> None:
    """Pass to the next seat with a troop to place, or else begin the first turn."""
    seats = state[TURN, at.SEATS]
    state[TURN, PHASE] = at.CLAIM if _count_owned(rules, state, NONE) else at.SET_UP
    for ahead in range(1, seats + 1):
        seat = (state[TURN, MOVER] + ahead) % seats
        if state[RESERVES, seat] > 0:
            state[TURN, MOVER] = seat
            return
    state[TURN, MOVER], state[TURN, PHASE] = 0, at.PLACE
    state[RESERVES, 0] += income(rules, state, state[TURN, MOVER])


@helper
def _add_to_hand(state: StateArray, seat: int, card: int) -> None:
    if state[HAND_SIZES, seat] < at.HAND_SLOTS:
        state[HANDS + seat, state[HAND_SIZES, seat]] = card
        state[HAND_SIZES, seat] += 1


@helper
def _discard(rules: RulesArray, state: StateArray, card: int) -> None:
    mover = state[TURN, MOVER]
    found = False
    for slot in range(state[HAND_SIZES, mover] - 1):
        found = found or state[HANDS + mover, slot] == card
        if found:
            state[HANDS + mover, slot] = state[HANDS + mover, slot + 1]
    state[HAND_SIZES, mover] -= 1
    land = state[at.CARD_LANDS, card]
    if land != NONE and state[OWNERS, land] == mover:
        bonus, cap = TERRITORY_BONUS, rules[SETTINGS, at.BONUS_CAP]
        if cap != NONE:
            bonus = max(0, min(bonus, cap - state[TURN, at.BONUS_TAKEN]))
            state[TURN, at.BONUS_TAKEN] += bonus
        state[TROOPS, land] += bonus


@helper
def _trade(rules: RulesArray, state: StateArray, first: int, second: int, third: int) -> None:
    mover = state[TURN, MOVER]
    if first != NONE:
        for card in (first, second, third):
            _discard(rules, state, card)
        state[RESERVES, mover] += set_value(rules, state[TURN, at.SETS_TRADED])
        state[TURN, at.SETS_TRADED] += 1
    # A seat that has conquered is trading an eliminated player's cards, and only while it must.
    only_if_forced = state[TURN, at.CONQUERED] != 0 and rules[SETTINGS, at.EXTRA_TRADE] == 0
    fewest_to_go_on = FULL_HAND if only_if_forced else SET_SIZE + 1
    if first == NONE or state[HAND_SIZES, mover] < fewest_to_go_on:
        state[TURN, PHASE] = at.PLACE


@helper
def _deck_size(state: StateArray) -> int:
    size = 0
    for card in range(state[TURN, at.CARDS]):
        size += state[at.IN_DECK, card]
    return size


@helper
def _return_discards(state: StateArray) -> None:
    for card in range(state[TURN, at.CARDS]):
        state[at.IN_DECK, card] = 1
    for seat in range(state[TURN, at.SEATS]):
        for slot in range(state[HAND_SIZES, seat]):
            if state[HANDS + seat, slot] != at.HIDDEN:
                state[at.IN_DECK, state[HANDS + seat, slot]] = 0


@helper
def _draw_card(rules: RulesArray, state: StateArray, draw: int) -> None:
    """Draw a random card. The deck is unordered, so a state cannot reveal the next one."""
    if _deck_size(state) == 0:
        _return_discards(state)
    skipped = draw % max(int(_deck_size(state)), 1)
    for card in range(state[TURN, at.CARDS]):
        skipped -= state[at.IN_DECK, card]
        if skipped < 0:
            _add_to_hand(state, state[TURN, MOVER], card)
            if rules[SETTINGS, at.REAL_DECK]:
                state[at.IN_DECK, card] = 0
            return


@helper
def _conquer(rules: RulesArray, state: StateArray, target: int) -> None:
    mover, victim = state[TURN, MOVER], state[OWNERS, target]
    state[OWNERS, target] = mover
    state[TURN, at.CONQUERED] = 1
    if victim != NONE and _count_owned(rules, state, victim) == 0:
        for slot in range(state[HAND_SIZES, victim]):
            _add_to_hand(state, mover, state[HANDS + victim, slot])
        state[HAND_SIZES, victim] = 0
    won = _count_owned(rules, state, mover) == rules[SETTINGS, at.TERRITORIES]
    state[TURN, PHASE] = at.OVER if won else at.OCCUPY


@helper
def _attack(
    rules: RulesArray, state: StateArray, source: int, target: int, losses: int, draw: int
) -> None:
    attack, defence = dice(state[TROOPS, source] - 1, state[TROOPS, target])
    if defence > 0:
        lost = rolled_losses(attack, defence, draw) if losses == ROLL else losses
        state[TROOPS, source] -= lost
        state[TROOPS, target] -= min(attack, defence) - lost
    state[TURN, at.LAST_SOURCE], state[TURN, at.LAST_TARGET] = source, target
    if state[TROOPS, target] == 0:
        _conquer(rules, state, target)


@helper
def _begin_next_turn(rules: RulesArray, state: StateArray) -> None:
    for _ in range(state[TURN, at.SEATS]):
        state[TURN, MOVER] = (state[TURN, MOVER] + 1) % state[TURN, at.SEATS]
        if _count_owned(rules, state, state[TURN, MOVER]):
            break
    state[RESERVES, state[TURN, MOVER]] += income(rules, state, state[TURN, MOVER])
    state[TURN, PHASE], state[TURN, at.BONUS_TAKEN] = at.TRADE, 0


@routine
def apply(rules: RulesArray, state: StateArray, code: int, losses: int, draw: int) -> None:
    """Play a legal action in place. `draw` selects a card, or the dice if `losses` is ROLL."""
    phase, source, target, amount = decode(code)
    mover = state[TURN, MOVER]
    if phase == at.TRADE:
        _trade(rules, state, source, target, amount)
    elif phase == at.ATTACK and target != NONE:
        _attack(rules, state, source, target, losses, draw)
    elif phase == at.ATTACK:
        if state[TURN, at.CONQUERED]:
            _draw_card(rules, state, draw)
        state[TURN, PHASE], state[TURN, at.CONQUERED] = at.FORTIFY, 0
    elif phase == at.OCCUPY or phase == at.FORTIFY:
        if target != NONE:
            state[TROOPS, source] -= amount
            state[TROOPS, target] += amount
        if phase == at.FORTIFY:
            _begin_next_turn(rules, state)
        else:
            state[TURN, PHASE] = at.TRADE if state[HAND_SIZES, mover] > FULL_HAND else at.ATTACK
    else:
        state[OWNERS, target] = mover
        state[TROOPS, target] += 1
        state[RESERVES, mover] = max(state[RESERVES, mover] - 1, 0)
        if phase != at.PLACE:
            _advance_set_up(rules, state)
        elif state[RESERVES, mover] == 0:
            state[TURN, PHASE] = at.ATTACK
