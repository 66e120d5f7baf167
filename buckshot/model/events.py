"""The events of a round. Each prints as a line of a log.

A field that is None is unknown: it was hidden from the viewing seat, or not seen in a real game.
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.position import Position, Shell
from buckshot.model.seats import Seat

_DEDUCTION_TEXTS = {
    "flip_settles": "the inversion takes hold, and the chamber is {shell}",
    "remembers": "he has already seen this shell, and it is {shell}",
    "counts": "every shell that he has not seen is {shell}, so this one is",
    "last_shell": "he always knows the last shell, and it is {shell}",
}
_ITEM_CONDITIONS = {
    Item.GLASS: "he does not know the chamber",
    Item.BEER: "he does not believe that the chamber is live",
    Item.CIGARETTES: "he is below his starting charges",
    Item.HANDCUFFS: "p1 is free and more than one shell is left",
    Item.SAW: "he believes that the chamber is live",
    Item.PHONE: "more than two shells are left",
    Item.INVERTER: "he believes that the chamber is blank",
    Item.MEDICINE: "he is hurt, not on his last charge, and has no cigarettes listed",
}
_REASON_TEXTS = {
    "wants_item": "it is the first item on his list that he has a use for: {condition}",
    "saw_gamble": "he is unsure of the chamber with a saw in reach, and his coin says {side}",
    "follows_aim": "he had already settled on this target",
    "coin": "he has no target, and his coin says {side}",
}


@dataclass(frozen=True)
class Started:
    """The round begins, or is joined part-way through.

    Attributes:
        position: The table as `seat` sees it.
        seat: None for a new round, whose first load is still to come.
        truth: Private: the same position, with all that each seat has really seen.
    """

    position: Position
    seat: Seat | None = None
    truth: Position | None = None

    def __str__(self) -> str:
        if self.seat is None:
            charges = (f"{seat} on {state.charges}" for seat, state in self.position.by_seat())
            return f"A round begins: {', '.join(charges)}."
        return f"Play begins from {self.position}"


@dataclass(frozen=True)
class Loaded:
    """The gun is filled for load `number`, and each seat gains its entry of `dealt`."""

    number: int
    live: int
    blank: int
    dealt: tuple[tuple[Item, ...], ...]

    def __str__(self) -> str:
        deals = (
            f" {seat} draws {', '.join(item.label for item in items)}."
            for seat, items in zip(Seat, self.dealt, strict=False)
            if items
        )
        return f"Load {self.number}: {self.live} live, {self.blank} blank.{''.join(deals)}"


@dataclass(frozen=True)
class Acted:
    """A seat shoots or uses an item.

    Attributes:
        shell: What was fired or ejected. Private: what a glass or a phone showed, or what the
            chamber was before the dealer's inverter. An inverted shell is given as it would fire.
        offset: Private: the shell that a phone named, where the chamber is 0.
        healed: Whether medicine worked.
        change: Charges gained, or lost if negative, by whoever was shot or used the item.
        skipped: The seats that were skipped when the turn passed.
        reason: Private: the name of the rule that made the scripted dealer do it.
    """

    seat: Seat
    move: Move
    shell: Shell | None = None
    offset: int | None = None
    healed: bool | None = None
    change: int = 0
    skipped: tuple[Seat, ...] = ()
    reason: str | None = None

    @property
    def rule(self) -> str | None:
        """`reason` in words."""
        if self.reason is None:
            return None
        side = "himself" if self.move == Move() else "p1"
        condition = self.move.item and _ITEM_CONDITIONS.get(self.move.item)
        return _REASON_TEXTS[self.reason].format(condition=condition, side=side)

    def seen_by(self, seat: Seat | None) -> Acted:
        """Return a copy without what `seat` could not see. None stands for a spectator."""
        if seat is self.seat:
            return self
        shell = self.shell if self.move.item in (None, Item.BEER) else None
        return dataclasses.replace(self, shell=shell, offset=None, reason=None)

    @property
    def public_text(self) -> str:
        """What everybody saw."""
        move, text = self.move, f"{self.seat}: {self.move}"
        if move.item in (None, Item.BEER):
            text += f": {self.shell}"
        if self.healed is not None:
            text += ": it works" if self.healed else ": it fails"
        if self.change:
            seat = self.seat if move.target is None else move.target
            text += f", {seat} {'gains' if self.change > 0 else 'loses'} {abs(self.change)}"
        return text + "." + "".join(f" {seat} loses a turn." for seat in self.skipped)

    @property
    def private_text(self) -> str:
        """What only the acting seat knows, or an empty string."""
        parts = []
        if self.offset is not None:
            parts.append(f"shell {self.offset + 1} is {self.shell}")
        elif self.shell is not None and self.move.item not in (None, Item.BEER):
            tense = "was" if self.move.item is Item.INVERTER else "is"
            parts.append(f"the chamber {tense} {self.shell}")
        return "; ".join(filter(None, [*parts, self.rule]))

    def __str__(self) -> str:
        private = self.private_text
        return self.public_text + (f" [private to {self.seat}: {private}]" if private else "")


@dataclass(frozen=True)
class Thought:
    """Private: the scripted dealer deduces that the chamber would fire as `shell`."""

    reason: str
    shell: Shell

    @property
    def rule(self) -> str:
        """`reason` in words."""
        return _DEDUCTION_TEXTS[self.reason].format(shell=self.shell)

    def __str__(self) -> str:
        return f"[private to p2: {self.rule}]"


@dataclass(frozen=True)
class Ended:
    """The round ends, with only `winner` alive."""

    winner: Seat

    def __str__(self) -> str:
        return f"{self.winner} wins."


Event = Started | Loaded | Acted | Thought | Ended
