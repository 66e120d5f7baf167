"""RISK, the workbench's second game. docs/risk.md is its manual."""

from buckshot.risk.actions import Action, Card, Phase
from buckshot.risk.agents import AGENTS, Agent, CompiledGame, play_compiled
from buckshot.risk.game import Game
from buckshot.risk.layout_kernels import HIDDEN
from buckshot.risk.maps import Continent, Map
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
    "Battle",
    "Card",
    "Chain",
    "CompiledGame",
    "Continent",
    "Game",
    "Map",
    "Phase",
    "Rules",
    "State",
    "battle",
    "chain",
    "conquest_chance",
    "conquest_table",
    "play_compiled",
    "roll_chances",
]
