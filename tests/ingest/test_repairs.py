"""Aliases and exclusions, and their reversal."""

import pytest

pytestmark = pytest.mark.slow

SONGS = "SELECT artist, song, count(*) FROM listens GROUP BY ALL"


def listen(load, *plays):
    rows = [("u", *play, 1_600_000_000 + 600 * n) for n, play in enumerate(plays)]
    load("user_id artist song genre time", *rows)


def test_aliases_merge_and_keep_apart_until_removed(run, load, refresh, select):
    spellings = "TAFKAP", "TAFKAP", "Prince", "LIVE", "Live", "Live"
    listen(load, *[(artist, "Song", None) for artist in spellings])
    refresh()
    assert select(SONGS) == (
        before := [("Live", "Song", 3), ("Prince", "Song", 1), ("TAFKAP", "Song", 2)]
    )

    assert "No artist" in run("alias", "Prinse", "Prince", status=2)
    run("alias", "tafkap", "Prince")
    assert "already stands for" in run("alias", "Prince", "TAFKAP", status=2)
    run("alias", "LIVE", "--apart")
    refresh()
    assert select(SONGS) == [("LIVE", "Song", 1), ("Live", "Song", 2), ("Prince", "Song", 3)]

    run("alias", "TAFKAP", "--remove")
    assert "no aliases" in run("alias", "LIVE", "--remove")
    refresh()
    assert select(SONGS) == before


def test_an_alias_for_a_name_that_two_ids_bear_asks_which(run, load, refresh, select):
    load("user_id artist_id artist", ("u", 1, "Low"), ("u", 2, "Nirvana"), ("u", 3, "Nirvana"))
    for pair in (("Nirvana", "Low"), ("Low", "Nirvana")):
        assert "id:2, id:3" in run("alias", *pair, status=2)
    run("alias", "id:3", "Low")
    refresh()
    assert select("SELECT item_id FROM likes") == [("1",), ("2",)]


def test_exclusions_stop_likes_and_plays_counting_until_included(run, load, refresh, select):
    listen(
        load,
        ("Rain Sounds", "Drizzle", None),
        ("Choir", "Lullaby", "Children's"),
        ("A", "Intro", None),
        ("B", "Intro", None),
    )
    load("user_id artist_id", ("u", 5), ("u", 6))
    load("user_id artist song", ("u", "Rain Sounds", "Drizzle"))
    exclusions = [
        ("artist", "rain sounds"),
        ("artist", "5"),
        ("genre", "children's"),
        ("song", "Intro", "--artist", "a"),
    ]
    for exclusion in exclusions:
        run("exclude", *exclusion)
    refresh()
    assert select(SONGS) == [("B", "Intro", 1)]
    assert select("SELECT item_id FROM likes") == [("6",)]
    assert select("SELECT count(*) FROM plays WHERE not_counted = 'excluded'") == [(3,)]

    for exclusion in exclusions:
        run("include", *exclusion)
    assert "not excluded" in run("include", "artist", "5", status=2)
    refresh()
    assert (len(select(SONGS)), len(select("FROM likes"))) == (4, 3)


def test_a_list_of_aliases_is_one_write_or_none(warehouse, run, write, load, refresh, select):
    load("user_id artist", *[("u", artist) for artist in ("A", "B", "C", "D", "E", "F")])
    before = warehouse.path.read_bytes()
    for last, cause in {
        "B,Z": "No artist has the name or id 'Z'",
        "B,A": "already stands for",
        "A,C": "into both 'B' and 'C'",
        "C,": "row 2",
    }.items():
        path = write("bad.csv", "artist,target", "A,B", last)
        assert cause in run("alias", "--from", path, status=1 if last == "C," else 2)
    assert warehouse.path.read_bytes() == before
    run("alias", "--from", write("named.csv", "target,artist", "B,A", "C,B", "c,C"))
    run("alias", "--from", write("bare.tsv", "D\tC"))
    run("alias", "--from", write("other.csv", "from,to", "E,name:New"))
    refresh()
    assert select("SELECT item_id FROM likes") == [("name:c",), ("name:f",), ("name:new",)]
