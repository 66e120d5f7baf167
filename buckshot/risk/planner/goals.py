"""The planner's evaluation of territories, continents, cards and eliminations."""

from __future__ import annotations

from collections import Counter

from buckshot.risk.kernels.rules import SET_SIZE
from buckshot.risk.odds import conquest_table
from buckshot.risk.planner.routes import MAX_STACK, Goal, Situation
from buckshot.risk.state import State

# Values are in troops, tuned by play against `attacker`. The weights multiply a continent's bonus.
TERRITORY_VALUE = 3.0
# Any higher, and two dice against two would look profitable even where conquest is hopeless.
KILL_VALUE = 1.5
OWN_BONUS_WEIGHT = 3.3
RIVAL_BONUS_WEIGHT = 6.0
ELIMINATION_VALUE = 25.0
# The troops that a rival is assumed to add to a stack before it attacks.
REINFORCEMENT = 1

# When claiming: a rival's territory counts as this many free ones still to take.
RIVAL_CLAIM_WEIGHT = 1.5
# The weight of stopping a rival from completing a continent.
BLOCKING_WEIGHT = 2.0
# Scattered claims keep every continent within reach, so each own neighbour lowers the score.
CLUSTER_PENALTY = 0.07


def assess(state: State, scale: int = 1, *, defenders: int | None = None) -> Situation:
    """Return the defenders and the goals that the mover faces.

    Args:
        scale: Count troops in units of this many, so that any stack fits the tables.
        defenders: Assume this many troops on each enemy territory.
    """
    me, owners = state.mover, state.owners
    holdings = Counter(owner for owner in owners if owner != me)
    # With more rivals, less of the harm done to one of them is the planner's own gain.
    harm_weight = (1 + 1 / len(holdings)) / 2
    card = state.next_set_value / SET_SIZE

    goals = []
    for continent in state.rules.map.continents:
        foreign = tuple(each for each in continent.territories if owners[each] != me)
        if foreign:
            goals.append(Goal(foreign, OWN_BONUS_WEIGHT * continent.bonus, needs_all=True))
            if len({owners[each] for each in continent.territories}) == 1:
                reward = RIVAL_BONUS_WEIGHT * harm_weight * continent.bonus
                goals.append(Goal(foreign, reward, needs_all=False))
    for rival in holdings:
        if rival is not None:
            land = tuple(each for each, owner in enumerate(owners) if owner == rival)
            reward = ELIMINATION_VALUE + card * len(state.hands[rival])
            goals.append(Goal(land, reward, needs_all=True))

    remaining = tuple(
        0 if owner == me else defenders or min(-(-troops // scale), 2 * MAX_STACK)
        for owner, troops in zip(owners, state.troops, strict=True)
    )
    return Situation(
        state.rules.map.neighbours,
        remaining,
        tuple(goals),
        land=TERRITORY_VALUE,
        kill=KILL_VALUE * harm_weight,
        card=0.0 if state.conquered else card,
    )


def scale_for(stack: int) -> int:
    return max(1, -(-stack // MAX_STACK))


def loss_value(state: State, territory: int) -> float:
    """Return the value that the mover would lose with one of its territories."""
    me, owners = state.mover, state.owners
    for _, bonus, inside in state.rules.map.continents:
        if territory in inside and all(owners[each] == me for each in inside):
            return TERRITORY_VALUE + OWN_BONUS_WEIGHT * bonus
    return TERRITORY_VALUE


def defence_values(state: State, territory: int, garrisons: range) -> list[float]:
    """Return, for each garrison size, the value at stake times the probability of holding."""
    me, owners, game_map = state.mover, state.owners, state.rules.map
    troops = state.troops
    threats = [troops[each] for each in game_map.neighbours[territory] if owners[each] != me]
    if not threats:
        return [0.0] * len(garrisons)
    at_stake = loss_value(state, territory)
    attackers = min(max(threats) + REINFORCEMENT, MAX_STACK)
    loss_chances = conquest_table(MAX_STACK)[attackers].tolist()
    return [at_stake * (1 - loss_chances[min(garrison, MAX_STACK)]) for garrison in garrisons]


def claim_scores(state: State) -> dict[int, float]:
    """Score each free territory, favouring small, rich, uncontested continents, and blocking."""
    me, owners, game_map = state.mover, state.owners, state.rules.map
    scores = {
        each: -CLUSTER_PENALTY * [owners[other] for other in around].count(me)
        for each, around in enumerate(game_map.neighbours)
        if owners[each] is None
    }
    for continent in game_map.continents:
        held = Counter(owners[each] for each in continent.territories)
        free, mine = held.pop(None, 0), held.pop(me, 0)
        if free:
            score = continent.bonus / (free + RIVAL_CLAIM_WEIGHT * held.total()) ** 2
            if not mine and len(held) == 1 and free <= 2:
                score += BLOCKING_WEIGHT * continent.bonus / free**2
            for each in scores.keys() & continent.territories:
                scores[each] += score
    return scores
