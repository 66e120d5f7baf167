"""One order for the moves of a turn that commute.

An item that reveals nothing can always wait: using it after a glass, a phone or a beer reaches the
same states, with the choice better informed. So a seat that chooses freely searches such items only
in a closing run, in the order of the phases below, that leads to a shell leaving the tube.
"""

from buckshot.engine.bits import get
from buckshot.engine.hands import ADRENALINE, BEER, CIGARETTES, INVERTER, MEDICINE, SAW
from buckshot.engine.jit import helper
from buckshot.engine.moves import ITEM, is_shot
from buckshot.engine.state import MOVER, State, shared
from buckshot.engine.tube import shell_count
from buckshot.solver.kernels.context import PHASE, Context
from buckshot.solver.kernels.shortcuts import may_use

OPEN, INVERTING, LAPSING, SMOKING, RESTRAINING, SAWING = range(6)


@helper
def phase_after(state: State, move: int, context: Context) -> int:
    item = get(move, ITEM)
    phase = OPEN
    if item == INVERTER:
        phase = INVERTING
    elif item == ADRENALINE:
        phase = LAPSING
    elif item == CIGARETTES:
        phase = SMOKING
    elif item == context.rules.restraint:
        phase = RESTRAINING
    elif item == SAW:
        phase = SAWING
    # Medicine does not commute with a cigarette, nor with anything if play goes on when it kills.
    clashes = phase == SMOKING or (phase != OPEN and context.rules.seats > 2)
    return OPEN if clashes and may_use(state, shared(state, MOVER), MEDICINE, context) else phase


@helper
def is_in_order(state: State, move: int, phase: int) -> bool:
    """Whether a move that leads to `phase` can follow the ones before it."""
    now = shared(state, PHASE)
    if get(move, ITEM) == BEER:
        return now <= INVERTING or shell_count(state) == 1
    return phase >= now or is_shot(move)
