"""Which stored plays are one play, against a plain oracle."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise
from typing import NamedTuple

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tastedb.domain.names import fold
from tastedb.facts import close_values
from tastedb.facts.duplicates import find_duplicates
from tastedb.warehouse import formats
from tastedb.warehouse.quoting import rows

FORMATS = "a", "b", "lastfm_benjaminbenben", "a"
# Songs 0 and 2 are versions, which only the match between formats takes for one.
NAMES = [("Vela", "Orbit"), ("Vela", "Arc"), ("Vela & Moss", "Orbit - 2011 Remaster")]


class Play(NamedTuple):
    user: int
    song: int
    file: int
    second: int | None
    is_timed: bool
    ms: int | None
    fullness: int

    @property
    def format(self):
        return FORMATS[self.file]

    @property
    def length(self):
        return -1 if self.ms is None else self.ms


def kept_by_oracle(plays):
    seen, records = Counter(), defaultdict(list)
    for play in sorted(plays, key=lambda play: (-play.length, -play.fullness)):
        slot = play.user, play.song, play.second, play.is_timed
        seen[slot, play.file] += 1
        records[slot, play.format if play.is_timed else seen[slot, play.file]].append(play)
    longest = [copies[0] for copies in records.values()]

    def track(play):
        return play.format, play.user, play.song

    timed = sorted((p for p in longest if p.is_timed), key=lambda p: (track(p), p.second))
    doubles = {
        play
        for before, play in pairwise(timed)
        if track(before) == track(play) and play.ms is None and play.second - before.second <= 10
    }
    timed = [play for play in timed if play not in doubles]

    def rank(play):
        details = play.fullness + (play.ms is not None)
        return -details, -play.length, play.format, play.second, play.song

    groups = {play: frozenset([play]) for play in timed}

    def nearness(pair):
        one, other = pair
        seconds = one.second, other.second
        return abs(one.second - other.second), seconds, one.format, other.format, *map(rank, pair)

    for one, other in sorted(combinations(timed, 2), key=nearness):
        is_same_song = (one.user, one.song % 2) == (other.user, other.song % 2)
        is_near = is_same_song and abs(one.second - other.second) <= 90
        joined = groups[one] | groups[other]
        if is_near and len({play.format for play in joined}) == len(joined):
            groups.update(dict.fromkeys(joined, joined))
    fullest = [min(group, key=rank) for group in set(groups.values())]
    return [play for play in longest if not play.is_timed] + fullest


@pytest.fixture(scope="module")
def kept():
    db = duckdb.connect(config={"threads": 1})
    formats.create(db)
    files = rows((file, format, "listens") for file, format in enumerate(FORMATS))
    db.execute(f"INSERT INTO tastedb_raw.files (file_id, format, kind) {files}")
    songs = """
        SELECT
            mention_key, mention_key // 3 AS item_key, hash(artist_folded) AS artist_key,
            item_key AS row_key, mention_key % 3 AS details, 0 AS tie_breaker
        FROM tastedb_raw.mentions
    """

    def kept(plays, names=NAMES):
        mentions = [(key, *map(fold, names[key // 3])) for key in range(3 * len(names))]
        stored = [
            (
                n,
                1,
                p.file,
                p.user,
                p.song * 3 + p.fullness,
                p.is_timed,
                p.ms,
                False,
                False,
                p.second,
            )
            for n, p in enumerate(plays)
        ]
        db.execute(f"""
            TRUNCATE tastedb_raw.mentions;
            INSERT INTO tastedb_raw.mentions (mention_key, artist_folded, song_folded)
            {rows(mentions)};
            TRUNCATE tastedb_raw.plays;
            INSERT INTO tastedb_raw.plays (
                play_id, load_id, file_id, user_key, mention_key, has_time_of_day, ms_played,
                is_private, is_skipped, started_at
            )
            SELECT * REPLACE (TIMESTAMP '2020-01-01' + to_seconds(col9::INT) AS col9)
            FROM ({rows(stored)})
        """)
        count = find_duplicates(db, "FROM tastedb_raw.plays", songs)
        dropped = {play_id for _, play_id, _ in db.sql("FROM duplicates").fetchall()}
        assert count == len(dropped)
        return [play for play_id, play in enumerate(plays) if play_id not in dropped]

    return kept


@st.composite
def plays(draw):
    second = draw(st.sampled_from([None, 0, 0, 10, 20, 31, 45, 89, 90, 91, 135, 180, 181, 270]))
    is_timed = second is not None and draw(st.integers(0, 5)) < 5
    user, song = draw(st.sampled_from([(0, 0), (0, 0), (0, 0), (0, 2), (0, 1), (1, 0)]))
    file, fullness = draw(st.integers(0, 3)), draw(st.integers(0, 2))
    return Play(user, song, file, second, is_timed, draw(st.sampled_from([None, 1, 2])), fullness)


def contents(plays):
    return Counter((*play._replace(file=0), play.is_timed and play.format) for play in plays)


@settings(max_examples=25)
@given(st.lists(plays(), min_size=15, max_size=50))
@example([Play(0, 0, 0, 0, True, 1, 1), Play(0, 0, 1, 90, True, 1, 0)])
@example([Play(0, 0, 0, 0, True, 1, 1), Play(0, 0, 1, 91, True, 1, 0)])
@example([Play(0, 0, 0, second, True, None, 0) for second in (0, 10, 20, 31)])
def test_the_kept_plays_are_the_oracles(kept, plays):
    assert contents(kept(plays)) == contents(kept_by_oracle(plays))


def test_the_nearest_pair_is_matched_first_and_each_play_once(kept):
    early, late = Play(0, 0, 0, 0, True, 0, 0), Play(0, 0, 0, 80, True, 0, 0)
    fuller = Play(0, 0, 1, 70, True, 0, 2)
    assert kept([early, late, fuller]) == [early, fuller]


SAME = [
    ("Vela", "Hello, Orbit - 2011 Remaster"),
    ("Vela", "Hello, Orbit - Remastered 2009"),
    ("Vela", "Hello, Orbit (2015 Digital Remaster)"),
    ("Vela", "Hello, Orbit [Remastered]"),
    ("Vela", "Hello, Orbit (feat. Moss) - Remastered"),
    ("Vela", "Hello, Orbit (with Moss)"),
    ("Vela", "Hello, Orbit ft. Moss"),
    ("Vela", "Hello, Orbit - feat. Moss"),
    ("Vela", "Hello Orbit"),
    ("Vela, Moss", "Hello, Orbit"),
    ("Moss & Vela", "Hello, Orbit"),
    ("Vela feat. Moss", "Hello, Orbit"),
    ("Vela; Moss", "Hello, Orbit"),
]
DIFFERENT = [
    ("Vela", "Hello, Orbit - Live"),
    ("Vela", "Hello, Orbit (Moss Remix)"),
    ("Vela", "Hello, Orbit (feat. Moss) - Acoustic"),
    ("Vela", "Hello, Orbit (Without You)"),
    ("Moss", "Hello, Orbit"),
    ("Vela Moss", "Hello, Orbit"),
]


@pytest.mark.parametrize(("file", "unmatched"), [(1, DIFFERENT), (2, DIFFERENT[:-1])])
def test_formats_match_without_commas_guests_and_remasters(kept, file, unmatched):
    names = [("Vela", "Hello, Orbit"), *SAME, *DIFFERENT]
    plain = [Play(song, 0, 0, 0, True, 1, 0) for song in range(1, len(names))]
    written = [Play(song, song, file, 30, True, None, 0) for song in range(1, len(names))]
    assert [names[play.song] for play in kept(plain + written, names) if play.song] == unmatched


def test_formats_match_a_version_after_a_dash_or_in_brackets(kept):
    names = [("Vela", "Orbit - Radio Edit"), ("Vela", "Orbit (Radio Edit)")]
    dashed, bracketed = Play(0, 0, 0, 0, True, 1, 0), Play(0, 1, 1, 30, True, None, 0)
    assert kept([dashed, bracketed], names) == [dashed]


@pytest.mark.parametrize("by_numpy", [range(0), range(1000)])
@pytest.mark.parametrize("distance", [0, 10])
def test_both_sorts_find_the_close_values(monkeypatch, by_numpy, distance):
    monkeypatch.setattr(close_values, "SORTED_BY_NUMPY", by_numpy)
    values = [number**3 % 1999 for number in range(0, 1000, 7)] + [0]
    pairs = [pair for pair in combinations(values, 2) if abs(pair[0] - pair[1]) <= distance]
    with duckdb.connect() as db:
        assert close_values.find_close_values(db, rows(zip(values)), "col0::BIGINT", distance)
        assert db.sql("FROM close_values ORDER BY 1").fetchall() == [
            *zip(sorted({*sum(pairs, ())}))
        ]
        assert not close_values.find_close_values(db, "VALUES (1), (12)", "col0::BIGINT", distance)
