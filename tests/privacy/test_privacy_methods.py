import duckdb
import numpy as np
import privacy_oracle as oracle
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tastedb.arrays.matrix import fans_in
from tastedb.domain.errors import TasteError
from tastedb.privacy import checker, smoothing, user_retention, utility
from tastedb.privacy.methods import anonymous_part
from tastedb.privacy.mode import Mode
from tastedb.privacy.population import Population
from tastedb.privacy.sets import Sets, from_pairs, sizes
from tastedb.synthetic.likes import crowd

ITEMS = 9
crowds = st.lists(st.sets(st.integers(0, ITEMS - 1)), min_size=1, max_size=30)
knowns = st.sampled_from([None, 1, 2, 3, 4])


def skewed(seed, users, items, likes):
    random = np.random.default_rng(seed)
    chances = likes / np.log(items) / np.arange(1, items + 1) * random.lognormal(0, 0.6, (users, 1))
    return Sets(random.random((users, items)) < chances[:, ::-1], dtype=np.float32)


def assert_anonymous(sets, released, k, known):
    assert all(part <= whole for part, whole in zip(released, sets, strict=True))
    assert not oracle.exposed(dict(enumerate(released)), k, known)


@settings(max_examples=100)
@given(crowds, st.integers(2, 6), knowns)
@example([{0, 1}] * 4, 5, None)
@example([{0, 1}] * 4, 5, 2)
@example([set()], 2, 3)
def test_a_release_is_truthful_and_keeps_its_guarantee(sets, k, known):
    matrix = oracle.as_matrix(sets, ITEMS)
    released = oracle.as_sets(anonymous_part(matrix, k, known))
    assert_anonymous(sets, released, k, known)
    assert any(released) == (fans_in(matrix).max() >= k)


@pytest.mark.parametrize("known", [None, 2, 3, 4])
@pytest.mark.parametrize("k", [2, 5, 40])
def test_so_is_one_of_a_larger_skewed_crowd(k, known):
    matrix = skewed(k, users=400, items=120, likes=12)
    released = oracle.as_sets(anonymous_part(matrix, k, known))
    assert_anonymous(oracle.as_sets(matrix), released, k, known)
    assert sum(map(bool, released)) > 0.9 * 400


@pytest.mark.parametrize("known", [None, 2, 3])
def test_a_small_sparse_crowd_keeps_its_users_at_little_cost(monkeypatch, known):
    likes = crowd(800).likes
    users, items = (np.unique(likes[c], return_inverse=True)[1] for c in ("user_id", "artist_id"))
    matrix = from_pairs(users, items, (800, items.max() + 1))
    released = anonymous_part(matrix, 5, known)
    monkeypatch.setattr(user_retention, "ROUNDS", 0)
    plain = anonymous_part(matrix, 5, known)
    assert_anonymous(oracle.as_sets(matrix), oracle.as_sets(released), 5, known)
    assert np.mean(sizes(plain) > 0) < 0.95 <= np.mean(sizes(released) > 0)
    assert released.nnz >= 0.85 * plain.nnz


@pytest.mark.parametrize("known", [None, 1, 2, 3, 4])
def test_sets_that_are_anonymous_already_are_kept_whole(known):
    sets = [{0, 1, 2}] * 3 + [{2, 3, 4, 5}] * 4 + [{6}] * 5 + [{0, 7}] * 7
    assert oracle.as_sets(anonymous_part(oracle.as_matrix(sets, ITEMS), 3, known)) == sets


def assert_smooth(sets, released, k):
    assert not oracle.exposed(dict(enumerate(released)), k, None)
    assert not oracle.without_majority(sets, dict(enumerate(released)))


@settings(max_examples=40)
@given(crowds, st.integers(2, 6))
@example([{0}] * 2, 2)
@example([{0, 1}] * 4, 5)
def test_a_smooth_release_has_k_twins_of_whom_most_hold_each_item(sets, k):
    released = anonymous_part(oracle.as_matrix(sets, ITEMS), k, None, smooth=True)
    assert_smooth(sets, oracle.as_sets(released), k)


@pytest.mark.parametrize("k", [2, 4, 5])
def test_smoothing_keeps_more_true_likes_and_swapping_adds_to_that(monkeypatch, k):
    matrix = skewed(k, users=203, items=120, likes=12)
    released = anonymous_part(matrix, k, None, smooth=True)
    assert_smooth(oracle.as_sets(matrix), oracle.as_sets(released), k)
    monkeypatch.setattr(smoothing, "_swap", lambda *_: None)
    unswapped = anonymous_part(matrix, k, None, smooth=True)
    assert released.multiply(matrix).sum() > 1.05 * unswapped.multiply(matrix).sum()
    assert released.multiply(matrix).sum() > anonymous_part(matrix, k, None).nnz


def test_smoothing_finds_planted_groups():
    cores = [set(range(6 * group, 6 * group + 5)) for group in range(8)]
    sets = [core - {item} for core in cores for item in core]
    released = oracle.as_sets(anonymous_part(oracle.as_matrix(sets, 48), 5, None, smooth=True))
    assert released == [core for core in cores for _ in core]


@pytest.fixture(scope="module")
def db():
    return duckdb.connect(config={"threads": 1})


@settings(max_examples=40)
@given(crowds, st.integers(1, 3), st.integers(2, 5), knowns)
def test_the_checker_finds_exactly_who_is_exposed(db, sets, copies, k, known):
    sets = dict(enumerate(sets[: len(sets) // 2] * copies + sets))
    db.register("given", oracle.as_table(sets))
    verdict, exposed = checker.check(db, "given", k, known), oracle.exposed(sets, k, known)
    assert verdict.exposed_users == len(exposed)
    assert verdict.examples == sorted(map(str, exposed))[:5]


def all_but_one(items):
    return {lacking: set(range(items)) - {lacking} for lacking in range(items)}


def test_the_checker_looks_as_deep_as_it_is_asked_to(db):
    db.register("given", oracle.as_table(all_but_one(7)))
    assert [checker.check(db, "given", 3, m).exposed_users for m in (4, 5)] == [0, 7]


def test_the_checker_gives_up_aloud(db, monkeypatch):
    monkeypatch.setattr(checker, "STEPS_ALLOWED", 0)
    db.register("given", oracle.as_table(all_but_one(40)))
    with pytest.raises(TasteError, match="too many combinations"):
        checker.check(db, "given", 2, 20)


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.sets(st.integers(0, 2), min_size=1)] * 2), min_size=1))
def test_the_checker_counts_untrue_rows_that_lack_a_majority(db, users):
    sets, released = (dict(enumerate(column)) for column in zip(*users, strict=True))
    db.register("given", oracle.as_table(released))
    db.register("untrue", oracle.as_table({user: released[user] - sets[user] for user in sets}))
    checker.check(db, "given", 2, None)
    lacking = [item not in sets[user] for user, item in oracle.without_majority(sets, released)]
    assert checker.minority_rows(db, "untrue") == sum(lacking)


@pytest.fixture(scope="module")
def folds():
    sets = skewed(0, users=600, items=60, likes=20)
    return utility.folds_of(Population(sets, np.arange(60) % 4, {"seed": 0}))


def test_recall_is_that_of_the_item_model_on_users_who_were_left_out(folds):
    fold = folds[0]
    assert [(f.training.sets.shape[0], f.left_out.shape[0]) for f in folds] == [(480, 120)] * 5
    assert not fold.told.multiply(fold.hidden).sum()
    training, fan_counts = fold.training.sets.toarray(), fans_in(fold.training.sets)
    tested = list(zip(fold.told.toarray(), fold.hidden.toarray(), strict=True))
    weights = oracle.item_model(training)
    expected = [oracle.recall(told @ weights, fan_counts, told, hidden) for told, hidden in tested]
    assert (
        np.mean(np.isclose(fold.baselines[0], fold.means @ expected)) > 0.9
    )  # weights are rounded
    expected = [oracle.recall(0 * told, fan_counts, told, hidden) for told, hidden in tested]
    assert fold.baselines[1] == pytest.approx(fold.means @ expected)
    assert fold.means.sum(axis=1) == pytest.approx(1)
    assert not fold.item_recalls(Sets((480, 60), dtype=np.float32)).any()


def test_labels_pass_their_scores_to_their_items(folds):
    fold = folds[0]
    release = fold.training.release(Mode(k=2, known=1, generalize="genre"))
    genres, listed = release.vocabulary.toarray()[:, 60:], fans_in(fold.training.sets) // 2 * 2
    weights = oracle.item_model(release.sets.toarray()[:, 60:]) + np.eye(4)
    shares = (genres * listed[:, None] / (listed @ genres)).T
    expected = [
        oracle.recall((told @ genres > 0) @ weights @ shares, np.arange(60), told, hidden)
        for told, hidden in zip(fold.told.toarray(), fold.hidden.toarray(), strict=True)
    ]
    assert np.mean(np.isclose(fold.label_recalls(release, 2), fold.means @ expected)) > 0.9


def test_thirds_run_from_niche_to_mainstream(folds):
    thirds = utility.thirds(folds)
    leanings = np.concatenate([fold.mainstreaminess for fold in folds])
    assert np.ptp(np.bincount(thirds)) <= 1
    assert list(thirds[np.argsort(leanings, kind="stable")]) == sorted(thirds)
