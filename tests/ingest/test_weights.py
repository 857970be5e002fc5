"""Weights and nos over several loads, against plain oracles."""

import random
from collections import Counter

import pytest

# An alias joins the last two.
ARTISTS = {"Vela": "vela", "VELA": "vela", "Moss": "moss", "Oru": "oru", "Orun": "oru"}
USERS = [f"u{number}" for number in range(40)]


def test_weights_add_up_in_a_load_and_a_later_load_replaces_them(warehouse, load, refresh, select):
    draw, latest = random.Random(0), {}
    for genre in (None, "Pop"):  # which makes other mentions of the same rows
        rows = [
            (draw.choice(USERS), draw.choice([*ARTISTS]), genre, draw.randint(1, 10**10))
            for _ in range(150)
        ]
        for kind in ("likes", "listens"):
            load("user_id artist genre plays", *rows, kind=kind)
        totals = Counter()
        for user, artist, _, count in rows:
            totals[user, artist] += count
        latest |= totals
    load("user_id artist", *latest)  # without weights, so it changes none
    warehouse.merge_artist("Orun", "Oru")
    refresh()
    weights = Counter()
    for (user, artist), count in latest.items():
        weights[user, f"name:{ARTISTS[artist]}"] += count
    expected = sorted((*pair, count) for pair, count in weights.items())
    assert select("SELECT user_id, item_id, weight FROM likes") == expected
    assert select("SELECT user_id, artist_id, sum(weight) FROM listens GROUP BY ALL") == expected
    total = [(weights.total(),)]
    assert select("SELECT listens FROM summary_totals") == total
    assert select("SELECT listens FROM coverage") == total


@pytest.mark.slow
def test_the_latest_rating_holds_and_an_old_file_can_bring_its_own_back(load, refresh, select):
    columns = "user_id item_id rating liked_at"
    first = ("u", 1, 2.0, 1_600_000_500), ("u", 1, 4.5, 1_600_000_000), ("u", 2, -1.0, None)
    load(columns, *first)
    load(columns, ("u", 2, 5.0, None))
    assert load(columns, *first).load_id == 3
    refresh()
    assert select("SELECT item_id, weight FROM likes") == [("1", 2.0), ("2", -1.0)]


@pytest.mark.parametrize("is_dated", [False, True])
def test_the_last_word_on_a_like_holds(load, refresh, select, is_dated):
    draw = random.Random(1)
    times = draw.sample(range(1_600_000_000, 1_700_000_000), 300)
    said = [
        (draw.choice(USERS), draw.choice(["Vela", "VELA", "Moss"]), draw.random() < 0.6, time)
        for time in times
    ]

    def liked(rows):
        in_order = sorted(rows, key=lambda row: row[3]) if is_dated else rows
        last = {(user, artist.lower()): is_yes for user, artist, is_yes, _ in in_order}
        return {pair for pair, is_yes in last.items() if is_yes}

    for start in (0, 100, 200):
        rows = [row[: 3 + is_dated] for row in said[start : start + 100]]
        receipt = load("user_id artist liked" + " liked_at" * is_dated, *rows)
        assert receipt.set_aside == {"not liked": sum(not row[2] for row in rows)}
        before, after = liked(said[:start]), liked(said[: start + 100])
        assert receipt.likes_removed == len(before - after)
        assert is_dated or receipt.rows_kept == len(after - before)
    refresh()
    assert select("SELECT user_id, lower(item_name) FROM likes") == sorted(liked(said))


@pytest.mark.slow
def test_a_no_adds_no_user_or_item_and_the_old_list_restores_the_like(load, refresh, select):
    likes = "user_id artist", ("u", "Vela")
    load(*likes)
    load("user_id artist liked", ("u", "Vela", "no"), ("v", "Moss", "no"))
    load(*likes)
    refresh()
    assert select("SELECT user_id, item_name FROM likes") == [("u", "Vela")]
    assert select("SELECT users, artists FROM summary_totals") == [(1, 1)]


COUNTS = "user_id artist plays"
LISTENS = "SELECT user_id, artist, sum(weight) FROM listens GROUP BY ALL"


def test_a_count_of_0_replaces_the_earlier_count(warehouse, load, refresh, select):
    first = ("u", "Vela", 5), ("u", "Moss", 2), ("v", "Moss", 1)
    load(COUNTS, *first, kind="listens")
    refresh()
    zero = load(COUNTS, ("u", "Vela", 0), ("u", "Oru", 3), kind="listens")
    assert (zero.counts, zero.set_aside) == ((2, 1, 0, 1), {"never played": 1})
    refresh()
    without = [("u", "Moss", 2), ("u", "Oru", 3), ("v", "Moss", 1)]
    assert select(LISTENS) == select("SELECT user_id, artist, weight FROM plays") == without
    assert select("SELECT item_name FROM items") == [("Moss",), ("Oru",)]

    again = load(COUNTS, *first, kind="listens")
    assert again.counts == (3, 1, 2, 0)
    refresh()
    assert select(LISTENS) == sorted([*without, ("u", "Vela", 5)])
    warehouse.undo(again.load_id)
    refresh()
    assert select(LISTENS) == without
    warehouse.undo(zero.load_id)
    refresh()
    assert select(LISTENS) == sorted(first)


def test_a_play_that_comes_after_a_count_of_0_counts(load, refresh, select):
    load(COUNTS, ("u", "Vela", 0), ("u", "Moss", 2), kind="listens")
    assert load("user_id artist", ("u", "Vela"), kind="listens").counts == (1, 1, 0, 0)
    refresh()
    assert select(LISTENS) == [("u", "Moss", 2), ("u", "Vela", 1)]


def test_counts_and_receipts_over_several_loads_with_zeros(load, refresh, select):
    draw, latest = random.Random(2), {}
    pairs = [(user, artist) for user in USERS[:8] for artist in ARTISTS]
    for genre in (None, "Pop", None):
        counts = {pair: draw.randrange(3) for pair in draw.sample(pairs, 25)}
        rows = [(*pair, count, genre) for pair, count in counts.items()]
        receipt = load(f"{COUNTS} genre", *rows, kind="listens")
        changed = sum(count not in (0, latest.get(pair)) for pair, count in counts.items())
        zeros = [*counts.values()].count(0)
        assert receipt.counts == (25, changed, 25 - changed - zeros, zeros)
        latest |= counts
    refresh()
    expected = sorted((user, a.lower(), count) for (user, a), count in latest.items() if count)
    assert select("SELECT user_id, lower(artist), weight FROM listens") == expected


def test_a_count_of_0_adds_no_user_or_item(warehouse, write, refresh, select):
    rows = "u,Vela,5,UTC", "u,Vela,0,UTC", "u,Moss,0,UTC", "v,Oru,0,UTC", ",Oru,0,"
    receipt = warehouse.load(write("a.csv", "user,artist,plays,timezone", *rows), kind="listens")
    assert receipt.counts == (5, 1, 0, 4)
    refresh()
    assert select("SELECT reason, row_count FROM set_aside") == [
        ("never played", 3),
        ("no user", 1),
    ]
    assert select("SELECT first_row FROM set_aside WHERE reason = 'never played'") == [(2,)]
    assert select("SELECT user_id, artist, weight FROM plays") == [("u", "Vela", 5)]
    assert select("SELECT users, artists, listens FROM summary_totals") == [(1, 1, 5)]


def test_a_count_of_0_at_a_time_replaces_only_that_count(load, refresh, select):
    options = {"kind": "listens", "map": {"weight": "plays"}}
    columns = "user_id artist song played_at plays"
    days = "2024-01-01 10:00", "2024-01-02 10:00"
    load(columns, ("u", "Vela", "Tide", days[0], 5), ("u", "Vela", "Tide", days[1], 2), **options)
    assert load(columns, ("u", "Vela", "Tide", days[0], 0), **options).counts == (1, 0, 0, 1)
    refresh()
    assert select("SELECT weight FROM plays") == [(2,)]


@pytest.mark.parametrize("kind", ["likes", "listens"])
def test_a_changed_count_is_no_duplicate(load, kind):
    load(COUNTS, ("u", "Vela", 5), ("u", "Moss", 2), ("v", "Moss", 1), kind=kind)
    receipt = load(COUNTS, ("u", "Vela", 6), ("u", "Moss", 2), ("u", "Oru", 1), kind=kind)
    assert receipt.counts == (3, 2, 1, 0)


def test_a_like_takes_a_weight_of_0_and_stays_a_like(load, refresh, select):
    load(COUNTS, ("u", "Vela", 5), ("u", "Moss", 2), ("u", "MOSS", 1))
    assert load(COUNTS, ("u", "Vela", 0), ("u", "Moss", 0)).counts == (2, 2, 0, 0)
    refresh()
    assert select("SELECT lower(item_name), weight FROM likes") == [("moss", 1), ("vela", 0)]
