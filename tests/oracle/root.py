"""From a line of notation to an answer, averaged over what the advised seat has not seen."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

from .effects import phone_odds
from .moves import outcomes
from .notation import read, seat_index
from .rules import make_rules
from .search import Search
from .table import DEALER
from .tube import CERTAIN, Shell


@dataclass(frozen=True)
class Answer:
    value: Fraction
    moves: dict[str, Fraction]
    spends_only: set[str]
    states: int


def solve(
    line,
    *,
    rules="classic",
    mode="don",
    opponent="solver",
    reloads=0,
    seat="p1",
    max_states=None,
    **settings,
):
    """The win chance of `seat`, and the value to it of each move that the mover has.

    A tube that empties with no reloads left is valued by share of the charges. `settings` are the
    rule flags and the dealer's, with underscores. Past `max_states`, raises `TooManyStates`.
    """
    rules = make_rules(rules, mode, **settings)
    if reloads and not rules.classic and mode != "story1":
        raise ValueError("under the game's rules, only story1 can be searched past a reload")
    written, advised = read(line), seat_index(seat)
    scripted = {"solver": False, "dealer": True}[opponent]
    search = Search(rules, advised, scripted, written.load + reloads, max_states)

    table = search.arranged(_on_five_charge_scale(rules, written.table))
    if len(table.living) > 1 and table.seats[table.mover].cuffed:
        table = table.skip_mover()
    starts = [
        (chance, table._replace(tube=tube))
        for tube, chance in _starting_tubes(rules, written, advised).items()
    ]

    chooses = len(table.living) > 1 and table.tube.size and not search.is_scripted(table.mover)
    moves = search.moves(table) if chooses else []
    values = {
        move.label: sum(
            chance * search.move_value(start, reloads, move) for chance, start in starts
        )
        for move in moves
    }
    if moves and table.mover == advised:
        value = max(values.values())
    else:
        value = sum(
            chance * search.value(start, reloads, _memory_at(start, written.memory))
            for chance, start in starts
        )
    spends_only = {
        move.label for move in moves if all(_only_spends(rules, start, move) for _, start in starts)
    }
    return Answer(value, values, spends_only, search.states)


def _on_five_charge_scale(rules, table):
    """The game's stage 3 shows six charges, of which the last two make one life."""
    if rules.classic or rules.mode != "story3":
        return table
    for index, seat in enumerate(table.seats):
        if seat.maximum == 6:
            charges = seat.charges - 1 if seat.charges > 1 else seat.charges
            table = table.with_seat(index, charges=charges, maximum=5)
    return table


def _starting_tubes(rules, written, advised):
    """The chance of each tube that fits what the advised seat knows."""
    table = written.table
    sightings = list(written.sightings)
    if "seen" in written.dealer_notes and table.sawed:
        chamber = next(kind for seat, offset, kind in sightings if (seat, offset) == (DEALER, 0))
        sightings += [(seat, 0, chamber) for seat in range(len(table.seats))]

    view = table.tube
    for seat, offset, kind in sightings:
        if seat == advised:
            view = view.with_shell(offset, Shell(kind == "l", frozenset([advised])))

    tubes = Counter()
    reads = [_read_odds(rules, table, reader, size) for reader, size in written.reads]
    for combination in product(*reads):
        watchers = defaultdict(set)
        for seat, offset, _ in sightings:
            watchers[offset].add(seat)
        for _, reader, offset in combination:
            if offset is not None:
                watchers[offset].add(reader)

        branches = [(prod((chance for chance, _, _ in combination), start=CERTAIN), view)]
        for offset, seats in watchers.items():
            branches = [
                (so_far * chance, drawn)
                for so_far, tube in branches
                for chance, drawn in tube.draw(offset, seats)
            ]
        for chance, tube in branches:
            tubes[tube] += chance
    return tubes


def _read_odds(rules, table, reader, size):
    """Each (chance, reader, offset now) of a past phone read; None if that shell has gone."""
    gone = size - table.tube.size
    return [
        (chance, reader, None if offset is None or offset < gone else offset - gone)
        for chance, offset in phone_odds(rules, table, reader, size)
    ]


def _memory_at(start, memory):
    if memory.believes_live is not None and start.tube.has_seen(DEALER, 0):
        return memory.believing(start.tube.fires_live)
    return memory


def _only_spends(rules, start, move):
    if move.holder != start.mover:
        return False
    unchanged = _with_deductions(start.without_slot(move.holder, move.slot))
    return all(_with_deductions(after) == unchanged for _, after in outcomes(rules, start, move))


def _with_deductions(table):
    """Credit each seat with the shells it has not seen, if those must all be of one type."""
    tube = table.tube
    if tube.flipped:
        return table
    for seat in range(len(table.seats)):
        if 0 in tube.unseen_counts(seat):
            for offset in range(tube.size):
                [(_, tube)] = tube.draw(offset, [seat])
    return table._replace(tube=tube)
