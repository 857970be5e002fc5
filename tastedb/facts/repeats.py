"""Finds the stored plays that are another record of the same play."""

from duckdb import DuckDBPyConnection

from tastedb.facts.script import FACTS, scalar
from tastedb.pipeline.job import Job


def repeated_plays(job: Job) -> None:
    find_repeats(job.db, job.narrowed(FACTS.text("stored_plays")))
    job.insert("repeated_plays", "FROM repeats")


def find_repeats(db: DuckDBPyConnection, plays: str) -> int:
    """Fill the temporary table `repeats`, and count its rows.

    `plays` is a query with the columns of stored_plays.sql.
    """

    def create(table: str, name: str) -> int:
        return int(scalar(db, f"CREATE OR REPLACE TEMP TABLE {table} AS {FACTS.text(name)}"))

    db.execute(f"CREATE OR REPLACE TEMP VIEW stored_plays AS {plays}")
    copies = create("repeats", "copies")
    if not create("mixed_users", "mixed_users"):
        return copies

    from tastedb.facts.matching import outdone

    candidates = create("candidates", "candidates")
    pairs = db.execute(FACTS.text("pairs")).fetchnumpy()
    [places] = outdone(candidates, *pairs.values()).nonzero()
    db.register("outdone", {"place": places})
    db.execute(
        "INSERT INTO repeats SELECT user_key, play_id FROM candidates JOIN outdone USING (place);"
        "DROP TABLE temp.candidates"
    )
    db.unregister("outdone")
    return copies + len(places)
