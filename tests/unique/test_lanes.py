import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numba import njit
from numba.core.errors import TypingError

from tastedb.arrays import lanes
from tastedb.arrays.bits import keep_members
from tastedb.arrays.kernels import borrowed
from tastedb.arrays.lanes import LANES, load, splat, store

NUMBERS = arrays(np.int32, (2, LANES), elements=st.integers(-1000, 1000))


@njit
def worked(pair):
    a, b, out = load(pair, 0), load(pair, LANES), np.empty((5, LANES), pair.dtype)
    for row, found in enumerate((a + b, a - b, min(a, b), max(a, b), lanes.where(a < b, b, a - a))):
        store(out, row * LANES, found)
    return out, (a < b, a <= b, a >= b, a == b, a != b)


@njit
def reduced(numbers):
    vector = load(numbers, 0)
    return lanes.least_lane(vector), lanes.greatest_lane(vector)


@njit
def hypotenuses(sides, out):
    a, b = load(sides, 0), load(sides, LANES)
    squares = lanes.add_product(lanes.add_product(splat(0.0), a, a), b, b)
    store(out, 0, lanes.scaled_root(squares, splat(4.0)))


@given(NUMBERS, st.sampled_from([np.int32, np.float32]))
def test_vectors_agree_with_numpy(numbers, dtype):
    a, b = pair = numbers.astype(dtype)
    out, words = worked(pair)
    assert (out == [a + b, a - b, np.minimum(a, b), np.maximum(a, b), b * (a < b)]).all()
    flags = np.array([a < b, a <= b, a >= b, a == b, a != b])
    assert list(words) == list(flags @ 2 ** np.arange(LANES))


@given(NUMBERS)
def test_reductions_and_roots_agree_with_numpy(numbers):
    assert reduced(numbers) == (numbers[0].min(), numbers[0].max())
    sides, out = numbers.astype(np.float32), np.empty(LANES, np.int32)
    hypotenuses(sides, out)
    assert (out == (4 * np.sqrt(np.square(sides).sum(axis=0))).astype(np.int32)).all()


def test_an_array_with_gaps_is_refused():
    with pytest.raises(TypingError, match="contiguous"):
        reduced(np.arange(2 * LANES, dtype=np.int32)[::2])


def test_an_aligned_array_starts_on_a_cache_line():
    for make in lanes.aligned, njit(lanes.aligned):
        made = [make(rows, 3, np.int32) for rows in range(1, 20)]
        assert [array.shape for array in made] == [(rows, 3) for rows in range(1, 20)]
        assert {array.ctypes.data % 64 for array in made} == {0}


@njit
def kept_in_place(words, values):
    words, (values, _) = borrowed((words, (values, 1)))
    return keep_members(words, values, values)


@given(
    st.sets(st.integers(0, 255)),
    arrays(np.int32, st.integers(0, 200), elements=st.integers(0, 255)),
)
def test_members_are_kept_in_order(members, values):
    words = np.packbits(np.isin(np.arange(256), list(members)), bitorder="little").view(np.uint64)
    expected = [value for value in values if value in members]
    assert list(values[: kept_in_place(words, values)]) == expected
