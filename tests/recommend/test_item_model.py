import duckdb
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from item_model_oracle import best_items, csr, defined_weights, scenes, spread, stored_weights

from benchmarks.recommend import Split
from benchmarks.recommend_peers import most_popular
from tastedb.arrays.selection import largest_places
from tastedb.pipeline.executors import Threads
from tastedb.representative import item_model
from tastedb.representative.item_model import UNIT, ItemModel, fit
from tastedb.representative.item_model_scores import NONE, SCANNED, recalls, top_items

crowds = arrays(bool, st.tuples(st.integers(1, 14), st.integers(1, 14)), fill=st.nothing())


@pytest.fixture
def small_head(monkeypatch):
    monkeypatch.setattr(item_model, "SMALLEST_HEAD", 70)
    monkeypatch.setattr(item_model, "LARGEST_HEAD", 70)
    monkeypatch.setattr(item_model, "SMALL_MODEL", 0)


@settings(max_examples=60)
@given(st.lists(st.integers(-3, 9), max_size=40), st.integers(1, 12))
def test_the_largest_values_are_those_of_a_stable_sort(values, count):
    places = np.empty(count, np.int32)
    found = largest_places(np.array(values, np.int32), count, places)
    best = sorted(range(len(values)), key=lambda at: -values[at])[:count]
    assert list(places[:found]) == sorted(at for at in best if values[at] > 0)


@pytest.mark.parametrize("size", [63, 64, 65, 256, 1000])
@pytest.mark.parametrize("largest", [5, 2**31 - 1])
def test_the_largest_values_of_long_arrays(size, largest):
    values = np.random.default_rng(size).integers(-largest, largest, size, np.int32, endpoint=True)
    values[size // 2], places = largest, np.empty(70, np.int32)
    for count in 1, 20, 70:
        best = np.argsort(-values.astype(np.int64), kind="stable")[:count]
        found = largest_places(values, count, places)
        assert list(places[:found]) == sorted(best[values[best] > 0])


@pytest.mark.parametrize("count", [1, 20])
def test_recommendations_from_a_model_with_more_items_than_are_scanned(count):
    random, items = np.random.default_rng(count), 2 * SCANNED
    targets = np.int32([random.choice(300, 40, replace=False) * 109 for _ in range(60)])
    weights = random.integers(-9, 30, targets.shape, np.int32)
    starts, ranks = np.minimum(np.arange(items + 1), 60) * 40, np.arange(items, dtype=np.int32)
    model = ItemModel(starts, targets.ravel(), weights.ravel(), ranks, ranks)
    told = np.pad(random.random((9, 60)) < 0.3, ((0, 0), (0, items - 60)))
    found = top_items(model, csr(told), spread, count)
    for user, own in enumerate(map(np.flatnonzero, told)):
        sums = np.bincount(targets[own].ravel(), weights[own].ravel(), items) * ~told[user]
        best = np.argsort(-sums, kind="stable")[:count]
        assert (list(found.items[user]), list(found.scores[user])) == (list(best), list(sums[best]))


@settings(max_examples=40)
@given(crowds, st.sampled_from([1, 2]))
def test_a_small_model_is_the_defined_one(held, min_fans):
    stored = stored_weights(fit(csr(held), spread, min_fans))
    if not (has_row := held.sum(axis=0) >= min_fans).any():
        assert not stored.any()
        return
    expected = defined_weights(held * 1.0) * np.outer(has_row, has_row)
    np.testing.assert_allclose(stored, expected * UNIT, atol=0.6)


@settings(max_examples=40)
@given(crowds, st.integers(1, 15), st.integers(0, 9))
def test_recommendations_are_the_best_sums_of_rows(held, count, seed):
    model, fans = fit(csr(held), spread), held.sum(axis=0)
    told, known = np.random.default_rng(seed).random((2, 6, len(fans))) < 0.25
    found = top_items(model, csr(told), spread, count, csr(known))
    for user, sets in enumerate(zip(told, known, strict=True)):
        expected = best_items(stored_weights(model), fans, *map(np.flatnonzero, sets), count)
        expected += [(NONE, 0, NONE)] * (count - len(expected))
        assert list(zip(*(column[user] for column in found), strict=True)) == expected


def test_a_cut_row_keeps_its_largest_weights(monkeypatch):
    held = csr(scenes(0))
    whole = stored_weights(fit(held, spread))
    monkeypatch.setattr(item_model, "SMALL_MODEL", 0)
    cut = stored_weights(fit(held, spread))
    assert np.count_nonzero(cut) < np.count_nonzero(whole)
    assert ((cut == 0) | (cut == whole)).all()
    sizes = abs(whole) * held.sum(axis=0) ** 0.2
    least_kept = np.where(cut != 0, sizes, np.inf).min(axis=1)
    assert ((sizes * (cut == 0)).max(axis=1) < least_kept + 1).all()


def test_the_tail_serves_niche_tastes_as_the_whole_inverse_does(small_head):
    held = scenes(1)
    hidden = held & (np.random.default_rng(2).random(held.shape) < 0.2)
    told = held & ~hidden
    model = fit(csr(told), spread)
    is_niche = hidden.any(axis=1) & (told[:, model.columns[70:]].sum(axis=1) > 3)
    scores = np.where(told, -1, told @ defined_weights(told * 1.0))
    exact = recalls(np.argsort(-scores, axis=1)[:, :10], csr(hidden))[is_niche].mean()
    ours = recalls(top_items(model, csr(told), spread, 10).items, csr(hidden))[is_niche].mean()
    assert is_niche.sum() > 100
    assert ours > 0.97 * exact > 0.5


def test_threads_change_no_weight(small_head):
    held = csr(scenes(3, count=40))
    alone, together = fit(held, spread), fit(held, Threads(3).map)
    assert all(map(np.array_equal, alone, together, strict=True))


def test_an_account_that_holds_everything_changes_little(small_head):
    held = scenes(4)
    plain, crawled = (
        top_items(fit(csr(crowd), spread), csr(held), spread, 5).items
        for crowd in (held, np.vstack([held, np.ones(held.shape[1])]))
    )
    assert (plain[:, :, None] == crawled[:, None]).any(axis=2).mean() > 0.95


def test_recommendations_beat_the_most_popular_on_hetrec(shared):
    split = Split.of(duckdb.read_csv(shared / "hetrec2011-lastfm-2k" / "user_artists.dat"), seed=0)
    ours = split.recall(top_items(fit(split.told, spread), split.told[split.users], spread).items)
    popular = split.recall(most_popular(split.told, split.users))
    assert ours[0] > 2.5 * popular[0] > 0
    assert ours[1] > 5 * popular[1] > 0


def test_a_row_has_its_largest_weights_first():
    model = fit(csr(scenes(0, users=150, count=12)), spread)
    rows = np.split(model.weights, model.starts[1:-1])
    assert max(map(len, rows)) > 20 and all((np.diff(row) <= 0).all() for row in rows)
