"""The two steps that handle the text of items. Each rewrites only the rows whose digest differs.

Between them, the models in sql/core/facts settle every item's name and links on numbers alone.
"""

from tastedb.pipeline.job import Job
from tastedb.warehouse.scripts import run, scalar

MENTIONS_AT_ONCE = 3_000_000


def mention_items(job: Job) -> None:
    [(first, last)] = run(job.db, "facts/stale_mentions")
    for start in range(first, last + 1, MENTIONS_AT_ONCE):
        end = min(start + MENTIONS_AT_ONCE - 1, last)
        run(job.db, "facts/identify", first_key=start, last_key=end)
        run(job.db, "facts/store_mention_items")
    job.rows_written = scalar(job.db, "SELECT count(*) FROM tastedb_core.mention_items")


def items(job: Job) -> None:
    run(job.db, "facts/items")
    job.rows_written = scalar(job.db, "SELECT count(*) FROM tastedb_core.items")
