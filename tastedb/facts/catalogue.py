"""The steps that build the items. Each rewrites only the rows whose digest differs.

Only the first and the last handle text. In between, names and links are settled on numbers alone.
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


def item_values(job: Job) -> None:
    run(job.db, "facts/item_values", is_incremental=job.is_incremental)
    job.rows_written = scalar(job.db, "SELECT count(*) FROM tastedb_core.item_values")


def items(job: Job) -> None:
    run(job.db, "facts/items")
    job.rows_written = scalar(job.db, "SELECT count(*) FROM tastedb_core.items")
