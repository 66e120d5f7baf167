"""Which move to try first. A good guess makes the search faster, and a bad one changes no value."""

import numpy as np

from buckshot.compiling.jit import helper
from buckshot.engine.bits import contains, get
from buckshot.engine.effects import charges_after_hit
from buckshot.engine.hands import ITEM_CODES
from buckshot.engine.moves import ITEM, OWNER, TARGET, is_shot
from buckshot.engine.state import CHARGES, MOVER, SAWED, State, of_seat, shared
from buckshot.model.items import Item
from buckshot.solver.kernels.context import Context

# The columns are for a chamber that cannot fire, is unlikely to, is likely to, and must.
_SELF_SHOT = np.array([60, 32, 2, 2])
_RIVAL_SHOT = np.array([10, 34, 40, 70])
_USE = np.full((ITEM_CODES, 4), 12)
_USE[Item.INVERTER] = 90, 30, 8, 8
_USE[Item.GLASS] = 4, 88, 88, 4
_USE[Item.PHONE] = 50, 86, 86, 50
_USE[Item.CIGARETTES] = 50, 82, 82, 82
_USE[Item.HANDCUFFS] = _USE[Item.JAMMER] = 12, 80, 80, 80
_USE[Item.SAW] = 14, 14, 38, 76
_USE[Item.BEER] = 20, 44, 44, 20
_USE[Item.MEDICINE] = 16
_CERTAIN_KILL = 99
TOP_PRIORITY = 100


@helper
def move_priority(state: State, move: int, fires: float, useless: int, context: Context) -> int:
    """Return a move's priority, from 1 to 99. The highest is tried first.

    `fires` is the chance that the chamber does, and `useless` the set of items that gain nothing.
    """
    column = int(fires > 0.0) + int(fires >= 0.5) + int(fires == 1.0)
    mover, target = shared(state, MOVER), get(move, TARGET)
    if not is_shot(move):
        stolen = get(move, OWNER) != mover
        if contains(useless, get(move, ITEM)):
            return 18 if stolen else 1
        return int(_USE[get(move, ITEM), column] - int(stolen))
    if target == mover:
        return int(_SELF_SHOT[column])
    charges, sawed = of_seat(state, target, CHARGES), shared(state, SAWED)
    kills = fires == 1.0 and charges_after_hit(charges, sawed, context.rules) == 0
    return _CERTAIN_KILL if kills else int(_RIVAL_SHOT[column])
