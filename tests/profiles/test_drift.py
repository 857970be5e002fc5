"""Drift beside chance: the kernel against every possible shuffle, and its false alarms."""

from collections import Counter

import numpy as np
import profile_oracles as oracle
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tastedb.profiles.shuffles import compare_months
from tastedb.synthetic.listens import listening

LISTEN = st.tuples(st.integers(-1, 3), st.integers(1, 3) | st.integers(1, 10**6))
MONTH = st.lists(st.lists(LISTEN, min_size=1, max_size=4), min_size=1, max_size=4)


def compare(early, late, seeds):
    """For days of (value, weight), the drift, chance drift and p-value under each seed."""
    days = early + late
    values, weights = zip(*(listen for day in days for listen in day), strict=True)
    return compare_months(
        np.array([values], np.int32),
        np.array(weights),
        np.cumsum([0, *map(len, days)]),
        np.array([[0, len(early), len(days)]] * len(seeds)),
        np.array(seeds, np.uint64),
        0,
        len(seeds),
    )[:, 0]


@settings(max_examples=60)
@given(MONTH, MONTH)
def test_the_shuffles_agree_with_all_possible_ones(early, late):
    days = [sum((Counter({v: n}) for v, n in day if v >= 0), Counter()) for day in early + late]
    expected = oracle.drift(sum(days[len(early) :], Counter()), sum(days[: len(early)], Counter()))
    drift, chance, p_value = compare(early, late, range(100)).mean(axis=1)
    if expected is None:
        assert np.isnan([drift, chance, p_value]).all()
        return
    possible = np.array(list(oracle.shuffled_drifts(days, len(early))))
    assert drift == pytest.approx(expected, abs=1e-12)
    assert chance == pytest.approx(possible.mean(), abs=0.015)
    assert p_value == pytest.approx((possible >= expected - 1e-14).mean(), abs=0.025)


def test_a_new_taste_is_a_change_and_one_day_on_repeat_is_not():
    usual, other = [[(0, 1), (1, 2)]] * 12, [[(1, 1), (2, 2)]] * 12
    assert compare(usual, other, [0])[2] == 1 / 200
    drift, _, p_value = compare(usual, [*usual[1:], [(2, 500)]], [0])
    assert drift > 0.9
    assert p_value == 1


def with_days_shuffled(listens, rng):
    """Each user's UTC days change places."""
    moments = listens["time"].cast(pa.int64()).to_numpy()
    users, day = pc.index_in(listens["user_id"], listens["user_id"].unique()), 86_400_000_000
    moved = moments.copy()
    for user in users.unique().to_pylist():
        own = users.to_numpy() == user
        days, place = np.unique(moments[own] // day, return_inverse=True)
        moved[own] = rng.permutation(days)[place] * day + moments[own] % day
    time = pa.array(moved, listens["time"].type)
    return listens.drop_columns("time").append_column("time", time)


def shares_of_changes(warehouse, copies):
    """The share of months that show a change of taste, and the same in shuffled copies."""
    warehouse.refresh("profiles")
    heard = warehouse.query("SELECT user_id, listened_at AS time, artist, song FROM listens")
    listens, rng = heard.to_arrow_table(), np.random.default_rng(0)
    ids = [pc.binary_join_element_wise(f"copy {n}", listens[0], " ") for n in range(copies)]
    tables = [with_days_shuffled(listens.set_column(0, "user_id", own), rng) for own in ids]
    warehouse.load(pa.concat_tables(tables))
    warehouse.refresh("profiles")
    shares = warehouse.query(
        "SELECT user_id LIKE 'copy%', avg(is_taste_change::INT) FROM monthly_profiles"
        " GROUP BY ALL ORDER BY ALL"
    )
    return [share for _, share in shares.fetchall()]


@pytest.mark.slow
def test_shuffled_days_are_rarely_a_change_of_taste(warehouse):
    warehouse.load(listening(40, 2000, days=365).listens)
    real, shuffled = shares_of_changes(warehouse, copies=1)
    assert shuffled <= 0.05 < real


@pytest.mark.slow
def test_a_real_listeners_shuffled_days_are_rarely_a_change_of_taste(warehouse, shared):
    warehouse.load(shared / "lastfm-1k" / "user_000001.tsv")
    real, shuffled = shares_of_changes(warehouse, copies=20)
    assert shuffled <= 0.05 < real
