"""The rules of RISK: which actions are legal, and what each does. Nothing else knows them."""

from __future__ import annotations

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
    Cells,
    Runs,
    Table,
    decode,
    encode,
)

LEAST_INCOME, TERRITORIES_PER_TROOP = 3, 3
SET_SIZE, FULL_HAND, TERRITORY_BONUS = 3, 5, 2
# In place of the attacker's losses: let the dice decide.
ROLL = -1


@helper
def _held(table: Table, cells: Cells, seat: int) -> int:
    count = 0
    for land in range(table[SETTINGS, at.TERRITORIES]):
        if cells[OWNERS, land] == seat:
            count += 1
    return count


@helper
def income(table: Table, cells: Cells, seat: int) -> int:
    troops = max(LEAST_INCOME, _held(table, cells, seat) // TERRITORIES_PER_TROOP)
    for continent in range(table[SETTINGS, at.CONTINENTS]):
        bonus = table[at.CONTINENT_BONUSES, continent]
        for land in range(table[SETTINGS, at.TERRITORIES]):
            if table[at.CONTINENT_OF, land] == continent and cells[OWNERS, land] != seat:
                bonus = 0
                break
        troops += bonus
    return troops


@helper
def set_value(table: Table, sets_traded: int) -> int:
    listed = min(sets_traded, table[SETTINGS, at.LISTED_SETS] - 1)
    beyond = int(sets_traded - listed) * int(table[SETTINGS, at.SET_INCREMENT])
    return int(table[at.SET_VALUES, listed]) + beyond


@helper
def is_set(cells: Cells, first: int, second: int, third: int) -> bool:
    if min(first, second, third) == at.HIDDEN:
        return False
    a = cells[at.CARD_PICTURES, first]
    b = cells[at.CARD_PICTURES, second]
    c = cells[at.CARD_PICTURES, third]
    return bool(min(a, b, c) == at.WILD or a == b == c or (a != b and b != c and a != c))


@helper
def _add(runs: Runs, count: int, code: int, length: int) -> int:
    runs[count, at.FIRST_CODE] = code
    runs[count, at.LENGTH] = length
    return count + 1


@helper
def _list_trades(cells: Cells, runs: Runs) -> int:
    hand, size = HANDS + cells[TURN, MOVER], cells[HAND_SIZES, cells[TURN, MOVER]]
    count = 0
    for i in range(size):
        for j in range(i + 1, size):
            for k in range(j + 1, size):
                first, second, third = cells[hand, i], cells[hand, j], cells[hand, k]
                if is_set(cells, first, second, third):
                    count = _add(runs, count, encode(at.TRADE, first, second, third), 1)
    # Any five cards hold a set, unless they are hidden in a view.
    if size < FULL_HAND or count == 0:
        count = _add(runs, count, encode(at.TRADE, NONE, NONE, NONE), 1)
    return count


@helper
def _list_moves(table: Table, cells: Cells, phase: int, runs: Runs) -> int:
    mover, count = cells[TURN, MOVER], 0
    for source in range(table[SETTINGS, at.TERRITORIES]):
        spare = cells[TROOPS, source] - 1
        if spare < 1 or cells[OWNERS, source] != mover:
            continue
        for border in range(table[at.DEGREES, source]):
            target = table[at.NEIGHBOURS + source, border]
            if phase == at.ATTACK and cells[OWNERS, target] != mover:
                count = _add(runs, count, encode(phase, source, target, NONE), 1)
            elif phase == at.FORTIFY and cells[OWNERS, target] == mover:
                count = _add(runs, count, encode(phase, source, target, 1), spare)
    return _add(runs, count, encode(phase, NONE, NONE, NONE), 1)


@helper
def _list_occupations(cells: Cells, runs: Runs) -> int:
    source, target = cells[TURN, at.LAST_SOURCE], cells[TURN, at.LAST_TARGET]
    if source == NONE:
        return 0
    most = max(cells[TROOPS, source] - 1, 0)
    least = min(ATTACK_DICE, most)
    return _add(runs, 0, encode(at.OCCUPY, source, target, least), most - least + 1)


@routine
def list_runs(table: Table, cells: Cells, phase: int, runs: Runs) -> int:
    """Write the mover's actions in `phase` to `runs`, in the toolkit's order. Returns the rows."""
    if phase == at.TRADE:
        return _list_trades(cells, runs)
    if phase == at.ATTACK or phase == at.FORTIFY:
        return _list_moves(table, cells, phase, runs)
    if phase == at.OCCUPY:
        return _list_occupations(cells, runs)
    count = 0
    if phase != at.OVER:
        owner = NONE if phase == at.CLAIM else cells[TURN, MOVER]
        for land in range(table[SETTINGS, at.TERRITORIES]):
            if cells[OWNERS, land] == owner:
                count = _add(runs, count, encode(phase, NONE, land, NONE), 1)
    return count


@helper
def _set_up(table: Table, cells: Cells) -> None:
    """Pass to the next seat with a troop to place, or else begin the first turn."""
    seats = cells[TURN, at.SEATS]
    cells[TURN, PHASE] = at.CLAIM if _held(table, cells, NONE) else at.SET_UP
    for ahead in range(1, seats + 1):
        seat = (cells[TURN, MOVER] + ahead) % seats
        if cells[RESERVES, seat] > 0:
            cells[TURN, MOVER] = seat
            return
    cells[TURN, MOVER], cells[TURN, PHASE] = 0, at.PLACE
    cells[RESERVES, 0] += income(table, cells, cells[TURN, MOVER])


@helper
def _take_card(cells: Cells, seat: int, card: int) -> None:
    if cells[HAND_SIZES, seat] < at.HAND_SLOTS:
        cells[HANDS + seat, cells[HAND_SIZES, seat]] = card
        cells[HAND_SIZES, seat] += 1


@helper
def _hand_in(table: Table, cells: Cells, card: int) -> None:
    mover = cells[TURN, MOVER]
    found = False
    for slot in range(cells[HAND_SIZES, mover] - 1):
        found = found or cells[HANDS + mover, slot] == card
        if found:
            cells[HANDS + mover, slot] = cells[HANDS + mover, slot + 1]
    cells[HAND_SIZES, mover] -= 1
    land = cells[at.CARD_LANDS, card]
    if land != NONE and cells[OWNERS, land] == mover:
        bonus, cap = TERRITORY_BONUS, table[SETTINGS, at.BONUS_CAP]
        if cap != NONE:
            bonus = max(0, min(bonus, cap - cells[TURN, at.BONUS_TAKEN]))
            cells[TURN, at.BONUS_TAKEN] += bonus
        cells[TROOPS, land] += bonus


@helper
def _trade(table: Table, cells: Cells, first: int, second: int, third: int) -> None:
    mover = cells[TURN, MOVER]
    if first != NONE:
        for card in (first, second, third):
            _hand_in(table, cells, card)
        cells[RESERVES, mover] += set_value(table, cells[TURN, at.SETS_TRADED])
        cells[TURN, at.SETS_TRADED] += 1
    if first == NONE or cells[HAND_SIZES, mover] <= SET_SIZE:
        cells[TURN, PHASE] = at.PLACE


@helper
def _deck_size(cells: Cells) -> int:
    size = 0
    for card in range(cells[TURN, at.CARDS]):
        size += cells[at.IN_DECK, card]
    return size


@helper
def _return_discards(cells: Cells) -> None:
    for card in range(cells[TURN, at.CARDS]):
        cells[at.IN_DECK, card] = 1
    for seat in range(cells[TURN, at.SEATS]):
        for slot in range(cells[HAND_SIZES, seat]):
            if cells[HANDS + seat, slot] != at.HIDDEN:
                cells[at.IN_DECK, cells[HANDS + seat, slot]] = 0


@helper
def _draw_card(table: Table, cells: Cells, draw: int) -> None:
    """The deck has no order to be leaked: each card is picked when it is earned."""
    if _deck_size(cells) == 0:
        _return_discards(cells)
    skipped = draw % max(int(_deck_size(cells)), 1)
    for card in range(cells[TURN, at.CARDS]):
        skipped -= cells[at.IN_DECK, card]
        if skipped < 0:
            _take_card(cells, cells[TURN, MOVER], card)
            if table[SETTINGS, at.REAL_DECK]:
                cells[at.IN_DECK, card] = 0
            return


@helper
def _conquer(table: Table, cells: Cells, target: int) -> None:
    mover, victim = cells[TURN, MOVER], cells[OWNERS, target]
    cells[OWNERS, target] = mover
    cells[TURN, at.CONQUERED] = 1
    if victim != NONE and _held(table, cells, victim) == 0:
        for slot in range(cells[HAND_SIZES, victim]):
            _take_card(cells, mover, cells[HANDS + victim, slot])
        cells[HAND_SIZES, victim] = 0
    won = _held(table, cells, mover) == table[SETTINGS, at.TERRITORIES]
    cells[TURN, PHASE] = at.OVER if won else at.OCCUPY


@helper
def _attack(table: Table, cells: Cells, source: int, target: int, losses: int, draw: int) -> None:
    attack, defence = dice(cells[TROOPS, source] - 1, cells[TROOPS, target])
    if defence > 0:
        lost = rolled_losses(attack, defence, draw) if losses == ROLL else losses
        cells[TROOPS, source] -= lost
        cells[TROOPS, target] -= min(attack, defence) - lost
    cells[TURN, at.LAST_SOURCE], cells[TURN, at.LAST_TARGET] = source, target
    if cells[TROOPS, target] == 0:
        _conquer(table, cells, target)


@helper
def _begin_next_turn(table: Table, cells: Cells) -> None:
    for _ in range(cells[TURN, at.SEATS]):
        cells[TURN, MOVER] = (cells[TURN, MOVER] + 1) % cells[TURN, at.SEATS]
        if _held(table, cells, cells[TURN, MOVER]):
            break
    cells[RESERVES, cells[TURN, MOVER]] += income(table, cells, cells[TURN, MOVER])
    cells[TURN, PHASE], cells[TURN, at.BONUS_TAKEN] = at.TRADE, 0


@routine
def apply(table: Table, cells: Cells, code: int, losses: int, draw: int) -> None:
    """Play a legal action on `cells`. `draw` picks a card, or the attacker's `losses` if ROLL."""
    phase, source, target, amount = decode(code)
    mover = cells[TURN, MOVER]
    if phase == at.TRADE:
        _trade(table, cells, source, target, amount)
    elif phase == at.ATTACK and target != NONE:
        _attack(table, cells, source, target, losses, draw)
    elif phase == at.ATTACK:
        if cells[TURN, at.CONQUERED]:
            _draw_card(table, cells, draw)
        cells[TURN, PHASE], cells[TURN, at.CONQUERED] = at.FORTIFY, 0
    elif phase == at.OCCUPY or phase == at.FORTIFY:
        if target != NONE:
            cells[TROOPS, source] -= amount
            cells[TROOPS, target] += amount
        if phase == at.FORTIFY:
            _begin_next_turn(table, cells)
        else:
            cells[TURN, PHASE] = at.TRADE if cells[HAND_SIZES, mover] > FULL_HAND else at.ATTACK
    else:
        cells[OWNERS, target] = mover
        cells[TROOPS, target] += 1
        cells[RESERVES, mover] = max(cells[RESERVES, mover] - 1, 0)
        if phase != at.PLACE:
            _set_up(table, cells)
        elif cells[RESERVES, mover] == 0:
            cells[TURN, PHASE] = at.ATTACK
