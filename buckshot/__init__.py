"""A research workbench for Buckshot Roulette: `advise` ranks every move of a `Position`."""

import importlib
from typing import TYPE_CHECKING

from buckshot.model.errors import (
    BuckshotError,
    FileFormatError,
    IllegalMoveError,
    NotationError,
    PositionError,
    RulesError,
)
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.position import Position, SeatState, Shell, Tube
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

if TYPE_CHECKING:
    from buckshot.solver.advice import Advice, RankedMove
    from buckshot.solver.advise import advise
    from buckshot.solver.search import SearchCancelled

__version__ = "0.1.0"

__all__ = [
    "Advice",
    "BuckshotError",
    "FileFormatError",
    "IllegalMoveError",
    "Item",
    "Move",
    "NotationError",
    "Position",
    "PositionError",
    "RankedMove",
    "Rules",
    "RulesError",
    "SearchCancelled",
    "Seat",
    "SeatState",
    "Shell",
    "Tube",
    "advise",
]

# These load numba, which takes a second, so they are imported when first used.
_LAZY = {
    "Advice": "buckshot.solver.advice",
    "RankedMove": "buckshot.solver.advice",
    "SearchCancelled": "buckshot.solver.search",
    "advise": "buckshot.solver.advise",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)

    def __dir__():
        return sorted({*globals(), *_LAZY})
