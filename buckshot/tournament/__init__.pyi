# The public names. `lazy_loader` reads this file, and so do type checkers.
from .builtin import STRATEGIES as STRATEGIES
from .cells import Cell as Cell
from .duel import EXPERIMENTS as EXPERIMENTS
from .duel import Duel as Duel
from .duel import GameState as GameState
from .duel import Move as Move
from .matches import Match as Match
from .matches import play_match as play_match
from .results import Tournament as Tournament
from .running import exploitability as exploitability
from .running import plot_policies as plot_policies
from .running import run as run
from .running import sweep as sweep
from .strategies import Stratagem as Stratagem
from .strategies import StrategyError as StrategyError
from .strategy_files import load_strategies as load_strategies
