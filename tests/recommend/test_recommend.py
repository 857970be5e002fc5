import csv
import json
import shutil
from datetime import datetime

import numpy as np
import pytest
from item_model_oracle import defined_weights
from recommend_crowd import FORMULA, LIKES, ME

import tastedb
from tastedb.recommend.moment import Moment


@pytest.fixture
def warehouse(listeners):
    return listeners


def test_recommendations_are_the_defined_scores_of_new_items(listeners):
    artists = sorted({artist for liked in LIKES.values() for artist in liked})
    held = np.array([[artist in liked for artist in artists] for liked in LIKES.values()], float)
    weights = defined_weights(held)
    own = [artists.index(artist) for artist in LIKES[ME] if artist != "Only Mine"]
    found = listeners.recommend(ME)
    # They have streamed band 3.
    assert {row["item_name"] for row in found[:4]} == {FORMULA, "Band 4", "Band 5", "Band 6"}
    for row in found[:4]:
        terms = {artists[item]: weights[item, artists.index(row["item_name"])] for item in own}
        first, second, *rest = sorted(terms, key=terms.get, reverse=True)
        more = sum(terms[name] >= terms[first] / 4 for name in rest)
        assert row["score"] == pytest.approx(sum(terms.values()), abs=3e-5)
        assert (row["near_name"], row["also_near"]) == (first, more + 1)
        assert row["reason"] == f"Close to {first} and {second}" + (
            f", and to {more} more of their artists" if more else ""
        )
    assert [row["score"] for row in found[:4]] == sorted(r["score"] for r in found[:4])[::-1]
    assert (found[4]["item_name"], found[4]["reason"]) == ("Trio 1", "Popular, with 20 fans")
    assert [row["item_name"][:4] for row in found[4:]] == ["Trio"] * 9


@pytest.mark.parametrize("user", [ME, "newcomer", "fan-000", "fan-119"])
def test_the_table_has_what_the_command_gives(listeners, user):
    columns = ["rank", "item_id", "item_name", "artist", "score", "near_id", "near_name"]
    for scope in ("liked_artists", "streamed_artists" if user == ME else "liked_songs"):
        stored = listeners.query(
            f"SELECT {', '.join(columns)} FROM recommendations"
            " WHERE scope = ? AND user_id = ? ORDER BY rank",
            [scope, user],
        ).fetchall()
        assert stored == [
            tuple(map(row.get, columns)) for row in listeners.recommend(user, 20, scope)
        ]
        assert stored or scope == "streamed_artists"


def test_a_reason_names_the_artist_of_a_song(listeners):
    [song] = listeners.recommend("newcomer", 1, "liked_songs")
    assert (song["artist"][:4], song["reason"]) == ("Trio", "Close to Intro by Trio 3")


def test_only_a_model_that_is_behind_is_warned_of(listeners, tmp_path, caplog):
    copy = tastedb.open(shutil.copy(listeners.path, tmp_path))
    before = copy.recommend(ME)
    assert not caplog.text
    copy.set("min_fans", 1)
    assert copy.recommend(ME) == before
    assert "Run `tastedb refresh`" in caplog.text


@pytest.mark.slow
def test_a_scope_of_ones_own_has_recommendations_and_changes_no_others(listeners, tmp_path):
    copy = tastedb.open(shutil.copy(listeners.path, tmp_path))
    shelves = "SELECT user_id, 'shelf' AS level, upper(item_name) AS item_id FROM likes"
    copy.define("scope", "shelves", f"{shelves} WHERE level = 'artist'")
    copy.define("scope", "offered", "SELECT user_id, level, item_id FROM users, items")
    copy.refresh("recommendations", ["shelves", "offered", "liked_artists"])
    found = copy.recommend("newcomer", 3, "shelves")
    assert [row["score"] for row in found] == [r["score"] for r in copy.recommend("newcomer", 3)]
    assert found[0]["reason"] == "Close to TRIO 3"
    stored = "SELECT item_id FROM recommendations WHERE user_id = ? AND scope = ? ORDER BY rank"
    for scope in ("shelves", "liked_artists"):
        given = [(row["item_id"],) for row in copy.recommend(ME, scope=scope)]
        assert copy.query(stored, [ME, scope]).fetchall() == given != []
    assert copy.recommend(ME) == listeners.recommend(ME)


def test_one_like_is_enough_to_go_on(listeners):
    found = listeners.recommend("newcomer", limit=3)
    assert [(row["item_name"][:4], row["near_name"]) for row in found] == [("Trio", "Trio 3")] * 3


def test_a_playlist_follows_habits_and_sequences(listeners):
    songs = [(s["item_name"], s["reason"]) for s in listeners.playlist(ME, "Friday", "19:30")]
    assert songs == [
        ("Zero", "Played on 5 Fridays, 18:00–22:00"),
        ("Another", "Followed Zero by Band 7 on 4 days"),
        ("Binge", "Played on 2 Fridays, 18:00–22:00"),
        ("Thursday", "Played on 1 other day, 18:00–22:00"),
        ("Coffee", "Played on 3 days, at other times"),
    ]
    assert [song["item_name"] for song in listeners.playlist(ME, "sun", limit=1)] == ["Coffee"]
    assert listeners.playlist(ME, time_slot="8-12")[0]["reason"] == "Played on 3 days, 08:00–12:00"
    assert listeners.playlist(ME, "sun", "12-15")[0]["reason"] == "Played on 3 Sundays"
    assert len(listeners.playlist(ME)) == 5


@pytest.mark.parametrize(
    ("typed", "slot"),
    [
        ("08:00", "2-8"),
        ("8:01", "8-12"),
        ("00:00", "22-2"),
        ("08–12", "8-12"),
        ("22:00-02:00", "22-2"),
    ],
)
def test_a_time_slot_as_people_type_it(typed, slot):
    assert Moment.parse(" SAT", typed) == Moment("sat", slot)
    assert Moment.at(datetime(2024, 3, 1, 22)) == Moment("fri", "18-22")


def test_the_command_prints_every_format(run, listeners):
    assert "Close to" in run("recommend", ME)
    assert json.loads(run("recommend", ME, "-n", 3, "--format", "json")) == listeners.recommend(
        ME, 3
    )
    rows = csv.DictReader(run("recommend", ME, "--format", "csv").splitlines())
    assert f"'{FORMULA}" in [row["item_name"] for row in rows]
    assert "Followed Zero" in run("recommend", ME, "--weekday", "fri", "--time-slot", "18-22")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nobody"], 1, "There is no user 'nobody'"),
        ([ME, "--weekday", "t"], 2, "There is no weekday"),
        ([ME, "--time-slot", "25:00"], 2, "There is no time slot"),
        ([ME, "-n", 0], 2, "from 1 to 10,000"),
        ([ME, "--scope", "liked"], 2, "There is no scope"),
        ([ME, "--scope", "liked_songs"], 1, "has nothing in liked_songs"),
        ([ME, "--scope", "streamed_songs"], 1, "tastedb refresh --scope streamed_songs"),
        (["newcomer", "--playlist"], 1, "needs dated listens"),
    ],
)
def test_a_bad_request_is_explained(run, arguments, status, message):
    assert message in run("recommend", *arguments, status=status)
