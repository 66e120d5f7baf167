"""One order for the moves of a turn that commute.

An item that reveals nothing can always wait: using it after a glass, a phone or a beer reaches the
same states, with the choice better informed. So a seat that chooses freely searches such items only
in a closing run, in the order of the phases below, that leads to a shell leaving the tube.
"""

import numpy as np

from buckshot.compiling.jit import helper
from buckshot.engine.bits import get, only
from buckshot.engine.hands import (
    ADRENALINE,
    BEER,
    CIGARETTES,
    HANDCUFFS,
    INVERTER,
    ITEM_CODES,
    JAMMER,
    MEDICINE,
    SAW,
)
from buckshot.engine.moves import ITEM
from buckshot.engine.state import MOVER, State, shared
from buckshot.engine.tube import shell_count
from buckshot.solver.kernels.context import PHASE, Context
from buckshot.solver.kernels.reach import may_use

OPEN, INVERTING, LAPSING, SMOKING, RESTRAINING, SAWING = range(6)

_PHASE_OF = np.full(ITEM_CODES, OPEN)
_PHASE_OF[INVERTER] = INVERTING
_PHASE_OF[ADRENALINE] = LAPSING
_PHASE_OF[CIGARETTES] = SMOKING
_PHASE_OF[HANDCUFFS] = _PHASE_OF[JAMMER] = RESTRAINING
_PHASE_OF[SAW] = SAWING
# For each phase, the set of items that belong to it or to a later one.
_ITEMS_FROM = np.array([(2 ** np.flatnonzero(phase <= _PHASE_OF)).sum() for phase in range(6)])


@helper
def _may_dose(state: State, context: Context) -> bool:
    return may_use(state, shared(state, MOVER), MEDICINE, context)


@helper
def phase_after(state: State, move: int, context: Context) -> int:
    phase = int(_PHASE_OF[get(move, ITEM)])
    # Medicine does not commute with a cigarette, nor with anything if play goes on when it kills.
    clashes = phase == SMOKING or (phase != OPEN and context.rules.seats > 2)
    return OPEN if clashes and _may_dose(state, context) else phase


@helper
def items_in_order(state: State, context: Context) -> int:
    """The set of items whose use can follow the moves before it."""
    now = shared(state, PHASE)
    items = int(_ITEMS_FROM[now])
    if now <= INVERTING or shell_count(state) == 1:
        items |= only(BEER)
    if OPEN < now <= SMOKING and _may_dose(state, context):
        items &= ~only(CIGARETTES)
    return items


@helper
def could_have_waited(state: State, fires: float) -> bool:
    """Whether the run's last item could as well follow a shot at oneself, which keeps the turn."""
    return INVERTING < shared(state, PHASE) < SAWING and fires == 0.0 and shell_count(state) > 1
