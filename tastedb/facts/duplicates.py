"""Finds the stored plays that are another record of the same play."""

from duckdb import DuckDBPyConnection

from tastedb.pipeline.job import Job
from tastedb.warehouse.scripts import Sql, run, scalar, text


def duplicate_plays(job: Job) -> None:
    find_duplicates(job.db, "FROM tastedb_raw.plays", text("facts/mention_songs"))
    job.insert("duplicate_plays", "FROM duplicates")


def find_duplicates(db: DuckDBPyConnection, plays: str, songs: str) -> int:
    """Fill the temporary table `duplicates`, and count its rows.

    `plays` is a query for rows of tastedb_raw.plays, and `songs` one like mention_songs.sql.
    """
    sources = {"plays": Sql(plays), "songs": Sql(songs)}
    [(is_simultaneous, has_formats)] = run(db, "facts/simultaneous_plays", plays=Sql(plays))
    if is_simultaneous:
        run(db, "facts/exact_duplicates", **sources)
    if has_formats and (count := run(db, "facts/overlapping_plays", **sources)[0][0]):
        from tastedb.facts.matching import mark_duplicate_plays

        pairs = db.execute(text("facts/play_pairs")).fetchnumpy()
        [places] = mark_duplicate_plays(count, *pairs.values()).nonzero()
        db.register("matched", {"place": places})
        db.execute(
            "INSERT INTO duplicates SELECT user_key, play_id FROM overlapping SEMI JOIN matched"
            " USING (place); DROP TABLE overlapping; DROP VIEW matched"
        )
    return int(scalar(db, "SELECT count(*) FROM duplicates"))
