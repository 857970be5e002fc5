"""Shows a step only the rows of the part being built: one scope, or some of the users."""

from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from tastedb.pipeline.step import LISTENERS, TABLE_NAME, Step
from tastedb.warehouse.connection import CATALOG
from tastedb.warehouse.quoting import literal

CHANGED_USERS = "narrowed.main.changed_users"


class Part:
    """The rows that meet `condition`, in every table that has `column`."""

    def __init__(self, db: DuckDBPyConnection, column: str = "", condition: str = "true") -> None:
        self.db, self.column, self.condition = db, column, condition
        self._narrowed: set[str] = set()

    @classmethod
    def of_scope(cls, db: DuckDBPyConnection, scope: str) -> "Part":
        return cls(db, "scope", f"scope = {literal(scope)}")

    @classmethod
    def of_changed_users(cls, db: DuckDBPyConnection, step: Step) -> "Part":
        """The listeners who have come, gone or changed since `step` was last built."""
        db.execute(f"""
            CREATE OR REPLACE TABLE {CHANGED_USERS} AS
            SELECT user_key
            FROM {LISTENERS} AS present
            FULL JOIN (FROM tastedb_core.ledger_listeners WHERE step = {literal(step.name)}) AS seen
                USING (user_key)
            WHERE present.digest::VARCHAR IS DISTINCT FROM seen.digest
        """)
        return cls(db, "user_key", f"user_key IN (FROM {CHANGED_USERS})")

    def narrow(self, tables: Iterable[str]) -> None:
        for table in tables if self.column else ():
            if self.column in self.db.sql(f"FROM {table}").columns:
                self._narrowed.add(table)
                self.db.execute(
                    f"CREATE OR REPLACE VIEW narrowed.{table} AS"
                    f" FROM {CATALOG}.{table} WHERE {self.condition}"
                )

    def rewrite(self, sql: str) -> str:
        """`sql`, reading the narrowed tables in place of the whole ones."""
        return TABLE_NAME.sub(
            lambda name: f"{'narrowed' if name[0] in self._narrowed else CATALOG}.{name[0]}", sql
        )

    def clear(self, table: str) -> None:
        if self.column:
            self.db.execute(f"DELETE FROM {table} WHERE {self.condition}")
        else:
            self.db.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {table} LIMIT 0")

    def record_listeners(self, step: Step) -> int:
        """Note these listeners as built by `step`, and count them."""
        name, seen = literal(step.name), "tastedb_core.ledger_listeners"
        self.db.execute(f"DELETE FROM {seen} WHERE step = {name} AND {self.condition}")
        [(count,)] = self.db.execute(
            f"INSERT INTO {seen} SELECT {name}, user_key, digest FROM {LISTENERS}"
            f" WHERE {self.condition}"
        ).fetchall()
        return count


def prepare(db: DuckDBPyConnection) -> None:
    db.execute("ATTACH IF NOT EXISTS ':memory:' AS narrowed")
    for schema in ("tastedb_raw", "tastedb_core"):
        db.execute(f"CREATE SCHEMA IF NOT EXISTS narrowed.{schema}")
