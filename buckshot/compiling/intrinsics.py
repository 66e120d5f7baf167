"""Machine operations that kernels need and Python lacks. `llvm_intrinsics` compiles them.

A word is a signed 64-bit integer. The bit operations take only words that are not negative.
"""

from __future__ import annotations

import struct
from typing import Any

from buckshot.compiling.jit import intrinsic


@intrinsic
def bit_count(word: int) -> int:
    return int(word).bit_count()


@intrinsic
def lowest_bit(word: int) -> int:
    """Return the index of the lowest bit that is set. The word must not be zero."""
    return int(word & -word).bit_length() - 1


@intrinsic
def bit_length(word: int) -> int:
    return int(word).bit_length()


@intrinsic
def wrapping_multiply(first: int, second: int) -> int:
    """Return the low 63 bits of the product."""
    return int(first) * int(second) % 2**63


@intrinsic
def float_to_word(number: float) -> int:
    """Return the word that has the same bits as a float."""
    return int(struct.unpack("q", struct.pack("d", number))[0])


@intrinsic
def word_to_float(word: int) -> float:
    """Return the float that has the same bits as a word."""
    return float(struct.unpack("d", struct.pack("q", word))[0])


@intrinsic
def data_pointer(words: Any) -> Any:
    """Return an array of words without its shape, so that a call passes one word and not seven."""
    return words


@intrinsic
def prefetch(pointer: Any, index: int) -> int:
    """Hint that `pointer[index]` will be read soon, and return 0. It takes a `data_pointer`."""
    return 0


@intrinsic
def sum_rows(matrix: Any, rows: Any, scales: Any, count: int, out: Any) -> int:
    """Set `out` to the sum of `scales[i] * matrix[rows[i]]` for i below `count`, and return 0.

    The arrays are fields of records, so that the compiled code knows the length of a row and keeps
    the sum in vector registers. `rows` holds words, the others hold float32, and `count` is not 0.
    """
    out[:] = (scales[:count, None] * matrix[rows[:count]]).sum(axis=0)
    return 0
