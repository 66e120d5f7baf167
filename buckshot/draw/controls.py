"""How a view makes the drawn table clickable, without drawing it a second time."""

import json
from dataclasses import dataclass
from typing import Literal, NamedTuple

from buckshot.draw.markup import Attribute, tag
from buckshot.model.seats import Seat

Message = tuple[str | int, ...]
PartKind = Literal[
    "turn",
    "charge",
    "item",
    "cuffed",
    "skipped",
    "shell",
    "sight",
    "sawed",
    "inverted",
    "restraint_used",
    "list_cigs",
    "clockwise",
]
Place = Literal["charges", "tray", "live", "blank", "load"]


class Part(NamedTuple):
    """One piece of the drawing. `number` counts charges, items or offsets from 0."""

    kind: PartKind
    seat: Seat = Seat.P1
    number: int = 0


@dataclass(frozen=True)
class Action:
    """What a click does: a label for people, and the message that the view gets back."""

    label: str
    message: Message


class Controls:
    """The controls of a table that is only looked at. A view overrides what it needs."""

    def action(self, part: Part) -> Action | None:
        """What a click on this part does, if anything."""
        return None

    def beside(self, place: Place, seat: Seat | None = None) -> str:
        """Markup to add next to a seat's charges or tray, a count of shells or the load."""
        return ""


def button(classes: str, action: Action, /, *children: str, **attributes: Attribute) -> str:
    """A button that sends its action's message."""
    return tag(
        "button",
        classes,
        *children,
        type="button",
        title=action.label,
        aria_label=action.label,
        data_message=json.dumps(action.message),
        **attributes,
    )
