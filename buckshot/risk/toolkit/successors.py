"""The quick way to simulate an action: edit a copy of the agent's state where the engine says.

Converting each successor in full would take several times as long.
"""

from __future__ import annotations

from buckshot.risk.actions import Phase
from buckshot.risk.kernels.layout import NONE
from buckshot.risk.kernels.look_ahead import preview
from buckshot.risk.toolkit.bridge import TURN_TYPES, Bridge
from buckshot.risk.toolkit.classes import RiskAction, RiskState

Successors = tuple[list[RiskState], list[float]]

_TURN_TYPES_BY_NUMBER = [TURN_TYPES[phase] for phase in Phase]


def quick_successors(bridge: Bridge, state: RiskState, action: RiskAction) -> Successors | None:
    """Simulate a legal action that moves no card, in a valid state. Return None for any other."""
    before, code = bridge.valid_state(state), bridge.simulated_code(action)
    if before is None or code is None:
        return None
    rules, array = bridge.rules._array, before._array
    states: list[RiskState] = []
    chances, has_more = [], True
    while has_more:
        chance, has_more, ends, turn = preview(
            rules, array, bridge.scratch, bridge.runs, code, len(states)
        )
        if not chance:
            return None
        source, source_troops, target, target_troops, owner = ends
        mover, phase, conquered, bonus, old_reserve, reserve = turn
        after = state.copy_state()
        if source != NONE:
            after.armies[source] = source_troops
        if target != NONE:
            after.armies[target], after.owners[target] = target_troops, owner
            if action.type == "Attack":
                after.last_attacker, after.last_defender = source, target
        old, new = after.players[state.current_player], after.players[mover]
        old.free_armies, old.conquered_territory = old_reserve, False
        new.free_armies, new.conquered_territory = reserve, conquered
        after.current_player, after.turn_type = mover, _TURN_TYPES_BY_NUMBER[phase]
        after._bonus_taken = bonus
        states.append(after)
        chances.append(chance)
    return states, chances
