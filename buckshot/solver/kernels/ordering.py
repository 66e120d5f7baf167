"""Which move to try first. A good guess makes the search faster, and a bad one changes no value."""

from buckshot.engine.bits import contains, get
from buckshot.engine.effects import charges_after_hit
from buckshot.engine.hands import (
    BEER,
    CIGARETTES,
    GLASS,
    INVERTER,
    MEDICINE,
    PHONE,
    SAW,
)
from buckshot.engine.jit import helper
from buckshot.engine.moves import ITEM, OWNER, TARGET, is_shot
from buckshot.engine.state import CHARGES, MOVER, SAWED, State, of_seat, shared
from buckshot.solver.kernels.context import Context


@helper
def _shot_promise(state: State, target: int, fires: float, context: Context) -> int:
    if target == shared(state, MOVER):
        return 60 if fires == 0.0 else 32 if fires < 0.5 else 2
    left = charges_after_hit(of_seat(state, target, CHARGES), shared(state, SAWED), context.rules)
    if fires == 1.0:
        return 99 if left == 0 else 70
    return 40 if fires >= 0.5 or shared(state, SAWED) else 34 if fires > 0.0 else 10


@helper
def _item_promise(state: State, item: int, fires: float, context: Context) -> int:
    unsure = 0.0 < fires < 1.0
    if item == INVERTER:
        return 90 if fires == 0.0 else 30 if fires < 0.5 else 8
    if item == GLASS:
        return 88 if unsure else 4
    if item == PHONE:
        return 86 if unsure else 50
    if item == CIGARETTES:
        return 82 if fires > 0.0 else 50
    if item == context.rules.restraint:
        return 80 if fires > 0.0 else 12
    if item == SAW:
        return 76 if fires == 1.0 else 38 if fires >= 0.5 else 14
    if item == BEER:
        return 44 if unsure else 20
    return 16 if item == MEDICINE else 12


@helper
def promise(state: State, move: int, fires: float, idle: int, context: Context) -> int:
    """From 1 to 99. `fires` is the chance that the chamber does, and `idle` the useless items."""
    if is_shot(move):
        return _shot_promise(state, get(move, TARGET), fires, context)
    stolen = get(move, OWNER) != shared(state, MOVER)
    if contains(idle, get(move, ITEM)):
        return 18 if stolen else 1
    return _item_promise(state, get(move, ITEM), fires, context) - int(stolen)
