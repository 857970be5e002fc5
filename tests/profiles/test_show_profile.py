"""`show` for one person's history, which has no crowd around it."""

import json
from datetime import date, datetime, timedelta

import profile_oracles as oracle
import pytest
from profile_crowd import listen, load, rows
from profile_oracles import Listen

MORNINGS = [datetime(2024, 1, 30, 9) + timedelta(days=day) for day in range(4)]
SONGS = {"[red]Intro": "Ann", "Verse": "Ann", "Coda": "Bob"}
HISTORY = [
    Listen("me", morning + timedelta(minutes=5 * place), song, artist)
    for morning in MORNINGS
    for place, (song, artist) in enumerate(SONGS.items())
]


def profile(run, user="me"):
    run("refresh", "--only", "profiles")
    return json.loads(run("show", user, "--format", "json"))["profile"]


@pytest.mark.slow
def test_one_person_without_albums_or_genres_gets_a_full_profile(warehouse, run, tmp_path):
    load(warehouse, tmp_path, HISTORY)
    model = profile(run)
    assert (model["listens"], model["songs"], model["artists"], model["genres"]) == (12, 3, 2, 0)
    assert (model["song_entropy"], model["genre_entropy"], model["segment"]) == (1, None, None)
    assert [(v["value"], v["listens"]) for v in model["supports"]["artist"]] == [
        ("Ann", 8),
        ("Bob", 4),
    ]
    assert [(p["sequence"], p["support"]) for p in model["frequent_sequences"]["song"]] == [
        (list(SONGS), 4)
    ]
    january, february = model["months"]
    assert (january["month"], january["song_drift"]) == ("2024-01-01", None)
    assert (february["song_drift"], february["weekday_drift"]) == (0, 1)
    assert [value["value"] for value in february["representative"]["artist"]] == ["Ann"]

    shown = run("show", "me", "--all")
    sequence = "[red]Intro by Ann → Verse by Ann → Coda by Bob"
    for words in (sequence, "needs a crowd", "no albums or genres", "in UTC"):
        assert words in shown

    run("set", "timezone", "Asia/Tokyo")
    model = profile(run)
    assert (model["timezone"], model["top_time_slot"]) == ("Asia/Tokyo", "18-22")
    assert not any("UTC" in note for note in model["notes"])


@pytest.mark.slow
def test_show_tells_what_listens_without_times_lack(warehouse, run, tmp_path):
    load(warehouse, tmp_path, [listen("undated", None, 1), listen("dated", date(2024, 1, 1), 1)])
    assert profile(run, "undated")["months"] == []
    assert "have no dates" in run("show", "undated")
    assert "have no time of day" in run("show", "dated")


@pytest.mark.slow
def test_the_counting_rule_follows_its_setting_without_a_reload(warehouse, run, tmp_path):
    (tmp_path / "plays.csv").write_text(
        "user_id,time,artist,song,ms_played\n"
        "me,2024-01-01T10:00:00Z,Ann,Intro,29999\n"
        "me,2024-01-01T11:00:00Z,Ann,Verse,30000\n"
    )
    run("load", tmp_path / "plays.csv")
    for seconds, listens in [(30, 1), (0, 2), (60, None)]:
        run("set", "min_play_seconds", seconds)
        assert profile(run).get("listens") == listens


@pytest.mark.slow
def test_show_tells_of_a_raised_minsup(warehouse, run, tmp_path, monkeypatch):
    monkeypatch.setattr("tastedb.profiles.sequences.BUDGET", 0)
    monkeypatch.setattr("tastedb.profiles.sequences.BUDGET_PER_LISTEN", 0)
    load(warehouse, tmp_path, HISTORY)
    run("set", "sequence_mode", "gapped")
    assert "too many gapped sequences" in run("refresh", "--only", "profiles")
    assert "too many song sequences" in run("show", "me")
    thresholds = rows(warehouse, "sequence_thresholds")
    assert {(row["minsup"], row["is_raised"]) for row in thresholds} == {(5, True)}


def test_a_real_history_matches_the_oracle(run, warehouse, shared):
    run("load", shared / "lastfm-1k" / "user_000001.tsv")
    run("set", "timezone", "Asia/Tokyo")
    model = profile(run, "user_000001")
    heard = warehouse.query("SELECT user_id, listened_at, song_id, artist_id FROM listens")
    listens = [Listen(*row) for row in heard.fetchall()]
    assert model["listens"] == len(listens) == 16_685
    for feature in ("song", "artist", "weekday", "time_slot"):
        tally = oracle.counts(listens, "Asia/Tokyo", feature)
        assert {v["value_id"]: v["listens"] for v in model["supports"][feature]} == tally
        assert model[f"{feature}_entropy"] == pytest.approx(oracle.entropy(tally, feature))
    kept = {value["value_id"] for value in model["supports"]["song"] if value["is_representative"]}
    assert kept == oracle.representative(oracle.counts(listens, "Asia/Tokyo", "song"))
