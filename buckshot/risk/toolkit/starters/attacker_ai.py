"""An agent with a rule for each phase: it masses troops at the front, and attacks while it can.

Try it with: buckshot risk match attacker_ai.py mine random random
"""

import random

from risktools import RiskAction, RiskState, getAllowedActions


def getAction(state: RiskState, time_left: float | None = None) -> RiskAction:
    """Called for every decision, with a copy of the state and the seconds left in this game."""
    actions = getAllowedActions(state)
    if state.turn_type == "Attack":
        return actions[0]  # The pass is last, so this stops only when no attack is left.
    if state.turn_type in ("PrePlace", "Place", "Fortify"):
        threats = [foreign_neighbours(state, action.to_territory) for action in actions]
        if any(threats):
            return random.choices(actions, weights=threats)[0]
    return random.choice(actions)


def foreign_neighbours(state: RiskState, name: str | None) -> int:
    """How many of a territory's neighbours the mover does not hold. A pass names no territory."""
    if name is None:
        return 0
    territory = state.board.territories[state.board.territory_to_id[name]]
    return len([each for each in territory.neighbors if state.owners[each] != state.current_player])
