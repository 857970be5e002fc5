"""What a load counts, stores and refuses, and how it is taken back."""

import json
from datetime import datetime

import ibis
import pandas as pd
import pyarrow as pa
import pytest

from tastedb.domain.errors import TasteError
from tastedb.ingest.load import load as load_sources
from tastedb.ingest.readers.batch import Options

LIKES = "SELECT user_id, item_name FROM likes"


def spotify(ts, song, ms_played=180_000, **more):
    return {
        "ts": ts,
        "ms_played": ms_played,
        "ip_addr": "192.0.2.77",
        "master_metadata_track_name": song,
        "master_metadata_album_artist_name": song and "Band",
        "master_metadata_album_album_name": song and "Record",
    } | more


def test_every_row_is_accounted_for_and_a_dry_run_or_repeat_changes_nothing(
    warehouse, run, write, select
):
    likes = write("likes.csv", "user,artist", "1,A", "1,a", "1,A", ",B", "2,[unknown]", "2,B")
    account = "6 read = 2 kept + 2 duplicate + 2 set aside"
    before = warehouse.path.read_bytes()
    shown = run("load", likes, "--dry-run")
    assert account in shown and "(table)" in shown and "user_id=user" in shown
    assert warehouse.path.read_bytes() == before

    assert account in run("load", likes)
    assert select("SELECT COLUMNS('rows_') FROM loads") == [(6, 2, 2, 2)]
    reasons = select("SELECT reason, row_count, first_row FROM set_aside")
    assert reasons == [("no user", 1, 4), ("placeholder artist", 1, 5)]

    before = warehouse.path.read_bytes()
    renamed = write("again.csv", likes.read_text().strip())
    for path in (likes, renamed):
        assert "6 read = 0 kept + 4 duplicate + 2 set aside" in run("load", path)
    assert warehouse.path.read_bytes() == before


def test_one_bad_file_fails_the_whole_load(warehouse, run, write):
    good = write("good.csv", "user,artist", "1,A")
    bad = write("bad.csv", "user,artist,song,played_at", "1,A,S,2021-01-01 10:00", "1,A,S,soon")
    before = warehouse.path.read_bytes()
    assert "bad.csv" in run("load", good, bad, status=1)
    assert "FIELD=COLUMN" in run("load", good, "--map", "artist", status=2)
    assert warehouse.path.read_bytes() == before


@pytest.mark.slow
def test_frames_arrow_and_ibis_give_the_same_likes(warehouse):
    rows = {"user_id": [1, 2, 2], "artist_id": [7, 8, None]}
    elsewhere = ibis.duckdb.connect().create_table("likes", pa.table(rows))
    assert warehouse.load(pa.table(rows)).counts == (3, 2, 0, 1)
    # In a DataFrame the missing id turns the others into 7.0 and 8.0.
    for source in (pd.DataFrame(rows), elsewhere):
        assert warehouse.load(source).repeats == 1


@pytest.mark.slow
def test_undo_leaves_what_another_load_also_brought(run, load, refresh, select):
    columns = "user_id artist song time"
    both = "u", "A", "Both", 1_600_000_000
    load(columns, both, ("gone", "B", "First", 1_600_001_000))
    assert load(columns, both, ("u", "A", "Second", 1_600_002_000)).counts == (2, 1, 1, 0)
    refresh()
    run("undo", 1, input="n\n", status=1)
    run("undo", 1, "--yes")
    assert "no load 1" in run("undo", 1, "--yes", status=2)
    refresh()
    assert select("SELECT user_id, song FROM listens") == [("u", "Both"), ("u", "Second")]
    assert select("SELECT user_id FROM users") == [("u",)]
    assert select("SELECT item_name FROM items") == [("A",), ("Both",), ("Second",)]


@pytest.mark.slow
def test_a_full_list_takes_away_its_users_other_likes_until_it_is_undone(
    warehouse, load, refresh, select
):
    load("user_id artist song", (1, "A", None), (1, "B", None), (1, "B", "S"), (2, "B", None))
    songs = load("user_id artist song", (2, "B", "T"), (2, "C", None), replace=True, dry_run=True)
    assert songs.likes_removed == 0 and "takes away only song likes" in songs.notes[0]
    receipt = load("user_id artist", (1, "a"), (1, "C"), replace=True)
    assert (receipt.counts, receipt.likes_removed) == ((2, 1, 1, 0), 1)
    refresh()
    assert select(LIKES) == [("1", "A"), ("1", "C"), ("1", "S"), ("2", "B")]
    warehouse.undo(receipt.load_id)
    refresh()
    assert select(LIKES) == [("1", "A"), ("1", "B"), ("1", "S"), ("2", "B")]


@pytest.mark.slow
def test_an_empty_list_in_a_library_takes_away_the_last_like(warehouse, write, refresh, select):
    library = {"tracks": [], "albums": [], "artists": [{"name": "A"}]}
    warehouse.load(write("YourLibrary.json", json.dumps(library)))
    emptied = write("YourLibrary.json", json.dumps(library | {"artists": []}))
    assert warehouse.load(emptied, replace=True).likes_removed == 1
    refresh()
    assert select(LIKES) == []


@pytest.mark.slow
def test_a_private_play_stays_private_beside_a_longer_record(
    warehouse, write, load, refresh, select
):
    private = spotify("2021-03-04T10:03:00Z", "Secret", incognito_mode=True)
    warehouse.load(write("history.json", json.dumps([private])))
    artist = private["master_metadata_album_artist_name"]
    record = artist, "Album", "Secret", "2021-03-04T10:00:05Z", private["ms_played"] + 1000
    load("artist album song time ms_played", record)
    refresh()
    assert select("SELECT not_counted FROM plays") == [("private",)]


@pytest.mark.slow
def test_an_export_and_scrobbles_of_the_same_plays_count_once(warehouse, write, refresh, select):
    played = [
        spotify("2021-03-04T10:03:00Z", "Twice"),
        spotify("2021-03-04T10:06:00Z", "Twice", a_new_field={"nested": [1]}),
        spotify("2021-03-04T10:07:00Z", "Short", 29_999),
        spotify("2021-03-04T11:00:00Z", "Private", incognito_mode=True),
        spotify("2021-03-04T12:00:00Z", None, episode_name="A podcast"),
    ]
    export = write("Streaming_History_Audio_2021.json", json.dumps(played))
    scrobbles = write(
        "scrobbles.csv",
        "band,Record,twice,04 Mar 2021 10:00",
        "Band,Record,Twice,04 Mar 2021 10:04",
        "Band,Record,Twice,04 Mar 2021 10:06",
    )
    assert warehouse.load(scrobbles, user="me").counts == (3, 3, 0, 0)
    receipt = warehouse.load(export, user="me")
    assert (receipt.counts, len(receipt.set_aside)) == ((5, 2, 2, 1), 1)
    refresh()
    assert select("SELECT minute(listened_at), ms_played FROM listens") == [
        (0, 180_000),
        (3, 180_000),
        (6, None),
    ]
    uncounted = "SELECT song, not_counted FROM plays WHERE NOT is_listen"
    assert select(uncounted) == [("Private", "private"), ("Short", "short")]
    assert b"192.0.2.77" not in warehouse.path.read_bytes()

    warehouse.set("min_play_seconds", 10)
    refresh()
    assert select(uncounted) == [("Private", "private")]


@pytest.mark.slow
def test_1970_is_no_date_and_a_named_zone_follows_summer_time(load, refresh, select):
    times = [datetime(1970, 1, 1)] * 2 + [datetime(2021, month, 1, 12) for month in (1, 7)]
    rows = [("u", "A", "S", time) for time in [*times, datetime(2999, 1, 1)]]
    assert load("user_id artist song time", *rows).rows_kept == 5
    rows[-1] = "u", "A", "S", datetime(1988, 1, 1)
    receipt = load("user_id artist song time", *rows[1:])
    assert receipt.rows_kept == 1
    assert receipt.notes[-1].endswith("such as 1970-01-01, are not used. Rows with one: 2.")
    with pytest.raises(TasteError, match="not a named time zone"):
        load("user_id timezone", ("u", "+01:00"), kind="users")
    load("user_id timezone", ("u", "europe/paris"), kind="users")
    refresh()
    assert select("FROM users") == [("u", "Europe/Paris")]
    hours = select("SELECT hour(local_time), weekday FROM listens")
    assert hours == [(13, "fri"), (14, "thu"), *[(None, None)] * 4]


@pytest.mark.slow
def test_a_file_that_keeps_no_row_for_want_of_a_column_fails(warehouse, run, write):
    good = write("good.csv", "user,artist,song,mood", "1,A,S,calm")
    blank = write("blank.csv", "user,artist,song", *["1,,S"] * 10)
    one = write("one.csv", "user,artist,song", ",A,S")
    assert "blank.csv: no row can be loaded (no artist)" in run("load", good, blank, status=1)
    assert "--map user_id=" in run("load", one, status=1)
    assert "Columns not read: 'mood'" in run("load", good, one)


@pytest.mark.slow
def test_a_podcast_that_one_file_marks_is_no_play_in_another(warehouse, write, refresh, select):
    rows = [
        {"endTime": "2021-03-04 10:30", "artistName": artist, "trackName": song, "msPlayed": 60_000}
        for artist, song in [("Clay Hour", "Episode 4"), ("Band", "Song")]
    ]
    warehouse.load(write("StreamingHistory0.json", json.dumps(rows)))
    refresh()
    names = {"episode_name": "Episode 4", "episode_show_name": "Clay Hour"}
    marked = [spotify("2021-03-04T10:30:00Z", None, **names)]
    warehouse.load(write("endsong_0.json", json.dumps(marked)))
    refresh()
    assert select("SELECT song FROM plays") == [("Song",)]
    assert select("SELECT item_name FROM items") == [("Band",), ("Song",)]


@pytest.mark.slow
def test_a_pull_can_end_rows_and_undoing_it_revives_them(warehouse, load, refresh, select):
    def end_bo(draft, load_id):
        bo = "user_key IN (SELECT user_key FROM tastedb_raw.users WHERE user_id = 'bo')"
        for table in ("likes", "plays"):
            draft.db.execute(f"UPDATE tastedb_raw.{table} SET ended_by = {load_id} WHERE {bo}")

    load("user_id artist_id artist", ("bo", 1, "VELA"), ("bo", 2, "Moss"))
    load("user_id artist song time", ("bo", "VELA", "Orbit", 1_600_000_000))
    rows = pa.table({"user_id": ["ann"], "artist": ["Vela"]})
    pull = load_sources(warehouse.store, [rows], Options(), source_name="shop", finish=end_bo)
    refresh()
    assert select("SELECT user_id FROM users") == [("ann",)]
    assert select("SELECT item_id, item_name FROM items") == [("name:vela", "Vela")]
    assert select("FROM plays") == []
    warehouse.undo(pull.load_id)
    refresh()
    assert select(LIKES) == [("bo", "Moss"), ("bo", "VELA")]
    assert select("SELECT artist_id, song FROM plays") == [("1", "Orbit")]
