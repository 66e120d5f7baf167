"""Corrections made on the drawn table. Each click is a line of narration."""

from __future__ import annotations

from dataclasses import dataclass

from buckshot.draw.controls import Controls, Part, Place
from buckshot.draw.forms import Action
from buckshot.model.items import Item
from buckshot.model.names import restrained_word
from buckshot.model.seats import Seat
from buckshot.play.tracking.state import RunState
from buckshot.views.table_edits import charges_after_click, palette


@dataclass(frozen=True)
class Corrections(Controls):
    """Controls for the table. A click moves an item earlier, or removes it if `removing`.

    Each sends `("correct", line, ...)`. Where the line alone would mean something else after
    another click, the message also has what was on the screen, so that a stale click is ignored.
    """

    run: RunState
    removing: bool

    def action(self, part: Part) -> Action | None:
        kind, seat, number = part
        position, names = self.run.position, self.run.names
        state, name = position.seat(seat), names.seat(seat)
        match kind:
            case "turn":
                return _correct(f"Give {name} the turn", f"turn {seat}")
            case "cuffed":
                if state.cuffed:
                    return _correct(f"Free {name}", f"uncuff {seat}")
                word = restrained_word(self.run.settings.rules)
                return _correct(f"Mark {name} as {word}", f"cuff {seat}")
            case "charge":
                charges = charges_after_click(state.charges, number)
                label = f"Set {names.possessive(seat)} charges to {charges}"
                return _correct(label, f"hp {seat} {charges}")
            case "sawed":
                return _correct("The barrel is sawed", "saw", int(position.sawed))
            case "inverted":
                return _correct("The chamber is inverted", "invert", int(position.tube.inverted))
            case "item":
                return self._item(seat, list(state.hand), number)
        return None

    def beside(self, place: Place, seat: Seat | None = None) -> str:
        if place != "tray" or seat is None:
            return ""
        return palette(
            self.run.position, seat, lambda item: ("correct", f"give {seat} {item}"), set(Item)
        )

    def _item(self, seat: Seat, hand: list[Item], slot: int) -> Action | None:
        item = hand[slot]
        name = f"{self.run.names.possessive(seat)} {item.label}"
        if self.removing:
            copy = hand[: slot + 1].count(item)
            return _correct(f"Remove {name}", f"take {seat} {item} #{copy}", hand.count(item))
        if not slot:
            return None
        hand.insert(slot - 1, hand.pop(slot))
        line = f"order {seat} {' '.join(map(str, hand))}"
        return _correct(f"Move {name} one place earlier", line)


def _correct(label: str, line: str, *shown: int) -> Action:
    return Action(label, ("correct", line, *shown))
