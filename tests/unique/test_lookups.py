"""`holders`, `matrix` and `fingerprint`: questions from Python about items and lists of them."""

import json
import shutil

import pyarrow as pa
import pytest
from unique_oracle import Oracle, dense, likes

import tastedb

LIKED = dense(0, 200, 14) | {"a": {"21", "22"}, "b": {"21", "22", "23"}, "c": {"21", "24"}}
NAMES = {"21": "Owls", "22": "O'Hares", "23": "Twice", "24": "Twice", "0": "Straße", "1": "OWLS"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    warehouse = tastedb.open(tmp_path_factory.mktemp("lookups") / "taste.duckdb")
    warehouse.load(likes(LIKED))
    warehouse.load(
        pa.table({"artist_id": list(NAMES), "artist": list(NAMES.values())}), kind="items"
    )
    warehouse.refresh("unique")
    return warehouse


def test_holders(built):
    def holders(items):
        return built.holders(items).user_id.to_list()

    assert holders([21, 22]) == holders(["Owls", "O'Hares", "22"]) == ["a", "b"]
    assert holders(" o\u2019HARES ") == ["a", "b"]
    assert holders("STRASSE") == sorted(user for user in LIKED if "0" in LIKED[user])
    assert holders("Owls") == ["a", "b", "c"]
    assert holders([]) == sorted(LIKED)
    assert holders(["23", "24"]) == []
    for name, ids in {"Twice": "'23', '24'", "owls": "'1', '21'"}.items():
        with pytest.raises(tastedb.UsageError, match=f"ids {ids}"):
            holders(name)
    with pytest.raises(tastedb.UsageError, match="No item in liked_songs has the id or name '1'"):
        built.holders(1, "liked_songs")


def test_matrix(built):
    matrix, user_ids, item_ids = built.matrix()
    assert list(user_ids) == sorted(LIKED) and list(item_ids) == sorted(
        set().union(*LIKED.values())
    )
    assert matrix.toarray().tolist() == [[i in LIKED[u] for i in item_ids] for u in user_ids]
    for scope, cause in {"liked_songs": "no data for liked_songs", "x": "no scope 'x'"}.items():
        with pytest.raises(tastedb.UsageError, match=cause):
            built.matrix(scope)


@pytest.mark.parametrize("seed", range(8))
def test_a_list_is_fingerprinted_as_one_more_user(built, seed):
    items = max(dense(seed + 1, 1 + seed, 14).values(), key=len)
    oracle = Oracle(LIKED | {"new": items})
    found = json.loads(json.dumps(built.fingerprint(items)))
    assert (found["items"], found["crowd"]) == (len(items), oracle.crowd(items))
    steps = {m: [(i["item_id"], i["crowd"]) for i in rows] for m, rows in found["unique"].items()}
    assert steps.get("greedy", []) == oracle.with_crowds(oracle.greedy("new"))
    assert (len(steps.get("minimum", [])) or None) == oracle.minimum_size("new")
    assert found["is_proven"] == (found["is_identifiable"] or None)
    for fingerprint in steps.values():
        oracle.check_fingerprint("new", fingerprint)


def test_an_item_that_nobody_holds_singles_a_list_out(built):
    found = built.fingerprint(["Owls", "21", "Jade Owls", "jade owls"])
    assert (found["items"], found["crowd"], len(found["unknown"])) == (2, 1, 1)
    assert [item["item_id"] for item in found["unique"]["minimum"]] == ["name:jade owls"]
    for items in [], ["Owls", " "], ["Jade Owls"]:
        with pytest.raises(tastedb.UsageError):
            built.fingerprint(items)


@pytest.mark.slow
def test_an_alias_is_followed_and_stale_answers_say_so(built, tmp_path, caplog):
    warehouse = tastedb.open(shutil.copy(built.path, tmp_path))
    warehouse.holders("Owls")
    assert not caplog.text
    warehouse.merge_artist("Straße", "O'Hares")
    assert warehouse.holders("O'Hares").count().execute() == 2
    assert "Behind the loaded facts" in caplog.text
    warehouse.refresh("unique")
    expected = sum(bool(items & {"0", "22"}) for items in LIKED.values())
    assert warehouse.holders("strasse").count().execute() == expected


@pytest.mark.slow
def test_a_scope_of_items_that_were_never_loaded(built, tmp_path):
    warehouse = tastedb.open(shutil.copy(built.path, tmp_path))
    lists = "SELECT user_id, 'playlist' AS level, 'List ' || item_id AS item_id FROM likes"
    warehouse.define("scope", "lists", lists)
    warehouse.refresh("representative")
    assert warehouse.holders(["List 21", "List 22"], "lists").user_id.to_list() == ["a", "b"]
    assert (warehouse.matrix("lists").matrix != built.matrix().matrix).nnz == 0
    ours = warehouse.fingerprint([f"List {item}" for item in range(2, 12)], "lists")
    theirs = warehouse.fingerprint(range(2, 12))
    assert ours["representative"].keys() == theirs["representative"].keys() != set()
    for part in "unique", "representative":
        for method, items in ours[part].items():
            expected = [f"List {item['item_id']}" for item in theirs[part][method]]
            assert [item["item_id"] for item in items] == expected
