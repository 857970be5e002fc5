import json
import re
from collections import Counter
from datetime import datetime
from itertools import combinations

import numpy as np
import privacy_oracle as oracle
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pytest

import tastedb
from tastedb.privacy import matching
from tastedb.synthetic.likes import crowd

RANDOM = np.random.default_rng(0)
SETS = {user: set(RANDOM.choice(12, RANDOM.integers(1, 8))) for user in range(24)}
ATTRIBUTES = {"sex": ["f", "m"] * 12, "country": ["fr", "fr", None] * 8}


def crowd_of(items, among=SETS):
    return sum(set(items) <= SETS[user] for user in among)


def load(warehouse, sets):
    likes = oracle.as_table(sets)
    for name, values in ATTRIBUTES.items():
        likes = likes.append_column(name, pa.array(values).take(likes["user_id"].cast("int32")))
    warehouse.load(likes, attributes=list(ATTRIBUTES))


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    warehouse = tastedb.open(tmp_path_factory.mktemp("audit") / "taste.duckdb")
    load(warehouse, SETS)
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


def exposed_by(known, cohorts):
    """The shares that the most telling items expose, and random ones."""
    sets = list(SETS.values())
    outcomes = [
        [
            oracle.best_guesses(part, cohorts[user], sets, cohorts) == {user}
            for part in combinations(items, min(known or 99, len(items)))
        ]
        for user, items in SETS.items()
    ]
    return np.mean([(any(each), np.mean(each)) for each in outcomes], axis=0)


@pytest.mark.parametrize("attributes", [None, [], ["Sex"]])
def test_exposure_follows_the_known_attributes(warehouse, attributes):
    names = ATTRIBUTES if attributes is None else [name.lower() for name in attributes]
    cohorts = [[ATTRIBUTES[name][user] for name in names] for user in SETS]
    found = warehouse.audit(attributes=attributes)
    assert found["attributes"] == sorted(names)
    assert found["risk"] == exposed_by(None, cohorts)[0]
    for row in found["scopes"][0]["exposure"]:
        worst, random = exposed_by(row["known"], cohorts)
        assert row["worst_share"] == pytest.approx(worst)
        assert row["random_low"] - 1e-9 <= random <= row["random_high"] + 1e-9
        assert row["random_high"] - row["random_low"] < 0.02
        assert row["lot_share"] >= row["random_share"]


def test_the_tables_hold_what_an_audit_with_options_measures(warehouse, audited):
    [stored] = warehouse.audit()["scopes"]
    for name in ("exposure", "exposure_by_size"):
        assert stored[name] == audited[name]
    ranges = "SELECT known, low, high FROM audit_exposure_extrapolation WHERE population = 240"
    measured = [(r["known"], r["low"], r["high"]) for r in audited["exposure_extrapolation"]]
    assert set(warehouse.query(ranges).fetchall()) < set(measured)
    assert warehouse.audit(known=7, basis="random")["risk"] == stored["risk"]


@pytest.mark.slow
def test_an_account_that_holds_everything_is_named_and_hides_nobody(fresh, warehouse):
    fresh.load(oracle.as_table(SETS | {"crawler": range(13)}))
    [before], [after] = warehouse.audit(attributes=[])["scopes"], fresh.audit()["scopes"]
    assert after["identifiable"] == 1
    assert after["hiding_accounts"][0] == {"user_id": "crawler", "items": 13, "users_hidden": 24}
    for ours, theirs in zip(before["exposure"], after["exposure"], strict=True):
        assert theirs["at_worst"] == ours["at_worst"] + 1
        assert 25 * theirs["random_share"] >= 24 * ours["random_share"]


@pytest.mark.slow
@pytest.mark.parametrize("source", ["synthetic", "lastfm-15k"])
def test_the_range_from_a_tenth_holds_the_whole(fresh, tmp_path, request, source):
    if source == "synthetic":
        likes = crowd(5000).likes.rename_columns(["user", "artist_id"])
    else:
        likes = pyarrow.csv.read_csv(request.getfixturevalue("shared") / source / "likes.csv.gz")
    whole, users = tastedb.open(tmp_path / "whole.duckdb"), likes["user"].unique()
    whole.load(likes)
    fresh.load(likes.filter(pc.field("user").isin(users[::10])))
    [predicted], [measured] = fresh.audit(population=len(users))["scopes"], whole.audit()["scopes"]
    truth = {row["known"]: row for row in measured["exposure"]}
    assert len(predicted["exposure_extrapolation"]) == 7
    for row in predicted["exposure_extrapolation"]:
        assert row["low"] <= truth[row["known"]][f"{row['basis'] or 'worst'}_share"] <= row["high"]
    identifiable = predicted["extrapolation"]["extrapolated_share"]
    assert identifiable == pytest.approx(measured["identifiable_share"], abs=0.05)


def test_the_gate(run, audited):
    at_one = audited["exposure"][0]
    assert at_one["random_share"] < at_one["worst_share"] < audited["risk"]
    limit = ("--max-risk", at_one["worst_share"])
    assert "within the limit" in run("audit", "--known", 1, *limit)
    assert "over the limit" in run("audit", *limit, status=3)
    limit = ("--max-risk", at_one["random_share"])
    run("audit", "--known", 1, "--basis", "random", *limit)
    found = json.loads(run("audit", "--known", 1, *limit, "--format", "json", status=3))
    assert (found["risk"], found["settings"]["seed"]) == (at_one["worst_share"], 0)
    printed = run("audit", "--max-risk", "100%", "--population", 1000, "--no-attributes")
    assert "an estimate, not measured" in printed
    assert "taken to be unknown: country and sex" in printed
    assert audited["data_hash"] in printed


@pytest.mark.slow
def test_the_document_names_no_user_and_tells_how_to_repeat_it(fresh, tmp_path):
    names = {f"person{user}": items for user, items in SETS.items()} | {"crawler": range(13)}
    pyarrow.csv.write_csv(oracle.as_table(names), tmp_path / "all.csv")
    (tmp_path / "Person3's likes.csv").write_text("user_id,item_id,<b>\nperson3,1,x\n")
    fresh.load(tmp_path / "all.csv")
    fresh.load(tmp_path / "Person3's likes.csv")
    found = fresh.audit(known=2, out=tmp_path / "audit.html")
    text = re.sub("</?span[^>]*>", "", (tmp_path / "audit.html").read_text(encoding="utf-8"))
    assert not re.search(r"(?i)person\d|crawler|matrosova|<script|\bpaper's", text)
    repeat = "tastedb audit --scope liked_items --known 2 --no-attributes"
    for words in (
        "all.csv",
        "Linkability",
        repeat,
        f"{found['risk']:.1%}",
        found["scopes"][0]["data_hash"],
    ):
        assert words in text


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
        ("--attribute age", "Choose from: country, sex"),
        ("--attribute sex --no-attributes", "does not go with --no-attributes"),
        ("--out audit.csv", "ends in .html"),
        ("--ignore plays", "goes with --release"),
        ("--k 3", "goes with --release"),
        ("--release a.csv --population 9", "does not go with --release"),
    ],
)
def test_wrong_usage(run, arguments, words):
    assert words in run("audit", *arguments.split(), status=2)


@pytest.mark.slow
def test_the_gate_never_passes_on_no_data(fresh):
    with pytest.raises(tastedb.TasteError, match="no warehouse"):
        fresh.audit(max_risk=0.5)
    fresh.set("seed", 1)
    with pytest.raises(tastedb.TasteError, match="has no likes"):
        fresh.audit(max_risk=0.5)


@pytest.mark.slow
def test_the_hash_follows_the_data_alone_and_the_audit_follows_the_facts(fresh, audited):
    load(fresh, dict(reversed(SETS.items())))
    assert fresh.audit(population=240)["scopes"] == [audited]
    fresh.load(oracle.as_table({0: {99}}))
    [later] = fresh.audit()["scopes"]
    assert later["holdings"] == audited["holdings"] + 1
    assert later["data_hash"] != audited["data_hash"]


@pytest.mark.slow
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
