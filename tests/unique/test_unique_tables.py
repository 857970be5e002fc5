import csv
import random
from collections import defaultdict

import duckdb
import pyarrow as pa
import pytest
from unique_oracle import Oracle, dense, likes

import tastedb
from tastedb.synthetic.likes import crowd
from tastedb.unique import minimum

TABLES = ("item_popularity", "identifiability", "unique_fingerprints")


def check(warehouse, scope, liked, bins=6):
    oracle = Oracle(liked)

    def rows(table, order):
        return warehouse.query(f"FROM {table} WHERE scope = ? ORDER BY {order}", [scope]).fetchall()

    trails = defaultdict(list)
    for _, method, user, position, item, *_, size in rows("unique_fingerprints", "position"):
        trails[user, method].append((item, size))
        assert position == len(trails[user, method])
    users = rows("identifiability", "user_id")
    assert [row[1] for row in users] == sorted(liked)
    for _, user, items, size, is_identifiable, *sizes, is_proven in users:
        assert (items, size) == (len(liked[user]), oracle.crowd(liked[user]))
        assert (is_identifiable, is_proven) == (size == 1, size == 1 or None)
        found = [trails[user, method] for method in ("greedy", "random", "minimum")]
        assert sizes == [len(trail) or None for trail in found]
        assert found[0] == oracle.with_crowds(oracle.greedy(user))
        assert sizes[2] == oracle.minimum_size(user)
        for trail in found:
            if is_identifiable:
                oracle.check_fingerprint(user, trail)
            else:
                assert not trail
    counts = [len(fans) for fans in oracle.fans.values()]
    bin_of = {n: bins * sum(c for c in counts if c > n) // sum(counts) for n in set(counts)}
    assert [(item, fans, bin) for _, item, _, fans, bin in rows("item_popularity", "item_id")] == [
        (item, len(fans), bin_of[len(fans)]) for item, fans in sorted(oracle.fans.items())
    ]


def contents(warehouse):
    return [warehouse.query(f"FROM {table} ORDER BY ALL").fetchall() for table in TABLES]


def test_every_liked_scope_agrees_with_the_oracle(warehouse):
    scopes = {
        "artist": dense(0, 300, 14),
        "album": {"007": {"1", "2"}},
        "song": {"a": {"1", "2"}, "twin": {"1", "2"}, "part": {"1"}, "b": {"2", "10", "9"}},
        "item": dense(1, 600, 30) | {"own": {"x"}},  # more users than one task takes
    }
    scopes["item"] = {user: set(sorted(items)[-6:]) for user, items in scopes["item"].items()}
    warehouse.load(*(likes(liked, f"{level}_id") for level, liked in scopes.items()))
    warehouse.set("bins", 4)
    warehouse.refresh("unique")
    for level, liked in scopes.items():
        check(warehouse, f"liked_{level}s", liked, bins=4)
    assert warehouse.query("FROM identifiability WHERE minimum_size < greedy_size").fetchall()


@pytest.mark.slow
def test_without_likes_the_tables_are_empty(warehouse):
    warehouse.load(pa.table({"artist_id": ["1"], "artist": ["Jade Owls"]}), kind="items")
    warehouse.refresh()
    assert contents(warehouse) == [[], [], []]


@pytest.mark.slow
def test_order_of_rows_and_threads_change_nothing_but_the_seed_does(warehouse, tmp_path):
    table = crowd(3000, seed=5).likes
    warehouse.load(table)
    warehouse.refresh("unique")
    order = random.Random(0).sample(range(len(table)), len(table))
    other = tastedb.open(tmp_path / "other.duckdb")
    other.set("threads", 5)
    other.load(table.take(order[:1000]))
    other.load(table.take(order[1000:]))
    other.refresh("unique")
    assert contents(other) == contents(warehouse)

    other.set("seed", 1)
    other.refresh("unique")
    changed = set(contents(other)[2]) ^ set(contents(warehouse)[2])
    assert {method for _, method, *_ in changed} == {"random"}


@pytest.mark.slow
def test_past_the_budget_minima_are_fingerprints_but_unproven(warehouse, monkeypatch):
    monkeypatch.setattr(minimum, "BUDGET", 0)
    warehouse.load(likes(dense(0, 300, 14)))
    warehouse.refresh("unique")
    found = warehouse.query(
        "SELECT DISTINCT greedy_size > 2, is_proven, minimum_size = greedy_size"
        " FROM identifiability WHERE greedy_size > 2"
    )
    assert found.fetchall() == [(True, False, True)]


@pytest.mark.slow
def test_hetrec(warehouse, run, shared, tmp_path):
    folder = shared / "hetrec2011-lastfm-2k"
    run("load", folder / "user_artists.dat")
    run("load", folder / "artists.dat", "--as=items", "--map=artist_id=id", "--map=artist=name")
    run("refresh", "--only", "unique")
    liked = defaultdict(set)
    with (folder / "user_artists.dat").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            liked[row["userID"]].add(row["artistID"])
    check(warehouse, "liked_artists", liked)
    assert "1,887" in run("status")

    with duckdb.connect(config={"autoload_known_extensions": False}) as client:
        client.execute(f"ATTACH '{warehouse.path.rename(tmp_path / 'moved.db')}' AS a (READ_ONLY)")
        named = "SELECT count(DISTINCT user_id), count(*) - count(item_name)"
        assert client.sql(f"{named} FROM a.unique_fingerprints").fetchall() == [(1887, 0)]
