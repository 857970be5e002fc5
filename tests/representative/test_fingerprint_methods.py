from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import representative_oracle as oracle
from hypothesis import given, settings
from hypothesis import strategies as st
from representative_oracle import serially
from scipy import sparse

from tastedb.representative import baselines, coverage, kmedoids
from tastedb.representative.medoids import distances_between, medoid_ladder
from tastedb.representative.neighbors import nearest
from tastedb.representative.tastes import ABSENT, Tastes

seeds = st.integers(0, 9999)


class Crowd:
    """Users of the given sizes, who each hold items near a point in a random space."""

    def __init__(self, seed, sizes, listed=150):
        random = np.random.default_rng(seed)
        self.points = random.normal(size=(200, 4)).astype(np.float32)
        self.apart = oracle.distances(self.points)
        blurred = self.apart[: len(sizes)] + 3 * random.random((len(sizes), 200))
        held = blurred.argsort(axis=1).argsort(axis=1) < np.array(sizes)[:, None]
        self.held = [np.flatnonzero(row).tolist() for row in held]
        lists = nearest(self.points, listed, 0, serially).lists
        self.neighbors = dict(enumerate(lists.tolist()))
        user_seeds = random.integers(2**63, size=len(sizes), dtype=np.uint64)
        self.tastes = Tastes.of(sparse.csr_array(held), user_seeds, np.arange(200), lists)

    def medoids(self):
        return kmedoids.pick(self.tastes, None, (self.points, "tastedb"))

    def fingerprints(self, weights):
        return [
            {i: w for i, w in zip(self.tastes.items[a:b], weights[a:b], strict=True) if w != ABSENT}
            for a, b in pairwise(self.tastes.starts)
        ]

    def hits(self, user, fingerprint):
        return len(oracle.prediction(fingerprint, self.neighbors) & set(self.held[user]))

    def rate(self, user, fingerprint):
        return self.hits(user, fingerprint) / (len(self.held[user]) - len(fingerprint))

    def clusters(self, user, medoids):
        sizes = Counter(min(medoids, key=self.apart[item].item) for item in self.held[user])
        return {medoid: sizes[medoid] - 1 for medoid in medoids}


@settings(max_examples=60)
@given(seeds, st.integers(2, 45), st.booleans(), st.sampled_from([1e-4, 1, 300]))
def test_no_swap_improves_the_medoids(seed, count, has_twins, scale):
    random = np.random.default_rng(seed)
    points = random.integers(1, 3, (count, 2)) if has_twins else random.normal(size=(count, 6))
    points = (points * scale).astype(np.float32)
    apart, most = oracle.distances(points), min(count, 7)
    for k, row in enumerate(medoid_ladder(distances_between(points), most), 1):
        assert len(set(row[:k])) == k
        assert oracle.best_swap_gain(apart, row[:k]) < 1e-4 * scale


@settings(max_examples=25)
@given(seeds, st.lists(st.integers(2, 180), min_size=1, max_size=4))
def test_the_first_k_that_predicts_best_is_kept(seed, sizes):
    crowd = Crowd(seed, sizes)
    for user, found in enumerate(crowd.fingerprints(crowd.medoids())):
        held = np.array(crowd.held[user])
        most = min(20, max(1, int(0.15 * len(held) + 1e-9)))
        ladder = medoid_ladder(distances_between(crowd.points[held]), most)
        options = [crowd.clusters(user, held[row[:k]]) for k, row in enumerate(ladder, 1)]
        assert found == max(options, key=lambda option: crowd.rate(user, option))


def test_a_huge_collection_is_sampled_but_weighed_whole(monkeypatch):
    monkeypatch.setattr(kmedoids, "SAMPLE", 30)
    crowd, seen = Crowd(0, [150, 90, 20]), []

    def engine(distances, most):
        seen.append((len(distances), most))
        return medoid_ladder(distances, most)

    with monkeypatch.context() as patch:
        patch.setattr(kmedoids, "engine_named", lambda name: engine)
        weights = crowd.medoids()
    assert seen == [(30, 20), (30, 13), (20, 3)]
    np.testing.assert_array_equal(weights, crowd.medoids())
    for user, found in enumerate(crowd.fingerprints(weights)):
        assert found == crowd.clusters(user, list(found))


@settings(max_examples=40)
@given(seeds, st.lists(st.integers(2, 200), min_size=1, max_size=6), st.sampled_from([1, 5, 150]))
def test_other_methods_keep_the_size_and_the_total_weight(seed, sizes, listed):
    crowd = Crowd(seed, sizes, listed)
    medoids = crowd.medoids()
    kernels = coverage.pick, baselines.pick_at_random, baselines.pick_best_draw
    methods = [pick(crowd.tastes, medoids, None) for pick in kernels]
    everyone = zip(*map(crowd.fingerprints, (medoids, *methods)), strict=True)
    for user, (medoid, covering, random, lucky) in enumerate(everyone):
        assert len(medoid) == len(covering) == len(random)
        for fingerprint in medoid, covering, random, lucky:
            assert sum(fingerprint.values()) == sizes[user] - len(fingerprint)
            assert min(fingerprint.values()) >= 0
        assert max(random.values()) - min(random.values()) <= 1
        assert crowd.hits(user, covering) >= crowd.hits(user, medoid)
        assert crowd.rate(user, lucky) >= crowd.rate(user, random)


@settings(max_examples=20)
@given(seeds, st.lists(st.integers(2, 13), min_size=1, max_size=9))
def test_coverage_by_one_item_is_the_best_possible(seed, sizes):
    crowd = Crowd(seed, sizes)
    for user, found in enumerate(
        crowd.fingerprints(coverage.pick(crowd.tastes, crowd.medoids(), None))
    ):
        best = max(crowd.hits(user, {item: sizes[user] - 1}) for item in crowd.held[user])
        assert crowd.hits(user, found) == best


def test_a_shard_gets_what_its_users_get_among_all():
    crowd = Crowd(0, [1, 150, 2, 90, 20, 1])
    whole, shard = crowd.tastes, crowd.tastes.shard(2, 5)
    places = slice(whole.starts[2], whole.starts[5])
    medoids = kmedoids.pick(shard, None, (crowd.points, "tastedb"))
    np.testing.assert_array_equal(medoids, crowd.medoids()[places])
    assert set(shard.picks(medoids).users) == {2, 3, 4}
    for pick in coverage.pick, baselines.pick_at_random, baselines.pick_best_draw:
        expected = pick(whole, crowd.medoids(), None)[places]
        np.testing.assert_array_equal(pick(shard, medoids, None), expected)


def test_random_items_are_equally_likely():
    crowd = Crowd(0, [4] * 200)
    matched = baselines.pick_at_random(crowd.tastes, crowd.medoids(), None)
    assert (matched.reshape(200, 4) != ABSENT).sum(axis=0) == pytest.approx([50] * 4, abs=20)
