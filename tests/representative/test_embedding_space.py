import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from representative_oracle import breadth, distances, serially
from scipy import linalg, sparse

from tastedb.arrays.matrix import Rows
from tastedb.pipeline.executors import Threads
from tastedb.pipeline.serialization import pack, unpack
from tastedb.representative import neighbors, svd
from tastedb.representative.breadth import breadths
from tastedb.synthetic.likes import crowd


def embedded(matrix, dimensions, normalize=False):
    return svd.embed(sparse.csr_array(matrix, dtype=np.float32), dimensions, normalize, 0)


def assert_is_truncated_svd(matrix, dimensions, tolerance):
    _, singular, rows = np.linalg.svd(matrix.astype(float), full_matrices=False)
    rank = min(dimensions, (singular > 1e-9).sum())
    kept, points = embedded(matrix, dimensions)
    assert points.shape[1] == rank
    assert np.linalg.norm(points, axis=0) == pytest.approx(singular[:rank], rel=tolerance)
    assert (points.max(axis=0) >= -points.min(axis=0) - 1e-6).all()
    if np.append(singular, 0)[rank - 1] - np.append(singular, 0)[rank] > 1e-3:
        expected = rows[:rank].T * singular[:rank]
        assert kept.tolist() == np.flatnonzero(np.linalg.norm(expected, axis=1) > 1e-8).tolist()
        products = expected[kept] @ expected[kept].T
        np.testing.assert_allclose(points @ points.T, products, atol=tolerance * singular[0] ** 2)


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 12), st.integers(1, 14))
def test_small_matrices_match_a_full_svd(seed, users, items, dimensions):
    matrix = np.random.default_rng(seed).random((users, items)) < 0.3
    matrix[0, 0] = True
    assert_is_truncated_svd(matrix, dimensions, 1e-5)


def blocks(random, users, items, count):
    is_own = np.arange(users)[:, None] % count == np.arange(items) % count
    return random.random((users, items)) < np.where(is_own, 0.6, 0.03)


@pytest.mark.parametrize("is_transposed", [False, True])
@pytest.mark.parametrize("shape", ["plain", "rank 3", "rank 1", "islands", "equal islands"])
def test_iteration_matches_a_full_svd(monkeypatch, shape, is_transposed):
    monkeypatch.setattr(svd, "DENSE_SIDE", 0)
    monkeypatch.setattr(svd, "LEAST_GAIN", -1)  # to see where all the passes lead
    plain = blocks(np.random.default_rng(0), 200, 120, 6)
    matrix = {
        "plain": plain,
        "rank 3": np.tile(plain[:3], (70, 1)),
        "rank 1": np.ones((90, 70)),
        # The pairs are too weak for a dimension; the two larger islands have one each.
        "islands": linalg.block_diag(plain, *[np.ones((12, 14))] * 2, *[np.ones((2, 2))] * 9),
        "equal islands": linalg.block_diag(*[np.ones((5, 4))] * 8, *[np.ones((3, 2))] * 20),
    }[shape]
    assert_is_truncated_svd(matrix.T if is_transposed else matrix, 8, 1e-4)


def crowd_matrix(shape):
    likes = crowd(1500).likes
    users, ids = (column.to_numpy() for column in likes.columns)
    items = np.unique(ids % 3000, return_inverse=True)[1]
    plain = sparse.csr_array((np.ones(len(users)), (users, items))) > 0
    # Twelve users hold 300 items of their own: a strong direction that no popular item shows.
    extra = {"plain": np.ones((1, 1)), "bots": np.ones((12, 300)), "weak bots": np.ones((2, 50))}
    return sparse.block_diag([plain, extra[shape]], "csr", np.float32)


@pytest.mark.parametrize("shape", ["plain", "bots", "weak bots"])
def test_the_passes_stop_with_nearly_all_of_the_exact_variance(shape):
    matrix = sparse.csr_array(crowd_matrix(shape))
    exact = linalg.eigvalsh((matrix @ matrix.T).toarray())[-128:].sum()
    points = svd.embed(matrix, 128, False, 0)[1]
    assert 0.999 * exact <= (points.astype(float) ** 2).sum() <= 1.00001 * exact
    if shape == "plain":
        threaded = svd.embed(matrix, 128, False, 0, None, Threads(3).map, Threads(3))[1]
        np.testing.assert_array_equal(points, threaded)


def test_embeddings_have_unit_length_and_equal_fans_share_one():
    matrix = blocks(np.random.default_rng(1), 40, 30, 3)
    _, points = embedded(np.c_[matrix, matrix[:, 4]], 5, normalize=True)
    assert np.linalg.norm(points, axis=1) == pytest.approx(1, abs=1e-6)
    assert points[4] == pytest.approx(points[-1], abs=1e-7)


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(1, 700), st.integers(1, 160), st.integers(1, 5))
def test_neighbors_are_nearest_first_and_then_by_number(seed, count, most, dimensions):
    # Whole coordinates make exact ties, and plenty of them.
    points = np.random.default_rng(seed).integers(1, 6, (count, dimensions)).astype(np.float32)
    apart = distances(points) + np.diag(np.full(count, np.inf))
    expected = apart.argsort(axis=1, kind="stable")[:, : min(most, count - 1)]
    found = neighbors.nearest(points, most, 0, serially)
    np.testing.assert_array_equal(found.lists, expected)
    assert (found.recall, found.sampled) == (1, 0)
    unit = points / np.linalg.norm(points, axis=1, keepdims=True)
    cosines = np.take_along_axis(unit @ unit.T, expected, axis=1)
    np.testing.assert_allclose(found.similarities / 1e6, cosines, atol=2e-6)


@pytest.mark.parametrize(
    ("clusters", "noise", "aim"), [(20, 0.3, 0.965), (1, 1, 0.965), (1, 1, 0.05), (3, 0, 0.965)]
)
def test_a_large_space_keeps_its_recall_and_reports_it(monkeypatch, clusters, noise, aim):
    for name, value in {"EXACT_UP_TO": 0, "CELL": 24, "AIMED_RECALL": aim}.items():
        monkeypatch.setattr(neighbors, name, value)
    random = np.random.default_rng(0)
    points = random.choice(random.normal(size=(clusters, 12)), 2000)
    points = (points + noise * random.normal(size=points.shape)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    found = neighbors.nearest(points, 30, 0, serially)

    apart = distances(points) + np.diag(np.full(2000, np.inf))
    reached = np.take_along_axis(apart, found.lists, axis=1)
    recall = (reached <= np.sort(apart, axis=1)[:, [29]]).mean()
    assert found.recall >= 0.95
    assert found.recall == pytest.approx(recall, abs=0.01)
    assert found.sampled == 1000
    assert (np.diff(reached) > -1e-4).all()
    assert (np.diff(np.sort(found.lists)) > 0).all()
    assert found.lists.min() >= 0
    np.testing.assert_allclose(found.similarities / 1e6, 1 - reached**2 / 2, atol=2e-6)


def test_workers_get_the_same_space_from_copies_of_their_tasks(monkeypatch, tmp_path):
    def remotely(function, count, chunk):
        return unpack(pack(serially(unpack(pack(function, tmp_path)), count, chunk), tmp_path))

    def space(spread):
        points = svd.embed(matrix, 24, True, 0, None, spread)[1]
        return points, *neighbors.nearest(points, 20, 0, spread)

    monkeypatch.setattr(neighbors, "EXACT_UP_TO", 0)
    matrix = sparse.csr_array(crowd_matrix("plain"))
    np.testing.assert_equal(space(remotely), space(serially))


@settings(max_examples=30)
@given(st.integers(0, 999), st.lists(st.sets(st.integers(0, 11), min_size=1), min_size=1))
def test_breadth_of_embeddings_of_any_length(seed, sets):
    points = np.random.default_rng(seed).normal(size=(8, 5)).astype(np.float32)
    rows = np.array([*range(8), -1, -1, -1, -1], np.int32)
    users = Rows(np.cumsum([0, *map(len, sets)]), np.int32([i for own in sets for i in own]))
    found = breadths(users, rows, points, np.linalg.norm(points, axis=1), 0, len(sets))
    expected = [breadth([points[item] for item in own if item < 8]) for own in sets]
    assert [None if b < 0 else b for b in found] == pytest.approx(expected, abs=1e-6)
