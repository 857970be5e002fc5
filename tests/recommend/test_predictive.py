import numpy as np
import pytest
from item_model_oracle import csr, scenes, spread, stored_weights

from tastedb.representative import predictive
from tastedb.representative.item_model import fit
from tastedb.representative.tastes import ABSENT, Tastes


def defined_picks(weights, ranks, own, k):
    """For a crowd in which no collection has more than TARGETS items with a positive score."""
    rows = weights[own] * ~np.isin(np.arange(len(weights)), own)
    scores = np.maximum(rows.sum(axis=0), 0)
    rows = rows * (scores > 0)
    assert np.count_nonzero(scores) <= predictive.TARGETS

    def worth(places):
        sums = rows[places].sum(axis=0)
        best = sums >= max(np.sort(sums)[-20], 1)
        return scores[best].sum() / max(best.sum(), 20)

    def alone(place):
        first = np.lexsort((ranks, -rows[place]))[:20]
        return scores[first][rows[place, first] > 0].sum() // 20

    ranking = sorted(range(len(own)), key=alone, reverse=True)
    picks, left = ranking[:1], sorted(ranking[1 : min(8 + 4 * k, predictive.CANDIDATES)])
    while len(picks) < k:
        picks.append(max(left, key=lambda place: worth([*picks, place])))
        left.remove(picks[-1])
    return picks


@pytest.mark.parametrize("seed", [0, 1])
def test_picks_and_weights_are_the_defined_ones(seed):
    random, held = np.random.default_rng(seed), scenes(seed, users=150, count=12)
    held[:5] = random.random(held[:5].shape) < 0.4  # more items than CANDIDATES
    model, placed = fit(csr(held), spread), np.flatnonzero(held.sum(axis=0) >= 2)
    held = held[held.any(axis=1)]
    tastes = Tastes.of(csr(held), np.zeros(len(held), np.uint64), placed, np.empty((0, 0), "i4"))
    points = random.normal(size=(len(placed), 20)).astype(np.float32)
    medoids, ks = tastes.no_fingerprints(), np.minimum(random.integers(1, 7, len(held)), 2)
    ks[:10] = np.minimum(np.arange(3, 13), tastes.embedded[:10])
    for user in tastes.fingerprinted:
        medoids[tastes.starts[user] :][: ks[user]] = 0

    found, weights = predictive.pick(tastes, medoids, (model, points)), stored_weights(model)
    for user, (start, count) in enumerate(zip(tastes.starts, tastes.embedded, strict=False)):
        items, expected = tastes.items[start : start + count], np.full(count, ABSENT)
        if count >= 2:
            picks = defined_picks(weights, model.ranks, placed[items], ks[user])
            distances = np.linalg.norm(points[items][:, None] - points[items[picks]], axis=2)
            expected[picks] = np.bincount(distances.argmin(axis=1)) - 1
        assert list(found[start : start + count]) == list(expected)
