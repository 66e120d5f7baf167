"""Seats, moves and events as the game speaks of them to a player: "you" and "the dealer"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from buckshot.model.events import Acted, Ended, Event, Loaded, Started, Thought
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.seats import Seat


@dataclass(frozen=True)
class Wording:
    """Words for a screen. Files and the Python API keep `str` of a seat, a move or an event.

    Attributes:
        you: The reader's seat, or None for a spectator.
        opponent: The table's opponent model. If it is the dealer, p2 is called that.
    """

    you: Seat | None = None
    opponent: str | None = None

    def name(self, seat: Seat) -> str:
        """Return "you", "the dealer", or a label such as "p3"."""
        if seat is self.you:
            return "you"
        return "the dealer" if seat is Seat.P2 and self.opponent == SCRIPTED_DEALER else str(seat)

    def subject(self, seat: Seat) -> str:
        """Return the name as it starts a sentence. A label such as "p3" keeps its small letter."""
        name = self.name(seat)
        return name if name == str(seat) else name.capitalize()

    def does(self, seat: Seat, verb: str) -> str:
        """Start a sentence with a regular verb: "You win" or "The dealer wins"."""
        return f"{self.subject(seat)} {verb}{self._verb_ending(seat)}"

    def move(self, move: Move, mover: Seat) -> str:
        """Label a move that `mover` could make: "shoot yourself", "use Handcuffs on the dealer"."""
        return self._move(move, mover, ending="")

    def event(self, event: Event) -> str:
        """Describe what everybody saw. That is nothing for a `Thought`."""
        match event:
            case Started(position, None):
                charges = (f"{self.name(at)} on {seat.charges}" for at, seat in position.by_seat())
                return f"A round begins: {', '.join(charges)}."
            case Loaded(number, live, blank, dealt):
                deals = (
                    f" {self.does(seat, 'draw')} {', '.join(item.label for item in items)}."
                    for seat, items in zip(Seat, dealt, strict=False)
                    if items
                )
                return f"Load {number}: {live} live, {blank} blank.{''.join(deals)}"
            case Acted():
                return " ".join(self._sentences(event))
            case Ended(winner):
                return f"{self.does(winner, 'win')}."
        return "" if isinstance(event, Thought) else str(event)

    def secret(self, event: Event) -> tuple[str, str] | None:
        """Return a label such as "private to you" and the event's private part, if it has one."""
        if isinstance(event, Thought):
            return f"private to {self.name(Seat.P2)}", event.rule
        if isinstance(event, Acted) and event.private_text:
            return f"private to {self.name(event.seat)}", event.private_text
        return None

    def line(self, event: Event) -> str:
        """Describe an event as a line of plain text, with any private part in brackets."""
        secret = self.secret(event)
        return (self.event(event) + (f" [{': '.join(secret)}]" if secret else "")).strip()

    def _verb_ending(self, seat: Seat) -> str:
        return "" if seat is self.you else "s"

    def _move(self, move: Move, mover: Seat, ending: str) -> str:
        if move.item is None:
            reflexive = {"you": "yourself", "the dealer": "himself"}.get(self.name(mover), "self")
            return f"shoot{ending} {reflexive if move.target is None else self.name(move.target)}"
        item = move.item.label + ("" if move.copy is None else f" #{move.copy}")
        on_target = "" if move.target is None else f" on {self.name(move.target)}"
        if move.stolen_from is None:
            return f"use{ending} {item}{on_target}"
        owner = self.name(move.stolen_from)
        return f"steal{ending} {item} from {owner} and use{ending} it{on_target}"

    def _sentences(self, event: Acted) -> Iterator[str]:
        seat, move, result = event.seat, event.move, ""
        if move.item in (None, Item.BEER):
            result = f": {event.shell}"
        elif event.healed is not None:
            result = ": it works" if event.healed else ": it fails"
        yield f"{self.subject(seat)} {self._move(move, seat, self._verb_ending(seat))}{result}."
        if event.change:
            affected = seat if move.target is None else move.target
            verb = "gain" if event.change > 0 else "lose"
            yield f"{self.does(affected, verb)} {abs(event.change)}."
        for skipped in event.skipped:
            yield f"{self.does(skipped, 'lose')} a turn."
