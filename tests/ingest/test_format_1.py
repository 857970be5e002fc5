"""A warehouse that release 0.1.0 wrote, with what that release misread."""

import json
from pathlib import Path

import duckdb
import pytest
from format_1_inputs import FILES, JOSE, PLAYS, RENEE, ZOE, spotify

from tastedb.warehouse import formats

LIKES = "SELECT user_id, item_id FROM likes"
LISTENS = "SELECT song, strftime(listened_at, '%H:%M'), weight FROM listens"


@pytest.fixture
def warehouse(warehouse, tmp_path, monkeypatch):
    warehouse.path.unlink()
    with duckdb.connect(warehouse.path) as db:
        db.execute(Path(__file__).with_name("format_1_faults.sql").read_text("utf-8"))
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    return warehouse


def test_ids_and_names_take_their_new_form_and_nobody_forgotten_returns(load, refresh, select):
    refresh()
    assert select(LIKES) == [
        ("1.0", "name:moss"),
        ("1.5", "name:pike"),
        ("1.5", "name:pike|orbit"),
        ("12", "5"),
        ("12", "name:d'orvane"),
        ("12", "name:kel-marro"),
        ("13", "5"),
        (JOSE, "name:kel-marro"),
        ("cy", "name:pike|counted"),
    ]
    assert select("FROM tastedb_raw.mentions WHERE artist = 'Only Hers'") == []
    receipt = load("user_id artist_id", (ZOE, 5), (RENEE, 5), ("14", 5), ("13", 5))
    assert (receipt.counts, receipt.set_aside) == ((4, 0, 1, 3), {"forgotten user": 3})


@pytest.mark.slow
def test_loading_a_file_again_corrects_its_rows_until_that_is_undone(warehouse, refresh, select):
    counts = warehouse.load("counts.csv", kind="listens")
    warehouse.load("old.csv")
    warehouse.load("history.json", user="dee")
    warehouse.load("lovedtracks-dee.json", user="dee")
    warehouse.load("songs.csv", replace=True)
    assert (counts.rows_corrected, counts.rows_kept) == (1, 1)
    assert warehouse.load("old.csv").repeats
    refresh()
    assert select(LISTENS) == [
        ("Counted", None, 40),
        *[("Early", None, 1)] * 2,
        ("Offline", "18:00", 1),
        ("Offline", "18:05", 1),
        ("Online", "12:00", 1),
    ]
    assert {("dee", "name:oru|loved"), ("1.5", "name:moss")} <= set(select(LIKES))
    warehouse.undo(counts.load_id)
    refresh()
    assert select(LISTENS)[0] == ("Counted", None, 1)


@pytest.mark.slow
def test_the_same_rows_correct_the_old_ones_from_other_files(warehouse, write, refresh, select):
    newer = [*PLAYS[1:], spotify("Later", "2024-03-09T09:03:20Z")]
    warehouse.load(
        write("newer.json", json.dumps(newer)),
        write("lovedtracks-again.json", FILES["lovedtracks-dee.json"]),
        user="dee",
    )
    warehouse.load(write("renamed.csv", FILES["old.csv"]))
    warehouse.load(write("more.csv", FILES["counts.csv"]), kind="listens")
    refresh()
    assert select(LISTENS) == [
        ("Counted", None, 40),
        *[("Early", None, 1)] * 2,
        ("Later", "09:00", 1),
        ("Offline", "18:00", 1),
        ("Offline", "18:05", 1),
        ("Online", "12:00", 1),
    ]


def test_a_migrated_file_has_the_tables_of_a_new_one(warehouse):
    tables = "SELECT sql FROM duckdb_tables() WHERE schema_name = 'tastedb_raw' ORDER BY ALL"
    with duckdb.connect(warehouse.path) as old, duckdb.connect() as new:
        formats.create(new)
        assert formats.upgrade(old) and not formats.upgrade(old)
        assert old.sql(tables).fetchall() == new.sql(tables).fetchall()
