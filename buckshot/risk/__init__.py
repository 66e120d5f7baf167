"""The board game RISK: its rules, odds, agents and matches. docs/risk.md is the manual."""

from buckshot.risk.actions import Action, Card, Phase
from buckshot.risk.agents import AGENTS, Agent, CompiledGame, play_compiled
from buckshot.risk.game import Game
from buckshot.risk.kernels.layout import HIDDEN
from buckshot.risk.logs import Log, read_log, write_log
from buckshot.risk.maps import Continent, Map
from buckshot.risk.matches.agent_process import AgentError
from buckshot.risk.matches.loading import running_agent
from buckshot.risk.matches.results import Forfeit, Match
from buckshot.risk.matches.running import match
from buckshot.risk.odds import (
    Battle,
    Chain,
    battle,
    chain,
    conquest_chance,
    conquest_table,
    roll_chances,
)
from buckshot.risk.rules import Rules
from buckshot.risk.state import State

__all__ = [
    "AGENTS",
    "HIDDEN",
    "Action",
    "Agent",
    "AgentError",
    "Battle",
    "Card",
    "Chain",
    "CompiledGame",
    "Continent",
    "Forfeit",
    "Game",
    "Log",
    "Map",
    "Match",
    "Phase",
    "Rules",
    "State",
    "battle",
    "chain",
    "conquest_chance",
    "conquest_table",
    "match",
    "play_compiled",
    "read_log",
    "roll_chances",
    "running_agent",
    "write_log",
]
