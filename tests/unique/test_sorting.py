import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from tastedb.arrays.sorting import sort_into

compiled = njit(lambda ascending, values: sort_into(ascending, values))


@given(st.integers(0, 400), st.sampled_from([3, 2**62]), st.integers(0, 99))
def test_sorting_into_another_array_and_in_place(size, spread, seed):
    values = np.random.default_rng(seed).integers(-spread, spread, size)
    expected, room = sorted(values), np.full(size + 1, 7)
    compiled(room, values)
    assert room.tolist() == [*expected, 7]
    compiled(values, values)
    assert values.tolist() == expected
