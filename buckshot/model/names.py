"""What a screen calls the seats and their moves."""

from __future__ import annotations

from dataclasses import dataclass

from buckshot.model.moves import Move
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat


@dataclass(frozen=True)
class SeatNames:
    """Calls one seat "you" and one "the dealer", as the game does. The rest keep p1 to p4."""

    you: Seat | None = None
    dealer: Seat | None = None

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

    def move(self, move: Move, mover: Seat) -> str:
        """Return a label such as "Shoot the dealer". With no seat named, it is `str(move)`."""
        if self == NOTATION:
            return str(move)
        oneself = {self.dealer: "himself", self.you: "yourself"}.get(mover, "self")
        label = move.label(self.seat, oneself)
        return label[0].upper() + label[1:]


NOTATION = SeatNames()


def restrained_word(rules: Rules | None) -> str:
    """Return the word for a seat that will lose its next turn, which notation calls cuffed."""
    if rules is None:
        return "cuffed or jammed"
    return "jammed" if rules.multiplayer else "cuffed"
