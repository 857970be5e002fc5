"""Which rows name the same item, against a plain oracle."""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tastedb.domain import names
from tastedb.facts import catalogue

COLUMNS = "user_id artist_id artist song_id song"
ARTISTS = [
    "Straße",
    "STRASSE",
    " straße ",
    "ＡＢＣ",
    "abc",
    "Кино",
    "КИНО",
    "東京事変",
    "311",
    "NA",
]
SONGS = [None, None, "Intro", "INTRO", "Ⅳ", "iv", "Группа крови"]


class Row(NamedTuple):
    user_id: str
    artist_id: str | None
    artist: str
    song_id: str | None
    song: str | None


def fold(name):
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def sole(pairs):
    """For each key that goes with just one value, that value."""
    values = defaultdict(set)
    for key, value in pairs:
        values[key].add(value)
    return {key: min(found) for key, found in values.items() if len(found) == 1}


def by_oracle(rows):
    """The likes, and the name of each item."""
    artist_ids = sole((fold(row.artist), row.artist_id) for row in rows if row.artist_id)

    def artist_of(row):
        return row.artist_id or artist_ids.get(fold(row.artist), f"name:{fold(row.artist)}")

    def title_of(row):
        return f"name:{fold(row.artist)}|{fold(row.song)}"

    song_ids = sole((title_of(row), row.song_id) for row in rows if row.song_id)
    likes, spellings = set(), defaultdict(Counter)
    for row in rows:
        item = "artist", artist_of(row)
        spellings[item][row.artist.strip()] += 1
        if row.song:
            item = "song", row.song_id or song_ids.get(title_of(row), title_of(row))
            spellings[item][row.song] += 1
        likes.add((row.user_id, *item))
    shown = {(*item, min(n, key=lambda name: (-n[name], name))) for item, n in spellings.items()}
    return sorted(likes), sorted(shown)


def random_rows(seed, id_share):
    draw = random.Random(seed)
    rows = {}
    for _ in range(150):
        artist, song = draw.choice(ARTISTS), draw.choice(SONGS)
        artist_id = f"{len(fold(artist))}{fold(artist)[0]}" if draw.random() < id_share else None
        song_id = str(draw.randrange(30)) if song and draw.random() < id_share else None
        row = Row(draw.choice(["7", "007", "ann", "Ann"]), artist_id, artist, song_id, song)
        rows[row._replace(artist=artist.strip())] = row
    return list(rows.values())


@pytest.mark.parametrize(("seed", "id_share"), [(0, 0), (1, 0.05), (2, 0.3)])
def test_items_are_the_oracles_whatever_the_order_of_rows_and_loads(
    load, refresh, select, monkeypatch, seed, id_share
):
    monkeypatch.setattr(catalogue, "MENTIONS_AT_ONCE", 50)
    rows = random_rows(seed, id_share)
    # Ids come last, so that they change what earlier names stand for.
    rows.sort(key=lambda row: bool(row.artist_id or row.song_id))
    kept = 0
    for part in (rows[:25], rows[25:]):
        kept += load(COLUMNS, *part).rows_kept
        refresh()
    likes, shown = by_oracle(rows)
    assert select("SELECT user_id, level, item_id FROM likes") == likes
    assert select("SELECT level, item_id, item_name FROM items") == shown
    assert id_share or kept == len(likes)


@pytest.mark.slow
def test_names_stay_apart_and_whole(load, refresh, select):
    artists = ["Кино", "東京事変", "Tyler, The Creator", "!!!", "???", "a|b", "None"]
    load(
        "user_id artist song",
        *[("u", artist, "Intro") for artist in artists],
        ("u", "a", "b|Intro"),
    )
    load("user_id artist_id", ("u", 311))
    load("user_id artist", ("u", "311"))
    refresh()
    assert select("SELECT artist FROM items WHERE item_name = 'Intro'") == sorted(zip(artists))
    assert select("SELECT count(*) FROM likes WHERE level = 'song'") == [(8,)]
    assert select("SELECT item_id FROM likes WHERE level = 'artist'") == [("311",), ("name:311",)]


@pytest.mark.slow
def test_a_name_that_two_ids_bear_joins_neither(warehouse, load, refresh, select):
    load("user_id artist", ("u", "nirvana"))
    load("artist_id artist", (1, "Nirvana"), kind="items")
    refresh()
    assert select("SELECT item_id, item_name FROM likes") == [("1", "Nirvana")]
    load("artist_id artist", (2, "Nirvana"), kind="items")
    refresh()
    assert select("SELECT item_id, item_name FROM likes") == [("name:nirvana", "nirvana")]


@pytest.mark.slow
def test_the_commonest_spelling_follows_new_rows_into_songs(load, refresh, select):
    # These differ only in every eighth byte, which is all the same to DuckDB's own hash.
    rare, common = "abcdefgHijklmnoP!", "abcdefghijklmnop!"
    load("user_id artist song", (1, rare, "One"))
    refresh()
    load("user_id artist song", (2, common, "Two"), (3, common, "Two"))
    refresh()
    assert select("SELECT DISTINCT artist FROM items") == [(common,)]
    orders = select("SELECT id_order, item_id FROM tastedb_core.items")
    assert orders == list(enumerate(sorted(item_id for _, item_id in orders), 1))


@pytest.mark.slow
def test_a_listen_takes_album_and_genre_from_the_nearest_source(load, refresh, select):
    load(
        "user_id artist song album album_artist genre time",
        ("u", "A", "Own", "Hits", "Various", "Jazz, Funk", 1_600_000_000),
        ("u", "B", "Listed", "Hits", "Various", None, 1_600_001_000),
        ("u", "B", "Unlisted", "Unknown Album", None, "unknown", 1_600_002_000),
        ("u", "C", "Bare", None, None, None, 1_600_003_000),
    )
    load(
        "artist song genre",
        ("A", "Own", "Pop"),
        ("B", "Listed", "['Soul', 'Pop']"),
        ("B", None, "Rock"),
        kind="items",
    )
    refresh()
    assert select("SELECT song, album_id, genre FROM listens") == [
        ("Bare", None, None),
        ("Listed", "name:various|hits", "Soul"),
        ("Own", "name:various|hits", "Jazz"),
        ("Unlisted", None, "Rock"),
    ]
    assert select("SELECT listens, genre_share, album_share FROM coverage") == [(4, 0.75, 0.5)]


@pytest.mark.slow
def test_an_id_that_comes_later_renames_the_songs_of_its_artist(load, refresh, select):
    load("user_id artist_id song", ("u", 9, "Intro"))
    refresh()
    assert select("SELECT item_id FROM likes") == [("name:ID 9|intro",)]
    load("user_id artist_id artist song", ("v", 9, "The xx", "Intro"))
    refresh()
    assert select("SELECT item_id FROM likes") == [("name:the xx|intro",)] * 2


@pytest.mark.parametrize(
    "spellings",
    [
        ["d'or", "D\u2019Or", "D\xb4Or", "D`Or", "D\u02bcOr", "\ufeffD\u2018\u200bOr\xad"],
        ["a-b c", "A\u2010B\xa0C", "A\u2011B  C", "A\u2013B\tC", "A\u2212B\u3000C\u200e"],
        ['12" mix', "12\u201d Mix", "12\u2033 Mix", "12'' Mix"],
        ["\u200b", " \u200b "],
    ],
)
def test_punctuation_and_invisible_characters_do_not_split_a_name(spellings):
    assert {names.fold(spelling) for spelling in spellings} == {spellings[0]}


@given(st.text(st.characters(max_codepoint=127)).map(str.strip))
def test_plain_names_fold_as_sql_lowers_them(name):
    assert re.search(names.NOT_PLAIN, name) or names.fold(name) == name.lower()


@pytest.mark.slow
def test_the_commonest_tag_wins_and_then_the_first(load, refresh, select):
    tags = [("A", "dance"), *[("A", "pop")] * 3, ("B", "rock"), ("B", "blues"), ("C", "jazz")]
    assert load("artist genre", *tags, kind="items").counts == (7, 7, 0, 0)
    assert load("artist genre", *[("A", "dance")] * 2, *tags[-1:], kind="items").rows_kept == 1
    load("artist genre count", ("C", "funk", 2), ("C", "soul", 90), kind="items")
    refresh()
    assert select("SELECT artist, genre FROM items") == [("A", "pop"), ("B", "rock"), ("C", "soul")]


def test_duplicates_have_no_vote(load, refresh, select):
    columns = "user_id artist song genre time"
    rare = [("u", "Vela", "Orbit", "rock", 1_600_000_000 + n * 600) for n in range(2)]
    common = [("v", "VELA", "Orbit", "pop", 1_600_000_000 + n * 600) for n in range(3)]
    load(columns, *rare, *rare, *common)
    load("user_id artist", ("u", "Moss"), ("v", "moss"), ("w", "moss"))
    load("user_id artist", ("u", "Moss"))
    refresh()
    artists = select("SELECT item_name, genre FROM items WHERE level = 'artist'")
    assert artists == [("VELA", "pop"), ("moss", None)]
