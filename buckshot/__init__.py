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
    from buckshot.analysis.batches import batch
    from buckshot.analysis.explain import Explanation, explain
    from buckshot.analysis.file_advice import FileAdvice, advise_file
    from buckshot.analysis.fit import fit
    from buckshot.analysis.odds import SetOdds, StoryOdds, set_odds, story_odds
    from buckshot.analysis.results import Batch, Comparison
    from buckshot.analysis.review import review
    from buckshot.analysis.review_result import Review
    from buckshot.analysis.rollouts import Rollout, rollout
    from buckshot.analysis.sensitivity import sensitivity
    from buckshot.analysis.sensitivity_result import Sensitivity
    from buckshot.play.players import PlayerError
    from buckshot.play.record import Record
    from buckshot.play.round import Round, play_round
    from buckshot.play.table import Table
    from buckshot.play.tracking.tracker import Tracker
    from buckshot.solver.advice import Advice, RankedMove
    from buckshot.solver.advise import advise
    from buckshot.solver.horizon import Horizon
    from buckshot.solver.search import SearchCancelled

__version__ = "0.1.0"

__all__ = [
    "Advice",
    "Batch",
    "BuckshotError",
    "Comparison",
    "Explanation",
    "FileAdvice",
    "FileFormatError",
    "Horizon",
    "IllegalMoveError",
    "Item",
    "Move",
    "NotationError",
    "PlayerError",
    "Position",
    "PositionError",
    "RankedMove",
    "Record",
    "Review",
    "Rollout",
    "Round",
    "Rules",
    "RulesError",
    "SearchCancelled",
    "Seat",
    "SeatState",
    "Sensitivity",
    "SetOdds",
    "Shell",
    "StoryOdds",
    "Table",
    "Tracker",
    "Tube",
    "advise",
    "advise_file",
    "batch",
    "explain",
    "fit",
    "play_round",
    "review",
    "rollout",
    "sensitivity",
    "set_odds",
    "story_odds",
]

# These load numba, which takes a second, so they are imported when first used.
_LAZY = {
    "Horizon": "buckshot.solver.horizon",
    "fit": "buckshot.analysis.fit",
    "Advice": "buckshot.solver.advice",
    "Batch": "buckshot.analysis.results",
    "Comparison": "buckshot.analysis.results",
    "PlayerError": "buckshot.play.players",
    "RankedMove": "buckshot.solver.advice",
    "Record": "buckshot.play.record",
    "Rollout": "buckshot.analysis.rollouts",
    "Round": "buckshot.play.round",
    "SearchCancelled": "buckshot.solver.search",
    "Table": "buckshot.play.table",
    "Tracker": "buckshot.play.tracking.tracker",
    "advise": "buckshot.solver.advise",
    "advise_file": "buckshot.analysis.file_advice",
    "FileAdvice": "buckshot.analysis.file_advice",
    "batch": "buckshot.analysis.batches",
    "Explanation": "buckshot.analysis.explain",
    "explain": "buckshot.analysis.explain",
    "Review": "buckshot.analysis.review_result",
    "review": "buckshot.analysis.review",
    "play_round": "buckshot.play.round",
    "rollout": "buckshot.analysis.rollouts",
    "Sensitivity": "buckshot.analysis.sensitivity_result",
    "sensitivity": "buckshot.analysis.sensitivity",
    "SetOdds": "buckshot.analysis.odds",
    "StoryOdds": "buckshot.analysis.odds",
    "set_odds": "buckshot.analysis.odds",
    "story_odds": "buckshot.analysis.odds",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)

    def __dir__():
        return sorted({*globals(), *_LAZY})
