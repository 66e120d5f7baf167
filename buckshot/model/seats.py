"""The seats at the table."""

from __future__ import annotations

from enum import IntEnum

from buckshot.common.errors import NotationError, quoted


class Seat(IntEnum):
    """A seat. It prints as `p1` to `p4`, and indexes `Position.seats` from 0."""

    P1 = 0
    P2 = 1
    P3 = 2
    P4 = 3

    def __str__(self) -> str:
        return self.name.lower()

    def __repr__(self) -> str:
        return f"Seat.{self.name}"

    @classmethod
    def parse(cls, name: Seat | str) -> Seat:
        """Read `p1` to `p4`. A bare number is refused, since 1 could mean either p1 or p2."""
        if isinstance(name, Seat):
            return name
        try:
            return cls[str(name).strip().upper()]
        except KeyError:
            raise NotationError(f"{quoted(name)} is not a seat (write p1, p2, p3 or p4)") from None
