"""The transposition table: buckets of entries in one flat array of words.

An entry holds the whole state, so a hit is never wrong. The table starts small enough to stay in
the processor's cache and doubles in place. At its memory cap it evicts what was cheapest to find.
"""

from buckshot.engine.bits import Layout, below, get, put, scramble
from buckshot.engine.jit import helper
from buckshot.engine.state import State
from buckshot.solver.kernels.context import KEY_BITS, Context

# The words of an entry. Tables of two seats stop before the last two.
_SHARED, _P1, _P2, _PAYLOAD, _P3, _P4 = range(6)
NARROW_ENTRY, WIDE_ENTRY = 4, 6
BUCKET_ENTRIES = 4
FIRST_BUCKETS = 128

_shared = Layout(KEY_BITS)
HOLDS_TIES = _shared.take(1)  # part of the key: the payload is a set of moves, not a value
_KEY = below(_shared.used)
BOUND = _shared.take(2)
BEST_MOVE = _shared.take(7)  # its index among the legal moves
_EFFORT = _shared.take(5)  # the logarithm of the nodes that it took

# An entry is at least its value, at most it, or both. Zero marks an unused one.
AT_LEAST, AT_MOST, EXACTLY = 1, 2, 3
ABSENT = -1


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
def _state_at(entry: int, context: Context) -> State:
    table, wide = context.table, context.work.entry_words == WIDE_ENTRY
    return State(
        table[entry + _P1],
        table[entry + _P2],
        table[entry + _P3] if wide else 0,
        table[entry + _P4] if wide else 0,
        table[entry + _SHARED] & _KEY,
    )


@helper
def _is_entry_of(entry: int, state: State, context: Context) -> bool:
    table = context.table
    differs = (table[entry + _SHARED] & _KEY) ^ state.shared
    differs |= (table[entry + _P1] ^ state.p1) | (table[entry + _P2] ^ state.p2)
    if context.work.entry_words == WIDE_ENTRY:
        differs |= (table[entry + _P3] ^ state.p3) | (table[entry + _P4] ^ state.p4)
    return bool(differs == 0)


@helper
def find(state: State, hashed: int, context: Context) -> int:
    """The index of the state's entry, or ABSENT."""
    if context.work.buckets == 0:
        return ABSENT
    entry = _bucket_start(hashed, context)
    for _ in range(BUCKET_ENTRIES):
        if _is_entry_of(entry, state, context):
            return entry
        entry += context.work.entry_words
    return ABSENT


@helper
def details_at(entry: int, context: Context) -> int:
    """The word that holds an entry's BOUND and BEST_MOVE."""
    return int(context.table[entry + _SHARED])


@helper
def payload_at(entry: int, context: Context) -> int:
    return int(context.table[entry + _PAYLOAD])


@helper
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
    lowest_details = details_at(entry, context)
    for _ in range(BUCKET_ENTRIES):
        if _is_entry_of(entry, state, context):
            return entry
        # Effort is the word's highest field, so comparing whole words compares it first.
        if details_at(entry, context) < lowest_details:
            cheapest, lowest_details = entry, details_at(entry, context)
        entry += context.work.entry_words
    context.work.entries += 1
    return cheapest


@helper
def store(
    state: State, hashed: int, payload: int, details: int, nodes: int, context: Context
) -> None:
    """Remember a result that took `nodes` to find. `details` holds its BOUND and BEST_MOVE."""
    work, table = context.work, context.table
    if work.buckets == 0 or work.stopped:
        return
    half_full = 2 * work.entries > work.buckets * BUCKET_ENTRIES
    if half_full and 2 * work.buckets <= work.bucket_limit:
        _double(context)
    effort = 0
    while nodes > 1 and effort < _EFFORT.largest:
        nodes, effort = nodes // 2, effort + 1
    entry = _entry_to_write(state, hashed, context)
    table[entry + _SHARED] = put(state.shared | details, _EFFORT, effort)
    table[entry + _P1], table[entry + _P2] = state.p1, state.p2
    table[entry + _PAYLOAD] = payload
    if work.entry_words == WIDE_ENTRY:
        table[entry + _P3], table[entry + _P4] = state.p3, state.p4


@helper
def bound_of(value: float, alpha: float, beta: float) -> int:
    """What a search in the window from `alpha` to `beta` has proved by returning `value`."""
    at_least = AT_LEAST if value > alpha or value <= 0.0 else 0
    return at_least | (AT_MOST if value < beta or value >= 1.0 else 0)


@helper
def settles(details: int, value: float, alpha: float, beta: float) -> bool:
    """Whether a stored value answers a search in this window."""
    bound = get(details, BOUND)
    if bound == AT_MOST:
        return value <= alpha
    return bound == EXACTLY or (bound == AT_LEAST and value >= beta)
