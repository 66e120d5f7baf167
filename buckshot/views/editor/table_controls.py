"""The editor's clicks on the drawn table, and the edit that each one makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from buckshot.draw import forms
from buckshot.draw.controls import Controls, Part, Place
from buckshot.draw.forms import Action
from buckshot.draw.markup import text
from buckshot.draw.table import shell_name, sight_name
from buckshot.knowledge.request import Request
from buckshot.model import edits
from buckshot.model.items import Item
from buckshot.model.names import restrained_word
from buckshot.model.position import MAX_CHARGES, MAX_SHELLS, Position, Shell
from buckshot.model.seats import Seat
from buckshot.views.table_edits import charges_after_click, palette

_FLAGS = {
    "sawed": "The barrel is sawed",
    "inverted": "The chamber is inverted",
    "restraint_used": "Restraint used: the mover has already cuffed or jammed this turn",
    "list_cigs": "Cigarettes listed: p1's are still on the dealer's list, and block his medicine",
    "clockwise": "Reverse the direction of play",
}


@dataclass(frozen=True)
class TableControls(Controls):
    """Buttons that send `("table", ...)`.

    A stepper sends the difference and not the new number, so that every click counts even if the
    screen has not been redrawn since the last one. An item is named, since its slot may change.
    """

    request: Request

    def edited(self, name: str, *arguments: Any) -> Position:
        """Return the position after a message from these controls, given without its "table"."""
        position, advised = self.request.position, self.request.seat
        table_edits: dict[str, Callable[..., Position]] = {
            "flag": lambda flag: edits.toggle_flag(position, flag),
            "add_shell": lambda shell: edits.add_shell(position, Shell(shell)),
            "remove_shell": lambda shell: edits.remove_shell(position, Shell(shell)),
            "load": lambda step: position.replace(load=position.load + step),
            "shell": lambda offset: edits.cycle_sight(position, advised, offset, untold=False),
        }
        if name in table_edits:
            return table_edits[name](*arguments)

        seat = Seat.parse(arguments[0])
        state = position.seat(seat)
        seat_edits: dict[str, Callable[..., Position]] = {
            "turn": lambda: edits.give_turn(position, seat),
            "cuffed": lambda: edits.toggle_cuffed(position, seat),
            "skipped": lambda: edits.toggle_skipped(position, seat),
            "charge": lambda n: edits.set_charges(
                position, seat, charges_after_click(state.charges, n)
            ),
            "maximum": lambda step: edits.set_maximum(position, seat, state.maximum + step),
            "add_item": lambda item: edits.add_item(position, seat, Item.parse(item)),
            "item": lambda item, copy: edits.remove_item(
                position, seat, _slots(state.hand, Item.parse(item))[copy]
            ),
            "sight": lambda at: edits.cycle_sight(position, seat, at, untold=seat is not advised),
        }
        return seat_edits[name](*arguments[1:])

    def action(self, part: Part) -> Action | None:
        position = self.request.position
        kind, seat, number = part
        state = position.seat(seat)
        match kind:
            case "turn":
                label = f"{seat} is to move"
            case "cuffed":
                label = f"{seat} is {restrained_word(self.request.rules)}, and will lose a turn"
            case "skipped":
                label = f"{seat} was skipped, and has not had a turn since"
            case "charge":
                charges = charges_after_click(state.charges, number)
                label = f"Set {seat}'s charges to {charges}"
                return _action(label, kind, str(seat), number)
            case "item":
                item = state.hand[number]
                copy = _slots(state.hand, item).index(number)
                return _action(f"Remove {seat}'s {item.label}", kind, str(seat), item.token, copy)
            case "sight":
                seen = sight_name(dict(state.known).get(number))
                label = f"What {seat} saw of {shell_name(number)}: {seen}"
                return _action(label, kind, str(seat), number, repeats=True)
            case "shell":
                label = f"Show {shell_name(number)} to {self.request.seat}"
                return _action(label, kind, number, repeats=True)
            case "list_cigs" if not position.list_cigs:
                return None  # It is rare, so only the notation can turn it on.
            case _:
                return _action(_FLAGS[kind], "flag", kind)
        return _action(label, kind, str(seat))

    def beside(self, place: Place, seat: Seat | None = None) -> str:
        if place == "load":
            return self._load_stepper()
        if seat is None:
            return self._shell_stepper(Shell.LIVE if place == "live" else Shell.BLANK)
        return self._palette(seat) if place == "tray" else self._maximum_stepper(seat)

    def _shell_stepper(self, shell: Shell) -> str:
        tube = self.request.position.tube
        return forms.stepper(
            _action(f"Remove a {shell} shell", "remove_shell", shell.value),
            _action(f"Add a {shell} shell", "add_shell", shell.value),
            can_less=(tube.live if shell is Shell.LIVE else tube.blank) > 0,
            can_more=len(tube) < MAX_SHELLS,
        )

    def _load_stepper(self) -> str:
        return forms.stepper(
            _action("Make it an earlier load of the round", "load", -1),
            _action("Make it a later load of the round", "load", 1),
            can_less=self.request.position.load > 1,
            can_more=True,
        )

    def _maximum_stepper(self, seat: Seat) -> str:
        maximum = self.request.position.seat(seat).maximum
        return text("bs-note", "max") + forms.stepper(
            _action(f"Lower {seat}'s maximum", "maximum", str(seat), -1),
            _action(f"Raise {seat}'s maximum", "maximum", str(seat), 1),
            can_less=maximum > 1,
            can_more=maximum < MAX_CHARGES,
        )

    def _palette(self, seat: Seat) -> str:
        position, rules = self.request.position, self.request.rules
        dealt = rules.dealt_items
        return palette(
            position, seat, lambda item: ("table", "add_item", str(seat), item.token), dealt
        )


def _action(label: str, *message: str | int, repeats: bool = False) -> Action:
    return Action(label, ("table", *message), repeats)


def _slots(hand: Sequence[Item], item: Item) -> list[int]:
    return [slot for slot, held in enumerate(hand) if held is item]
