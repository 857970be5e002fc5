"""Finds the stored plays that are another record of the same play."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.pipeline.job import Job


def repeated_plays(job: Job) -> None:
    find_repeats(job.db, job.narrowed(_query("stored_plays")))
    job.insert("repeated_plays", "FROM repeats")


def find_repeats(db: DuckDBPyConnection, plays: str) -> int:
    """Fill the temporary table `repeats`, and count its rows.

    `plays` is a query with the columns of stored_plays.sql.
    """

    def create(table: str, name: str) -> int:
        return db.execute(f"CREATE OR REPLACE TEMP TABLE {table} AS {_query(name)}").fetchall()[0][0]

    db.execute(f"CREATE OR REPLACE TEMP VIEW stored_plays AS {plays}")
    copies = create("repeats", "copies")
    if not create("mixed_users", "mixed_users"):
        return copies

    from tastedb.facts.matching import outdone

    candidates = create("candidates", "candidates")
    pairs = db.execute(_query("pairs")).fetchnumpy()
    [places] = outdone(candidates, *pairs.values()).nonzero()
    db.register("outdone", {"place": places})
    db.execute(
        "INSERT INTO repeats SELECT user_key, play_id FROM candidates JOIN outdone USING (place);"
        "DROP TABLE temp.candidates"
    )
    db.unregister("outdone")
    return copies + len(places)


def _query(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8")
