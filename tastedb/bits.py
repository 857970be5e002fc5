"""Sets of small numbers as the bits of 64-bit words, for kernels."""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

Words = NDArray[np.uint64]
NONE = np.uint64(0)
ONE = np.uint64(1)
ALL = ~NONE


@intrinsic
def popcount(typing_context: Any, word: Any) -> Any:
    """The number of bits that are set, in one instruction."""
    return types.int64(types.uint64), lambda _, builder, __, values: builder.ctpop(values[0])


@njit(cache=True, nogil=True)
def bit(member: int) -> np.uint64:
    """A member's place in its word, which is `member >> 6`."""
    return ONE << np.uint64(member & 63)


@njit(cache=True, nogil=True)
def lowest(words: Words) -> int:
    """The smallest member, or -1."""
    for at in range(len(words)):
        if words[at]:
            return 64 * at + popcount(~words[at] & (words[at] - ONE))
    return -1
