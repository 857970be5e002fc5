from itertools import accumulate, groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tastedb.arrays.runs import starts_of


@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(0, 1))))
def test_runs_are_those_of_groupby(rows):
    lengths = [len(list(run)) for _, run in groupby(rows)]
    columns = np.array(rows, np.int32).reshape(-1, 2).T
    assert starts_of(*columns).tolist() == [0, *accumulate(lengths)]
