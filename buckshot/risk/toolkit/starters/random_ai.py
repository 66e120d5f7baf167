"""The simplest agent: it picks a legal action uniformly at random.

Try it with: buckshot risk match random_ai.py mine attacker attacker
"""

import random

from risktools import RiskAction, RiskState, getAllowedActions


def getAction(state: RiskState, time_left: float | None = None) -> RiskAction:
    """Called for every decision, with a copy of the state and the seconds left in this game."""
    return random.choice(getAllowedActions(state))
