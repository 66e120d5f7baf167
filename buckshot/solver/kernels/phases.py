"""Shortcuts by order: search the moves of a turn that commute in only one order.

An item that reveals nothing can always wait: using it after a glass, a phone or a beer reaches the
same states, with the choice better informed. So a seat that chooses freely uses such items only
just before a shell leaves the tube, in the order of their `Phase`. A state's PHASE is that of the
item last used.
"""

import numpy as np

from buckshot.compiling.jit import helper
from buckshot.engine.bits import bit, get
from buckshot.engine.hands import BEER, ITEM_CODES
from buckshot.engine.moves import ITEM
from buckshot.engine.state import MOVER, State, shared
from buckshot.engine.tube import shell_count
from buckshot.model.items import Item, Phase
from buckshot.solver.kernels.availability import may_use_any
from buckshot.solver.kernels.context import PHASE, Context
from buckshot.solver.kernels.shortcuts import CHARGE_ITEMS, codes_of, items_where

ANY_TIME = int(Phase.ANY_TIME)
_INVERTING = int(Phase.INVERTING)
_HEALING = int(Phase.HEALING)
_SAWING = int(Phase.SAWING)

_PHASE_OF = np.full(ITEM_CODES, ANY_TIME)
_PHASE_OF[list(Item)] = [item.traits.phase for item in Item]
# For each phase, the set of items that belong to it or to a later one.
_ITEMS_FROM = np.array([(2 ** np.flatnonzero(phase <= _PHASE_OF)).sum() for phase in Phase])
_HEALING_ITEMS = items_where(lambda traits: traits.phase is Phase.HEALING)
_RISKY_ITEMS = codes_of(CHARGE_ITEMS & ~_HEALING_ITEMS)  # which may harm, as medicine does


@helper
def _may_risk_charges(state: State, context: Context) -> bool:
    return may_use_any(state, shared(state, MOVER), _RISKY_ITEMS, context)


@helper
def phase_after(state: State, move: int, context: Context) -> int:
    """Return the phase of the turn after a move."""
    phase = int(_PHASE_OF[get(move, ITEM)]) if context.work.shortcuts else ANY_TIME
    # Medicine does not commute with a cigarette, nor with anything if play goes on when it kills.
    clashes = phase == _HEALING or (phase != ANY_TIME and context.rules.seats > 2)
    return ANY_TIME if clashes and _may_risk_charges(state, context) else phase


@helper
def items_in_phase(state: State, context: Context) -> int:
    """Return the set of items that may be used in the state's phase."""
    now = shared(state, PHASE)
    items = int(_ITEMS_FROM[now])
    if now <= _INVERTING or shell_count(state) == 1:
        items |= bit(BEER)
    if ANY_TIME < now <= _HEALING and _may_risk_charges(state, context):
        items &= ~_HEALING_ITEMS
    return items


@helper
def could_have_waited(state: State, fires: float) -> bool:
    """Return whether the last item used could as well follow a safe shot at oneself."""
    return _INVERTING < shared(state, PHASE) < _SAWING and fires == 0.0 and shell_count(state) > 1
