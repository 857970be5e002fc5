"""Finds the stored plays that are another record of the same play."""

from duckdb import DuckDBPyConnection

from tastedb.facts.script import FACTS, scalar
from tastedb.pipeline.job import Job


def repeated_plays(job: Job) -> None:
    find_repeats(job.db, job.narrowed("FROM tastedb_raw.plays"), FACTS.text("meanings"))
    job.insert("repeated_plays", "FROM repeats")


def find_repeats(db: DuckDBPyConnection, plays: str, meanings: str) -> int:
    """Fill the temporary table `repeats`, and count its rows.

    `plays` is a query for rows of tastedb_raw.plays, and `meanings` one like meanings.sql.
    """

    def create(table: str, query: str = "") -> int:
        return int(
            scalar(db, f"CREATE OR REPLACE TEMP TABLE {table} AS {query or FACTS.text(table)}")
        )

    formats = "SELECT file_id, format FROM tastedb_raw.files WHERE kind = 'listens'"
    for view, query in {"stored_plays": plays, "meanings": meanings, "formats": formats}.items():
        db.execute(f"CREATE OR REPLACE TEMP VIEW {view} AS {query}")
    nothing = "SELECT user_key, play_id FROM stored_plays LIMIT 0"
    copies = create("repeats", FACTS.text("copies") if create("crowded") else nothing)
    if scalar(db, "SELECT count(DISTINCT format) FROM formats") < 2 or not create("mixed_users"):
        return copies

    from tastedb.facts.matching import outdone

    candidates = create("candidates")
    pairs = db.execute(FACTS.text("pairs")).fetchnumpy()
    [places] = outdone(candidates, *pairs.values()).nonzero()
    db.register("outdone", {"place": places})
    db.execute(
        "INSERT INTO repeats SELECT user_key, play_id FROM candidates JOIN outdone USING (place);"
        "DROP TABLE temp.candidates"
    )
    db.unregister("outdone")
    return copies + len(places)
