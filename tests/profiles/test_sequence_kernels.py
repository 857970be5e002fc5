import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from profile_oracles import closed_patterns, runs, subsequences

from tastedb.profiles.contiguous import mine_contiguous
from tastedb.profiles.days import Days
from tastedb.profiles.gapped import mine_gapped

AMPLE = 10**9


def crowds(longest_day):
    def users(alphabet):
        day = st.lists(st.sampled_from(alphabet), max_size=longest_day)
        return st.lists(st.lists(day, max_size=7), min_size=1, max_size=3)

    return st.lists(st.integers(0, 2**31 - 1), min_size=1, max_size=4, unique=True).flatmap(users)


def as_days(users):
    days = [day for user in users for day in user]
    return Days(
        np.array([value for day in days for value in day], np.int32),
        np.cumsum([0, *map(len, days)]),
        np.cumsum([0, *map(len, users)]),
    )


def by_user(patterns):
    found = [{} for _ in patterns.minsups]
    for p, user in enumerate(patterns.users):
        pattern = tuple(patterns.values[patterns.starts[p] : patterns.starts[p + 1]].tolist())
        assert pattern not in found[user]
        found[user][pattern] = patterns.supports[p]
    return found


@settings(max_examples=200, deadline=None)
@given(crowds(longest_day=14), st.integers(1, 4))
def test_contiguous_patterns_match_brute_force(users, minsup):
    patterns = mine_contiguous(as_days(users), 0, len(users), minsup)
    assert by_user(patterns) == [closed_patterns(days, minsup, runs) for days in users]


@settings(max_examples=200, deadline=None)
@given(crowds(longest_day=8), st.integers(1, 4))
def test_gapped_patterns_match_brute_force(users, minsup):
    patterns = mine_gapped(as_days(users), 0, len(users), minsup, AMPLE, 0)
    assert by_user(patterns) == [closed_patterns(days, minsup, subsequences) for days in users]
    assert set(patterns.minsups) == {minsup}


def test_past_the_budget_patterns_are_complete_for_the_stored_minsup():
    users = np.random.default_rng(0).integers(0, 3, (6, 12, 8)).tolist()
    used = set()
    for budget in (0, 1_000, 5_000, 12_000, AMPLE):
        patterns = mine_gapped(as_days(users), 0, len(users), 2, budget, 0)
        used |= set(patterns.minsups)
        assert by_user(patterns) == [
            closed_patterns(days, minsup, subsequences)
            for days, minsup in zip(users, patterns.minsups, strict=True)
        ]
    assert {2, 13} < used


def test_the_raised_minsup_does_not_depend_on_the_order_of_keys():
    users = np.random.default_rng(1).integers(0, 4, (40, 20, 10))
    plain, reversed_keys = (
        mine_gapped(as_days(keys.tolist()), 0, len(users), 3, 30_000, 0)
        for keys in (users, 1000 - 7 * users)
    )
    assert plain.minsups.min() > 3
    assert plain.minsups.tolist() == reversed_keys.minsups.tolist()


def test_a_song_on_repeat_gives_one_pattern_per_length_of_day():
    days = as_days([[[7] * plays for plays in (400, 300, 300, 200, 100)]])
    expected = [{(7,) * 300: 3, (7,) * 200: 4, (7,) * 100: 5}]
    assert by_user(mine_contiguous(days, 0, 1, 3)) == expected
    assert by_user(mine_gapped(days, 0, 1, 3, AMPLE, 0)) == expected
