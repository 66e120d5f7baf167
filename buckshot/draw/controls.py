"""How a view makes the drawn table clickable, without drawing it a second time."""

from typing import Literal, NamedTuple

from buckshot.draw.forms import Action as Action
from buckshot.draw.forms import Message as Message
from buckshot.draw.forms import button as button
from buckshot.model.seats import Seat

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


class Controls:
    """The controls of a table that is only looked at. A view overrides what it needs."""

    def action(self, part: Part) -> Action | None:
        """What a click on this part does, if anything."""
        return None

    def beside(self, place: Place, seat: Seat | None = None) -> str:
        """Markup to add next to a seat's charges or tray, a count of shells or the load."""
        return ""
