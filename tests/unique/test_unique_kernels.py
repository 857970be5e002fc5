from collections import Counter
from itertools import pairwise, permutations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numba import njit
from unique_oracle import Oracle

from tastedb.arrays import containment
from tastedb.arrays.matrix import Matrix, Rows, _transpose, from_pairs
from tastedb.pipeline.executors import Threads
from tastedb.unique import batches, minimum, random_order, set_crowds

keep_fans = njit(containment.keep_fans)


class Searches:
    """The kernels on `sets`, whose items are renumbered by fans as a scope's are."""

    def __init__(self, sets, bitmap_bytes=containment.BITMAP_BYTES):
        fans = Counter(item for items in sets for item in items)
        number = {item: at for at, item in enumerate(sorted(fans, key=lambda i: (fans[i], i)))}
        self.oracle = Oracle({u: {number[i] for i in items} for u, items in enumerate(sets)})
        pairs = [(user, item) for user, items in self.oracle.liked.items() for item in items]
        self.held = from_pairs(*np.array(pairs[::-1]).T, len(sets), len(fans))
        self.index = containment.index_of(self.held, bitmap_bytes)

    def run(self, module, users, fact="crowd", seeds=0, sizes=0):
        columns = [(users, np.int32), (seeds, np.uint64), (sizes, np.int32)]
        queue = batches.Queue(*(np.full(len(users), *column) for column in columns))
        batch = batches.search(f"tastedb.unique.{module}:search", self.index, queue, Threads(1).map)
        steps = list(zip(batch.items.tolist(), batch.prefix_crowds.tolist(), strict=True))
        found = [steps[start:stop] for start, stop in pairwise(batch.starts)]
        return zip(users, found, getattr(batch, fact).tolist(), strict=True)

    def greedy(self):
        users = sorted(self.oracle.liked, key=lambda user: min(self.oracle.liked[user]))
        return list(self.run("greedy", users))

    def random(self, users, seeds):
        return self.run("random_order", users, seeds=list(seeds))

    def minimum(self, sizes):
        return self.run("minimum", list(sizes), "is_proven", sizes=list(sizes.values()))


def random_sets(seed, users, items, density):
    rows = np.random.default_rng(seed).random((users, items)) < density
    return [set(np.flatnonzero(row).tolist()) or {0} for row in rows]


@st.composite
def crowds(draw):
    seed, users = draw(st.integers(0, 2**16)), draw(st.sampled_from([1, 2, 5, 20, 64, 65, 140]))
    sets = random_sets(
        seed, users, draw(st.integers(1, 11)), draw(st.sampled_from([0.2, 0.5, 0.7]))
    )
    twins = draw(st.lists(st.sampled_from(sets), max_size=3))
    subsets = [
        set(sorted(items)[::2]) for items in draw(st.lists(st.sampled_from(sets), max_size=3))
    ]
    return sets + twins + subsets


bitmap_sizes = st.sampled_from([0, 64, 10**6])


@given(crowds())
@example([{1, 2}])
@example([{0, 400}, {0, 401}, set(range(1, 402)), set(range(400))])  # large rivals are searched
def test_greedy_is_algorithm_1(sets):
    searches = Searches(sets)
    for user, trail, crowd in searches.greedy():
        assert crowd == searches.oracle.crowd(searches.oracle.liked[user])
        assert trail == searches.oracle.with_crowds(searches.oracle.greedy(user))


@given(crowds(), bitmap_sizes)
def test_random_is_the_shortest_prefix_that_singles_out(sets, bitmap_bytes):
    searches = Searches(sets, bitmap_bytes)
    users = [user for user, trail, _ in searches.greedy() if trail]
    for user, trail, _ in searches.random(users, users):
        searches.oracle.check_fingerprint(user, trail)


@given(crowds(), bitmap_sizes, st.sampled_from([0, 24]))
def test_random_is_the_same_for_users_who_share_a_bit_matrix(sets, bitmap_bytes, padding):
    # With padding, some items have far more fans than the crowd that they filter.
    searches = Searches(sets + [{0, 20 + user % 3} for user in range(padding * 8)], bitmap_bytes)
    users = [user for user, trail, _ in searches.greedy() if trail]
    alone = list(searches.random(users, users))
    with patch.object(random_order, "FEWEST_SHARING", 1):
        assert list(searches.random(users, users)) == alone


@given(st.integers(0, 2**16), st.sampled_from([0.005, 0.1, 0.9]), st.sampled_from([0.01, 0.5]))
def test_filtering_by_an_item_is_an_intersection(seed, ours, theirs):
    random = np.random.default_rng(seed)
    users, fans = (np.flatnonzero(random.random(900) < share) for share in (ours, theirs))
    index = containment.index_of(from_pairs(fans, 0 * fans, 900, 1), 0)
    users = users.astype(np.int32)
    expected = np.intersect1d(users, fans).tolist()
    assert keep_fans(index, 0, users, users).tolist() == expected


@given(crowds(), bitmap_sizes, st.sampled_from([1, 64]))
def test_crowds_of_sets_are_the_users_who_hold_them(sets, bitmap_bytes, fewest_sharing):
    searches = Searches(sets, bitmap_bytes)
    asked = [sorted(items)[::step] for items in searches.oracle.liked.values() for step in (1, 2)]
    rows = Rows(np.cumsum([0, *map(len, asked)]), np.concatenate(asked, dtype=np.int32))
    with patch.object(set_crowds, "FEWEST_SHARING", fewest_sharing):
        found = set_crowds.set_crowds(searches.index, rows, Threads(2).map)
    assert found.tolist() == [searches.oracle.crowd(set(items)) for items in asked]


def test_every_random_order_is_as_likely():
    searches = Searches([{0, 1, 2}, {0, 1}, {1, 2}, {0, 2}])
    trails = searches.random([0] * 6000, range(6000))
    orders = Counter(tuple(item for item, _ in trail) for _, trail, _ in trails)
    assert set(orders) == set(permutations(range(3)))
    assert all(900 < count < 1100 for count in orders.values())


def check_minima(searches):
    """Starting from whole collections, so that the search has to do all the shrinking."""
    oracle = searches.oracle
    sizes = {
        user: len(oracle.liked[user]) for user, trail, _ in searches.greedy() if len(trail) > 1
    }
    for user, trail, is_proven in searches.minimum(sizes):
        assert is_proven
        assert (len(trail) or sizes[user]) == oracle.minimum_size(user)
        if trail:
            oracle.check_fingerprint(user, trail)
    return sizes


@settings(max_examples=200)
@given(crowds(), bitmap_sizes)
def test_minimum_is_the_brute_force_minimum(sets, bitmap_bytes):
    check_minima(Searches(sets, bitmap_bytes))


@pytest.mark.parametrize("seed", range(3))
def test_minimum_of_collections_wider_than_a_word(seed):
    sizes = check_minima(Searches(random_sets(seed, 26, 300, 0.45)))
    assert min(sizes.values()) > 64


def test_minimum_that_needs_every_item():
    everything = set(range(130))
    searches = Searches([everything] + [everything - {item} for item in everything])
    assert list(searches.minimum({0: 130})) == [(0, [], True)]


def test_past_its_budget_the_search_keeps_the_best_found_unproven(monkeypatch):
    monkeypatch.setattr(minimum, "BUDGET", 20_000)
    searches = Searches(random_sets(0, 300, 60, 0.7))
    [(_, trail, is_proven)] = searches.minimum({0: len(searches.oracle.liked[0])})
    assert not is_proven
    searches.oracle.check_fingerprint(0, trail)


@given(crowds(), bitmap_sizes, st.data())
def test_crowds_of_any_sets(sets, bitmap_bytes, data):
    searches = Searches(sets, bitmap_bytes)
    items = st.lists(st.sampled_from(sorted(searches.oracle.fans)), min_size=1, unique=True)
    asked = data.draw(st.lists(items, min_size=1))
    starts = np.cumsum([0, *map(len, asked)])
    found = containment.crowds_of(searches.index, starts, np.concatenate(asked).astype(np.int32))
    assert found.tolist() == [searches.oracle.crowd(items) for items in asked]


def test_offsets_past_two_to_the_31_give_the_same_results(tmp_path):
    def far(values):
        """`values`, after 2^31 numbers that take no room on disk."""
        file = tmp_path / str(len(list(tmp_path.iterdir())))
        moved = np.asarray(np.memmap(file, np.int32, "w+", shape=2**31 + len(values)))
        moved[2**31 :] = values
        return moved

    def everything(searches):
        found = searches.greedy()
        sizes = {user: len(trail) for user, trail, _ in found if len(trail) > 2}
        assert sizes
        return found, list(searches.minimum(sizes)), list(searches.random(list(sizes), list(sizes)))

    searches = Searches(random_sets(1, 200, 30, 0.4), bitmap_bytes=64)
    near, expected = searches.held, everything(searches)
    searches.held = held = Matrix(
        near.user_starts + 2**31,
        far(near.user_items),
        near.item_starts + 2**31,
        far(near.item_users * 0),
    )
    _transpose(held.user_starts, held.user_items, held.item_starts.copy(), held.item_users)
    searches.index = containment.index_of(held, 64)
    assert everything(searches) == expected
