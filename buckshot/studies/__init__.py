"""Tools for writing a study. Most submodules serve copies of the first release's notebooks."""

from buckshot.common.estimates import Estimate, proportion
from buckshot.draw.cheat_sheet import cheat_sheet_html
from buckshot.draw.comparisons import points_figure, rates_figure
from buckshot.draw.rounds import reliability_figure
from buckshot.play.cheat_sheet import CheatSheetPlayer
from buckshot.studies.caching import cached
from buckshot.studies.summaries import mean_of
from buckshot.studies.wording import in_percent, in_points

__all__ = [
    "CheatSheetPlayer",
    "Estimate",
    "cached",
    "cheat_sheet_html",
    "in_percent",
    "in_points",
    "mean_of",
    "points_figure",
    "proportion",
    "rates_figure",
    "reliability_figure",
]
