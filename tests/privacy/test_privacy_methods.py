import duckdb
import numpy as np
import privacy_oracle as oracle
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tastedb.domain.errors import TasteError
from tastedb.privacy import checker, user_retention, utility
from tastedb.privacy.matching import match
from tastedb.privacy.methods import anonymous_part
from tastedb.privacy.population import Population
from tastedb.privacy.sets import Sets, fans, from_pairs, labelled, sizes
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


@settings(max_examples=200)
@given(crowds, st.integers(2, 6), knowns)
@example([{0, 1}] * 4, 5, None)
@example([{0, 1}] * 4, 5, 2)
@example([set()], 2, 3)
def test_a_release_is_truthful_and_keeps_its_guarantee(sets, k, known):
    matrix = oracle.as_matrix(sets, ITEMS)
    released = oracle.as_sets(anonymous_part(matrix, k, known))
    assert_anonymous(sets, released, k, known)
    assert any(released) == (fans(matrix).max() >= k)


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


@pytest.fixture(scope="module")
def db():
    return duckdb.connect(config={"threads": 1})


@settings(max_examples=80)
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


@given(st.lists(st.tuples(*[st.sets(st.integers(0, 5))] * 2), min_size=1), st.booleans())
def test_the_matcher_agrees_with_exact_cosines(users, is_part):
    profiles, sets = zip(*users, strict=True)
    found = match(
        *(oracle.as_matrix(s, 6) for s in (profiles, sets)), np.arange(len(sets)), is_part
    )
    best = list(enumerate(oracle.best_matches(profile, sets, is_part) for profile in profiles))
    assert found.right == sum(winners == {user} for user, winners in best)
    assert found.wrong == sum(len(winners) == 1 and user not in winners for user, winners in best)
    assert found.guessed == pytest.approx(sum(1 / len(won) for user, won in best if user in won))


@pytest.mark.parametrize("popular", [25, 2000])
def test_recall_is_that_of_a_dense_recommender(monkeypatch, popular):
    monkeypatch.setattr(utility, "POPULAR", popular)
    population = Population(skewed(0, users=600, items=60, likes=20), np.full(60, -1), {"seed": 0})
    folds = utility.folds_of(population)
    fold = folds[0]
    assert [fold.training.sets.shape[0] for fold in folds] == [480] * 5
    assert not fold.told.multiply(fold.hidden).sum()
    training = fold.training.sets.toarray()
    tested = list(zip(fold.told.toarray(), fold.hidden.toarray(), strict=True))
    assert fold.original_recalls == pytest.approx([oracle.recall(training, *u) for u in tested])
    ranked = np.argsort(-training.sum(axis=0), kind="stable")
    expected = [
        hidden[ranked[told[ranked] == 0][:20]].sum() / hidden.sum() for told, hidden in tested
    ]
    assert fold.popular_recalls == pytest.approx(expected)


def test_an_empty_release_recalls_nothing():
    population = Population(skewed(0, users=50, items=30, likes=9), np.full(30, -1), {"seed": 0})
    fold, itself = utility.folds_of(population)[0], labelled(np.arange(30), 30)
    assert not utility.recalls(Sets((40, 30)), itself, fans(fold.training.sets), fold).any()
