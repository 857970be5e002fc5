"""Vectors of 16 floats or integers of four bytes, a cache line, for loops that numba leaves scalar.

A vector takes `+`, `-`, `min` and `max`, lane by lane. A comparison gives a word with a bit for
each lane. LLVM maps all of it to whatever registers the CPU has. Arrays are C-contiguous, places in
them are flat, and no bound is checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import lower_builtin, models, register_jitable, register_model, type_callable

from tastedb.arrays.bits import intrinsic
from tastedb.arrays.dtypes import Array

LANES = 16
WORD, FLAGS = ir.IntType(64), ir.VectorType(ir.IntType(1), LANES)


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.is_float = dtype, dtype == types.float32
        self.llvm = ir.VectorType(ir.FloatType() if self.is_float else cgutils.int32_t, LANES)
        super().__init__(f"Vector({dtype})")


FLOATS, INTS = Vector(types.float32), Vector(types.int32)
register_model(Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))


@register_jitable
def padded(count: int) -> int:
    return (count + LANES - 1) // LANES * LANES


@register_jitable
def aligned(rows: int, columns: int, dtype: Any) -> Array:
    """As `np.empty`, but starting on a cache line. Also for use outside kernels."""
    room = np.empty(rows * columns + LANES, dtype)
    skipped = -np.int64(room.ctypes.data // 4) % LANES
    return room[skipped : skipped + rows * columns].reshape(rows, columns)


@intrinsic
def load(typing_context: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return _vector_in(array)(array, types.int64), generate


@intrinsic
def store(typing_context: Any, array: Any, at: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.int64, _vector_in(array)), generate


@register_jitable
def add_to(array: Array, at: int, vector: Any) -> None:
    store(array, at, load(array, at) + vector)


@intrinsic
def splat(typing_context: Any, value: Any) -> Any:
    """`value` in every lane."""
    kind = FLOATS if isinstance(value, types.Float) else INTS

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(kind.llvm(None), values[0], cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, INTS.llvm(None))

    return kind(kind.dtype), generate


@intrinsic
def where(typing_context: Any, bits: Any, ours: Any, theirs: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = builder.bitcast(builder.trunc(values[0], ir.IntType(LANES)), FLAGS)
        return builder.select(flags, *values[1:])

    return ours(types.uint64, ours, ours), generate


@intrinsic
def add_product(typing_context: Any, total: Any, one: Any, other: Any) -> Any:
    """`total + one * other` for floats, in one instruction where there is one."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "fmuladd.v16f32", FLOATS.llvm, *values[1:], values[0])

    return FLOATS(FLOATS, FLOATS, FLOATS), generate


@intrinsic
def scaled_root(typing_context: Any, squares: Any, scale: Any) -> Any:
    """`int(sqrt(squares) * scale)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        roots = _call(builder, "sqrt.v16f32", FLOATS.llvm, values[0])
        return builder.fptosi(builder.fmul(roots, values[1]), INTS.llvm)

    return INTS(FLOATS, FLOATS), generate


@intrinsic
def lane_sum(typing_context: Any, floats: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total = _call(
            builder, "vector.reduce.fadd.v16f32", ir.FloatType(), ir.FloatType()(-0.0), *values
        )
        total.fastmath.add("reassoc")  # or the lanes would be added one by one
        return total

    return types.float32(FLOATS), generate


def _reduction(name: str) -> Callable[[Any], int]:
    def typed(typing_context: Any, vector: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return _call(builder, f"vector.reduce.{name}.v16i32", cgutils.int32_t, *values)

        return types.int32(INTS), generate

    return intrinsic(typed)


least_lane, greatest_lane = _reduction("smin"), _reduction("smax")


def _vector_in(array: Any) -> Vector:
    if array.layout != "C":
        raise TypingError("Vectors are only for C-contiguous arrays.")
    return {types.float32: FLOATS, types.int32: INTS}[array.dtype]


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), _vector_in(kind).llvm.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, arguments)


def _define(function: Callable[..., Any], operation: str) -> None:
    """`operation` is an instruction or a comparison. `min` and `max` choose by the comparison."""
    is_choice = function in (min, max)

    def result(one: Any, other: Any) -> Any:
        if isinstance(one, Vector) and one == other:
            return one if is_choice or operation.isalpha() else types.uint64
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_float = signature.args[0].is_float
        if operation.isalpha():
            return getattr(builder, f"f{operation}" if is_float else operation)(*values)
        flags = (builder.fcmp_ordered if is_float else builder.icmp_signed)(operation, *values)
        if is_choice:
            return builder.select(flags, *values)
        return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), WORD)

    type_callable(function)(lambda context: result)
    lower_builtin(function, Vector, Vector)(generate)


OPERATIONS: dict[Callable[..., Any], str] = {
    operator.add: "add",
    operator.iadd: "add",
    operator.sub: "sub",
    operator.lt: "<",
    operator.le: "<=",
    operator.ge: ">=",
    operator.eq: "==",
    operator.ne: "!=",
    min: "<",
    max: ">",
}
for _entry in OPERATIONS.items():
    _define(*_entry)
