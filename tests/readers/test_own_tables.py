"""Weights, answers, attributes and users in a table of one's own, and what is left unread."""

from datetime import datetime

import pyarrow as pa
import pytest

from tastedb.domain.errors import TasteError

TIME = "2021-03-04 10:00:00"


@pytest.fixture
def column(read_all, write):
    """Reads these cells under a header, beside a user and an artist."""

    def column(header, *cells, separator=";", **options):
        rows = [("user", "artist", header), *(("ann", "Radio", f'"{cell}"') for cell in cells)]
        return read_all(write("".join(separator.join(row) + "\n" for row in rows)), **options)

    return column


@pytest.mark.parametrize("header", ["plays", "Play Count", "weight", "count", "rating"])
def test_usual_weights_need_no_map(column, header):
    likes = column(header, "3", "", "0")
    assert likes.formats == [("table", "likes")]
    assert (likes.of("weight"), likes.batches[0].is_rating) == ([3, None, 0], header == "rating")
    listens = column(header, "3", "", "0", kind="listens")
    if header == "rating":
        assert (listens.of("weight"), listens.unread) == ([None] * 3, ["rating"])
    else:
        assert listens.of("weight set_aside") == [(3, None), (None, None), (0, None)]


@pytest.mark.parametrize(
    ("header", "cell", "options", "message"),
    [
        ("plays", "2.5", {}, "line 3: '2.5' is not a count"),
        ("plays", "-1", {}, "line 3: '-1' is not a count"),
        ("plays", "1e300", {}, r"is not a count.* to 2\^53"),
        ("plays", "many", {}, "'many' is not a count.*--map weight="),
        ("weight", "2.5", {"kind": "listens"}, "is not a count"),
        ("weight", "-1", {}, "is not a weight"),
        ("rating", "inf", {}, "is not a rating"),
        ("rating", "4", {"kind": "listens", "map": {"weight": "3"}}, "a rating, not a count"),
    ],
)
def test_a_wrong_weight_is_refused(column, header, cell, options, message):
    with pytest.raises(TasteError, match=message):
        column(header, "1", cell, **options)


def test_weights_that_are_no_counts(column):
    assert column("hours", "0,5", map={"weight": "hours"}).of("weight") == [0.5]
    assert column("rating", "-2.5", "4", "4,125").of("weight") == [-2.5, 4, 4.125]
    assert column("rating", "PG", map={"weight": ""}).unread == ["rating"]


def test_typed_weights_are_checked_too(read_all):
    def plays(*counts):
        return read_all(pa.table({"artist": ["Radio"] * len(counts), "plays": counts}))

    assert plays(2.0, None, float("nan")).of("weight") == [2, None, None]
    with pytest.raises(TasteError, match=r"'2\.5' is not a count"):
        plays(1.0, 2.5)


def test_beside_play_times_a_count_has_to_be_mapped(read_all, write):
    path = write(f"artist,song,played_at,plays\nRadio,One,{TIME},90\n")
    for result in read_all(path), read_all(path, kind="likes"):
        assert (result.of("weight"), result.unread) == ([None], ["plays"])
        assert "lifetime total" in result.notes
    assert read_all(path, map={"weight": "plays"}).of("weight") == [90]


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("artist,rating,timestamp", "likes"),
        ("artist,rating,played_at", "listens"),
        ("song,rating,timestamp", "listens"),
        ("artist,liked,date", "likes"),
        ("artist,plays,liked_at", "likes"),
    ],
)
def test_the_time_of_an_opinion_is_no_play_time(read_all, write, header, kind):
    result = read_all(write(f"{header}\nRadio,1,{TIME}\n"))
    assert result.formats == [("table", kind)]
    assert len(result.unread) == (kind == "listens")


@pytest.mark.parametrize(
    ("header", "separator", "cells", "expected"),
    [
        ("seconds_played", ",", ["590", "1,112"], None),
        ("seconds_played", ";", ["590", "1.112"], None),
        ("seconds_played", ",", ["590", "1.112"], [590_000, 1112]),
        ("seconds_played", ";", ["1,112", "59,5"], [1112, 59_500]),
        ("seconds_played", ";", ["1.112", "59,5"], [1_112_000, 59_500]),
        ("seconds_played", ",", ["1,112", "1,200.5"], [1_112_000, 1_200_500]),
        ("seconds_played", ";", ["1 112", "1.200,5"], [1_112_000, 1_200_500]),
        ("plays", ",", ["5", "1,112"], [5, 1112]),
        ("plays", ";", ["5", "1.000"], None),
        ("plays", ";", ["1.000", "1.000.000"], [1000, 1_000_000]),
    ],
)
def test_the_column_has_to_tell_thousands_from_decimals(column, header, separator, cells, expected):
    if expected:
        result = column(header, *cells, separator=separator)
        assert result.of("weight" if header == "plays" else "ms_played") == expected
    else:
        with pytest.raises(TasteError, match=f"line 3: the mark in '{cells[1]}'"):
            column(header, *cells, separator=separator)


def test_yes_no_and_when(column, read_all):
    answers = column("liked", "yes", "No", "TRUE", "0", "-1", "")
    assert answers.of("is_liked")[:5] == [True, False, True, False, False]
    assert answers.of("set_aside") == [None] * 5 + ["not liked"]
    assert column("loved", TIME, "").of("is_liked time set_aside") == [
        (True, TIME, None),
        (True, None, None),
    ]
    with pytest.raises(TasteError, match="line 2: 'nein' is neither yes nor no"):
        column("liked", "nein")
    typed = {"artist": ["A"], "keep": [False], "liked_at": [datetime(2021, 3, 4, 10)]}
    assert read_all(pa.table(typed), map={"liked": "keep"}).of("is_liked time") == [(False, TIME)]


def test_attributes_are_read_only_when_named(read_all, write):
    path = write("user,artist,Country,genre,email\nann,Radio,Peru,f,a@example.com\n")
    result = read_all(path, attributes=["country", "4", "absent"])
    assert result.of("attribute:country attribute:genre genre") == [("Peru", "f", None)]
    assert result.unread == ["email"]
    assert read_all(path).unread == ["Country", "email"]


def test_a_table_of_users(read_all, write):
    users = pa.table({"id": [1, 2], "age": [30.0, float("nan")], "created_at": ["x", "y"]})
    result = read_all(users, attributes=["age"])
    assert result.formats == [("table", "users")]
    assert result.of("user_id attribute:age") == [(1, "30"), (2, None)]
    recbole = write("user_id:token\tage:token\ttz:token\n1\t30\tUTC\n", "ml.user")
    found = read_all(recbole, attributes=["age", "tz"]).of("attribute:age attribute:tz timezone")
    assert found == [("30", "UTC", "UTC")]


def test_recbole_headers(read_all, write):
    text = "user_id:token\tartists_id:token\tnum_repeat:float\n1\t10\t4.0\n"
    assert read_all(write(text, "x.inter")).of("user_id artist_id weight") == [("1", "10", 4)]


@pytest.mark.parametrize(
    "text", ["7 10 3\n7 11 1\n", " 7  10 3 \n7 11   1\n", "user artist_id plays\n7 10 3\n7 11 1\n"]
)
def test_columns_parted_by_spaces(read_all, write, text):
    by_position = {} if "user" in text else {"user_id": "1", "artist_id": "2", "weight": "3"}
    found = read_all(write(text), map=by_position).of("user_id artist_id weight")
    assert found == [("7", "10", 3), ("7", "11", 1)]


def test_names_of_two_words_are_one_column(read_all, write):
    assert read_all(write("Artist Name\nSun Ra\n")).of("artist") == ["Sun Ra"]
    assert read_all(write("Sun Ra\nLos Dos\n"), map={"artist": "1"}).of("artist")[0] == "Sun Ra"


@pytest.mark.parametrize("header", ["login", "Nutzer", "id", "playlist_owner", "added_by"])
@pytest.mark.parametrize("others", ["artist,played_at", "artist_id,genre"])
def test_an_unknown_column_may_name_the_users(read_all, write, header, others):
    path = write(f"{header},{others}\nann,Radio,{TIME}\n")
    with pytest.raises(TasteError, match=f"'{header}' could be one; .*--map user_id=.*--user"):
        read_all(path, user=None)


@pytest.mark.parametrize("header", ["Künstler", "Lead Artist", "アーティスト名"])
def test_songs_do_not_lose_their_artists_to_an_unknown_header(read_all, write, header):
    path = write(f"track,{header}\nHome,Radio\n")
    with pytest.raises(TasteError, match=f"'{header}' could be one; .*--map artist="):
        read_all(path)
    assert read_all(path, map={"artist": ""}).of("artist song") == [(None, "Home")]


def test_a_table_without_users_loads_once_that_is_clear(read_all, write):
    path = write(f"login,artist,played_at\nann,Radio,{TIME}\n")
    assert read_all(path, user=None, map={"user_id": "login"}).of("user_id") == ["ann"]
    assert read_all(path, user="bo").unread == ["login"]
    described = write(f"artist,played_at,duration_ms,Track URI,\nRadio,{TIME},1,x,\n")
    assert read_all(described, user=None).unread == ["duration_ms", "Track URI"]


@pytest.mark.parametrize(
    ("other", "agree"),
    [
        (["2021-03-04 10:00:30", "2021-07-03 10:00:30"], True),
        (["2021-03-04 11:00:30", "2021-07-03 12:00:30"], True),
        (["04/03/2021 10:00", ""], True),
        (["2021-03-04", "2021-07-03"], True),
        (["2021-03-04 10:00:30", "2021-07-03 10:03:50"], False),
        (["2021-03-04T11:00:30Z", "2021-07-03T11:00:30Z"], False),
        (["2021-03-06", "2021-07-03"], False),
        (["soon", "later"], False),
    ],
)
def test_two_time_columns_have_to_agree(read_all, write, other, agree):
    path = write(f"artist,datetime,timestamp\nA,{other[0]},1614852030\nB,{other[1]},1625306430\n")
    if agree:
        result = read_all(path)
        assert result.of("time") == ["2021-03-04 10:00:30", "2021-07-03 10:00:30"]
        assert result.unread == ["datetime"]
    else:
        with pytest.raises(TasteError, match="both 'datetime' and 'timestamp' could be the time"):
            read_all(path)


def test_every_column_for_checking(read_all, write):
    record = {"user": 1, "artist": "Radio", "plays": -1, "time": "x", "tags": ["a", "b"]}
    result = read_all(write([record]), every_column=True)
    assert result.batches[0].mapping == {"user_id": "user", "artist": "artist"}
    assert result.batches[0].cells == tuple(record)
    assert result.of("cell_2 cell_3 cell_4") == [("-1", "x", '["a","b"]')]
    typed = pa.table({"user": [1], "colour": [[1, 2]]})
    assert read_all(typed, every_column=True).of("cell_1 row_number") == [("[1, 2]", 1)]
