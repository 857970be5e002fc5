from itertools import combinations

import numpy as np
import privacy_oracle as oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tastedb.arrays import matrix
from tastedb.pipeline.executors import Threads
from tastedb.privacy import intervals
from tastedb.privacy.exposure import NEVER, Ranked
from tastedb.unique import minimum

ITEMS, SPREAD = 8, Threads(1).map
KNOWNS = np.array([1, 2, 3, 9])
SEEDS = np.random.default_rng(0).integers(2**63, size=200).astype(np.uint64)
users = st.tuples(st.frozensets(st.integers(0, ITEMS - 1), min_size=1), st.integers(0, 1))


@st.composite
def crowds(draw):
    """Sets and cohorts, with twins and subsets among them."""
    found = draw(st.lists(users, min_size=1, max_size=30))
    for items, cohort in draw(st.lists(st.sampled_from(found), max_size=8)):
        found.append((items - {draw(st.integers(0, 2 * ITEMS))} or items, cohort))
    return tuple(zip(*found, strict=True))


def ranked(sets, cohorts):
    return Ranked.of(matrix.from_sparse(oracle.as_matrix(sets, ITEMS + 1)), np.array(cohorts))


def drawn(sets, cohorts, draws):
    return ranked(sets, cohorts).at_random(SEEDS, SEEDS[::-1].copy(), KNOWNS, draws, SPREAD)


@settings(max_examples=100)
@given(crowds())
def test_the_most_telling_items_are_those_of_a_full_search(crowd):
    sets, cohorts = crowd
    found = ranked(*crowd).at_worst(SPREAD)
    assert found.is_proven.all()
    for user, items in enumerate(sets):
        parts = (part for size in range(1, len(items) + 1) for part in combinations(items, size))
        telling = (len(p) for p in parts if oracle.best_guesses(p, cohorts[user], *crowd) == {user})
        assert found.fewest[user] == next(telling, NEVER)
        assert found.twins[user] == len(oracle.best_guesses(items, cohorts[user], *crowd))


@settings(max_examples=20)
@given(crowds())
def test_random_draws_average_to_the_share_over_all_subsets(crowd):
    sets, cohorts = crowd
    found = drawn(*crowd, draws=2000)
    for user, items in enumerate(sets):
        for column, known in enumerate(KNOWNS):
            parts = combinations(items, min(known, len(items)))
            guesses = [oracle.best_guesses(part, cohorts[user], *crowd) for part in parts]
            ties = found.ties[user, :, column]
            # Only what can happen does, and about as often as it should.
            assert set(ties) <= {len(best) * (user in best) for best in guesses}
            assert np.array_equal(ties == 1, found.rivals[user, :, column] == 0)
            alone, lucky = np.mean([(g == {user}, (user in g) / len(g)) for g in guesses], axis=0)
            assert np.mean(ties == 1) == pytest.approx(alone, abs=0.05)
            assert (1 / ties[ties > 0]).sum() / 2000 == pytest.approx(lucky, abs=0.05)


@settings(max_examples=30)
@given(crowds(), st.lists(users, min_size=1, max_size=4))
def test_added_accounts_leave_everyone_smaller_as_exposed_as_before(crowd, added):
    sets, cohorts = crowd
    more = [*sets, *(items | {ITEMS} for items, _ in added)], [*cohorts, *(c for _, c in added)]
    smaller = [
        user for user, items in enumerate(sets) if len(items) <= min(len(s) for s, _ in added)
    ]
    before, after = (ranked(*each).at_worst(SPREAD).fewest for each in (crowd, more))
    assert np.array_equal(before[smaller], after[smaller])
    before, after = (drawn(*each, draws=8).rivals for each in (crowd, more))
    assert np.array_equal(before[smaller], after[smaller])


def test_a_search_that_gives_up_counts_as_exposed_from_two_items(monkeypatch):
    sets = [set(range(6)) - {lacking} for lacking in range(6)]
    assert list(ranked(sets, [0] * 6).at_worst(SPREAD).fewest) == [5] * 6
    monkeypatch.setattr(minimum, "BUDGET", 1)
    found = ranked(sets, [0] * 6).at_worst(SPREAD)
    assert (list(found.fewest), found.is_proven.any()) == ([2] * 6, False)


@pytest.mark.parametrize(
    ("share", "trials", "ends"), [(0, 3, (0, 0.5615)), (0.81, 263, (0.7583, 0.8528))]
)
def test_wilsons_interval(share, trials, ends):
    assert intervals.wilson(share, trials) == pytest.approx(ends, abs=1e-4)


@pytest.mark.parametrize("shares", [[0, 0, 0], [1, 1, 1], [0.2, 0.4, 0.6], [0.5, 0.4, 0.9]])
def test_a_range_is_in_order_and_falls_with_the_population(shares):
    near, far = (intervals.extrapolated(shares, [1, 1, 1], 500, size) for size in (501, 10**10))
    assert 0 <= far[0] <= near[0] <= shares[0] <= near[1] <= 1
    assert far[0] <= far[1] <= near[1]
