"""Finds the stored plays that are another record of the same play."""

from collections.abc import Callable
from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.pipeline.job import Job


def repeated_plays(job: Job) -> None:
    find_repeats(job.db, job.narrowed)
    job.insert("repeated_plays", "FROM repeats")


def find_repeats(db: DuckDBPyConnection, narrowed: Callable[[str], str]) -> int:
    """Fill the temporary table `repeats`, and count its rows.

    `narrowed` makes a query read the plays in question in place of `stored_plays`.
    """

    def query(name: str) -> str:
        return narrowed(Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8"))

    def create(table: str, name: str) -> int:
        return db.execute(f"CREATE OR REPLACE TEMP TABLE {table} AS {query(name)}").fetchall()[0][0]

    copies = create("repeats", "copies")
    if not create("mixed_users", "mixed_users"):
        return copies

    from tastedb.facts.matching import outdone

    candidates = create("candidates", "candidates")
    pairs = db.execute(query("pairs")).fetchnumpy()
    [places] = outdone(candidates, *pairs.values()).nonzero()
    db.register("outdone", {"place": places})
    db.execute(
        "INSERT INTO repeats SELECT user_key, play_id FROM candidates JOIN outdone USING (place);"
        "DROP TABLE temp.candidates"
    )
    db.unregister("outdone")
    return copies + len(places)
