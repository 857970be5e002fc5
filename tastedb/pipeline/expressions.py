"""A job's tables as ibis expressions, and expressions as rows to write."""

import ibis

from tastedb.pipeline.job import Job
from tastedb.pipeline.step import qualified


class Expressions:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.backend = ibis.duckdb.from_connection(job.db)

    def __getitem__(self, name: str) -> ibis.Table:
        catalog, schema, table = self.job.narrowed(qualified(name)).split(".")
        return self.backend.table(table, database=(catalog, schema))

    def keep(self, name: str, table: ibis.Table) -> ibis.Table:
        """Evaluate `table` once, into a temporary table that lasts until `name` is used again."""
        self.job.db.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS {self.backend.compile(table)}")
        return ibis.table(table.schema(), name)

    def count(self, table: ibis.Table) -> int:
        return self.job.db.sql(self.backend.compile(table.count())).fetchall()[0][0]

    def write(self, name: str, *parts: ibis.Table) -> None:
        """Append the union of `parts`, sorted by user so that one user's rows are quick to read."""
        union = " UNION ALL BY NAME ".join(f"({self.backend.compile(part)})" for part in parts)
        self.job.insert(name, f"FROM ({union}) ORDER BY user_key")
