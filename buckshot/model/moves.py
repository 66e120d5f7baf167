"""A move and its label."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from buckshot.model.items import Item
from buckshot.model.seats import Seat


@dataclass(frozen=True)
class Move:
    """A shot or the use of an item. It prints as its label, such as `use Handcuffs on p2`.

    Attributes:
        item: The item used, or None for a shot.
        target: Who is shot or restrained. None for a shot at oneself, and for other items.
        stolen_from: Whose item it is, when Adrenaline takes it.
        copy: Which copy of the item, from 1, when the hand holds non-adjacent copies.
    """

    item: Item | None = None
    target: Seat | None = None
    stolen_from: Seat | None = None
    copy: int | None = None

    def __str__(self) -> str:
        return self.label(str, "self")

    def label(self, seat_name: Callable[[Seat], str], oneself: str, ending: str = "") -> str:
        """Describe the move, with these words for other seats and the mover. Verbs get `ending`."""
        if self.item is None:
            return f"shoot{ending} {oneself if self.target is None else seat_name(self.target)}"
        name = self.item.label + ("" if self.copy is None else f" #{self.copy}")
        on_target = "" if self.target is None else f" on {seat_name(self.target)}"
        if self.stolen_from is None:
            return f"use{ending} {name}{on_target}"
        owner = seat_name(self.stolen_from)
        return f"steal{ending} {name} from {owner} and use{ending} it{on_target}"

    def __repr__(self) -> str:
        return f"<Move: {self}>"
