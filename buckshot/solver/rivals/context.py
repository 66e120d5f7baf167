"""The records that the kernels of the rivals' search share, and its table of searched states."""

from typing import Any, NamedTuple

import numpy as np

from buckshot.compiling.jit import helper
from buckshot.engine.bits import Layout, put
from buckshot.engine.constants import Constants
from buckshot.engine.moves import MAX_MOVES
from buckshot.engine.state import MAX_SEATS, SHARED_BITS, State
from buckshot.solver.kernels.table import hash_of
from buckshot.solver.rivals.features import MOST_FEATURES

HIDDEN_UNITS = (256, 64, 32)
LARGEST_TABLE = 2**18
# A search stops, as at its node limit, if it nests more deeply than this.
MOST_DEPTH = 400

# What an entry of the table answers. It is kept in the state's shared word, as part of the key.
_QUESTION = Layout(SHARED_BITS).take(9)


class Chances(NamedTuple):
    """Each seat's chance of winning the round."""

    p1: float
    p2: float
    p3: float
    p4: float


NO_CHANCES = Chances(0.0, 0.0, 0.0, 0.0)

_WIDEST = max(MOST_FEATURES, *HIDDEN_UNITS) + 1
WORK_FIELDS: list[Any] = [
    ("nodes", np.int64),
    ("node_limit", np.int64),
    ("stopped", np.int64),
    ("met_network", np.int64),
    ("met_reload", np.int64),
    ("marked", np.int64),  # see `list_features`
    ("depth", np.int64),
    ("table_size", np.int64),  # a power of two
    ("order", np.int64, MAX_SEATS),
    ("by_seat", np.float64, MAX_SEATS),
    ("rows", np.int64, _WIDEST),  # a layer's inputs that are not zero
    ("scales", np.float32, _WIDEST),  # and their values
    ("first", np.float32, HIDDEN_UNITS[0]),
    ("second", np.float32, HIDDEN_UNITS[1]),
    ("third", np.float32, HIDDEN_UNITS[2]),
    ("outputs", np.float32, MAX_SEATS),
    ("moves", np.int64, (MOST_DEPTH, MAX_MOVES)),
    ("scores", np.float64, (MOST_DEPTH, MAX_MOVES)),
    # The table. A slot is empty while its key is 0. A new entry replaces whatever is in its slot.
    ("keys", np.int64, LARGEST_TABLE),
    ("words", np.int64, (LARGEST_TABLE, MAX_SEATS + 1)),  # the seats' words, and a set of moves
    ("chances", np.float64, (LARGEST_TABLE, MAX_SEATS)),
]


class Context(NamedTuple):
    """Everything but the state that a function of the search needs."""

    rules: Constants
    network: Any  # a record of `network.NETWORK_FIELDS`
    work: Any  # a record of `WORK_FIELDS`


@helper
def chance_of(chances: Chances, seat: int) -> float:
    first_pair = chances.p1 if seat == 0 else chances.p2
    second_pair = chances.p3 if seat == 2 else chances.p4
    return first_pair if seat < 2 else second_pair


@helper
def won_by(seat: int) -> Chances:
    return Chances(1.0 * (seat == 0), 1.0 * (seat == 1), 1.0 * (seat == 2), 1.0 * (seat == 3))


@helper
def add_scaled(total: Chances, scale: float, more: Chances) -> Chances:
    return Chances(
        total.p1 + scale * more.p1,
        total.p2 + scale * more.p2,
        total.p3 + scale * more.p3,
        total.p4 + scale * more.p4,
    )


@helper
def write_chances(out: Any, row: int, chances: Chances) -> None:
    out[row, 0], out[row, 1], out[row, 2], out[row, 3] = chances


@helper
def key_of(state: State, question: int) -> State:
    """Return the table's key for a question about a state. Questions count from 0."""
    return State(state.p1, state.p2, state.p3, state.p4, put(state.shared, _QUESTION, question + 1))


@helper
def slot_of(key: State, work: Any) -> int:
    return int(hash_of(key) & (work.table_size - 1))


@helper
def is_stored(key: State, slot: int, work: Any) -> bool:
    if work.keys[slot] != key.shared:
        return False
    words = work.words
    first_pair = (words[slot, 0] ^ key.p1) | (words[slot, 1] ^ key.p2)
    return bool(first_pair | (words[slot, 2] ^ key.p3) | (words[slot, 3] ^ key.p4) == 0)


@helper
def stored(slot: int, work: Any) -> tuple[Chances, int]:
    chances = work.chances
    found = Chances(chances[slot, 0], chances[slot, 1], chances[slot, 2], chances[slot, 3])
    return found, work.words[slot, MAX_SEATS]


@helper
def store(key: State, slot: int, chances: Chances, moves: int, work: Any) -> None:
    if not work.stopped:
        words = work.words
        words[slot, 0], words[slot, 1], words[slot, 2], words[slot, 3], work.keys[slot] = key
        words[slot, MAX_SEATS] = moves
        write_chances(work.chances, slot, chances)


@helper
def must_stop(work: Any) -> bool:
    """Count a node, and return whether the search has met its limit of nodes or of depth."""
    work.nodes += 1
    work.stopped |= int(work.nodes > work.node_limit or work.depth == MOST_DEPTH)
    return bool(work.stopped)
