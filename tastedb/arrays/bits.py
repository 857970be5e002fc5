"""Sets of small numbers as the bits of 64-bit words, for kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import register_jitable

from tastedb.arrays.dtypes import Ints, Words

NONE = np.uint64(0)
ONE = np.uint64(1)
ALL = ~NONE

# numba's own annotation keeps the typing context, which callers do not pass.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


@intrinsic
def popcount(typing_context: Any, word: Any) -> Any:
    """The number of bits that are set, in one instruction."""
    return types.int64(types.uint64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic
def prefetch(typing_context: Any, array: Any, at: Any) -> Any:
    """Start loading `array[at]` into the cache. A place outside the array does no harm."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to read, to keep near, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *flags])

    return types.void(array, types.int64), generate


@register_jitable
def first_bit(word: np.uint64) -> int:
    """The place of the lowest bit that is set."""
    return popcount(~word & (word - ONE))


@register_jitable
def prefetch_span(array: Any, start: Any, stop: Any) -> None:
    """As `prefetch`, for a stretch of an array whose elements have four bytes."""
    for at in range(np.int64(start), np.int64(stop), 16):
        prefetch(array, at)


@register_jitable
def prefetch_row(rows: Any, row: int) -> None:
    prefetch_span(rows, rows.shape[1] * np.int64(row), rows.shape[1] * (np.int64(row) + 1))


@register_jitable
def bit(member: int) -> np.uint64:
    """A member's place in its word, which is `member >> 6`."""
    return ONE << np.uint64(member & 63)


@register_jitable
def lowest(words: Words) -> int:
    """The smallest member, or -1."""
    for at in range(len(words)):
        if words[at]:
            return 64 * at + first_bit(words[at])
    return -1


@register_jitable
def members_among(words: Words, values: Ints, first: int, stop: Any) -> np.uint64:
    """A bit for each of the at most 64 `values` from `first` to `stop`, set if it is a member."""
    found = NONE
    for at in range(stop - 1, first - 1, -1):
        value = np.uint32(values[np.uint64(at)])
        found = found + found + (words[value >> np.uint32(6)] >> np.uint64(value & 63) & ONE)
    return found


@register_jitable
def keep_members(words: Words, values: Ints, kept: Ints) -> int:
    """Lists the members among `values` in `kept`, which may be `values`. Gives their number.

    Testing comes before storing, since a store whose place depends on a load holds up later loads.
    """
    count = 0
    for first in range(0, len(values), 64):
        found = members_among(words, values, first, min(first + 64, len(values)))
        while found:
            kept[np.uint64(count)] = values[np.uint64(first + first_bit(found))]
            count, found = count + 1, found & (found - ONE)
    return count
