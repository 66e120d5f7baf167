"""`planner`, the strong built-in agent.

Each choice is a function of the state and the generator. Its caches only save work, so it plays
the same in any number of seats and threads, and after a saved game is resumed.
"""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from buckshot.risk.actions import Action, Phase
from buckshot.risk.odds import conquest_chance
from buckshot.risk.planner.goals import claim_appeals, front, guard, scale_for, stake
from buckshot.risk.planner.routes import (
    DIGITS,
    LARGEST_STACK,
    ROUTE_LENGTH,
    Front,
    Route,
    best_worth,
    distances,
    outlook,
    routes,
)
from buckshot.risk.state import State

# A battle that is going at least this well is carried on without planning again.
PRESS_ON = 0.6
# While troops are still being set up, the planner supposes this many on each foreign territory.
SET_UP_DEFENDERS = 2
# What a troop is worth for each step that it is nearer the front.
MARCH = 0.5
# A defender also wears down the attack that it meets, so it is worth more than what it guards.
DEFEND = 2.0


def planner(state: State, rng: Random) -> Action:
    """Mass troops where a route of conquests is worth most, and follow it while the odds pay."""
    return _CHOOSERS[state.phase](state, rng)


def _claim(state: State, rng: Random) -> Action:
    appeals = claim_appeals(state)
    return Action(Phase.CLAIM, target=max(appeals, key=lambda each: (appeals[each], rng.random())))


def _trade(state: State, rng: Random) -> Action:
    """Trade at once, choosing the set that shows most of the planner's own territories."""
    cards, owners = state.cards, state.owners

    def appeal(action: Action) -> int:
        shown = [cards[card].territory for card in action.cards or ()]
        return len(shown) + sum(each is not None and owners[each] == state.mover for each in shown)

    return max(state.actions(), key=appeal)


def _place(state: State, rng: Random) -> Action:
    """Add a troop where it guards most, or where the rest of the reserve would conquer most."""
    troops, reserve = state.troops, state.reserves[state.mover]
    borders = _borders(state)
    if not borders:
        return state.actions()[0]
    # Whoever is attacked before its first turn wants a second die on every border.
    if state.phase is Phase.SET_UP and state.mover:
        bare = [each for each in borders if troops[each] == 1]
        if bare:
            return Action(state.phase, target=max(bare, key=lambda each: stake(state, each)))
    scale = scale_for(max(troops[each] for each in borders) + reserve)
    supposed = SET_UP_DEFENDERS if state.phase is Phase.SET_UP else None
    worth = outlook(front(state, scale, defenders=supposed))

    def appeal(each: int) -> tuple[float, int]:
        now, then = troops[each] // scale, (troops[each] + reserve) // scale
        without, with_one_more = guard(state, each, range(troops[each], troops[each] + 2))
        attacking = scale * (worth[each][then] - worth[each][now]) / reserve
        return max(attacking, DEFEND * (with_one_more - without)), troops[each]

    return Action(state.phase, target=max(borders, key=appeal))


def _attack(state: State, rng: Random) -> Action:
    owners, troops = state.owners, state.troops
    if state.last_attack:
        source, target = state.last_attack
        if owners[source] == state.mover != owners[target] and _is_going_well(
            state, source, target
        ):
            return Action(Phase.ATTACK, source, target)

    best, choice = 0.0, Action(Phase.ATTACK)
    fronts: dict[int, Front] = {}
    for source in _borders(state):
        stack = troops[source]
        if stack > 1:
            scale = scale_for(stack)
            if scale not in fronts:
                fronts[scale] = front(state, scale)
            kept = guard(state, source, range(1, stack + 1, stack - 1))
            for route in _routes(fronts[scale], source, stack):
                worth = round(scale * route.worth[stack // scale] - (kept[1] - kept[0]), DIGITS)
                if worth > best:
                    best, choice = worth, Action(Phase.ATTACK, source, route.steps[0])
    return choice


def _occupy(state: State, rng: Random) -> Action:
    """Split the stack between going on and what can still be done from behind."""
    options = state.actions()
    if len(options) == 1:
        return options[0]
    assert state.last_attack
    source, target = state.last_attack
    stack = state.troops[source]
    scale = scale_for(stack)
    ahead = front(state, scale)
    onward = _routes(ahead, target, stack)
    behind = _routes(ahead, source, stack)
    if onward and behind:
        # The two halves cannot both take the same territory.
        taken = max(onward, key=lambda route: round(route.worth[stack // scale], DIGITS)).steps
        left = tuple(0 if each in taken else count for each, count in enumerate(ahead.defenders))
        behind = _routes(ahead._replace(defenders=left), source, stack)
    going, staying = (_worths(state, *side, stack) for side in ((target, onward), (source, behind)))
    return max(
        reversed(options),
        key=lambda action: going[action.troops or 0] + staying[stack - (action.troops or 0)],
    )


def _fortify(state: State, rng: Random) -> Action:
    """Move idle troops towards the front, or share them along it."""
    owners, troops, neighbours = state.owners, state.troops, state.rules.map.neighbours
    distance = distances(neighbours, _borders(state))
    best, choice = 0.0, Action(Phase.FORTIFY)
    for source, away in distance.items():
        spare = troops[source] - 1
        if owners[source] != state.mover or not spare:
            continue
        staying = guard(state, source, range(1, spare + 2))
        for target in neighbours[source]:
            if owners[target] != state.mover or distance[target] > away:
                continue
            going = guard(state, target, range(troops[target], troops[target] + spare + 1))
            for moved in range(1, spare + 1):
                gain = going[moved] - going[0] + staying[spare - moved] - staying[spare]
                gain = round(gain + MARCH * moved * (away - distance[target]), DIGITS)
                if gain > best:
                    best, choice = gain, Action(Phase.FORTIFY, source, target, moved)
    return choice


def _is_going_well(state: State, source: int, target: int) -> bool:
    attackers, defenders = state.troops[source] - 1, state.troops[target]
    scale = scale_for(max(attackers, defenders))
    return attackers >= scale and (
        conquest_chance(attackers // scale, -(-defenders // scale)) >= PRESS_ON
    )


def _routes(ahead: Front, source: int, stack: int) -> list[Route]:
    return routes(ahead, source, min(stack - 1, ROUTE_LENGTH))


def _worths(state: State, territory: int, options: list[Route], stack: int) -> list[float]:
    """For each number of troops up to `stack`, the better of attacking with them and guarding."""
    scale = scale_for(stack)
    attacking = best_worth(options).tolist()
    guarding = [0.0, *guard(state, territory, range(1, stack + 1))]
    return [
        round(max(scale * attacking[min(count // scale, LARGEST_STACK)], held), DIGITS)
        for count, held in enumerate(guarding)
    ]


def _borders(state: State) -> list[int]:
    """The mover's territories that touch a foreign one."""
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
