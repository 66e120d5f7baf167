"""Corrections made on the drawn table. Each click is a line of narration."""

from __future__ import annotations

from dataclasses import dataclass

from buckshot.draw.controls import Controls, Part, Place
from buckshot.draw.forms import Action
from buckshot.model.items import Item
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.views.table_edits import charges_after_click, palette


@dataclass(frozen=True)
class Corrections(Controls):
    """Controls for the table. A click moves an item earlier, or removes it if `removing`."""

    position: Position
    removing: bool

    def action(self, part: Part) -> Action | None:
        kind, seat, number = part
        state = self.position.seat(seat)
        match kind:
            case "turn":
                return _tell(f"Give {seat} the turn", f"turn {seat}")
            case "cuffed":
                verb = "uncuff" if state.cuffed else "cuff"
                return _tell(f"{verb.capitalize()} {seat}", f"{verb} {seat}")
            case "charge":
                charges = charges_after_click(state.charges, number)
                return _tell(f"Set {seat}'s charges to {charges}", f"hp {seat} {charges}")
            case "sawed":
                return _tell("The barrel is sawed", "saw")
            case "inverted":
                return _tell("The chamber is inverted", "invert")
            case "item":
                return self._item(seat, list(state.hand), number)
        return None

    def beside(self, place: Place, seat: Seat | None = None) -> str:
        if place != "tray" or seat is None:
            return ""
        return palette(self.position, seat, lambda item: ("tell", f"give {seat} {item}"), set(Item))

    def _item(self, seat: Seat, hand: list[Item], slot: int) -> Action | None:
        item = hand[slot]
        if self.removing:
            copy = hand[: slot + 1].count(item)
            return _tell(f"Remove {seat}'s {item.label}", f"take {seat} {item} #{copy}")
        if not slot:
            return None
        hand.insert(slot - 1, hand.pop(slot))
        line = f"order {seat} {' '.join(map(str, hand))}"
        return _tell(f"Move {seat}'s {item.label} one place earlier", line)


def _tell(label: str, line: str) -> Action:
    return Action(label, ("tell", line))
