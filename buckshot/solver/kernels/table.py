"""The transposition table: buckets of entries in one flat array of words.

An entry holds the whole state, so a hit is never wrong. The table starts small enough to stay in
the processor's cache and doubles in place. At its memory cap it evicts what was cheapest to find.
"""

from typing import NamedTuple

from buckshot.engine.bits import (
    Layout,
    below,
    bit_length,
    get,
    prefetch,
    put,
    scramble,
    word_to_float,
)
from buckshot.engine.jit import helper, routine
from buckshot.engine.moves import CHOSEN_MOVE_BITS
from buckshot.engine.state import SEAT_BITS, State
from buckshot.solver.kernels.context import KEY_BITS, Context

# The words of an entry. Tables of two seats stop before the last two.
_SHARED, _P1, _P2, _PAYLOAD, _P3, _P4 = range(6)
NARROW_ENTRY, WIDE_ENTRY = 4, 6
BUCKET_ENTRIES = 4
FIRST_BUCKETS = 128
CACHE_LINE_WORDS = 8

_shared = Layout(KEY_BITS)
HOLDS_TIES = _shared.take(1)  # part of the key: the payload is a set of moves, not a value
_KEY = below(_shared.used)
_BOUND = _shared.take(2)
_EFFORT = _shared.take(5)  # the logarithm of the nodes that it took

_p1 = Layout(SEAT_BITS)
_BEST_MOVE = _p1.take(CHOSEN_MOVE_BITS)
_SEAT = below(SEAT_BITS)

# An entry is at least its value, at most it, or both. Zero marks an unused one.
AT_LEAST, AT_MOST, EXACTLY = 1, 2, 3
ABSENT = -1
UNLISTED = -1  # in place of a hash, for a state that is not worth an entry


class Result(NamedTuple):
    payload: int
    bound: int
    best_move: int  # 0 if the mover had no choice
    nodes: int  # that it took to find


@helper
def clear(context: Context) -> None:
    work = context.work
    work.buckets = min(FIRST_BUCKETS, work.bucket_limit)
    work.entries = 0
    for index in range(work.buckets * BUCKET_ENTRIES * work.entry_words):
        context.table[index] = 0


@helper
def hash_of(state: State) -> int:
    others = scramble(scramble(state.p3) ^ state.p4) if state.p3 | state.p4 else 0
    return scramble(scramble(scramble(state.p1 ^ others) ^ state.p2) ^ state.shared)


@helper
def _bucket_start(hashed: int, context: Context) -> int:
    return int((hashed & (context.work.buckets - 1)) * BUCKET_ENTRIES * context.work.entry_words)


@helper
def fetch_early(hashed: int, context: Context) -> None:
    """Start loading a bucket. Waiting for memory is most of a large search's time."""
    start = _bucket_start(hashed, context)
    for line in range(0, BUCKET_ENTRIES * NARROW_ENTRY, CACHE_LINE_WORDS):
        prefetch(context.table[start + line :])


@helper
def _state_at(entry: int, context: Context) -> State:
    table, wide = context.table, context.work.entry_words == WIDE_ENTRY
    return State(
        table[entry + _P1] & _SEAT,
        table[entry + _P2],
        table[entry + _P3] if wide else 0,
        table[entry + _P4] if wide else 0,
        table[entry + _SHARED] & _KEY,
    )


@helper
def _is_entry_of(entry: int, state: State, context: Context) -> bool:
    table = context.table
    differs = (table[entry + _SHARED] & _KEY) ^ state.shared
    differs |= ((table[entry + _P1] & _SEAT) ^ state.p1) | (table[entry + _P2] ^ state.p2)
    if context.work.entry_words == WIDE_ENTRY:
        differs |= (table[entry + _P3] ^ state.p3) | (table[entry + _P4] ^ state.p4)
    return bool(differs == 0)


@helper
def find(state: State, hashed: int, context: Context) -> int:
    """The index of the state's entry, or ABSENT."""
    if hashed == UNLISTED or context.work.buckets == 0:
        return ABSENT
    entry = _bucket_start(hashed, context)
    for _ in range(BUCKET_ENTRIES):
        if _is_entry_of(entry, state, context):
            return entry
        entry += context.work.entry_words
    return ABSENT


@helper
def best_move_at(entry: int, context: Context) -> int:
    return get(context.table[entry + _P1], _BEST_MOVE)


@helper
def payload_at(entry: int, context: Context) -> int:
    return int(context.table[entry + _PAYLOAD])


@routine
def _double(context: Context) -> None:
    """Each entry stays in its bucket, or moves to the same place in the new half."""
    work, table = context.work, context.table
    half = work.buckets * BUCKET_ENTRIES * work.entry_words
    for entry in range(0, half, work.entry_words):
        moves = hash_of(_state_at(entry, context)) & work.buckets != 0
        for index in range(entry, entry + work.entry_words):
            word = table[index]
            table[index + half] = word if moves else 0
            table[index] = 0 if moves else word
    work.buckets *= 2


@helper
def _entry_to_write(state: State, hashed: int, context: Context) -> int:
    """The state's own entry, or else an unused one, or else the one that took the least effort."""
    entry = cheapest = _bucket_start(hashed, context)
    least = context.table[entry + _SHARED]
    for _ in range(BUCKET_ENTRIES):
        if _is_entry_of(entry, state, context):
            return entry
        # Effort is the word's highest field, so comparing whole words compares it first.
        if context.table[entry + _SHARED] < least:
            cheapest, least = entry, context.table[entry + _SHARED]
        entry += context.work.entry_words
    context.work.entries += 1
    return cheapest


@routine
def store(state: State, hashed: int, result: Result, context: Context) -> None:
    work, table = context.work, context.table
    if hashed == UNLISTED or work.buckets == 0 or work.stopped:
        return
    half_full = 2 * work.entries > work.buckets * BUCKET_ENTRIES
    if half_full and 2 * work.buckets <= work.bucket_limit:
        _double(context)
    effort = min(bit_length(result.nodes), _EFFORT.largest)
    entry = _entry_to_write(state, hashed, context)
    table[entry + _SHARED] = put(put(state.shared, _BOUND, result.bound), _EFFORT, effort)
    table[entry + _P1], table[entry + _P2] = put(state.p1, _BEST_MOVE, result.best_move), state.p2
    table[entry + _PAYLOAD] = result.payload
    if work.entry_words == WIDE_ENTRY:
        table[entry + _P3], table[entry + _P4] = state.p3, state.p4


@helper
def bound_of(value: float, alpha: float, beta: float) -> int:
    """What a search in the window from `alpha` to `beta` has proved by returning `value`."""
    at_least = AT_LEAST if value > alpha or value <= 0.0 else 0
    return at_least | (AT_MOST if value < beta or value >= 1.0 else 0)


@helper
def bounds_at(entry: int, context: Context) -> tuple[float, float]:
    """The least and the most that an entry's value can be."""
    bound, value = (
        get(context.table[entry + _SHARED], _BOUND),
        word_to_float(payload_at(entry, context)),
    )
    return (value if bound & AT_LEAST else 0.0), (value if bound & AT_MOST else 1.0)
