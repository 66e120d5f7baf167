"""The itemless duel: strategies in a round robin, simulated and solved exactly."""

from buckshot.tournament.builtin import STRATEGIES
from buckshot.tournament.cells import Cell
from buckshot.tournament.duel import EXPERIMENTS, Duel, GameState, Move
from buckshot.tournament.matches import Match, play_match
from buckshot.tournament.results import Tournament
from buckshot.tournament.running import exploitability, plot_policies, run, sweep
from buckshot.tournament.strategies import Stratagem, StrategyError
from buckshot.tournament.strategy_files import load_strategies

__all__ = [
    "EXPERIMENTS",
    "STRATEGIES",
    "Cell",
    "Duel",
    "GameState",
    "Match",
    "Move",
    "Stratagem",
    "StrategyError",
    "Tournament",
    "exploitability",
    "load_strategies",
    "play_match",
    "plot_policies",
    "run",
    "sweep",
]
