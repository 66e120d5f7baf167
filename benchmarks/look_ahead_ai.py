"""An agent file that simulates each of its legal actions, and takes the best on average."""

from risktools import RiskAction, RiskState, getAllowedActions, getReinforcementNum, simulateAction


def getAction(state: RiskState, time_left: float | None = None) -> RiskAction:
    def mean_score(action: RiskAction) -> float:
        successors, chances = simulateAction(state, action)
        return sum(chance * score(after) for after, chance in zip(successors, chances, strict=True))

    def score(after: RiskState) -> float:
        return getReinforcementNum(after, seat) + after.owners.count(seat)

    seat = state.current_player
    return max(getAllowedActions(state), key=mean_score)
