import csv
import json
from datetime import datetime
from statistics import mean

import pytest
from report_crowd import FORMULA, LIKES, ME

from benchmarks.recommend import held_out_recalls
from tastedb.recommend.moment import Moment


@pytest.fixture
def warehouse(scenes):
    return scenes


def test_recommendations_are_new_neighbours_of_the_fingerprint(scenes):
    found = scenes.recommend(ME)
    near = [row for row in found if row["near_id"]]
    # They like bands 0 to 2, and have streamed band 3.
    assert {row["item_name"] for row in near} == {FORMULA, "Band 4", "Band 5", "Band 6"}
    neighbours = scenes.query(
        "SELECT item_id, neighbor_id FROM representative_fingerprints"
        " JOIN item_neighbors USING (scope, item_id)"
        " WHERE scope = 'liked_artists' AND method = 'kmedoids' AND user_id = ?",
        [ME],
    ).fetchall()
    for row in near:
        assert (row["near_id"], row["item_id"]) in neighbours
        assert row["reason"].startswith(f"Close to {row['near_name']}")
    assert [row["score"] for row in found[:4]] == sorted((r["score"] for r in near), reverse=True)
    assert (found[4]["item_name"], found[4]["reason"]) == ("Trio 0", "Popular, with 20 fans")
    assert not {row["item_name"] for row in found} & {*LIKES[ME], "Band 3"}


def test_one_like_is_enough_to_go_on(scenes):
    found = scenes.recommend("person-new", limit=3)
    assert [(row["item_name"][:4], row["near_name"]) for row in found] == [("Trio", "Trio 3")] * 3


def test_a_playlist_follows_habits_and_sequences(scenes):
    songs = [(s["item_name"], s["reason"]) for s in scenes.playlist(ME, "Friday", "19:30")]
    assert songs == [
        ("Zero", "Played on 5 Fridays, 18:00–22:00"),
        ("Another", "Followed Zero on 4 days"),
        ("Binge", "Played on 2 Fridays, 18:00–22:00"),
        ("Thursday", "Played on 1 other day, 18:00–22:00"),
        ("Coffee", "Played on 3 days, at other times"),
    ]
    assert [song["item_name"] for song in scenes.playlist(ME, "sun", limit=1)] == ["Coffee"]
    assert scenes.playlist(ME, time_slot="8-12")[0]["reason"] == "Played on 3 days, 08:00–12:00"
    assert scenes.playlist(ME, "sun", "12-15")[0]["reason"] == "Played on 3 Sundays"
    assert len(scenes.playlist(ME)) == 5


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


def test_the_command_prints_every_format(run, scenes):
    assert "Close to" in run("recommend", ME)
    assert json.loads(run("recommend", ME, "-n", 3, "--format", "json")) == scenes.recommend(ME, 3)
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
        (["person-new", "--playlist"], 1, "needs dated listens"),
    ],
)
def test_a_bad_request_is_explained(run, arguments, status, message):
    assert message in run("recommend", *arguments, status=status)


def test_recommendations_beat_the_most_popular_on_hetrec(shared, tmp_path):
    likes = shared / "hetrec2011-lastfm-2k" / "user_artists.dat"
    recalls = held_out_recalls(likes, tmp_path, seed=0, users=60)
    assert mean(recalls.recommended) > 1.3 * mean(recalls.most_popular) > 0
