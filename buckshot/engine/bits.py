"""Named bit fields, small sets as masks, and the machine operations that Python lacks."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from buckshot.compiling.jit import Function, helper


class Field(NamedTuple):
    """A run of bits in a word: where it starts, and its largest value."""

    shift: int
    largest: int


class Layout:
    """Hands out the bits of one word, lowest first. The sign bit is never used."""

    def __init__(self, used: int = 0) -> None:
        self.used = used

    def take(self, width: int) -> Field:
        field = Field(self.used, 2**width - 1)
        self.used += width
        assert self.used < 64, "the word is full"
        return field


@helper
def get(word: int, field: Field) -> int:
    return (word >> field.shift) & field.largest


@helper
def put(word: int, field: Field, value: int) -> int:
    return (word & ~(field.largest << field.shift)) | (value << field.shift)


@helper
def only(member: int) -> int:
    """The set that holds just `member`."""
    return 1 << member


@helper
def below(count: int) -> int:
    """The set 0 to `count` - 1."""
    return (1 << count) - 1


@helper
def contains(members: int, member: int) -> bool:
    return (members >> member) & 1 != 0


@helper
def without_lowest(members: int) -> int:
    return members & (members - 1)


@helper
def advanced(members: int) -> int:
    """Every member one lower, and 0 dropped."""
    return members >> 1


_LEAN = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}


def _native(result: Any, emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """In kernels, replace a one-argument Python function with the LLVM that `emit` builds."""

    def define(_typing_context: Any, argument: Any) -> Any:
        argument = types.int64 if isinstance(argument, types.Integer) else argument

        def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            if isinstance(argument, types.Array):
                return emit(builder, context.make_array(argument)(context, builder, values[0]).data)
            return emit(builder, values[0])

        return result(argument), generate

    operation = intrinsic(define)

    def register(function: Function) -> Function:
        overload(function, _LEAN, strict=False)(lambda value: lambda value: operation(value))
        return function

    return register


_WORD = ir.IntType(64)
_GOLDEN = 0x9E3779B97F4A7C15


@_native(types.int64, lambda builder, word: builder.ctpop(word))
def size_of(members: int) -> int:
    return int(members).bit_count()


@_native(types.int64, lambda builder, word: builder.cttz(word, ir.IntType(1)(0)))
def lowest(members: int) -> int:
    """The smallest member of a set that is not empty."""
    return int(members & -members).bit_length() - 1


@_native(
    types.int64, lambda builder, word: builder.sub(_WORD(64), builder.ctlz(word, ir.IntType(1)(0)))
)
def bit_length(number: int) -> int:
    return int(number).bit_length()


def _emit_scramble(builder: Any, word: Any) -> Any:
    product = builder.and_(builder.mul(word, _WORD(_GOLDEN)), _WORD(2**63 - 1))
    return builder.xor(product, builder.lshr(product, _WORD(32)))


@_native(types.int64, _emit_scramble)
def scramble(word: int) -> int:
    """One round of hashing: a permutation of the words that are not negative."""
    product = int(word) * _GOLDEN % 2**63
    return product ^ product // 2**32


@_native(types.int64, lambda builder, number: builder.bitcast(number, _WORD))
def float_to_word(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


@_native(types.float64, lambda builder, word: builder.bitcast(word, ir.DoubleType()))
def word_to_float(word: int) -> float:
    return float(struct.unpack("d", struct.pack("q", word))[0])


@_native(types.int64, lambda builder, address: builder.load_atomic(address, "monotonic", 8))
def read_shared(cell: Any) -> int:
    """Read `cell[0]`, which another thread writes. A plain read may be hoisted out of its loop."""
    return int(cell[0])


@_native(types.CPointer(types.int64), lambda _builder, address: address)
def bare(words: Any) -> Any:
    """An array without its shape, so that a call passes one word for it and not seven."""
    return words


def _define_prefetch(_typing_context: Any, words: Any, index: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        number, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        signature = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        address = builder.bitcast(builder.gep(values[0], [values[1]]), pointer)
        reading, every_level, data_cache = number(0), number(3), number(1)
        builder.call(function, [address, reading, every_level, data_cache])
        return _WORD(0)

    return types.int64(words, index), generate


def prefetch(words: Any, index: int) -> int:
    """Hint that this one of the `bare` words will be read soon."""
    return 0


_prefetch = intrinsic(_define_prefetch)
overload(prefetch, _LEAN, strict=False)(
    lambda words, index: lambda words, index: _prefetch(words, index)
)
