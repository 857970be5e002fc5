import numpy as np
import pyarrow as pa
import pytest
from item_model_oracle import best_items, csr, scenes, spread, stored_weights

import tastedb
from tastedb.representative.item_model import fit
from tastedb.studies import held_out

HELD = scenes(0, users=200, count=8, items=24)
HELD = HELD[:, HELD.any(axis=0)]
PLAYS = HELD * np.random.default_rng(0).permutation(HELD.size).reshape(HELD.shape) + HELD


def load(warehouse, held, **columns):
    users, items = np.nonzero(held)
    ids = {"user_id": users + 1000, "artist_id": items + 1000}
    warehouse.load(pa.table(ids | {name: values[held] for name, values in columns.items()}))
    warehouse.set("dimensions", 8)
    return warehouse


def study(warehouse):
    warehouse.refresh("studies")
    rows = warehouse.query("FROM representative_held_out").to_arrow_table().to_pylist()
    return {row["method"]: row for row in rows}


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    warehouse = tastedb.open(tmp_path_factory.mktemp("held_out") / "taste.duckdb")
    return warehouse, study(load(warehouse, HELD, weight=PLAYS))


def test_every_fifth_of_a_collection_is_as_likely_to_be_hidden():
    seeds = np.random.default_rng(0).integers(2**63, size=3000).astype(np.uint64)
    told, hidden = (part.toarray() for part in held_out.split(csr(np.ones((3000, 14))), seeds))
    assert (told + hidden == 1).all()
    assert (hidden.sum(axis=1) == 2).all()
    assert hidden.mean(axis=0) == pytest.approx(2 / 14, abs=0.025)


def test_the_study_scores_what_a_warehouse_of_the_other_likes_picks(studied, warehouse):
    whole, rows = studied
    numbering = "SELECT {}::INTEGER - 1000{} FROM tastedb_core.scope_{} ORDER BY {}"
    users, seeds = (
        whole.query(
            numbering.format(
                "user_id", ", seed", "users JOIN tastedb_core.users USING (user_key)", 1
            )
        )
        .fetchnumpy()
        .values()
    )
    [columns] = (
        whole.query(
            numbering.format(
                "item_id", "", "items JOIN tastedb_core.items USING (item_key)", "item"
            )
        )
        .fetchnumpy()
        .values()
    )
    parts = held_out.split(csr(HELD[users][:, columns]), seeds)
    told, hidden = (part.toarray()[:, columns.argsort()] > 0 for part in parts)

    load(warehouse, told).refresh(["unique", "representative"])
    picks = {
        (method, user): items
        for method, user, items in warehouse.query(
            "SELECT method, user_id::INTEGER - 1000, list(item_id::INTEGER - 1000)"
            " FROM representative_fingerprints GROUP BY ALL"
        ).fetchall()
    }
    weights, fans = stored_weights(fit(csr(told), spread)), told.sum(axis=0)
    recalls = {method: {} for method in rows}
    for user in np.flatnonzero(hidden.any(axis=1)):
        own, k = np.flatnonzero(told[user]), len(picks["kmedoids", user])
        baselines = {
            "most_popular": own[np.argsort(-fans[own], kind="stable")[:k]],
            "most_played": own[np.argsort(-PLAYS[user, own])[:k]],
            "all_items": own,
            "no_items": [],
        }
        for method in rows:
            if (given := baselines.get(method, picks.get((method, user)))) is not None:
                found = best_items(weights, fans, given, own, 20)
                found = [item for item, score, _ in found if score or method == "no_items"]
                recalls[method][user] = hidden[user, found].sum() / hidden[user].sum()

    assert {*rows} == {"predictive", "kmedoids", "coverage", "random", "unique", *baselines}
    for method, row in rows.items():
        each = np.array([*recalls[method].values()])
        gains = each - [recalls["random"][user] for user in recalls[method]]
        assert (row["users"], row["sampled_users"]) == (len(each), None)
        assert row["recall"] == pytest.approx(each.mean()), method
        assert row["margin"] == pytest.approx(1.96 * each.std(ddof=1) / len(each) ** 0.5)
        assert row["gain_over_random"] == pytest.approx(gains.mean())
        assert row["gain_margin"] == pytest.approx(1.96 * gains.std(ddof=1) / len(each) ** 0.5)


def test_predictive_items_beat_random_ones(studied):
    rows = studied[1]
    assert rows["predictive"]["gain_over_random"] > rows["predictive"]["gain_margin"]
    assert rows["predictive"]["recall"] > rows["kmedoids"]["recall"] > rows["no_items"]["recall"]


@pytest.mark.slow
def test_a_large_crowd_is_sampled(warehouse, monkeypatch):
    monkeypatch.setattr(held_out, "MOST_USERS", 120)
    monkeypatch.setattr(held_out, "MOST_SCORED", 50)
    rows = study(load(warehouse, HELD))
    assert (rows["predictive"]["users"], rows["predictive"]["sampled_users"]) == (50, 120)
    assert "most_played" not in rows


@pytest.mark.slow
@pytest.mark.parametrize("held", [np.ones((3, 4), bool), np.ones((1, 9), bool)])
def test_too_few_likes_give_no_rows_and_a_reason(warehouse, held):
    assert not study(load(warehouse, held))
    notes = warehouse.query("SELECT note FROM runs WHERE step = 'held_out_recalls'").fetchone()
    assert notes[0].startswith("No likes can be held out")
