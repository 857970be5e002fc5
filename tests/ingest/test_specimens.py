"""Real exports and data sets, read from ../shared."""

import csv
from datetime import datetime

import pytest

SUMMARY = """
WITH played AS (
    SELECT
        count(*) AS plays,
        count(*) FILTER (is_listen) AS listens,
        min(started_at) FILTER (is_listen),
        max(started_at) FILTER (is_listen)
    FROM plays WHERE user_id IN $users
),
tallies AS (
    SELECT 1 AS choice, artist FROM plays WHERE is_listen AND user_id IN $users
    UNION ALL
    SELECT 2, artist FROM likes JOIN items USING (level, item_id)
    WHERE level = 'song' AND user_id IN $users
)
SELECT
    played.*,
    (SELECT count(*) FROM likes WHERE user_id IN $users),
    (
        SELECT lower(artist) FROM tallies
        GROUP BY choice, artist ORDER BY choice, count(*) DESC, 1 LIMIT 1
    )
FROM played
"""


def moment(text):
    return datetime.fromisoformat(text.removesuffix("Z")) if text else None


@pytest.mark.slow
def test_every_specimen_gives_its_expected_figures(warehouse, refresh, select, shared):
    with (shared / "exports" / "expected.csv").open(encoding="utf-8") as stream:
        expected = {row["file"]: row for row in csv.DictReader(stream)}
    # One warehouse holds them all, each file as a user of its own.
    receipts = {file: warehouse.load(shared / "exports" / file, user=file) for file in expected}
    refresh()
    users_of_dump = [
        user for (user,) in select("SELECT user_id FROM users") if user not in expected
    ]
    assert len(users_of_dump) == 2

    found, wanted = {}, {}
    with warehouse.store.read() as db:
        for file, row in expected.items():
            users = users_of_dump if file.endswith("dump.parquet") else [file]
            summary = db.execute(SUMMARY, {"users": users}).fetchone()
            found[file] = receipts[file].rows_read, receipts[file].rows_kept, *summary
            wanted[file] = (
                int(row["rows_read"]),
                int(row["plays_stored"]) + int(row["likes"]),
                int(row["plays_stored"]),
                int(row["listens"]),
                moment(row["earliest_start_utc"]),
                moment(row["latest_start_utc"]),
                int(row["likes"]),
                row["top_artist"].lower() or None,
            )
    assert found == wanted


@pytest.mark.slow
def test_hetrec_and_a_lastfm_1k_user_load_whole(run, refresh, select, shared):
    hetrec = shared / "hetrec2011-lastfm-2k"
    assert "92,834 read = 92,834 kept" in run("load", hetrec / "user_artists.dat")
    names = "--map", "artist_id=id", "--map", "artist=name"
    assert "17,632 read = 17,632 kept" in run(
        "load", hetrec / "artists.dat", "--as", "items", *names
    )
    assert "16,685 read = 16,685 kept" in run("load", shared / "lastfm-1k" / "user_000001.tsv")
    refresh()
    assert select("SELECT count(*), count(DISTINCT user_id) FROM likes") == [(92_834, 1_892)]
    assert select("SELECT item_name FROM items WHERE item_id = '51'") == [("Duran Duran",)]
    assert select("SELECT count(*) FROM plays WHERE is_listen") == [(16_685,)]
