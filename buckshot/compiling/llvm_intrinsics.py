"""The LLVM instructions that numba emits for each function of `intrinsics`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_WORD = ir.IntType(64)
_DEFINED_AT_ZERO = ir.IntType(1)(0)


def _bit_length(builder: Any, word: Any) -> Any:
    return builder.sub(_WORD(64), builder.ctlz(word, _DEFINED_AT_ZERO))


def _wrapping_multiply(builder: Any, first: Any, second: Any) -> Any:
    return builder.and_(builder.mul(first, second), _WORD(2**63 - 1))


def _prefetch(builder: Any, pointer: Any, index: Any) -> Any:
    number, byte_pointer = ir.IntType(32), ir.IntType(8).as_pointer()
    signature = ir.FunctionType(ir.VoidType(), [byte_pointer, number, number, number])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    address = builder.bitcast(builder.gep(pointer, [index]), byte_pointer)
    for_reading, every_level, data_cache = number(0), number(3), number(1)
    builder.call(function, [address, for_reading, every_level, data_cache])
    return _WORD(0)


@intrinsic  # type: ignore[untyped-decorator]
def _sum_rows(_context: Any, matrix: Any, rows: Any, scales: Any, count: Any, out: Any) -> Any:
    width = out.nitems
    vector = ir.VectorType(ir.FloatType(), width)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        matrix, rows, scales, count, out = _operands(context, builder, signature.args, values)
        total = cgutils.alloca_once_value(builder, vector([0.0] * width))
        with cgutils.for_range(builder, count) as loop:
            start = builder.mul(builder.load(builder.gep(rows, [loop.index])), _WORD(width))
            row = builder.bitcast(builder.gep(matrix, [start]), vector.as_pointer())
            scale = builder.load(builder.gep(scales, [loop.index]))
            first_lane = builder.insert_element(vector(ir.Undefined), scale, _WORD(0))
            lanes = ir.VectorType(ir.IntType(32), width)([0] * width)
            every_lane = builder.shuffle_vector(first_lane, first_lane, lanes)
            term = builder.fmul(every_lane, builder.load(row, align=4))
            builder.store(builder.fadd(builder.load(total), term), total)
        builder.store(builder.load(total), builder.bitcast(out, vector.as_pointer()), align=4)
        return _WORD(0)

    return types.int64(matrix, rows, scales, types.int64, out), generate


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> Iterator[Any]:
    for kind, value in zip(kinds, values, strict=True):
        is_array = isinstance(kind, types.Array)
        yield context.make_array(kind)(context, builder, value).data if is_array else value


# Each one's result type, and a function that emits it. An array arrives as a pointer to its data.
_INTRINSICS: dict[str, tuple[Any, Callable[..., Any]]] = {
    "bit_count": (types.int64, lambda builder, word: builder.ctpop(word)),
    "lowest_bit": (types.int64, lambda builder, word: builder.cttz(word, _DEFINED_AT_ZERO)),
    "bit_length": (types.int64, _bit_length),
    "wrapping_multiply": (types.int64, _wrapping_multiply),
    "float_to_word": (types.int64, lambda builder, number: builder.bitcast(number, _WORD)),
    "word_to_float": (types.float64, lambda builder, word: builder.bitcast(word, ir.DoubleType())),
    "data_pointer": (types.CPointer(types.int64), lambda _builder, pointer: pointer),
    "prefetch": (types.int64, _prefetch),
}


def implementation_of(name: str) -> Callable[..., Any]:
    """Return what numba's `overload` needs to compile the intrinsic of this name."""
    if name == "sum_rows":
        return lambda *_: lambda m, rows, scales, count, out: _sum_rows(m, rows, scales, count, out)
    result, emit = _INTRINSICS[name]

    def define(*given: Any) -> Any:
        kinds = [types.int64 if isinstance(kind, types.Integer) else kind for kind in given]

        def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            return emit(builder, *_operands(context, builder, kinds, values))

        return result(*kinds), generate

    # numba reads the number of arguments from each signature, so they cannot be starred.
    unary = intrinsic(lambda _context, first: define(first))
    binary = intrinsic(lambda _context, first, second: define(first, second))

    def choose(*given: Any) -> Any:
        if len(given) == 1:
            return lambda first: unary(first)
        return lambda first, second: binary(first, second)

    return choose
