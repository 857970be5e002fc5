import json
from collections import Counter
from datetime import datetime
from itertools import combinations

import numpy as np
import privacy_oracle as oracle
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import tastedb
from tastedb.privacy import matching
from tastedb.synthetic.likes import crowd

RANDOM = np.random.default_rng(0)
SETS = {user: set(RANDOM.choice(12, RANDOM.integers(1, 8))) for user in range(24)}


def crowd_of(items, among=SETS):
    return sum(set(items) <= SETS[user] for user in among)


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    warehouse = tastedb.open(tmp_path_factory.mktemp("audit") / "taste.duckdb")
    warehouse.load(oracle.as_table(SETS))
    return warehouse


@pytest.fixture
def fresh(tmp_path):
    return tastedb.open(tmp_path / "fresh.duckdb")


@pytest.fixture(scope="module")
def audited(warehouse):
    return warehouse.audit(population=240)["scopes"][0]


def test_risk_is_the_share_that_so_many_items_single_out(warehouse, audited):
    drawn = warehouse.query("SELECT random_size FROM identifiability WHERE is_identifiable")
    random_sizes = [size for (size,) in drawn.fetchall()]
    assert [row["known"] for row in audited["singled_out"]] == [1, 2, 3, 4, 5]
    for row in audited["singled_out"]:
        known = row["known"]
        worst = sum(
            any(crowd_of(part) == 1 for part in combinations(items, min(known, len(items))))
            for items in SETS.values()
        )
        assert row["worst_share"] == worst / 24
        assert row["random_share"] == sum(size <= known for size in random_sizes) / 24
        bands = [band for band in audited["by_size"] if band["known"] == known]
        assert sum(band["users"] * band["worst_share"] for band in bands) == pytest.approx(worst)


def test_crowds_and_telling_items(warehouse, audited):
    lows = [max(low for low in (1, 2, 3, 5, 10) if low <= crowd_of(s)) for s in SETS.values()]
    assert {row["min_crowd"]: row["users"] for row in audited["crowds"]} == Counter(lows)
    used = warehouse.query("SELECT item_id FROM unique_fingerprints WHERE method = 'minimum'")
    expected = {item: n for (item,), n in Counter(used.fetchall()).items() if n > 1}
    assert {row["item_id"]: row["singled_out"] for row in audited["telling_items"]} == expected


def test_a_subsample_share_is_the_mean_over_all_subsamples(audited):
    shares = {row["users"]: row["identifiable_share"] for row in audited["subsamples"]}
    rivals = [{o for o in SETS if o != user and SETS[user] <= SETS[o]} for user in SETS]
    is_alone = [
        own.isdisjoint(others)
        for user, own in enumerate(rivals)
        for others in combinations(SETS.keys() - {user}, 5)
    ]
    assert shares[6] == pytest.approx(np.mean(is_alone))
    assert shares[24] == audited["identifiable_share"]
    assert 0 < audited["extrapolation"]["extrapolated_share"] < shares[24]


def test_a_tenth_of_the_synthetic_crowd_predicts_the_whole(fresh, tmp_path):
    likes, whole = crowd(5000).likes, tastedb.open(tmp_path / "whole.duckdb")
    whole.load(likes)
    fresh.load(likes.filter(pc.field("user_id") <= 500))
    predicted = fresh.audit(population=5000)["scopes"][0]["extrapolation"]["extrapolated_share"]
    assert predicted == pytest.approx(whole.audit()["scopes"][0]["identifiable_share"], abs=0.05)


def test_the_gate(run, audited):
    at_two = audited["singled_out"][1]
    assert at_two["random_share"] < at_two["worst_share"] < audited["identifiable_share"]
    limit = ("--max-risk", at_two["worst_share"])
    assert "within the limit" in run("audit", "--known", 2, *limit)
    assert "over the limit" in run("audit", *limit, status=3)
    limit = ("--max-risk", at_two["random_share"])
    run("audit", "--known", 2, "--basis", "random", *limit)
    found = json.loads(run("audit", "--known", 2, *limit, "--format", "json", status=3))
    assert (found["risk"], found["settings"]["seed"]) == (at_two["worst_share"], 0)
    printed = run("audit", "--max-risk", "100%", "--population", 1000)
    assert "an estimate, not measured" in printed
    assert audited["data_hash"] in printed


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--max-risk 5", "from 0 to 1"),
        ("--max-risk nan", "from 0 to 1"),
        ("--max-risk low", "not a share"),
        ("--known 0", "--known takes"),
        ("--basis random", "needs --known"),
        ("--population 24", "larger than the 24 users"),
        ("--scope liked_songs", "no data for liked_songs"),
        ("--k 3", "goes with --release"),
        ("--release a.csv --population 9", "does not go with --release"),
    ],
)
def test_wrong_usage(run, arguments, words):
    assert words in run("audit", *arguments.split(), status=2)


def test_the_gate_never_passes_on_no_data(fresh):
    with pytest.raises(tastedb.TasteError, match="no warehouse"):
        fresh.audit(max_risk=0.5)
    fresh.set("seed", 1)
    with pytest.raises(tastedb.TasteError, match="has no likes"):
        fresh.audit(max_risk=0.5)


def test_the_hash_follows_the_sets_alone_and_the_audit_follows_the_facts(fresh, audited):
    fresh.load(oracle.as_table(dict(reversed(SETS.items()))))
    assert fresh.audit(population=240)["scopes"] == [audited]
    fresh.load(oracle.as_table({0: {99}}))
    [later] = fresh.audit()["scopes"]
    assert later["holdings"] == audited["holdings"] + 1
    assert later["data_hash"] != audited["data_hash"]


def test_linkage_counts_right_wrong_and_undecided(fresh, monkeypatch):
    months = {
        (2023, 12): {"ann": "ab", "bob": "cd", "cat": "e", "dan": "z"},
        (2024, 1): {"ann": "ab", "bob": "e", "cat": "cd", "dan": "y", "eve": "x"},
        (2024, 3): {"ann": "ab"},
    }
    plays = [
        {"user_id": user, "artist": artist, "song": "s", "played_at": datetime(*month, day)}
        for month, users in months.items()
        for user, artists in users.items()
        for day, artist in enumerate(artists, 10)
    ]
    likes = oracle.as_table({"ann": "a", "dan": "x", "fay": "a"}, "artist")
    fresh.load(pa.Table.from_pylist(plays), likes)
    columns = ("tried", "right_matches", "wrong_matches", "undecided", "chance", "right_high")
    assert {
        (row["test"], row["level"]): tuple(row[column] for column in columns)
        for row in fresh.audit("liked_artists")["linkage"]
    } == {
        ("likes to streams", "artist"): (2, 1, 1, 0, 0.2, 0.5),
        ("month to month", "artist"): (4, 1, 2, 1, 0.2, 0.25),
        ("month to month", "song"): (4, 1, 2, 1, 0.2, 0.25),
    }
    monkeypatch.setattr(matching, "MOST_TRIED", 3)
    fresh.set("seed", 1)
    sampled = fresh.audit("liked_artists")["linkage"][1]
    wilson = {0: (0, 0.5615), 1: (0.0615, 0.7923)}[sampled["right_matches"]]
    assert (sampled["profiles"], sampled["tried"]) == (4, 3)
    assert (sampled["right_low"], sampled["right_high"]) == pytest.approx(wilson, abs=1e-4)
