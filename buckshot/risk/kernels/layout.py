"""Where kernels find a state, the rules and an action among plain integers."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling.jit import helper

# A state and the rules are each one block of integers, read as the rows named below.
Cells = NDArray[np.int32]
Table = NDArray[np.int32]
# Legal actions, as rows of (first code, length): a move of 1 to 500 troops takes a single row.
Runs = NDArray[np.int64]

MAX_SEATS = 8
MAX_TERRITORIES = 250
MAX_TROOPS = 10**9
WILD_CARDS = 2
# Play fills at most 11: five of one's own, and six of a victim's.
HAND_SLOTS = 16

NONE = -1
# A card that the viewer cannot see, in place of its id.
HIDDEN = -1
# In place of a picture's number.
WILD = -1

CLAIM, SET_UP, TRADE, PLACE, ATTACK, OCCUPY, FORTIFY, OVER = range(8)

# A state's rows. Seat s holds row HANDS + s.
TURN, OWNERS, TROOPS, RESERVES, HAND_SIZES, CARD_LANDS, CARD_PICTURES, IN_DECK, HANDS = range(9)
# The cells of TURN.
PHASE, MOVER, SEATS, CARDS, SETS_TRADED, LAST_SOURCE, LAST_TARGET, CONQUERED, BONUS_TAKEN = range(9)

# The rules' rows. Territory t's neighbours are row NEIGHBOURS + t.
SETTINGS, CONTINENT_OF, CONTINENT_BONUSES, SET_VALUES, DEGREES, NEIGHBOURS = range(6)
# The cells of SETTINGS.
TERRITORIES, CONTINENTS, LISTED_SETS, SET_INCREMENT, REAL_DECK, BONUS_CAP = range(6)

FIRST_CODE, LENGTH = 0, 1

_ID_RADIX = 256
_AMOUNT_RADIX = 2**32


@helper
def encode(phase: int, source: int, target: int, amount: int) -> int:
    """An action as one number. A trade's three cards stand in for the last three arguments.

    The amount is the lowest digit, so that moves which differ only in size have consecutive codes.
    """
    ids = (int(phase) * _ID_RADIX + int(source) - NONE) * _ID_RADIX + int(target) - NONE
    return ids * _AMOUNT_RADIX + int(amount) - NONE


@helper
def decode(code: int) -> tuple[int, int, int, int]:
    """The arguments of `encode`."""
    ids = code // _AMOUNT_RADIX
    phase = ids // (_ID_RADIX * _ID_RADIX)
    source = ids // _ID_RADIX % _ID_RADIX + NONE
    return phase, source, ids % _ID_RADIX + NONE, code % _AMOUNT_RADIX + NONE
