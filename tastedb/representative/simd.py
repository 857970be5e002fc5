"""Two innermost loops, on vectors of 16 floats: a cache line. numba would make both scalar.

LLVM maps the vectors to whatever registers the CPU has. Arrays are C-contiguous and unchecked.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from tastedb.arrays.bits import intrinsic
from tastedb.arrays.dtypes import Floats

LANES = 16
GROUP = 4
VECTOR = ir.VectorType(ir.FloatType(), LANES)


def aligned_zeros(rows: int) -> Floats:
    """With LANES columns, and each row in one cache line."""
    room = np.zeros((rows + 1) * LANES, np.float32)
    skipped = -room.ctypes.data // 4 % LANES
    return room[skipped : skipped + rows * LANES].reshape(rows, LANES)


@intrinsic
def add_row(typing_context: Any, target: Any, row: Any, source: Any, other: Any) -> Any:
    """`target[row] += source[other]`, for arrays with LANES columns."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        ours, theirs = (
            _vector_at(builder, _data(context, builder, signature, values, at), values[at + 1])
            for at in (0, 2)
        )
        total = builder.fadd(builder.load(ours, align=4), builder.load(theirs, align=4))
        builder.store(total, ours, align=4)

    return types.void(target, types.int64, source, types.int64), generate


@intrinsic
def compare(typing_context: Any, queries: Any, bounds: Any, panels: Any, at: Any, out: Any) -> Any:
    """Compare GROUP queries with the LANES points of `panels[at]`.

    A point is its coordinates and then half its squared length. `queries` has a row for each, and
    a panel a column. `out[query, lane]` gets half of their squared distance. Gives a mask with bit
    `LANES * query + lane` set where that is at most `bounds[query]`.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        asking, limits, points, halves = (
            _data(context, builder, signature, values, place) for place in (0, 1, 2, 4)
        )
        shape = context.make_array(signature.args[0])(context, builder, values[0]).shape
        width = builder.extract_value(shape, 1)
        whole, first = width.type, builder.mul(values[3], width)
        last = builder.sub(width, whole(1))
        kind = ir.FunctionType(VECTOR, [VECTOR] * 3)
        add_product = cgutils.get_or_insert_function(builder.module, kind, "llvm.fmuladd.v16f32")

        def of_panel(axis: Any) -> Any:
            return builder.load(_vector_at(builder, points, builder.add(first, axis)), align=4)

        def of_query(query: int, axis: Any) -> Any:
            return _broadcast(builder, asking, builder.add(builder.mul(whole(query), width), axis))

        sums = [cgutils.alloca_once_value(builder, VECTOR(None)) for _ in range(GROUP)]
        with cgutils.for_range(builder, last) as loop:
            lanes = of_panel(loop.index)
            for query, total in enumerate(sums):
                terms = of_query(query, loop.index), lanes, builder.load(total)
                builder.store(builder.call(add_product, terms), total)
        mask = whole(0)
        for query, total in enumerate(sums):
            both = builder.fadd(of_query(query, last), of_panel(last))
            half_square = builder.fsub(both, builder.load(total))
            builder.store(half_square, _vector_at(builder, halves, whole(query)), align=4)
            bound = _broadcast(builder, limits, whole(query))
            bits = builder.bitcast(
                builder.fcmp_ordered("<=", half_square, bound), ir.IntType(LANES)
            )
            mask = builder.or_(mask, builder.shl(builder.zext(bits, whole), whole(LANES * query)))
        return mask

    return types.uint64(queries, bounds, panels, types.int64, out), generate


def _data(context: Any, builder: Any, signature: Any, values: Any, at: int) -> Any:
    return context.make_array(signature.args[at])(context, builder, values[at]).data


def _vector_at(builder: Any, data: Any, row: Any) -> Any:
    return builder.gep(builder.bitcast(data, VECTOR.as_pointer()), [row])


def _broadcast(builder: Any, data: Any, at: Any) -> Any:
    zeros = ir.VectorType(cgutils.int32_t, LANES)(None)
    value = builder.load(builder.gep(data, [at]))
    first = builder.insert_element(VECTOR(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, zeros)
