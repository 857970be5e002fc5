"""Finds the stored plays that are another record of the same play."""

from collections.abc import Callable
from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.pipeline.job import Job


def repeated_plays(job: Job) -> None:
    find_repeats(job.db, job.narrowed)
    job.insert("repeated_plays", "FROM repeats")
    job.db.execute("DROP TABLE temp.repeats")


def find_repeats(db: DuckDBPyConnection, narrowed: Callable[[str], str]) -> int:
    """Fill the temporary table `repeats`, and count its rows.

    `narrowed` makes a query read the plays in question in place of `stored_plays`.
    """

    def query(name: str) -> str:
        return narrowed(Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8"))

    def rows_written(statement: str) -> int:
        return db.execute(statement).fetchall()[0][0]

    count = rows_written(f"CREATE OR REPLACE TEMP TABLE repeats AS {query('copies')}")
    if candidates := rows_written(f"CREATE TEMP TABLE candidates AS {query('candidates')}"):
        from tastedb.facts.matching import outdone

        pairs = db.execute(query("pairs")).fetchnumpy()
        db.register("outdone", {"place": outdone(candidates, *pairs.values()).nonzero()[0]})
        count += rows_written(
            "INSERT INTO repeats SELECT user_key, play_id FROM candidates JOIN outdone USING (place)"
        )
        db.unregister("outdone")
    db.execute("DROP TABLE temp.candidates")
    return count
