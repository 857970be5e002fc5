"""Every study table, on a crowd that is small enough to work out by hand."""

from datetime import datetime, timedelta
from math import log
from statistics import correlation

import pyarrow as pa
import pytest
from pytest import approx

import tastedb

# Fans: a 5, b 5, c 3, e 3, d 1, f 1. Greedy fingerprints: A by d, D by c and e, G by e and b.
LIKES = {"A": "abcdf", "B": "ab", "C": "ab", "D": "ace", "E": "a", "F": "bc", "G": "be", "H": "e"}
GENRES = {"a": "rock", "b": "rock", "c": "pop", "d": "jazz"}
# By day of March. A song's first letter is its artist.
LISTENS = {
    "A": {10: "d1", **dict.fromkeys((29, 30, 31), "a1 a2 c1")},
    "D": {1: "a1 a1 a1 a1", **dict.fromkeys((29, 30, 31), "c1 d1")},
    "E": {20: "b1"},
    "G": {31: "c1 c1 c1 c1 a1 a1 a1 a1 e1"},
}
LIKED = "scope = 'liked_artists'"


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    warehouse = tastedb.open(tmp_path_factory.mktemp("studies") / "taste.duckdb")
    warehouse.set("bins", 3)
    likes = [{"user_id": user, "artist": artist} for user in LIKES for artist in LIKES[user]]
    listens = [
        {"user_id": user, "artist": song[0], "song": song}
        | {"time": datetime(2024, 3, day, 9) + timedelta(minutes=5 * place)}
        for user, days in LISTENS.items()
        for day, songs in days.items()
        for place, song in enumerate(songs.split())
    ]
    warehouse.load(pa.Table.from_pylist(likes), pa.Table.from_pylist(listens))
    warehouse.load(pa.table({"artist": list(GENRES), "genre": list(GENRES.values())}), kind="items")
    warehouse.refresh()
    assert warehouse.query("FROM power_user_coverage").fetchall() == []
    warehouse.refresh(only="studies")
    return warehouse


def entropy(*counts):
    return sum(n / sum(counts) * log(sum(counts) / n) for n in counts) / log(len(counts))


ARTIST_ENTROPIES = [entropy(6, 3, 1), entropy(4, 3, 3), 0, entropy(4, 4, 1)]
KNOWN_ANSWERS = {
    "fans_distribution": (
        "fans, items, share_at_least", LIKED, [(1, 2, 1), (3, 2, 4 / 6), (5, 2, 2 / 6)],
    ),
    "likes_distribution": (
        "items, users, share_at_least", LIKED,
        [(1, 2, 1), (2, 4, 6 / 8), (3, 1, 2 / 8), (5, 1, 1 / 8)],
    ),
    "genre_shares": (
        "genre, items, likes, share, max_fans", LIKED,
        [("jazz", 1, 1, 1 / 14, 1), ("pop", 1, 3, 3 / 14, 3), ("rock", 2, 10, 10 / 14, 5)],
    ),
    "popularity_bins": (
        "bin, items, min_fans, max_fans, likes, share", LIKED,
        [(0, 2, 5, 5, 10, 10 / 18), (1, 2, 3, 3, 6, 6 / 18), (2, 2, 1, 1, 2, 2 / 18)],
    ),
    "identifiability_by_size": (
        "items, users, identifiable, share, share_at_most, share_at_least", LIKED,
        [(1, 2, 0, 0, 0, 3 / 8), (2, 4, 1, 1 / 4, 1 / 6, 3 / 6), (3, 1, 1, 1, 2 / 7, 1),
         (5, 1, 1, 1, 3 / 8, 1)],
    ),
    # A covers B, C, E and F. B and C cover each other and E. D covers E and H, and G covers H.
    "power_user_reach": (
        "min_items, max_items, power_users, mean_reach, median, p75, is_sampled", LIKED,
        [(1, 4, 7, 1 / 8, 1 / 8, 2 / 8, False), (5, 9, 1, 4 / 8, 4 / 8, 4 / 8, False)],
    ),
    "power_user_coverage": (
        "min_items, power_users, covered, share, is_sampled", LIKED,
        [(1, 8, 5, 5 / 8, False), (5, 1, 4, 4 / 8, False)],
    ),
    # Of the four whom A covers, all but F are covered by someone with fewer than five items.
    "power_user_overlap": (
        "min_items, other_min_items, other_max_items, covered, also_covered, share, is_sampled",
        LIKED, [(5, 1, 4, 4, 3, 3 / 4, False)],
    ),
    # E did not listen on the last day, so is not counted.
    "identifiability_by_window": (
        "scope, users, identifiable, mean_greedy_size", "true",
        [("liked_artists", 3, 3, 5 / 3), ("streamed_artists", 3, 1, 1),
         ("streamed_artists_day", 3, 2, 1), ("streamed_artists_month", 3, 2, 1.5),
         ("streamed_artists_week", 3, 2, 1), ("streamed_artists_year", 3, 1, 1)],
    ),
    "fingerprint_sizes": (
        "method, size, users, share, share_at_most", f"{LIKED} AND method != 'random'",
        [("greedy", 1, 1, 1 / 3, 1 / 3), ("greedy", 2, 2, 2 / 3, 1),
         ("minimum", 1, 1, 1 / 3, 1 / 3), ("minimum", 2, 2, 2 / 3, 1)],
    ),
    "subsamples": (
        "users, draws, identifiable_share, min_size, max_size, median_size, mean_size, sd_size",
        f"{LIKED} AND method = 'greedy'", [(8, 1, 3 / 8, 1, 2, 2, 5 / 3, 3**-0.5)],
    ),
    "fingerprint_popularity": (
        "source, bin, uses, share", f"{LIKED} AND source IN ('all', 'greedy')",
        [("all", 0, 10, 10 / 18), ("all", 1, 6, 6 / 18), ("all", 2, 2, 2 / 18),
         ("greedy", 0, 1, 1 / 5), ("greedy", 1, 3, 3 / 5), ("greedy", 2, 1, 1 / 5)],
    ),
    "fingerprint_genres": (
        "source, genre, uses, share", f"{LIKED} AND source IN ('all', 'greedy')",
        [("all", "jazz", 1, 1 / 14), ("all", "pop", 3, 3 / 14), ("all", "rock", 10, 10 / 14),
         ("greedy", "jazz", 1, 1 / 3), ("greedy", "pop", 1, 1 / 3), ("greedy", "rock", 1, 1 / 3)],
    ),
    # On the last day D is singled out by d, and G by e, which is half of G's liked fingerprint.
    "fingerprint_overlap": (
        "liked_scope, users, mean_overlap, share_with_any",
        "streamed_scope = 'streamed_artists_day'", [("liked_artists", 2, 1 / 4, 1 / 2)],
    ),
    # Everyone's representative artist is their top one, but G has both a and c.
    "listener_averages": (
        "measure, users, mean", "feature = 'artist'",
        [("count", 4, 2.5), ("entropy", 4, sum(ARTIST_ENTROPIES) / 4),
         ("set_fraction", 4, (1 / 3 + 1 / 3 + 1 + 2 / 3) / 4), ("set_size", 4, 1.25),
         ("set_spread", 4, 0), ("set_support", 4, (0.6 + 0.4 + 1 + 8 / 9) / 4),
         ("top_support", 4, (0.6 + 0.4 + 1 + 4 / 9) / 4)],
    ),
    "listener_distributions": (
        "measure, low, high, users, share",
        "feature = 'artist' AND measure IN ('count', 'top_support')",
        [("count", 1, 2, 1, 1 / 4), ("count", 3, 4, 3, 3 / 4), ("top_support", 0.4, 0.45, 2, 1 / 2),
         ("top_support", 0.6, 0.65, 1, 1 / 4), ("top_support", 0.95, 1, 1, 1 / 4)],
    ),
    "indicator_correlations": (
        "y, users, correlation", "x = 'artist_count' AND y IN ('artist_entropy', 'song_count')",
        [("artist_entropy", 4, correlation([3, 3, 1, 3], ARTIST_ENTROPIES)),
         ("song_count", 4, correlation([3, 3, 1, 3], [4, 3, 1, 3]))],
    ),
    "listener_densities": (
        "x_low, y_low, users", "x = 'artist_set_fraction'",
        [(0.3, 0.4, 1), (0.3, 0.6, 1), (0.65, 0.85, 1), (0.95, 0.95, 1)],
    ),
    "top_preferences": (
        "value, top_users, top_share, top_rank, set_users, set_share, set_rank",
        "feature = 'artist'",
        [("a", 3, 3 / 4, 1, 3, 3 / 5, 1), ("b", 1, 1 / 4, 2, 1, 1 / 5, 2),
         ("c", 0, 0, 3, 1, 1 / 5, 2)],
    ),
    # A and D play rock most. A's daily sequence has it, and D's does not.
    "top_genre_sequences": (
        "min_genres, genre, users, with_top, without_top, ratio", "true",
        [(1, "rock", 2, 1, 1, 1), (2, "rock", 2, 1, 1, 1)],
    ),
    # Listens take 147, 147, 15 and 127 bytes. Profiles take 304, 283, 163 and 217.
    "profile_storage": (
        "stored, users, mean, median", "true",
        [("listens", 4, 109, 137), ("profile", 4, 241.75, 250)],
    ),
}  # fmt: skip


@pytest.mark.parametrize("table", KNOWN_ANSWERS)
def test_known_answer(studied, table):
    columns, condition, expected = KNOWN_ANSWERS[table]
    rows = studied.query(f"SELECT {columns} FROM {table} WHERE {condition} ORDER BY ALL").fetchall()
    assert rows == [approx(row) for row in expected]


def test_every_study_has_a_known_answer():
    from tastedb.pipeline.graph import graph

    studies = {model.name for model in graph().public_models if model.family == "studies"}
    # tests/representative and tests/recommend check these.
    elsewhere = {"main.representative_unseen", "main.representative_held_out"}
    assert studies - elsewhere == {f"main.{table}" for table in KNOWN_ANSWERS}


def test_a_constant_indicator_has_no_correlation(studied):
    constant = "SELECT correlation FROM indicator_correlations WHERE x = 'time_slot_entropy'"
    assert set(studied.query(constant).fetchall()) == {(None,)}
