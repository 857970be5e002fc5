"""A job's tables as ibis expressions, and expressions as rows to write."""

import ibis
import ibis.backends.duckdb
import pyarrow as pa
from duckdb import DuckDBPyRelation

from tastedb.pipeline.job import Job, in_row_groups
from tastedb.pipeline.step import qualified


class Expressions:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.backend = ibis.duckdb.from_connection(job.db)

    def __getitem__(self, name: str) -> ibis.Table:
        schema, table = self.job.declared(qualified(name)).split(".")
        return self.backend.table(table, database=schema)

    def keep(self, name: str, table: ibis.Table | pa.Table) -> ibis.Table:
        """Evaluate `table` once, into a temporary table that lasts until `name` is used again."""
        is_arrow = isinstance(table, pa.Table)
        self.job.db.register("kept", in_row_groups(table) if is_arrow else self._relation(table))
        self.job.db.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS FROM kept")
        self.job.db.unregister("kept")
        return ibis.table(ibis.schema(table.schema) if is_arrow else table.schema(), name)

    def _relation(self, expression: ibis.Expr) -> DuckDBPyRelation:
        return self.job.db.sql(self.backend.compile(expression))

    def count(self, table: ibis.Table) -> int:
        return self._relation(table.count()).fetchall()[0][0]

    def write(self, name: str, *parts: ibis.Table) -> None:
        """Append the union of `parts`, sorted by user so that one user's rows are quick to read."""
        union = " UNION ALL BY NAME ".join(f"({self.backend.compile(part)})" for part in parts)
        self.job.insert_computed(name, f"FROM ({union}) ORDER BY user_key")
