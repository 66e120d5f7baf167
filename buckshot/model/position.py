"""A position: everything on the table, and what each seat has seen."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from buckshot.common.errors import PositionError
from buckshot.model.items import Item
from buckshot.model.seats import Seat

MAX_CHARGES = 64
MAX_SHELLS = 8
MAX_PHONE_READS = 8

# Iterating over a tuple is many times faster than iterating over the enum.
SEATS = tuple(Seat)


class Shell(Enum):
    """A shell's type. `UNTOLD` means that a seat has seen it, but the type is not given."""

    LIVE = "L"
    BLANK = "B"
    UNTOLD = "?"

    def __str__(self) -> str:
        return self.name.lower()


class DealerPlan(Enum):
    """What the scripted dealer has decided so far in his turn. The values are as in notation."""

    SEEN = "seen"
    BELIEVES_BLANK = "believes:B"
    AIM_SELF = "aim:self"
    AIM_P1 = "aim:p1"


@dataclass(frozen=True)
class Tube:
    """The shells left. Counts describe them before any inversion of the chamber."""

    live: int = 0
    blank: int = 0
    inverted: bool = False

    def __len__(self) -> int:
        return self.live + self.blank

    def __str__(self) -> str:
        return f"{self.live}L{self.blank}B"


@dataclass(frozen=True)
class SeatState:
    """One seat's charges, items and knowledge.

    Attributes:
        hand: Its items, oldest first.
        cuffed: It will lose its next turn.
        skipped: It has lost a turn, and has not had one since.
        known: The shells it has seen, as (offset, type). The chamber is offset 0.
        phoned: The tube's size at each of its phone calls whose result is unknown.
    """

    charges: int
    maximum: int
    hand: tuple[Item, ...] = ()
    cuffed: bool = False
    skipped: bool = False
    known: tuple[tuple[int, Shell], ...] = ()
    phoned: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "hand", tuple(map(Item.parse, self.hand)))
        object.__setattr__(self, "known", _sorted_sights(self.known) if self.known else ())
        object.__setattr__(self, "phoned", tuple(self.phoned))

    @property
    def alive(self) -> bool:
        return self.charges > 0


def _sorted_sights(known: Iterable[tuple[int, Shell]]) -> tuple[tuple[int, Shell], ...]:
    sights = {(offset, Shell(shell)) for offset, shell in known}
    return tuple(sorted(sights, key=lambda sight: (sight[0], sight[1].value)))


@dataclass(frozen=True, repr=False)
class Position:
    """An immutable, validated position. `str()` gives its line of notation.

    Attributes:
        clockwise: The turn passes to ascending seats.
        restraint_used: The mover has used handcuffs or a jammer this turn.
        list_cigs: p1's cigarettes are still on the dealer's item list, and block his medicine.
        dealer_plan: What the dealer has decided, part-way through his turn.
        dealer_dosed: The dealer has taken medicine since his last shot.
        load: Which load of the round is in the tube, from 1.
    """

    seats: tuple[SeatState, ...]
    tube: Tube = Tube()
    turn: Seat = Seat.P1
    clockwise: bool = True
    sawed: bool = False
    restraint_used: bool = False
    list_cigs: bool = False
    dealer_plan: DealerPlan | None = None
    dealer_dosed: bool = False
    load: int = 1

    def __post_init__(self) -> None:
        from buckshot.model.validation import position_faults

        object.__setattr__(self, "seats", tuple(self.seats))
        object.__setattr__(self, "turn", Seat.parse(self.turn))
        if faults := position_faults(self):
            raise PositionError(*faults)

    @classmethod
    def parse(cls, line: Position | str) -> Position:
        """Read a line of notation. The error names every faulty token."""
        if isinstance(line, Position):
            return line
        from buckshot.model.notation import read_position

        return read_position(line)

    def __str__(self) -> str:
        from buckshot.model.notation import write_position

        return write_position(self)

    def __repr__(self) -> str:
        return f'Position.parse("{self}")'

    def _repr_html_(self) -> str:
        from buckshot.draw.table import table_html

        return table_html(self)

    def seat(self, seat: Seat | str) -> SeatState:
        """The state of one seat."""
        seat = Seat.parse(seat)
        if seat >= len(self.seats):
            raise PositionError(f"there is no {seat} at a table of {len(self.seats)}")
        return self.seats[seat]

    def by_seat(self) -> list[tuple[Seat, SeatState]]:
        """Each seat with its state."""
        return list(zip(SEATS, self.seats, strict=False))

    @property
    def is_over(self) -> bool:
        """At most one seat is alive."""
        return sum(state.alive for state in self.seats) <= 1

    def shell_types(self) -> dict[int, Shell]:
        """The type of every shell that the position names as live or blank, by offset."""
        sights = (sight for state in self.seats for sight in state.known)
        return {offset: shell for offset, shell in sights if shell is not Shell.UNTOLD}

    def replace(self, **changes: Any) -> Position:
        """A validated copy with some fields changed."""
        return dataclasses.replace(self, **changes)

    def replace_seat(self, seat: Seat | str, **changes: Any) -> Position:
        """A validated copy with some fields of one seat changed."""
        seats = list(self.seats)
        seats[Seat.parse(seat)] = dataclasses.replace(self.seat(seat), **changes)
        return self.replace(seats=tuple(seats))
