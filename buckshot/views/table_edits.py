"""What the editor's table and Track's corrections have in common."""

from collections.abc import Callable, Container

from buckshot.draw import forms
from buckshot.draw.forms import Action, Message
from buckshot.draw.icons import item_icon
from buckshot.draw.markup import div
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.position import Position
from buckshot.model.seats import Seat


def palette(
    position: Position, seat: Seat, message: Callable[[Item], Message], dealt: Container[Item]
) -> str:
    """Return a button for each item, which gives it to `seat`. Those not `dealt` are grey."""
    has_room = len(position.seat(seat).hand) < HAND_SIZE
    buttons = (
        forms.push_button(
            Action(f"Give {seat} {item.label}", message(item), repeats=True),
            item_icon(item),
            "" if item in dealt else "bs-undealt",
            enabled=has_room,
        )
        for item in Item
    )
    return div("bs-palette", *buttons)


def charges_after_click(charges: int, number: int) -> int:
    """Return the charges after a click: it fills up to that one, or empties the last full one."""
    return number if charges == number + 1 else number + 1
