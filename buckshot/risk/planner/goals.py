"""What the planner wants: land, continents, broken continents, cards and eliminations."""

from __future__ import annotations

from collections import Counter

from buckshot.risk.odds import conquest_table
from buckshot.risk.planner.routes import LARGEST_STACK, Front, Goal
from buckshot.risk.state import State

# Worths in troops, tuned by play against `attacker`. A bonus is worth a multiple of itself.
LAND = 3.0
# Any higher, and two dice against two would seem to pay even where conquest is hopeless.
KILL = 1.5
OWN_BONUS = 3.3
RIVAL_BONUS = 6.0
ELIMINATION = 25.0
CARDS_IN_A_SET = 3
# What a rival may be expected to add to a stack before it attacks.
REINFORCEMENT = 1

# When claiming: how many free territories a rival's one counts as, and the worth of a spoiler.
RIVAL_CLAIM = 1.5
SPOILER = 2.0
# Scattered claims keep every continent within reach, so each own neighbour counts against one.
CROWDING = 0.07


def front(state: State, scale: int = 1, *, defenders: int | None = None) -> Front:
    """The mover's view of what there is to win.

    Args:
        scale: Count troops in units of this many, so that any stack fits the tables.
        defenders: Suppose this many on each foreign territory.
    """
    me, owners = state.mover, state.owners
    holdings = Counter(owner for owner in owners if owner != me)
    # With more rivals, less of the harm done to one of them is the planner's own gain.
    spite = (1 + 1 / len(holdings)) / 2
    card = state.next_set_value / CARDS_IN_A_SET

    goals = []
    for continent in state.rules.map.continents:
        foreign = tuple(each for each in continent.territories if owners[each] != me)
        if foreign:
            goals.append(Goal(foreign, OWN_BONUS * continent.bonus, needs_all=True))
            if len({owners[each] for each in continent.territories}) == 1:
                goals.append(Goal(foreign, RIVAL_BONUS * spite * continent.bonus, needs_all=False))
    for rival in holdings:
        if rival is not None:
            land = tuple(each for each, owner in enumerate(owners) if owner == rival)
            goals.append(Goal(land, ELIMINATION + card * len(state.hands[rival]), needs_all=True))

    standing = tuple(
        0 if owner == me else defenders or min(-(-troops // scale), 2 * LARGEST_STACK)
        for owner, troops in zip(owners, state.troops, strict=True)
    )
    return Front(
        state.rules.map.neighbours,
        standing,
        tuple(goals),
        land=LAND,
        kill=KILL * spite,
        card=0.0 if state.conquered else card,
    )


def scale_for(stack: int) -> int:
    return max(1, -(-stack // LARGEST_STACK))


def stake(state: State, territory: int) -> float:
    """What the mover would lose with one of its territories."""
    me, owners = state.mover, state.owners
    for _, bonus, inside in state.rules.map.continents:
        if territory in inside and all(owners[each] == me for each in inside):
            return LAND + OWN_BONUS * bonus
    return LAND


def guard(state: State, territory: int, garrisons: range) -> list[float]:
    """The worth of each garrison: what is at stake, times the chance of holding it."""
    me, owners, world = state.mover, state.owners, state.rules.map
    troops = state.troops
    threats = [troops[each] for each in world.neighbours[territory] if owners[each] != me]
    if not threats:
        return [0.0] * len(garrisons)
    at_stake = stake(state, territory)
    attackers = min(max(threats) + REINFORCEMENT, LARGEST_STACK)
    falls = conquest_table(LARGEST_STACK)[attackers].tolist()
    return [at_stake * (1 - falls[min(garrison, LARGEST_STACK)]) for garrison in garrisons]


def claim_appeals(state: State) -> dict[int, float]:
    """Prefer a rich, small continent that rivals have left alone, or one that a rival nears."""
    me, owners, world = state.mover, state.owners, state.rules.map
    appeals = {
        each: -CROWDING * [owners[other] for other in around].count(me)
        for each, around in enumerate(world.neighbours)
        if owners[each] is None
    }
    for continent in world.continents:
        held = Counter(owners[each] for each in continent.territories)
        free, mine = held.pop(None, 0), held.pop(me, 0)
        if free:
            appeal = continent.bonus / (free + RIVAL_CLAIM * held.total()) ** 2
            if not mine and len(held) == 1 and free <= 2:
                appeal += SPOILER * continent.bonus / free**2
            for each in appeals.keys() & continent.territories:
                appeals[each] += appeal
    return appeals
