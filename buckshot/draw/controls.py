"""The hooks through which a view adds buttons to the drawn table."""

from typing import Literal, NamedTuple

from buckshot.draw.forms import Action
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
    """The base class, which adds no controls. A view overrides what it needs."""

    def action(self, part: Part) -> Action | None:
        """Return what a click on this part does, or None if it is not a button."""
        return None

    def beside(self, place: Place, seat: Seat | None = None) -> str:
        """Return markup to add next to a seat's charges or tray, a count of shells or the load."""
        return ""
