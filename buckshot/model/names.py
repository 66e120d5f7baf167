"""What a screen calls the seats and their moves."""

from __future__ import annotations

from dataclasses import dataclass

from buckshot.model.moves import Move
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat


@dataclass(frozen=True)
class SeatNames:
    """Calls one seat "you" and one "the dealer", as the game does. The rest keep p1 to p4."""

    you: Seat | None = None
    dealer: Seat | None = None

    @classmethod
    def at_table(cls, opponent: str, you: Seat | None = None) -> SeatNames:
        """Return the names at a table with this opponent model."""
        return cls(you, Seat.P2 if opponent == SCRIPTED_DEALER else None)

    def seat(self, seat: Seat) -> str:
        """Return "you", "the dealer" or "p3", for the middle of a sentence."""
        return "you" if seat is self.you else "the dealer" if seat is self.dealer else str(seat)

    def title(self, seat: Seat) -> str:
        """Return "You", "The dealer" or "p3", for a heading or the start of a sentence."""
        name = self.seat(seat)
        return name.capitalize() if seat in (self.you, self.dealer) else name

    def possessive(self, seat: Seat) -> str:
        """Return "your", "the dealer's" or "p3's"."""
        return "your" if seat is self.you else f"{self.seat(seat)}'s"

    def does(self, seat: Seat, verb: str) -> str:
        """Start a sentence with a regular verb: "You win" or "The dealer wins"."""
        return f"{self.title(seat)} {verb}{'' if seat is self.you else 's'}"

    def oneself(self, seat: Seat) -> str:
        return {self.dealer: "himself", self.you: "yourself"}.get(seat, "self")

    def move(self, move: Move, mover: Seat) -> str:
        """Return a label such as "Shoot the dealer". With no seat named, it is `str(move)`."""
        if self == NOTATION:
            return str(move)
        label = move.label(self.seat, self.oneself(mover))
        return label[0].upper() + label[1:]


NOTATION = SeatNames()


def restrained_word(rules: Rules | None) -> str:
    """Return the word for a seat that will lose its next turn, which notation calls cuffed."""
    if rules is None:
        return "cuffed or jammed"
    return "jammed" if rules.multiplayer else "cuffed"
