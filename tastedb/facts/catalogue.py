"""The two steps that handle the text of items. Each works only on what has changed.

Between them, the models in sql/core/facts settle every item's name and links on numbers alone.
"""

from tastedb.facts.script import FACTS, scalar
from tastedb.pipeline.job import Job


def claims(job: Job) -> None:
    db = job.db

    def basis(last_mention_key: int) -> str:
        [(digest,)] = FACTS.run(db, "basis", last_mention_key=last_mention_key, code=job.step.code)
        return str(digest)

    last, built_on = db.sql("FROM tastedb_core.claims_basis").fetchone() or (0, None)
    if basis(last) != built_on:
        last = 0
        job.part.clear("tastedb_core.claims")
    FACTS.run(db, "identify", last_mention_key=last)
    FACTS.run(db, "claims")
    last = scalar(db, "SELECT coalesce(max(mention_key), 0) FROM tastedb_raw.mentions")
    job.part.clear("tastedb_core.claims_basis")
    job.insert("claims_basis", f"SELECT {last} AS last_mention_key, '{basis(last)}' AS digest")
    job.rows_written = scalar(db, "SELECT count(*) FROM tastedb_core.claims")


def items(job: Job) -> None:
    FACTS.run(job.db, "items", code=job.step.code)
    job.rows_written = scalar(job.db, "SELECT count(*) FROM tastedb_core.items")
