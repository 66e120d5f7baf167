"""The functions of `risktools`, implemented with the engine. Each camelCase name is exported."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from buckshot.common.errors import IllegalMoveError
from buckshot.risk.actions import Action, Phase
from buckshot.risk.game import Game
from buckshot.risk.maps import Map
from buckshot.risk.rules import Rules
from buckshot.risk.state import State
from buckshot.risk.toolkit.bridge import PLACING_PHASES, Bridge
from buckshot.risk.toolkit.classes import RiskAction, RiskBoard, RiskState
from buckshot.risk.toolkit.successors import Successors, quick_successors

# The `random` module as a generator, which the match seeds for each game.
_GLOBAL_RANDOM: Any = random


def _action_lister(phase: Phase | None) -> Callable[[RiskState], list[RiskAction]]:
    def list_actions(state: RiskState) -> list[RiskAction]:
        bridge = Bridge.of(state.board)
        return bridge.actions_of_codes(bridge.engine_state(state)._action_codes(phase))

    return list_actions


getAllowedActions = _action_lister(None)
getPreAssignActions = _action_lister(Phase.CLAIM)
getPrePlaceActions = _action_lister(Phase.SET_UP)
getTurnInCardsActions = _action_lister(Phase.TRADE)
getPlaceActions = _action_lister(Phase.PLACE)
getAttackActions = _action_lister(Phase.ATTACK)
getOccupyActions = _action_lister(Phase.OCCUPY)
getFortifyActions = _action_lister(Phase.FORTIFY)


def simulateAction(state: RiskState, action: RiskAction) -> Successors:
    """Return the successors and their probabilities. As in the toolkit, it may be illegal."""
    bridge = Bridge.of(state.board)
    return quick_successors(bridge, state, action) or _simulate_in_full(bridge, state, action)


def _simulate_in_full(bridge: Bridge, state: RiskState, action: RiskAction) -> Successors:
    before, played = bridge.engine_state(state), bridge.simulated_action(action)
    if played.phase is Phase.OCCUPY and before.last_attack != (played.source, played.target):
        before = before.replace(last_attack=(played.source, played.target))
    if before.phase is not played.phase:
        before = before.replace(phase=played.phase)
    if played.phase is Phase.PLACE and not before.reserves[before.mover]:
        return _successors([(1.0, before.replace(phase=Phase.ATTACK))], state.board)
    try:
        outcomes = before.outcomes(played, _GLOBAL_RANDOM)
    except IllegalMoveError:
        if not _can_simulate(before, played):
            raise
        return _simulate_illegal(state, action, before, played)
    return _successors(outcomes, state.board)


def simulateAttack(state: RiskState, action: RiskAction) -> Successors:
    """Do as `simulateAction` does, except that a pass leaves the phase as it was."""
    successors, chances = simulateAction(state, action)
    if action.type == "Attack" and action.from_territory is None:
        successors[0].turn_type = state.turn_type
    return successors, chances


def _can_simulate(state: State, action: Action) -> bool:
    """Return whether the action has the fields that its phase needs, and trades held cards."""
    if action.phase is Phase.TRADE:
        return Counter(action.cards) <= Counter(state.hands[state.mover])
    if action.phase in PLACING_PHASES:
        return action.target is not None
    has_troops = action.phase is Phase.ATTACK or action.troops is not None
    return action.source is not None and has_troops


def _simulate_illegal(
    state: RiskState, action: RiskAction, before: State, played: Action
) -> Successors:
    if played.phase is Phase.ATTACK and before.troops[played.source or 0] < 2:
        return [state.copy_state()], [1.0]  # The attacker has no die to roll.
    if played.phase is Phase.PLACE:
        return [state.copy_state()], [1.0]  # The territory is another player's.
    # The engine holds no negative or fractional troops, so these are moved afterwards.
    moves_troops = played.phase in (Phase.OCCUPY, Phase.FORTIFY)
    without_troops = played._replace(troops=0) if moves_troops else played
    outcomes = before._outcomes(without_troops, _GLOBAL_RANDOM, before._after_unchecked)
    successors, chances = _successors(outcomes, state.board)
    after = successors[0]
    if played.phase is Phase.SET_UP:
        after.owners, after.armies = list(state.owners), list(state.armies)
        after.players[before.mover].free_armies = before.reserves[before.mover]
    elif played.phase is Phase.OCCUPY or (moves_troops and _can_fortify(state, action)):
        simulateOccupyAction(after, action)
    return successors, chances


def _successors(outcomes: list[tuple[float, State]], board: RiskBoard) -> Successors:
    bridge = Bridge.of(board)
    states = [bridge.toolkit_state(after, board) for _, after in outcomes]
    return states, [chance for chance, _ in outcomes]


def getReinforcementNum(state: RiskState, player_id: int) -> int:
    """Return the income from the territories whose owner equals `player_id`, whatever it is.

    Some agents pass a `RiskPlayer`, which owns nothing and so gets the least income.
    """
    return Bridge.of(state.board).incomes[tuple(state.owners), player_id]


def isCardSet(state: RiskState, c1: int, c2: int, c3: int) -> bool:
    return bool(Bridge.of(state.board).engine_state(state).is_set((c1, c2, c3)))


# The next functions edit an agent's copy of a state. Like the originals, they ignore a placement
# or a fortification that cannot be made.


def simulatePreAssignAction(state: RiskState, action: RiskAction) -> None:
    land = state.board.territory_to_id[action.to_territory]
    state.owners[land], state.armies[land] = state.current_player, 1
    state.players[state.current_player].free_armies -= 1


def simulatePlaceAction(state: RiskState, action: RiskAction) -> None:
    land, mover = state.board.territory_to_id[action.to_territory], state.current_player
    if state.owners[land] == mover and state.players[mover].free_armies > 0:
        state.armies[land] += 1
        state.players[mover].free_armies -= 1


def simulateFortifyAction(state: RiskState, action: RiskAction) -> None:
    if action.to_territory is not None and _can_fortify(state, action):
        simulateOccupyAction(state, action)


def _can_fortify(state: RiskState, action: RiskAction) -> bool:
    """Apply the toolkit's test, which is looser than the rules: `troops` may be any number."""
    ids = state.board.territory_to_id
    source, target = ids[action.from_territory], ids[action.to_territory]
    return (
        state.owners[source] == state.owners[target] == state.current_player
        and target in state.board.territories[source].neighbors
        and state.armies[source] - action.troops >= 1
    )


def simulateOccupyAction(state: RiskState, action: RiskAction) -> None:
    if action.to_territory is not None:
        state.armies[state.board.territory_to_id[action.from_territory]] -= action.troops
        state.armies[state.board.territory_to_id[action.to_territory]] += action.troops


def nextPlayer(state: RiskState) -> None:
    for _ in state.players:
        state.current_player = (state.current_player + 1) % len(state.players)
        if state.current_player in state.owners or None in state.owners:
            return


simulatePrePlaceAction = simulatePlaceAction


def loadBoard(filename: str) -> RiskBoard:
    """Return a board without players. A missing `world.zip` gives the built-in world map."""
    is_built_in = Path(filename).name == "world.zip" and not Path(filename).exists()
    rules = Rules.toolkit(map=Map.world() if is_built_in else Map.load(filename))
    return Bridge(rules, Game(rules, seed=random.getrandbits(32)).state.cards, ()).board


def getInitialState(board: RiskBoard) -> RiskState:
    bridge = Bridge.of(board)
    opening = Game(bridge.rules, len(board.players), seed=0).state
    return bridge.toolkit_state(opening.replace(cards=bridge.cards), board)


def _unsupported(*_: object) -> NoReturn:
    raise RuntimeError("this function needs the toolkit's GUI, which is not included")


createRiskBoard = createRiskState = translateAction = _unsupported
