"""`planner`, the strong built-in agent.

Each choice depends only on the state and the generator. Its caches only save time, so it plays
the same in any number of seats and threads, and after a saved game is resumed.
"""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from buckshot.risk.actions import Action, Phase
from buckshot.risk.maps import distances
from buckshot.risk.odds import conquest_chance
from buckshot.risk.planner.goals import assess, claim_scores, defence_values, loss_value, scale_for
from buckshot.risk.planner.routes import (
    DIGITS,
    MAX_STACK,
    ROUTE_LENGTH,
    Route,
    Situation,
    best_values,
    border_values,
    routes,
)
from buckshot.risk.state import State

# A battle continues without replanning while the probability of conquest is at least this.
CONTINUE_CHANCE = 0.6
# During set-up, the planner assumes this many troops on each enemy territory.
SET_UP_DEFENDERS = 2
# The value of moving one troop one step closer to the enemy.
ADVANCE_VALUE = 0.5
# Above 1, because a defender also kills attackers besides protecting its territory.
DEFENCE_WEIGHT = 2.0


def planner(state: State, rng: Random) -> Action:
    """Mass troops at the start of the most valuable route, and attack while that has value."""
    return _CHOOSERS[state.phase](state, rng)


def _claim(state: State, rng: Random) -> Action:
    scores = claim_scores(state)
    return Action(Phase.CLAIM, target=max(scores, key=lambda each: (scores[each], rng.random())))


def _trade(state: State, rng: Random) -> Action:
    """Trade at once, choosing the set that shows most of the planner's own territories."""
    cards, owners = state.cards, state.owners

    def score(action: Action) -> int:
        shown = [cards[card].territory for card in action.cards or ()]
        return len(shown) + sum(each is not None and owners[each] == state.mover for each in shown)

    return max(state.actions(), key=score)


def _place(state: State, rng: Random) -> Action:
    """Place a troop where it adds the most defence, or where the reserve would conquer most."""
    troops, reserve = state.troops, state.reserves[state.mover]
    borders = _borders(state)
    if not borders:
        return state.actions()[0]
    # Later seats can be attacked before their first turn, so give each border a second die.
    if state.phase is Phase.SET_UP and state.mover:
        single = [each for each in borders if troops[each] == 1]
        if single:
            target = max(single, key=lambda each: loss_value(state, each))
            return Action(state.phase, target=target)
    scale = scale_for(max(troops[each] for each in borders) + reserve)
    assumed = SET_UP_DEFENDERS if state.phase is Phase.SET_UP else None
    value = border_values(assess(state, scale, defenders=assumed))

    def score(each: int) -> tuple[float, int]:
        now, then = troops[each] // scale, (troops[each] + reserve) // scale
        without, with_one_more = defence_values(state, each, range(troops[each], troops[each] + 2))
        attacking = scale * (value[each][then] - value[each][now]) / reserve
        return max(attacking, DEFENCE_WEIGHT * (with_one_more - without)), troops[each]

    return Action(state.phase, target=max(borders, key=score))


def _attack(state: State, rng: Random) -> Action:
    owners, troops = state.owners, state.troops
    if state.last_attack:
        source, target = state.last_attack
        is_unfinished = owners[source] == state.mover != owners[target]
        if is_unfinished and _should_continue(state, source, target):
            return Action(Phase.ATTACK, source, target)

    best, choice = 0.0, Action(Phase.ATTACK)
    situations: dict[int, Situation] = {}
    for source in _borders(state):
        stack = troops[source]
        if stack > 1:
            scale = scale_for(stack)
            if scale not in situations:
                situations[scale] = assess(state, scale)
            kept = defence_values(state, source, range(1, stack + 1, stack - 1))
            for route in _routes(situations[scale], source, stack):
                value = round(scale * route.value[stack // scale] - (kept[1] - kept[0]), DIGITS)
                if value > best:
                    best, choice = value, Action(Phase.ATTACK, source, route.steps[0])
    return choice


def _occupy(state: State, rng: Random) -> Action:
    """Split the stack between the conquered territory and the source, to maximise their value."""
    options = state.actions()
    if len(options) == 1:
        return options[0]
    assert state.last_attack
    source, target = state.last_attack
    stack = state.troops[source]
    scale = scale_for(stack)
    situation = assess(state, scale)
    from_target = _routes(situation, target, stack)
    from_source = _routes(situation, source, stack)
    if from_target and from_source:
        # The two halves cannot both take the same territory.
        taken = max(from_target, key=lambda route: round(route.value[stack // scale], DIGITS)).steps
        left = tuple(0 if each in taken else n for each, n in enumerate(situation.defenders))
        from_source = _routes(situation._replace(defenders=left), source, stack)
    at_target = _stack_values(state, target, from_target, stack)
    at_source = _stack_values(state, source, from_source, stack)
    return max(
        reversed(options),
        key=lambda action: at_target[action.troops or 0] + at_source[stack - (action.troops or 0)],
    )


def _fortify(state: State, rng: Random) -> Action:
    """Move interior troops towards the enemy, or rebalance troops between border territories."""
    owners, troops, neighbours = state.owners, state.troops, state.rules.map.neighbours
    distance = distances(neighbours, _borders(state))
    best, choice = 0.0, Action(Phase.FORTIFY)
    for source, away in distance.items():
        spare = troops[source] - 1
        if owners[source] != state.mover or not spare:
            continue
        at_source = defence_values(state, source, range(1, spare + 2))
        for target in neighbours[source]:
            if owners[target] != state.mover or distance[target] > away:
                continue
            garrisons = range(troops[target], troops[target] + spare + 1)
            at_target = defence_values(state, target, garrisons)
            for moved in range(1, spare + 1):
                gain = at_target[moved] - at_target[0] + at_source[spare - moved] - at_source[spare]
                gain = round(gain + ADVANCE_VALUE * moved * (away - distance[target]), DIGITS)
                if gain > best:
                    best, choice = gain, Action(Phase.FORTIFY, source, target, moved)
    return choice


def _should_continue(state: State, source: int, target: int) -> bool:
    attackers, defenders = state.troops[source] - 1, state.troops[target]
    scale = scale_for(max(attackers, defenders))
    return attackers >= scale and (
        conquest_chance(attackers // scale, -(-defenders // scale)) >= CONTINUE_CHANCE
    )


def _routes(situation: Situation, source: int, stack: int) -> list[Route]:
    return routes(situation, source, min(stack - 1, ROUTE_LENGTH))


def _stack_values(state: State, territory: int, options: list[Route], stack: int) -> list[float]:
    """Return the value of 0 to `stack` troops here: the better of attacking and defending."""
    scale = scale_for(stack)
    attacking = best_values(options).tolist()
    defending = [0.0, *defence_values(state, territory, range(1, stack + 1))]
    return [
        round(max(scale * attacking[min(count // scale, MAX_STACK)], held), DIGITS)
        for count, held in enumerate(defending)
    ]


def _borders(state: State) -> list[int]:
    """Return the mover's territories that border an enemy."""
    me = state.mover
    foreign = {each for each, owner in enumerate(state.owners) if owner != me}
    return [
        each
        for each, around in enumerate(state.rules.map.neighbours)
        if each not in foreign and not foreign.isdisjoint(around)
    ]


_CHOOSERS: dict[Phase, Callable[[State, Random], Action]] = {
    Phase.CLAIM: _claim,
    Phase.SET_UP: _place,
    Phase.TRADE: _trade,
    Phase.PLACE: _place,
    Phase.ATTACK: _attack,
    Phase.OCCUPY: _occupy,
    Phase.FORTIFY: _fortify,
}
