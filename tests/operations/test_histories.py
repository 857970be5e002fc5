"""Any history of commands gives the tables of one fresh build of the facts that still stand.

Set TASTEDB_HISTORIES to try more than five.
"""

import os
import random
from datetime import datetime, timedelta

import pyarrow as pa
import pytest
from operations_helpers import results

import tastedb

USERS = [f"user{number}" for number in range(7)]
ARTISTS = ["Abba", "ABBA", "Blur", "Cream", "Doves", "Eels", "Free", "Genesis"]
SETTINGS = {
    "seed": [1, 2],
    "bins": [2, 3],
    "timezone": ["Asia/Tokyo", "America/Lima"],
    "min_play_seconds": [0, 100],
    "minsup": [1, 2],
    "min_fans": [1, 3],
    "last_listens": [5, 20],
}
DEFINITIONS = {
    ("scope", "keen"): [
        "FROM likes WHERE weight >= 3",
        "SELECT user_id, 'weekday' AS level, weekday AS item_id FROM listens",
    ],
    ("model", "fans"): [
        "SELECT scope, item_id, count(*) AS fans FROM holdings GROUP BY ALL",
        "SELECT user_id, count(*) AS items FROM unique_fingerprints GROUP BY ALL",
    ],
}


def likes(draw):
    return [
        {
            "user_id": user,
            "artist": artist,
            "plays": draw.randint(1, 9),
            "liked": draw.random() < 0.8,
        }
        for user in draw.sample(USERS, 4)
        for artist in draw.sample(ARTISTS, draw.randint(1, 4))
    ]


def listens(draw):
    """From a small range of times, so that later loads bring late and repeated plays."""
    return [
        {
            "user_id": user,
            "artist": draw.choice(ARTISTS),
            "song": draw.choice("XY"),
            "played_at": datetime(2024, 3, 25) + timedelta(hours=7 * draw.randrange(40)),
            "ms_played": draw.choice([10_000, 60_000, 200_000]),
        }
        for user in draw.sample(USERS, 3)
        for _ in range(15)
    ]


def genres(draw):
    return [{"artist": artist, "genre": draw.choice("PQ")} for artist in draw.sample(ARTISTS, 3)]


def zones(draw):
    return [
        {"user_id": user, "timezone": draw.choice(SETTINGS["timezone"]), "team": draw.choice("AB")}
        for user in draw.sample(USERS, 4)
    ]


MAKERS = {"likes": likes, "listens": listens, "items": genres, "users": zones}


def load(warehouse, kind, rows):
    attributes = ["team"] if kind == "users" else []
    return warehouse.load(pa.Table.from_pylist(rows), kind=kind, attributes=attributes).load_id


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("TASTEDB_HISTORIES", 5))))
def test_a_history_equals_a_fresh_build(warehouse, tmp_path, seed):
    draw = random.Random(seed)
    loads, settings, forgotten, defined = {}, {}, set(), {}
    (aliases := tmp_path / "aliases.csv").write_text("artist,target\nBlur,Cream\nEels,Free\n")
    later = [*MAKERS, "likes", "listens", "undo", "set", "set", "refresh", "refresh", "forget"]
    later += ["define", "define", "remove"]
    first = ["likes", "listens", "alias", "define", "refresh"]
    for action in [*first, *draw.sample(later, len(later)), "undo"]:
        if action in MAKERS:
            load_id = load(warehouse, action, rows := MAKERS[action](draw))
            loads |= {load_id: (action, rows)} if load_id else {}
        elif action == "undo":
            warehouse.undo(load_id := draw.choice(list(loads)))
            del loads[load_id]
        elif action == "set":
            key = draw.choice(list(SETTINGS))
            settings[key] = draw.choice(SETTINGS[key])
            warehouse.set(key, settings[key])
        elif action == "alias":
            warehouse.merge_artists(aliases)
        elif action == "define":
            for named in draw.sample(list(DEFINITIONS), draw.randint(1, 2)):
                defined[named] = draw.choice(DEFINITIONS[named])
                warehouse.define(*named, defined[named])
        elif action == "remove":
            warehouse.define(*(named := draw.choice(list(defined))), remove=True)
            del defined[named]
        elif action == "forget":
            forgotten.add(user := draw.choice(USERS))
            warehouse.forget(user, even_if_absent=True)
        else:
            warehouse.refresh(draw.choice([None, "unique", "profiles", "profiles"]))
    warehouse.refresh()

    fresh = tastedb.open(tmp_path / "fresh.duckdb")
    for key, value in settings.items():
        fresh.set(key, value)
    for kind, rows in loads.values():
        if kept := [row for row in rows if row.get("user_id") not in forgotten]:
            load(fresh, kind, kept)
    fresh.merge_artists(aliases)
    for named, query in defined.items():
        fresh.define(*named, query)
    fresh.refresh()
    ours, expected = results(warehouse), results(fresh)
    assert expected["identifiability"] and expected["profiles"]
    assert ours.keys() == expected.keys()
    assert {name: rows for name, rows in ours.items() if rows != expected[name]} == {}
