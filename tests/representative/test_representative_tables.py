"""The published tables of one crowd, recomputed from each other."""

import json
from collections import Counter, defaultdict
from statistics import mean, stdev

import numpy as np
import pyarrow as pa
import pytest
import representative_oracle as oracle
from click.testing import CliRunner

import tastedb
from tastedb.cli import main

HELD = oracle.scenes(150) | {"whole": {"150", "151"}, "alone": {"a", "b"}}
HELD = {
    user: items if user == "whole" else items - {"151"} or {"0"} for user, items in HELD.items()
}
HELD["other"] = {"151", "1"}
GENRES = {str(item): f"genre {item % 5}" for item in range(300) if item % 7}
METHODS = ("kmedoids", "random", "coverage", "unique")


def build(path, collections, **settings):
    warehouse = tastedb.open(path)
    warehouse.load(oracle.likes_table(collections))
    names = [f"[bold]{item}" for item in GENRES]
    described = {"artist_id": list(GENRES), "artist": names, "genre": list(GENRES.values())}
    warehouse.load(pa.table(described), kind="items")
    for key, value in {"dimensions": 12, "neighbors": 40, **settings}.items():
        warehouse.set(key, value)
    warehouse.refresh(only=["unique", "representative", "studies"])
    return warehouse


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("representative") / "taste.duckdb", HELD)


@pytest.fixture(scope="module")
def rows(built):
    with built.store.read() as db:
        yield lambda sql: db.sql(sql).fetchall()


@pytest.fixture(scope="module")
def embeddings(rows):
    return dict(rows("SELECT item_id, embedding FROM item_embeddings ORDER BY item_id"))


@pytest.fixture(scope="module")
def neighbors(rows):
    return dict(
        rows("SELECT item_id, list(neighbor_id ORDER BY rank) FROM item_neighbors GROUP BY 1")
    )


@pytest.fixture(scope="module")
def fingerprints(rows):
    found = defaultdict(dict)
    for method, user, item, weight in rows(
        "SELECT method, user_id, item_id, weight FROM representative_fingerprints"
    ):
        found[method, user][item] = weight
    return dict(found)


@pytest.fixture(scope="module")
def scores(fingerprints, neighbors):
    return {
        (method, user): oracle.scores(fingerprint, HELD[user], neighbors, GENRES)
        for (method, user), fingerprint in fingerprints.items()
    }


def test_embeddings_are_the_svd_of_items_with_two_fans(embeddings):
    fans = Counter(item for items in HELD.values() for item in items)
    assert list(embeddings) == sorted(item for item in fans if fans[item] >= 2)
    matrix = np.array([[item in items for item in embeddings] for items in HELD.values()], float)
    _, singular, axes = np.linalg.svd(matrix)
    expected = axes[:12].T * singular[:12]
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    points = np.array(list(embeddings.values()))
    np.testing.assert_allclose(points @ points.T, expected @ expected.T, atol=1e-5)


def test_neighbors_are_the_nearest(embeddings, neighbors, rows):
    place = {item: number for number, item in enumerate(embeddings)}
    for item, apart in zip(place, oracle.distances(list(embeddings.values())), strict=True):
        reached = apart[[place[neighbor] for neighbor in neighbors[item]]]
        assert reached**2 == pytest.approx(np.sort(apart)[1:41] ** 2, abs=5e-6)
    assert rows("FROM neighbor_searches") == [("liked_artists", len(place), True, 0, 1)]


def test_similarity_is_the_cosine(embeddings, rows):
    items, others, found = zip(
        *rows("SELECT item_id, neighbor_id, similarity FROM item_neighbors"), strict=True
    )
    ours, theirs = (np.array([embeddings[item] for item in side]) for side in (items, others))
    np.testing.assert_allclose(found, (ours * theirs).sum(axis=1), atol=2e-6)


def test_taste_measures(embeddings, rows):
    fans = Counter(item for items in HELD.values() for item in items)
    share = {n: sum(f for f in fans.values() if f <= n) / fans.total() for n in set(fans.values())}
    found = rows("SELECT user_id, mainstreaminess, breadth FROM taste_measures")
    assert len(found) == len(HELD)
    for user, mainstreaminess, breadth in found:
        assert mainstreaminess == pytest.approx(mean(share[fans[item]] for item in HELD[user]))
        points = [embeddings[item] for item in HELD[user] & embeddings.keys()]
        assert breadth == pytest.approx(oracle.breadth(points), abs=2e-6)


@pytest.mark.parametrize("size", [2, 25, 160])
def test_a_list_gets_the_fingerprints_of_a_user_with_those_items(built, fingerprints, size):
    user = next(user for user, items in HELD.items() if len(items) >= size)
    found = built.fingerprint(HELD[user])["representative"]
    assert {"kmedoids", "coverage", "random"} <= found.keys()
    for method in found.keys() - {"random"}:
        assert {i["item_id"]: i["weight"] for i in found[method]} == fingerprints[method, user]


def test_fingerprints_follow_their_definitions(fingerprints, embeddings, rows):
    greedy = dict(
        rows(
            "SELECT user_id, list(item_id) FROM unique_fingerprints"
            " WHERE method = 'greedy' GROUP BY 1"
        )
    )
    for user, held in HELD.items():
        placed = sorted(held & embeddings.keys())
        expected = set(METHODS[: 3 + (user in greedy)]) if len(placed) >= 2 else set()
        assert {method for method in METHODS if (method, user) in fingerprints} == expected
        for method in expected:
            fingerprint = fingerprints[method, user]
            assert sum(fingerprint.values()) == max(len(placed) - len(fingerprint), 0)
            if method == "unique":
                assert set(fingerprint) == set(greedy[user])
            if method in ("unique", "random"):
                by_id = [fingerprint[item] for item in sorted(fingerprint)]
                assert by_id == sorted(by_id, reverse=True)
                assert by_id[0] - by_id[-1] <= 1
        if expected:
            apart = oracle.distances([embeddings[item] for item in placed])
            medoids = [placed.index(item) for item in fingerprints["kmedoids", user]]
            assert oracle.best_swap_gain(apart, medoids) < 1e-4


def test_scores_are_recomputed_from_the_published_tables(scores, fingerprints, rows):
    published = rows("SELECT * EXCLUDE (scope) FROM representative_scores")
    assert len(published) == len(scores)
    for method, user, items, k, *found in published:
        assert (items, k) == (len(HELD[user]), len(fingerprints[method, user]))
        assert found == pytest.approx(scores[method, user])
    assert (None, None, None) in scores.values()


def scored(scores, method, keep=lambda user: True):
    return {u: s for (m, u), s in scores.items() if m == method and s[0] is not None and keep(u)}


@pytest.mark.parametrize("method", METHODS)
def test_tables_3_and_4(scores, fingerprints, rows, method):
    published = rows(f"""
        SELECT min_items, users, mean_item_accuracy, mean_genre_accuracy
        FROM representative_by_size WHERE method = '{method}' ORDER BY min_items
    """)
    edges, expected = (1, 25, 50, 75, 100, 150), defaultdict(list)
    for user, score in scored(scores, method).items():
        expected[max(edge for edge in edges if edge <= len(HELD[user]))].append(score)
    assert len(published) == len(expected) >= 4
    for edge, *found in published:
        accuracy, _, genres = zip(*expected[edge], strict=True)
        genres = [value for value in genres if value is not None]
        assert found == pytest.approx([len(accuracy), mean(accuracy), mean(genres)])

    everyone = scored(scores, method)
    sizes = [len(fingerprints[method, user]) for user in everyone]
    accuracy = [score[0] for score in everyone.values()]
    [found] = rows(f"""
        SELECT mean_k, sd_k, mean_item_accuracy, sd_item_accuracy
        FROM representative_by_scope WHERE method = '{method}'
    """)
    assert found == pytest.approx([mean(sizes), stdev(sizes), mean(accuracy), stdev(accuracy)])


@pytest.mark.parametrize("method", METHODS)
def test_figure_10_and_the_fairer_comparisons(scores, fingerprints, embeddings, rows, method):
    identifiable = scored(scores, "unique")
    embedded = {u for u in identifiable if fingerprints["unique", u].keys() <= embeddings.keys()}
    assert len(embedded) < len(identifiable)
    populations = {"everyone": HELD, "identifiable": identifiable, "embedded_unique": embedded}
    for population, users in populations.items():
        recalls = [score[1] for score in scored(scores, method, users.__contains__).values()]
        assert rows(f"""
            SELECT users, mean_recall FROM representative_comparisons
            WHERE method = '{method}' AND population = '{population}'
        """) == [(len(recalls), pytest.approx(mean(recalls)))]

    tenths = Counter(min(int(scores[method, user][0] * 10), 9) / 10 for user in identifiable)
    assert rows(f"""
        SELECT score_from, users, share FROM unique_vs_representative
        WHERE method = '{method}' AND measure = 'item_accuracy' ORDER BY 1
    """) == [(tenth, n, n / len(identifiable)) for tenth, n in sorted(tenths.items())]


def test_who_stays_identifiable(fingerprints, rows):
    def crowd(items):
        return sum(held >= set(items) for held in HELD.values())

    expected = {key: crowd(items) for key, items in fingerprints.items() if key[0] != "unique"}
    published = rows("SELECT method, user_id, crowd FROM representative_crowds")
    assert {(method, user): size for method, user, size in published} == expected
    users = [user for method, user in expected if method == "kmedoids"]
    assert rows("""
        SELECT users, identifiable, still_identifiable
        FROM representative_identifiability WHERE method = 'kmedoids'
    """) == [
        (
            len(users),
            sum(crowd(HELD[user]) == 1 for user in users),
            sum(expected["kmedoids", user] == 1 for user in users),
        )
    ]


def test_unseen_users_are_scored_in_the_space_of_the_others(rows, tmp_path):
    by_seed = rows(
        "SELECT user_id FROM tastedb_core.scope_users JOIN tastedb_core.users USING (user_key)"
        " ORDER BY seed"
    )
    unseen = {user for (user,) in by_seed[: len(HELD) // 5]}
    others = build(tmp_path / "others.duckdb", {u: HELD[u] for u in HELD.keys() - unseen})
    neighbors = dict(
        others.query(
            "SELECT item_id, list(neighbor_id ORDER BY rank) FROM item_neighbors GROUP BY 1"
        ).fetchall()
    )
    recalls = []
    for user, items in rows(
        "SELECT user_id, list(item_id ORDER BY item_id) FROM unique_fingerprints"
        " WHERE method = 'greedy' GROUP BY 1"
    ):
        placed = len(HELD[user] & neighbors.keys())
        if user in unseen and placed >= 2 and set(items) != HELD[user]:
            each, extra = divmod(max(placed - len(items), 0), len(items))
            fingerprint = {item: each + (at < extra) for at, item in enumerate(items)}
            recalls.append(oracle.scores(fingerprint, HELD[user], neighbors, GENRES)[1])
    found = {
        m: rest for m, *rest in rows("SELECT method, users, mean_recall FROM representative_unseen")
    }
    assert found["unique"] == [len(recalls), pytest.approx(mean(recalls))]
    assert found["kmedoids"][0] == sum(len(HELD[user] & neighbors.keys()) >= 2 for user in unseen)
    assert found["coverage"][1] > found["kmedoids"][1]
    assert found["random_best_k"][1] > found["random"][1]


@pytest.mark.slow
def test_row_order_threads_and_skipped_steps_change_nothing(built, tmp_path):
    backwards = {user: sorted(HELD[user], reverse=True) for user in reversed(HELD)}
    other = build(tmp_path / "other.duckdb", backwards, threads=1, neighbors=7)
    other.set("neighbors", 40)
    assert "embeddings" not in {step.step for step in other.refresh(only="representative").built}
    other.load(pa.table({"artist_id": ["7"], "genre": ["new"]}), kind="items")
    rebuilt = {step.step for step in other.refresh(only="representative").built}
    costly = {"embeddings", "representative_fingerprints", "fingerprint_scores"}
    assert rebuilt & costly == {"fingerprint_scores"}
    for sql in (
        "FROM item_neighbors",
        "FROM representative_fingerprints",
        "SELECT * EXCLUDE (genre_accuracy) FROM representative_scores",
    ):
        ours, theirs = (w.query(f"{sql} ORDER BY ALL").fetchall() for w in (built, other))
        assert ours == theirs


def test_show_lists_each_method_with_names_as_text(built, fingerprints, scores):
    user = max(
        (user for method, user in fingerprints if method == "unique"), key=lambda u: len(HELD[u])
    )
    assert built.show("alone")["representative"] == {}
    description = json.loads(json.dumps(built.show(user)))["representative"]["liked_artists"]
    for method in METHODS:
        shown = description[method]
        assert {i["item_id"]: i["weight"] for i in shown["items"]} == fingerprints[method, user]
        assert shown["recall"] == pytest.approx(scores[method, user][1])
    assert "[bold]" in CliRunner().invoke(main, ["-w", str(built.path), "show", user]).output
