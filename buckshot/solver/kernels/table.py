"""The transposition table: a hash table in one flat array of words.

A hash selects a bucket of four entries. An entry holds the seats' words and the state's hash. Those
determine the shared word, because each round of hashing is a permutation, so a hit is never wrong.
The table starts small enough to stay in the processor's cache and doubles in place. At its memory
limit it evicts the entry of a bucket that took the fewest nodes to compute.

Two threads may use it without a lock. The hash is stored XORed with the result (Hyatt and Mann's
method), so an entry that is read while half written matches no state.
"""

from typing import NamedTuple

from buckshot.compiling.intrinsics import bit_length, prefetch, word_to_float, wrapping_multiply
from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import Layout, below, get, put
from buckshot.engine.moves import CHOSEN_MOVE_BITS
from buckshot.engine.state import SEAT_BITS, State
from buckshot.solver.kernels.context import Context

# The words of an entry. With over two seats, p3 and p4 are `work.extension_offset` words later.
_CHECK, _P1, _P2, _PAYLOAD = range(4)
_P3, _P4 = range(2)
ENTRY_WORDS = 4
BUCKET_ENTRIES = 4
BUCKET_WORDS = BUCKET_ENTRIES * ENTRY_WORDS
FIRST_BUCKETS = 128
CACHE_LINE_WORDS = 8

_HASH_MULTIPLIER = 0x9E3779B97F4A7C15 % 2**63  # from the golden ratio

_SEAT = below(SEAT_BITS)
_BEST_MOVE = Layout(SEAT_BITS).take(CHOSEN_MOVE_BITS)  # in the spare bits of p1's word
_spare_bits_of_p2 = Layout(SEAT_BITS)
_BOUND = _spare_bits_of_p2.take(2)
_COST = _spare_bits_of_p2.take(5)  # the logarithm of the number of nodes searched

# Whether an entry holds a lower bound, an upper bound or the exact value. Zero marks an unused one.
LOWER_BOUND, UPPER_BOUND, EXACT = 1, 2, 3
_ABSENT = -1
NOT_STORED = -1  # in place of a hash, for a state that is not to be stored


class Result(NamedTuple):
    """What is stored for a state. `payload` is its value's bits, or a set of tied moves."""

    payload: int
    bound: int  # 0 if the table has nothing
    best_move: int  # 0 if the mover had no choice
    nodes: int  # searched to compute it


@helper
def clear(context: Context) -> None:
    work = context.work
    work.buckets = min(FIRST_BUCKETS, work.bucket_limit)
    work.entries = 0
    for index in range(work.buckets * BUCKET_WORDS):
        context.table[index] = 0


@helper
def _mix(word: int) -> int:
    """Apply one round of hashing, which is a permutation of the words that are not negative."""
    product = wrapping_multiply(word, _HASH_MULTIPLIER)
    return product ^ (product >> 32)


@helper
def hash_of(state: State) -> int:
    others = _mix(_mix(state.p3) ^ state.p4) if state.p3 | state.p4 else 0
    return _mix(_mix(_mix(state.shared ^ others) ^ state.p2) ^ _mix(state.p1))


@helper
def _bucket_start(hashed: int, context: Context) -> int:
    return int((hashed & (context.work.buckets - 1)) * BUCKET_WORDS)


@helper
def prefetch_bucket(hashed: int, context: Context) -> None:
    """Start loading a bucket, which in a large table takes as long as searching a state."""
    start = _bucket_start(hashed, context)
    for line in range(0, BUCKET_WORDS, CACHE_LINE_WORDS):
        prefetch(context.table, start + line)


@helper
def _hash_at(entry: int, context: Context) -> int:
    table = context.table
    return int(table[entry + _CHECK] ^ table[entry + _P2] ^ table[entry + _PAYLOAD])


@helper
def _entry_with_hash(hashed: int, context: Context) -> int:
    """Return the entry with this hash, or _ABSENT. Comparing all avoids a mispredicted branch."""
    start, found = _bucket_start(hashed, context), _ABSENT
    for place in range(BUCKET_ENTRIES):
        entry = start + place * ENTRY_WORDS
        found = entry if _hash_at(entry, context) == hashed else found
    return found


@helper
def find(state: State, hashed: int, context: Context) -> Result:
    table, offset, nothing = context.table, context.work.extension_offset, Result(0, 0, 0, 0)
    if hashed == NOT_STORED or context.work.buckets == 0:
        return nothing
    entry = _entry_with_hash(hashed, context)
    if entry == _ABSENT:
        return nothing
    # Each word is read once and checked again, since another thread may have just replaced it.
    p1, p2, payload = table[entry + _P1], table[entry + _P2], table[entry + _PAYLOAD]
    differs = table[entry + _CHECK] ^ p2 ^ payload ^ hashed
    differs |= ((p1 ^ state.p1) | (p2 ^ state.p2)) & _SEAT
    if offset:
        extension = entry + offset
        differs |= (table[extension + _P3] ^ state.p3) | (table[extension + _P4] ^ state.p4)
    return nothing if differs else Result(payload, get(p2, _BOUND), get(p1, _BEST_MOVE), 0)


@routine
def _double(context: Context) -> None:
    """Double the table. An entry stays where it is, or moves to the same place in the new half."""
    work, table = context.work, context.table
    half = work.buckets * BUCKET_WORDS
    for entry in range(0, half, ENTRY_WORDS):
        moving = -int(_hash_at(entry, context) & work.buckets != 0)  # every bit, or none
        for word in range(ENTRY_WORDS):
            table[entry + half + word] = table[entry + word] & moving
            table[entry + word] &= ~moving
    if work.extension_offset:
        for index in range(work.extension_offset, work.extension_offset + half):
            table[index + half] = table[index]
    work.buckets *= 2


@helper
def grow_to(entries: int, context: Context) -> None:
    """Double the table, up to its limit, until it has this many entries, used or not."""
    work = context.work
    while work.buckets * BUCKET_ENTRIES < entries and 2 * work.buckets <= work.bucket_limit:
        _double(context)


@helper
def _cheapest_entry(hashed: int, context: Context) -> int:
    """Return an unused entry of the bucket, or else the one with the lowest cost."""
    start = cheapest = _bucket_start(hashed, context)
    least = context.table[start + _P2]
    for place in range(1, BUCKET_ENTRIES):
        entry = start + place * ENTRY_WORDS
        # Cost is the word's highest field, so comparing whole words compares it first.
        cheapest = entry if context.table[entry + _P2] < least else cheapest
        least = min(least, context.table[entry + _P2])
    return cheapest


@helper
def store(state: State, hashed: int, result: Result, context: Context) -> None:
    work, table = context.work, context.table
    if hashed == NOT_STORED or work.buckets == 0 or work.stopped:
        return
    grow_to(2 * work.entries, context)
    entry = _entry_with_hash(hashed, context)
    if entry == _ABSENT:
        entry = _cheapest_entry(hashed, context)
        work.entries += 1
    cost = min(bit_length(result.nodes), _COST.largest)
    p2 = put(put(state.p2, _BOUND, result.bound), _COST, cost)
    table[entry + _CHECK] = hashed ^ p2 ^ result.payload
    table[entry + _P1] = put(state.p1, _BEST_MOVE, result.best_move)
    table[entry + _P2], table[entry + _PAYLOAD] = p2, result.payload
    if work.extension_offset:
        extension = entry + work.extension_offset
        table[extension + _P3], table[extension + _P4] = state.p3, state.p4


@helper
def bound_of(value: float, alpha: float, beta: float) -> int:
    """Return the kind of bound that `value` is, if it came from a search in this window."""
    lower = LOWER_BOUND if value > alpha or value <= 0.0 else 0
    return lower | (UPPER_BOUND if value < beta or value >= 1.0 else 0)


@helper
def bounds_of(result: Result) -> tuple[float, float]:
    """Return the lower and upper bound on a state's value."""
    bound, value = result.bound, word_to_float(result.payload)
    return (value if bound & LOWER_BOUND else 0.0), (value if bound & UPPER_BOUND else 1.0)
