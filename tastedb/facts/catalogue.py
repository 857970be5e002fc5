"""The two steps that handle the text of items. Each works only on what has changed.

Between them, the models in sql/core/facts settle every item's name and links on numbers alone.
"""

from tastedb.facts.script import FACTS, scalar
from tastedb.pipeline.job import Job

MENTIONS_AT_ONCE = 3_000_000


def claims(job: Job) -> None:
    db = job.db
    done, built_on = db.sql("FROM tastedb_core.claims_basis").fetchone() or (0, None)
    if _basis(job, done) != built_on:
        done = 0
        job.part.clear("tastedb_core.claims")
    # A step that is retried may find some of its own rows.
    db.execute(f"DELETE FROM tastedb_core.claims WHERE mention_key > {done}")
    last = scalar(db, "SELECT coalesce(max(mention_key), 0) FROM tastedb_raw.mentions")
    for start in range(done, last, MENTIONS_AT_ONCE):
        FACTS.run(db, "identify", first_key=start + 1, last_key=start + MENTIONS_AT_ONCE)
        FACTS.run(db, "claims")
    job.part.clear("tastedb_core.claims_basis")
    job.insert("claims_basis", f"SELECT {last} AS last_mention_key, {_basis(job, last)} AS digest")
    job.rows_written = scalar(db, "SELECT count(*) FROM tastedb_core.claims")


def _basis(job: Job, last_mention_key: int) -> int:
    [(digest,)] = FACTS.run(job.db, "basis", last_mention_key=last_mention_key, code=job.step.code)
    return int(digest)


def items(job: Job) -> None:
    FACTS.run(job.db, "items", code=job.step.code)
    job.rows_written = scalar(job.db, "SELECT count(*) FROM tastedb_core.items")
