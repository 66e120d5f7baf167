"""How the kernels represent a state, the rules and an action as integers."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling.jit import helper

# A state and the rules are each a two-dimensional array, whose rows are named below.
StateArray = NDArray[np.int32]
RulesArray = NDArray[np.int32]
# Legal actions, run-length encoded as (first code, length): moving 1 to 500 troops is one row.
Runs = NDArray[np.int64]

MAX_SEATS = 8
MAX_TERRITORIES = 250
MAX_TROOPS = 10**9
MAX_SETS = 100_000
WILD_CARDS = 2
# A legal game needs at most 11: a player's own five, and six from an eliminated player.
HAND_SLOTS = 16

NONE = -1
# The id of a card that the viewer cannot see.
HIDDEN = -1
# The picture number of a wild card.
WILD = -1

CLAIM, SET_UP, TRADE, PLACE, ATTACK, OCCUPY, FORTIFY, OVER = range(8)

# A state's rows. Seat s's hand is row HANDS + s.
TURN, OWNERS, TROOPS, RESERVES, HAND_SIZES, CARD_LANDS, CARD_PICTURES, IN_DECK, HANDS = range(9)
# The columns of TURN.
PHASE, MOVER, SEATS, CARDS, SETS_TRADED, LAST_SOURCE, LAST_TARGET, CONQUERED, BONUS_TAKEN = range(9)

# The rules' rows. Territory t's neighbours are row NEIGHBOURS + t.
SETTINGS, CONTINENT_OF, CONTINENT_BONUSES, SET_VALUES, DEGREES, NEIGHBOURS = range(6)
# The columns of SETTINGS.
TERRITORIES, CONTINENTS, LISTED_SETS, SET_INCREMENT, REAL_DECK, BONUS_CAP, EXTRA_TRADE = range(7)

FIRST_CODE, LENGTH = 0, 1

_ID_RADIX = 256
_AMOUNT_RADIX = 2**32


@helper
def encode(phase: int, source: int, target: int, amount: int) -> int:
    """Encode an action as one integer. For a trade, the last three arguments are its cards.

    The amount is the lowest digit, so that moves which differ only in size have consecutive codes.
    """
    ids = (int(phase) * _ID_RADIX + int(source) - NONE) * _ID_RADIX + int(target) - NONE
    return ids * _AMOUNT_RADIX + int(amount) - NONE


@helper
def decode(code: int) -> tuple[int, int, int, int]:
    """Return the arguments that `encode` was given."""
    ids = code // _AMOUNT_RADIX
    phase = ids // (_ID_RADIX * _ID_RADIX)
    source = ids // _ID_RADIX % _ID_RADIX + NONE
    return phase, source, ids % _ID_RADIX + NONE, code % _AMOUNT_RADIX + NONE
