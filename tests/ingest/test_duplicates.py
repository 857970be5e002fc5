"""Which stored plays are one play, against a plain oracle."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tastedb.facts.duplicates import find_duplicates


class Play(NamedTuple):
    user: int
    song: int
    file: int
    second: int | None
    is_timed: bool
    ms: int
    fullness: int

    @property
    def format(self):
        return "abca"[self.file]


def kept_by_oracle(plays):
    seen, records = Counter(), defaultdict(list)
    for play in sorted(plays, key=lambda play: (-play.ms, -play.fullness)):
        slot = play.user, play.song, play.second, play.is_timed
        seen[slot, play.file] += 1
        records[slot, play.format if play.is_timed else seen[slot, play.file]].append(play)
    longest = [copies[0] for copies in records.values()]
    timed = sorted((play for play in longest if play.is_timed), key=lambda play: play.format)
    groups = {play: frozenset([play]) for play in timed}
    pairs = [
        (one, other)
        for one, other in combinations(timed, 2)
        if (one.user, one.song) == (other.user, other.song) and abs(one.second - other.second) <= 90
    ]
    pairs.sort(
        key=lambda p: (
            abs(p[0].second - p[1].second),
            p[0].second,
            p[1].second,
            p[0].format,
            p[1].format,
        )
    )
    for one, other in pairs:
        joined = groups[one] | groups[other]
        if len({play.format for play in joined}) == len(joined):
            groups.update(dict.fromkeys(joined, joined))
    fullest = [
        min(group, key=lambda play: (-play.fullness, -play.ms, play.format))
        for group in set(groups.values())
    ]
    return [play for play in longest if not play.is_timed] + fullest


@pytest.fixture(scope="module")
def kept():
    db = duckdb.connect()
    db.execute("""
        CREATE SCHEMA tastedb_raw;
        CREATE TABLE tastedb_raw.files AS
        SELECT range AS file_id, 'abca'[range + 1] AS format, 'listens' AS kind FROM range(4)
    """)
    songs = """
        SELECT range AS mention_key, range // 3 AS item_key, range % 3 AS details, 0 AS tie_breaker
        FROM range(6)
    """

    def kept(plays):
        db.execute(
            """
            CREATE OR REPLACE TABLE stored AS
            SELECT
                play_id, play.user AS user_key, play.song * 3 + play.fullness AS mention_key,
                play.file AS file_id, play.is_timed AS has_time_of_day, play.ms AS ms_played,
                TIMESTAMP '2020-01-01' + to_seconds(play.second::INT) AS started_at,
                false AS is_private, false AS is_skipped
            FROM (SELECT unnest($1) AS play, generate_subscripts($1, 1) - 1 AS play_id)
            """,
            [[play._asdict() for play in plays]],
        )
        count = find_duplicates(db, "FROM stored", songs)
        repeats = {play_id for _, play_id in db.sql("FROM duplicates").fetchall()}
        assert count == len(repeats)
        return [play for play_id, play in enumerate(plays) if play_id not in repeats]

    return kept


@st.composite
def plays(draw):
    second = draw(st.sampled_from([None, 0, 0, 30, 45, 60, 89, 90, 91, 135, 180, 181, 270]))
    is_timed = second is not None and draw(st.integers(0, 5)) < 5
    user, song = draw(st.sampled_from([(0, 0), (0, 0), (0, 0), (0, 1), (1, 0)]))
    file, ms, fullness = (draw(st.integers(0, most)) for most in (3, 2, 2))
    return Play(user, song, file, second, is_timed, ms, fullness)


def contents(plays):
    return Counter((*play._replace(file=0), play.is_timed and play.format) for play in plays)


@settings(max_examples=40)
@given(st.lists(plays(), min_size=8, max_size=40))
@example([Play(0, 0, 0, 0, True, 1, 1), Play(0, 0, 1, 90, True, 1, 0)])
@example([Play(0, 0, 0, 0, True, 1, 1), Play(0, 0, 1, 91, True, 1, 0)])
def test_the_kept_plays_are_the_oracles(kept, plays):
    assert contents(kept(plays)) == contents(kept_by_oracle(plays))


def test_the_nearest_pair_is_matched_first_and_each_play_once(kept):
    early, late = Play(0, 0, 0, 0, True, 0, 0), Play(0, 0, 0, 80, True, 0, 0)
    fuller = Play(0, 0, 1, 70, True, 0, 2)
    assert kept([early, late, fuller]) == [early, fuller]
