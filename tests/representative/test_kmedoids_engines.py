"""The comparison with PAM runs in the second environment, which .ci/sklearn-extra builds."""

import sys
from importlib.util import find_spec

import numpy as np
import pytest
import representative_oracle as oracle

from tastedb.representative.engines import engine_named
from tastedb.representative.medoids import distances_between

needs_extra = pytest.mark.skipif(
    not find_spec("sklearn_extra"), reason="tastedb[sklearn-extra] is not installed"
)


@pytest.mark.slow
def test_a_missing_engine_says_what_to_install(warehouse, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn_extra.cluster", None)
    warehouse.load(oracle.likes_table({"ann": "ab", "bo": "ab"}))
    run("set", "kmedoids_engine", "scikit-learn-extra")
    assert "tastedb[sklearn-extra]" in run("refresh", "--only", "representative", status=1)


@needs_extra
def test_a_refresh_on_pam_and_our_medoids_are_no_worse(warehouse, run):
    held = oracle.scenes(200) | {f"twin{n}": {f"t{i}" for i in range(30)} for n in range(9)}
    warehouse.load(oracle.likes_table(held))
    run("set", "dimensions", 16)
    run("set", "kmedoids_engine", "scikit-learn-extra")
    run("refresh", "--only", "representative")
    embeddings = dict(warehouse.query("SELECT item_id, embedding FROM item_embeddings").fetchall())
    published = warehouse.query("""
        SELECT user_id, list(item_id), sum(weight)
        FROM representative_fingerprints WHERE method = 'kmedoids' GROUP BY user_id
    """).fetchall()
    assert len(published) == sum(len(items & embeddings.keys()) >= 2 for items in held.values())

    costs = {"tastedb": [], "scikit-learn-extra": []}
    for user, medoids, weight in published:
        items = sorted(held[user] & embeddings.keys())
        points = np.array([embeddings[item] for item in items], np.float32)
        apart, most = oracle.distances(points), min(20, max(1, 15 * len(items) // 100))
        assert weight == len(items) - len(medoids)
        assert oracle.best_swap_gain(apart, [items.index(item) for item in medoids]) < 1e-3
        for name, found in costs.items():
            ladder = engine_named(name)(distances_between(points), most)
            found += [oracle.cost(apart, row[:k]) for k, row in enumerate(ladder, 1)]
    assert np.mean(costs["tastedb"]) <= np.mean(costs["scikit-learn-extra"])
