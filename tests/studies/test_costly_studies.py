"""Subsamples and power users against plain sets, exactly and where they sample."""

from statistics import mean

import pyarrow as pa
import pytest
from pytest import approx

import tastedb
from tastedb.studies import power_users, subsamples
from tastedb.synthetic.likes import crowd

USERS, TESTED = 130, 50


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    likes = crowd(USERS).likes
    folded = [artist % 40 for artist in likes["artist_id"].to_pylist()]  # so that many are covered
    warehouse = tastedb.open(tmp_path_factory.mktemp("costly") / "taste.duckdb")
    warehouse.load(pa.table({"user_id": likes["user_id"], "album_id": folded}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(power_users, "MOST_TESTED", TESTED)
        warehouse.refresh(only="studies")
    return warehouse


@pytest.fixture(scope="module")
def people(studied):
    """Each user's seed and set, in the order of their numbers."""
    rows = studied.query(
        "SELECT seed, list(item_id) FROM tastedb_core.scope_users"
        " JOIN tastedb_core.users USING (user_key) JOIN likes USING (user_id)"
        ' GROUP BY "user", seed ORDER BY "user"'
    ).fetchall()
    return [(seed, set(items)) for seed, items in rows]


def greedy_size(own, sets):
    rivals, size = sets, 0
    if sum(own <= other for other in sets) > 1:
        return None
    while len(rivals) > 1:
        ranks = [(sum(i in r for r in rivals), sum(i in s for s in sets), i) for i in own]
        rivals, size = [rival for rival in rivals if min(ranks)[2] in rival], size + 1
    return size


def test_subsamples_are_searched_as_crowds_of_their_own(studied, people):
    expected = []
    for draw in range(1, 31):
        sets = [people[user][1] for user in subsamples.members(USERS, 10, draw, seed=0)]
        expected += [greedy_size(own, sets) for own in sets]
    sizes = list(filter(None, expected))
    greedy, random = studied.query(
        "SELECT draws, identifiable_share, mean_size, max_size FROM subsamples"
        " WHERE users = 10 ORDER BY method"
    ).fetchall()
    assert greedy == approx((30, len(sizes) / 300, mean(sizes), max(sizes)))
    assert random[:2] == greedy[:2] and random[2] > greedy[2]


def test_subsamples_are_powers_of_ten_and_fewer_when_large(studied):
    sizes = studied.query("SELECT DISTINCT users FROM subsamples ORDER BY users").fetchall()
    assert sizes == [(10,), (100,), (USERS,)]
    assert dict(subsamples.plan(871_248)) == {10: 30, 100: 30, 1000: 30, 10_000: 20, 100_000: 2}


def test_power_users_cover_a_sample_and_say_so(studied, people):
    tested = sorted(people)[:TESTED]
    covers = [
        (len(other), [seed for seed, own in tested if seed != holder and own <= other])
        for holder, other in people
    ]
    coverage = studied.query("SELECT min_items, share, is_sampled FROM power_user_coverage")
    assert sorted(coverage.fetchall()) == [
        (least, len({s for size, seeds in covers if size >= least for s in seeds}) / TESTED, True)
        for least in (1, 5, 10, 25)
    ]
    reach = "SELECT mean_reach, tested FROM power_user_reach WHERE min_items = 10"
    expected = mean(len(seeds) / TESTED for size, seeds in covers if 10 <= size < 25)
    assert studied.query(reach).fetchall() == [(approx(expected), TESTED)]
    assert expected > 0


def test_overlap_among_power_users(studied, people):
    def covered(least, most):
        return {
            seed
            for seed, own in sorted(people)[:TESTED]
            for holder, other in people
            if seed != holder and least <= len(other) <= most and own <= other
        }

    ranges = [(10, 1, 4), (10, 1, 9), (10, 5, 9), (5, 1, 4)]
    ranges += [(25, low, high) for low in (1, 5, 10) for high in (4, 9, 24) if low < high]
    expected = [
        (least, *other, len(power := covered(least, 999)), len(power & covered(*other)), True)
        for least, *other in sorted(ranges)
    ]
    found = studied.query("SELECT * EXCLUDE (scope, share) FROM power_user_overlap ORDER BY ALL")
    assert found.fetchall() == expected
