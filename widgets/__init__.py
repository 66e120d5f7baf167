"""Jupyter widgets: views of the package's objects, with no game logic of their own."""

from buckshot.widgets.app import Workbench
from buckshot.widgets.editor import Editor
from buckshot.widgets.habits import Habits
from buckshot.widgets.review import Review
from buckshot.widgets.risk import RiskPlay, RiskReplay
from buckshot.widgets.rounds import Play, Watch
from buckshot.widgets.sensitivity import Sensitivity
from buckshot.widgets.tournament import Tournament
from buckshot.widgets.track import Track

__all__ = [
    "Editor",
    "Habits",
    "Play",
    "Review",
    "RiskPlay",
    "RiskReplay",
    "Sensitivity",
    "Tournament",
    "Track",
    "Watch",
    "Workbench",
]
