"""Odd crowds, scopes and settings, and the real one."""

import pytest
from representative_oracle import breadth, likes_table, scenes


def rows(warehouse, sql):
    return warehouse.query(sql).fetchall()


@pytest.mark.slow
def test_too_few_users_get_empty_tables_and_the_reason(warehouse, run):
    warehouse.load(likes_table({"ann": "abc"}), likes_table({"ann": "ab", "bo": "ac"}, "item"))
    assert "too few users" in run("refresh", "--only", "representative", "--only", "studies")
    assert rows(warehouse, "SELECT scope, item_id FROM item_embeddings") == [("liked_items", "a")]
    for table in ("item_neighbors", "representative_scores", "representative_unseen"):
        assert rows(warehouse, f"FROM {table}") == []

    warehouse.set("neighbors", 3)  # so that the empty tables are read back
    warehouse.refresh(only="representative")
    assert rows(warehouse, "FROM representative_fingerprints") == []


@pytest.mark.slow
def test_twins_and_islands(warehouse):
    twins = {f"twin{n}": "abcdefghijklmnopqrst" for n in range(5)}
    islands = {"x1": "xy", "x2": "xy", "z1": ["z", "zz", "zzz"], "z2": ["z", "zz", "zzz"]}
    warehouse.load(likes_table(twins | islands))
    warehouse.refresh(only="representative")
    assert rows(warehouse, "SELECT DISTINCT len(embedding) FROM item_embeddings") == [(3,)]
    medoids = "FROM representative_fingerprints WHERE method = 'kmedoids'"
    found = rows(warehouse, f"SELECT DISTINCT item_id, weight {medoids} ORDER BY 1")
    assert found == [("a", 19), ("x", 1), ("z", 2)]
    assert rows(warehouse, "SELECT DISTINCT recall, genre_accuracy FROM representative_scores") == [
        (1, None)
    ]

    warehouse.set("dimensions", 2)
    warehouse.refresh(only="representative")
    assert rows(warehouse, f"SELECT DISTINCT item_id {medoids} ORDER BY 1") == [("a",), ("z",)]


@pytest.mark.slow
def test_the_papers_literal_settings_and_a_scope_on_request(warehouse):
    held = scenes(30)
    warehouse.load(likes_table(held, "song"))
    warehouse.set("min_fans", 1)
    warehouse.set("normalize", False)
    warehouse.refresh(only=["representative", "studies"])
    assert rows(warehouse, "FROM item_embeddings") == []

    warehouse.refresh(only="representative", scopes="liked_songs")
    # At full rank, an embedding's squared length is the item's fans.
    squares = "SELECT item_id, list_dot_product(embedding, embedding) FROM item_embeddings"
    fans = dict(rows(warehouse, "SELECT item_id, fans FROM item_popularity"))
    assert dict(rows(warehouse, squares)) == pytest.approx(fans, rel=1e-4)
    points = dict(rows(warehouse, "SELECT item_id, embedding FROM item_embeddings"))
    breadths = {user: breadth([points[item] for item in items]) for user, items in held.items()}
    found = dict(rows(warehouse, "SELECT user_id, breadth FROM taste_measures"))
    assert found == pytest.approx(breadths, abs=2e-6)


@pytest.mark.slow
def test_unseen_users_of_a_large_crowd_come_from_a_sample(warehouse, monkeypatch):
    monkeypatch.setattr("tastedb.studies.unseen.MOST_USERS", 20)
    warehouse.load(likes_table({f"u{user}": "abc" for user in range(50)}))
    warehouse.refresh(only=["representative", "studies"])
    found = rows(warehouse, "SELECT DISTINCT users, sampled_users FROM representative_unseen")
    assert found == [(4, 20)]


@pytest.mark.slow
def test_hetrec(warehouse, shared):
    warehouse.load(shared / "hetrec2011-lastfm-2k" / "user_artists.dat")
    warehouse.refresh(only="representative")
    recall = dict(rows(warehouse, "SELECT method, mean_recall FROM representative_by_scope"))
    assert recall["kmedoids"] >= 1.4 * recall["random"]
    assert recall["coverage"] >= 1.25 * recall["kmedoids"]
    assert recall["random"] < recall["random_best_k"] < recall["kmedoids"]
