"""The kernel that counts a period's values, against the oracles."""

from collections import Counter

import numpy as np
import profile_oracles as oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tastedb.profiles.days import NONE
from tastedb.profiles.indicators import _indicators
from tastedb.profiles.tallies import tally

KEYS = 12
# The smaller id has the larger key, so that a tie cannot be broken by key and pass.
ID_ORDERS = np.arange(KEYS, -1, -1, dtype=np.int32)
WEIGHTS = st.integers(1, 3) | st.integers(1, 2**40)
LISTENS = st.lists(st.tuples(st.just(NONE) | st.integers(1, KEYS), WEIGHTS), min_size=1)


def tallied(listens, periods):
    keys, weights = zip(*listens, strict=True)
    values = np.array(keys, np.int32), np.array(weights), ID_ORDERS
    return tally(*values, np.array(periods), 0, len(periods))


@pytest.mark.parametrize(
    ("counts", "kept"),
    [
        ([4, 3, 1, 1, 1], [4, 3]),
        ([9, 1, 1, 1, 1], [9]),
        ([50, 49, 48, 47, 1], [50, 49, 48, 47]),
        ([2, 2, 2], [2, 2, 2]),
        ([3, 2, 1], [3, 2]),
        ([7], [7]),
    ],
)
def test_knee_examples(counts, kept):
    [least] = tallied(list(enumerate(counts, 1)), [(0, len(counts))]).thresholds
    assert [count for count in counts if count >= least] == kept


@given(LISTENS, st.data())
def test_counts_entropy_top_and_knee_match_the_oracle(listens, data):
    cut = data.draw(st.integers(0, len(listens)))
    periods = [(0, cut), (cut, len(listens)), (0, len(listens))]
    found = tallied(listens, periods)
    rows = zip(ID_ORDERS[found.keys].tolist(), found.listens.tolist(), strict=True)
    entropies = iter(_indicators("song", {}, found)["entropy"].to_pylist())
    for period, (first, end) in enumerate(periods):
        counts = Counter()
        for key, weight in listens[first:end]:
            if key != NONE:
                counts[KEYS - key] += weight
        assert dict(next(rows) for _ in range(*found.starts[period : period + 2])) == counts
        if counts:
            assert found.totals[period] == counts.total()
            assert 0 <= (entropy := next(entropies)) <= 1
            assert entropy == pytest.approx(oracle.entropy(counts, "song"), abs=1e-12)
            assert ID_ORDERS[found.top_keys[period]] == oracle.top(counts)
            kept = {key for key, count in counts.items() if count >= found.thresholds[period]}
            assert kept == oracle.representative(counts)
