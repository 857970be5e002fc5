"""Single SQL models against the oracles, run on tables in memory so that many cases are quick."""

import re
from datetime import datetime, timedelta

import duckdb
import profile_oracles as oracle
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from tastedb.pipeline.graph import graph

DB = duckdb.connect()
CLOCK_CHANGES = [
    ("Europe/Paris", datetime(2024, 3, 31, 1)),
    ("Europe/Paris", datetime(2024, 10, 27, 1)),
    ("America/St_Johns", datetime(2009, 11, 1, 2, 31)),  # from 00:01 back into the day before
    ("Australia/Lord_Howe", datetime(2023, 9, 30, 15, 30)),  # by half an hour
    ("Pacific/Apia", datetime(2011, 12, 30, 10)),  # over a whole day
    ("Asia/Jerusalem", datetime(2024, 3, 29)),  # at midnight in UTC
]


def model(name, **tables):
    for table, records in tables.items():
        DB.register(table, pa.Table.from_pylist(records))
    sql = graph().writer_of[f"tastedb_core.{name}"].sql
    sql = re.sub(r"tastedb_(core|raw)\.", "", sql)
    return DB.sql(sql).to_arrow_table().to_pylist()


def local_times(zone, stamps):
    play = dict.fromkeys(["user_key", "mention_key", "play_id", "file_id", "weight"], 1)
    play |= {"has_time_of_day": True, "is_private": False, "is_skipped": False}
    play |= {"ms_played": 60_000, "ended_by": None}
    music = dict.fromkeys(["mention_key", "song_key", "artist_key", "album_key", "genre_key"], 1)
    plays = model(
        "plays",
        plays=[play | {"started_at": at} for at in stamps],
        users=[{"user_key": 1, "timezone": zone}],
        mention_keys=[music | {"is_excluded": False}],
        duplicate_plays=[{"play_id": 0}],
    )
    return sorted(plays, key=lambda row: row["started_at"])


@settings(max_examples=20)
@given(st.sampled_from(CLOCK_CHANGES), st.sets(st.integers(-200_000, 200_000), max_size=20))
def test_local_time_matches_zoneinfo_around_clock_changes(change, seconds):
    zone, moment = change
    stamps = [moment + timedelta(seconds=second) for second in sorted(seconds | {-1, 0})]
    found = [row["local_time"] for row in local_times(zone, stamps)]
    assert found == [oracle.local(at, zone) for at in stamps]


def test_a_slot_holds_its_last_instant_and_not_its_first():
    slots = {row["value_key"]: row["value_id"] for row in model("calendar")}
    stamps = [datetime(2024, 1, 1, hour, 0, 0, after) for hour in range(24) for after in (0, 1)]
    found = [slots[row["time_slot_key"]] for row in local_times("UTC", stamps)]
    assert found == [oracle.time_slot(at) for at in stamps]
    assert found[16:18] == ["2-8", "8-12"]
