"""A research workbench for Buckshot Roulette: `advise` ranks every move of a `Position`."""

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
