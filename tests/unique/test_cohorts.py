from collections import defaultdict
from statistics import mean

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from unique_oracle import Oracle, dense, likes

from tastedb.arrays import containment
from tastedb.arrays.matrix import from_pairs
from tastedb.unique.cohorts import _are_alone


@given(st.integers(0, 999), st.integers(1, 90), st.integers(2, 9), st.sampled_from([1, 3, 40]))
def test_who_is_alone_in_their_cohort(seed, count, items, cohort_count):
    sets = sorted(dense(seed, count, items).values(), key=len, reverse=True)
    pairs = [(user, int(item)) for user, own in enumerate(sets) for item in own]
    index = containment.index_of(from_pairs(*np.array(pairs).T, count, items), seed % 2 * 10**6)
    cohorts = np.random.default_rng(seed).integers(cohort_count, size=count, dtype=np.int32)
    users = index.user_items[index.user_starts[:-1]].argsort().astype(np.int32)
    expected = [
        sum(sets[user] <= sets[other] for other in np.flatnonzero(cohorts == cohorts[user])) == 1
        for user in users
    ]
    assert _are_alone(index, cohorts, cohort_count, users, 0, count).tolist() == expected


@pytest.mark.parametrize("has_breadth", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_cohorts_agree_with_the_oracle(warehouse, has_breadth):
    liked = dense(3, 150, 12)
    values = {
        "country": {user: f"land {int(user) % 7}" for user in liked if int(user) % 10},
        "sex": {user: "fm"[int(user) // 3 % 2] for user in liked},
    }
    people = [{"user_id": user} | {a: values[a].get(user) for a in values} for user in liked]
    warehouse.load(likes(liked))
    warehouse.load(pa.Table.from_pylist(people), attributes=list(values))
    warehouse.refresh("unique")

    everyone, members, expected = Oracle(liked), defaultdict(dict), []
    for attribute, value_of in values.items():
        for user, value in value_of.items():
            members[attribute, value][user] = liked[user]
    measured = dict(
        warehouse.query("SELECT user_id, mainstreaminess FROM taste_measures").fetchall()
    )
    for (attribute, value), own in sorted(members.items()):
        shares = [mean(o.crowd(s) == 1 for s in own.values()) for o in (everyone, Oracle(own))]
        sizes = [len(greedy) for user in own if (greedy := everyone.greedy(user))]
        means = [mean(map(len, own.values())), mean(sizes) if sizes else None]
        row = attribute, value, len(own), *shares, *means, mean(map(measured.get, own)), None
        expected.append(pytest.approx(row))
    shown = (
        "SELECT * EXCLUDE (scope, mean_random_size, mean_minimum_size) FROM cohorts ORDER BY ALL"
    )
    assert warehouse.query(shown).fetchall() == expected
    assert warehouse.query(
        "FROM cohorts WHERE identifiable_within_share > identifiable_share"
    ).fetchall()

    if not has_breadth:
        return
    warehouse.refresh()
    breadths = dict(warehouse.query("SELECT user_id, breadth FROM taste_measures").fetchall())
    found = warehouse.query("SELECT mean_breadth FROM cohorts ORDER BY attribute, value").fetchall()
    assert [breadth for (breadth,) in found] == pytest.approx(
        [mean(map(breadths.get, own)) for _, own in sorted(members.items())]
    )
