"""An agent to build on: it scores each legal action, and takes the best.

Try it with: buckshot risk match greedy_ai.py mine attacker attacker
"""

import random

from risktools import RiskAction, RiskState, getAllowedActions


def getAction(state: RiskState, time_left: float | None = None) -> RiskAction:
    """Called for every decision, with a copy of the state and the seconds left in this game."""
    actions = getAllowedActions(state)
    random.shuffle(actions)  # so that ties are broken at random
    return max(actions, key=lambda action: score(state, action))


def score(state: RiskState, action: RiskAction) -> float:
    """How good an action looks. Passing scores 0."""
    if action.to_territory is None:
        return 0
    if action.type == "TurnInCards":
        return 1

    # Actions name their territories, and the state's lists go by id.
    target = state.board.territory_to_id[action.to_territory]
    if action.type == "PreAssign":
        return len(state.board.territories[target].neighbors) - 2 * len(foreign(state, target))
    if action.type in ("PrePlace", "Place"):
        return state.armies[target] if foreign(state, target) else 0

    source = state.board.territory_to_id[action.from_territory]
    if action.type == "Attack":
        return float(state.armies[source] - state.armies[target]) - 1.5
    # Occupy and Fortify: move troops towards the enemy.
    if foreign(state, target) and (action.type == "Occupy" or not foreign(state, source)):
        return float(action.troops)
    return -float(action.troops)


def foreign(state: RiskState, territory: int) -> list[int]:
    """The neighbours of a territory that the mover does not hold."""
    neighbors = state.board.territories[territory].neighbors
    return [each for each in neighbors if state.owners[each] != state.current_player]
