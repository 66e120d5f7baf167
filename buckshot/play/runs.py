"""A run of rounds: which round follows a finished one in each mode, and what it starts with."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace

from buckshot.engine.deals import Drift, Hands
from buckshot.model.items import Item
from buckshot.model.position import Position, SeatState
from buckshot.model.presets import MODE_NAMES
from buckshot.model.rule_values import Load
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.ledger import Ledger

STAGES = ("story1", "story2", "story3")
ROUNDS_IN_A_SET = 3


@dataclass(frozen=True)
class Carry:
    """What one round passes on to the next.

    Attributes:
        hands: The items that each seat keeps, or nothing if the table is cleared.
        drift: (seat, item, its counter minus the number held).
        list_cigs: p1's cigarettes are still on the dealer's list.
        deck: The loads not yet drawn, when they come off a deck.
        first: Who moves first, where the rules would draw a seat at random.
    """

    hands: Hands = ()
    drift: tuple[tuple[Seat, Item, int], ...] = ()
    list_cigs: bool = False
    deck: tuple[Load, ...] = ()
    first: Seat | None = None


NOTHING_CARRIED = Carry()


@dataclass(frozen=True)
class NextRound:
    """The round that follows a finished one.

    Attributes:
        label: The text of the button that starts it.
        number: Its number in its run, from 1.
        stage: Its mode, in story mode.
        doubles: It starts another set of Double or Nothing, with the items left on the table.
    """

    label: str
    number: int = 1
    stage: str | None = None
    doubles: bool = False

    def carry(self, finished: Ledger) -> Carry:
        """Return what a tracked round passes on. Its deck and its item counters are unknown."""
        carry = NOTHING_CARRIED if self.stage else carry_from(finished, items=self.doubles)
        # p1 moves first in a new set under any rules, and saved narrations rely on it.
        return replace(carry, first=None) if self.doubles else carry


def next_round(rules: Rules, number: int, *, won: bool) -> NextRound:
    """Return what follows round `number` of a run, for a seat that won or lost it."""
    mode = rules.mode
    if mode in STAGES and not won:
        return NextRound("Try the stage again", stage=mode)
    if mode == STAGES[-1]:
        return NextRound("New story", stage=STAGES[0])
    if mode in STAGES:
        return NextRound("Next stage", stage=STAGES[STAGES.index(mode) + 1])
    if mode == "don" and won and number % ROUNDS_IN_A_SET == 0:
        return NextRound("Double", number + 1, doubles=True)
    label = "Next round" if won or mode == "mp" else "New run"
    return NextRound(label, number + 1 if won or rules.random_first_turn else 1)


def carry_from(
    finished: Ledger, *, items: bool, drift: Drift | None = None, deck: tuple[Load, ...] = ()
) -> Carry:
    """Return what a round passes on. Items and their counters stay only after doubling."""
    first = finished.first_out if finished.rules.random_first_turn else None
    if not items:
        return Carry(deck=deck, first=first)
    counters = tuple(sorted((*key, offset) for key, offset in (drift or {}).items()))
    return Carry(finished.hands, counters, finished.view(Seat.P1).list_cigs, deck, first)


def empty_table(
    rules: Rules, seats: int, charges: int | None = None, carry: Carry = NOTHING_CARRIED
) -> Position:
    """Return the table before a round's first load. By default it has the rules' most charges.

    `charges` are p1's. A dealer with his own range starts as far from the top of that.
    """
    usual = rules.for_seats(seats).charges
    charges = charges or usual[1]
    spans = (rules.for_seat(seat, seats).charges for seat in range(seats))
    each = (
        charges if (low, high) == usual else max(low, high - max(usual[1] - charges, 0))
        for low, high in spans
    )
    return table_with(tuple(each), carry)


def table_with(charges: tuple[int, ...], carry: Carry, first: Seat = Seat.P1) -> Position:
    """Return the table before a round's first load. `first` moves, unless `carry` names a seat."""
    turn = first if carry.first is None else carry.first
    if carry.hands or carry.list_cigs:
        seats = map(SeatState, charges, charges, carry.hands or [()] * len(charges))
        return Position(tuple(seats), turn=turn, list_cigs=carry.list_cigs)
    return _cleared_table(charges, turn)


@functools.lru_cache(maxsize=256)
def _cleared_table(charges: tuple[int, ...], turn: Seat) -> Position:
    return Position(tuple(map(SeatState, charges, charges)), turn=turn)


def round_name(mode: str, number: int) -> str:
    """Name a round by its place in its run, such as "Set 2, round 1"."""
    sets, in_set = divmod(number - 1, ROUNDS_IN_A_SET)
    names = {"don": f"Set {sets + 1}, round {in_set + 1}", "mp": f"Round {number}"}
    return names.get(mode, MODE_NAMES[mode].capitalize())
