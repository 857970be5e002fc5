"""Finds the stored plays that are another record of the same play, or that count none."""

from duckdb import DuckDBPyConnection

from tastedb.facts.close_values import find_close_values
from tastedb.pipeline.job import Job
from tastedb.warehouse.scripts import Sql, run, scalar, text

DOUBLE_SCROBBLE_SECONDS = 10


def duplicate_plays(job: Job) -> None:
    plays = "FROM tastedb_raw.plays WHERE ended_by IS NULL"
    find_duplicates(job.db, plays, "FROM tastedb_core.mention_songs")
    job.insert("duplicate_plays", "FROM duplicates")


def find_duplicates(db: DuckDBPyConnection, plays: str, songs: str) -> int:
    """Fill the temporary table `duplicates`, and count its rows.

    `plays` is a query for rows of tastedb_raw.plays, and `songs` one like the model mention_songs.
    """
    sources = {"plays": Sql(plays), "songs": Sql(songs)}
    [(has_episodes, has_formats)] = run(db, "facts/start_duplicates")
    if has_episodes:
        run(db, "facts/episode_plays", plays=Sql(plays))
    if find_close_values(db, plays, "slot_of(user_key, started_at)", DOUBLE_SCROBBLE_SECONDS):
        run(db, "facts/repeated_records", seconds=DOUBLE_SCROBBLE_SECONDS, **sources)
    run(db, "facts/zero_counts", plays=Sql(plays))
    if has_formats and (count := run(db, "facts/overlapping_plays", **sources)[0][0]):
        from tastedb.facts.matching import mark_duplicate_plays

        pairs = db.execute(text("facts/play_pairs")).fetchnumpy()
        [places] = mark_duplicate_plays(count, *pairs.values()).nonzero()
        db.register("matched", {"place": places})
        matches = "SELECT user_key, play_id, mention_key FROM overlapping NATURAL JOIN matched"
        db.execute(f"INSERT INTO duplicates {matches}; DROP TABLE overlapping; DROP VIEW matched")
    return int(scalar(db, "SELECT count(*) FROM duplicates"))
