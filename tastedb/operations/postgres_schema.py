"""The PostgreSQL schema that is published to, and the statements that change it.

Rows are replaced with DELETE and COPY. TRUNCATE would block readers and show an empty table to
one with an older snapshot, and a new table under the old name would lose their views and grants.
"""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from duckdb import DuckDBPyRelation

from tastedb.domain.errors import TasteError
from tastedb.operations.postgres import Transaction
from tastedb.operations.postgres_layout import Layout, converted
from tastedb.operations.remote import RemoteError
from tastedb.warehouse.quoting import identifier, literal
from tastedb.warehouse.scripts import text

# A constraint that is always true. Its comment records what was published, so the record is
# dumped, restored and dropped with the table, and the schema needs no table for it.
MARK = "published_by_tastedb"
BATCH_ROWS = 100_000
SECONDS_TO_LOCK = 30
QUERY_CANCELED = "57014"


@dataclass(frozen=True)
class Mark:
    table: str
    """A copy made with CREATE TABLE … LIKE has the constraint too, but another name."""
    layout: Layout
    version: str
    digest: str
    erasures: str
    """Changes with each user who is forgotten."""


@dataclass(frozen=True)
class Present:
    """Something that is in the schema now."""

    mark: Mark | None
    """None unless tastedb made it."""
    key_name: str | None
    views: list[str]
    viewed_columns: list[str]
    referrers: list[str]
    """The tables with a foreign key to it."""


class Schema:
    def __init__(self, session: Transaction, name: str) -> None:
        """Waits for any other publish to this schema, and makes the schema if it is missing."""
        self.session, self.name = session, name
        session.rows(f"SELECT pg_advisory_xact_lock(hashtext({literal(f'{MARK} {name}')}))::text")
        session.run(f"SET LOCAL lock_timeout = '{SECONDS_TO_LOCK}s'")
        # IF NOT EXISTS would need the right to make schemas, even where this one exists.
        if not session.rows(f"SELECT 1 FROM pg_namespace WHERE nspname = {literal(name)}"):
            session.run(f"CREATE SCHEMA {identifier(name)}")
        self.present = self._read()

    def _read(self) -> dict[str, Present]:
        found = self.session.rows(text("operations/postgres_tables", schema=self.name, mark=MARK))
        return {
            table: Present(self._parsed(table, comment), *rest) for table, comment, *rest in found
        }

    def _parsed(self, table: str, comment: str | None) -> Mark | None:
        fields = json.loads(comment or "{}")
        if fields.get("table") != self.qualified(table):
            return None
        return Mark(**fields | {"layout": Layout(**fields["layout"])})

    def qualified(self, table: str) -> str:
        return f"{identifier(self.name)}.{identifier(table)}"

    def create(self, table: str, layout: Layout) -> None:
        columns = ", ".join(f"{identifier(name)} {kind}" for name, kind in layout.columns.items())
        mark = f"CONSTRAINT {MARK} CHECK (true)"
        self.session.run(f"CREATE TABLE {self.qualified(table)} ({columns}, {mark})")

    def empty(self, table: str) -> None:
        if referrers := self.present[table].referrers:
            raise TasteError(
                f"Nothing was published: {', '.join(referrers)} has a foreign key to {table}, "
                "whose rows each publish replaces. Drop that key."
            )
        self.session.run(f"DELETE FROM ONLY {self.qualified(table)}")

    def append(self, table: str, rows: DuckDBPyRelation) -> int:
        return self.session.append(self.name, table, converted(rows).to_arrow_reader(BATCH_ROWS))

    def alter(self, table: str, old: Layout, new: Layout) -> None:
        """Give an emptied table the new columns, and take away its key."""
        present, changes = self.present[table], []
        if old.key and present.key_name:
            changes.append(f"DROP CONSTRAINT {identifier(present.key_name)}")
        for name, kind in old.columns.items():
            if name not in present.viewed_columns:
                if new.columns.get(name) != kind:
                    changes.append(f"DROP COLUMN IF EXISTS {identifier(name)}")
                    continue
            elif new.columns.get(name, kind) != kind:
                raise TasteError(
                    f"Nothing was published: {table}.{name} is now {new.columns[name]}, and was "
                    f"{kind}. Drop {', '.join(present.views)}, publish, and make that again."
                )
            # Dropping a primary key leaves its columns NOT NULL.
            changes.append(f"ALTER COLUMN {identifier(name)} DROP NOT NULL")
        for name, kind in new.columns.items():
            changes.append(f"ADD COLUMN IF NOT EXISTS {identifier(name)} {kind}")
        for change in changes:
            self.session.run(f"ALTER TABLE {self.qualified(table)} {change}")

    def add_key(self, table: str, layout: Layout) -> None:
        if layout.key:
            self.session.run(f"ALTER TABLE {self.qualified(table)} ADD {layout.key}")

    def comment(self, table: str, comments: Mapping[str | None, str | None]) -> None:
        """`comments` has one for each column, and the table's own under None."""
        name = self.qualified(table)
        statements = [
            f"COMMENT ON {f'COLUMN {name}.{identifier(column)}' if column else f'TABLE {name}'}"
            f" IS {literal(comment)}"
            for column, comment in comments.items()
        ]
        self.session.run(";".join(statements))

    def record(self, mark: Mark) -> None:
        comment = literal(json.dumps(asdict(mark)))
        self.session.run(f"COMMENT ON CONSTRAINT {MARK} ON {mark.table} IS {comment}")

    def drop(self, table: str) -> None:
        self.session.run(f"DROP TABLE {self.qualified(table)}")

    def lock_out_readers(self, tables: list[str]) -> None:
        """Lock the tables that are to be altered or dropped, all of them or none.

        Each try gives up before PostgreSQL would look for a deadlock, and perhaps end a reader.
        """
        deadline = time.monotonic() + SECONDS_TO_LOCK
        self.session.run("SET LOCAL statement_timeout = '400ms'; SAVEPOINT unlocked")
        while not self._locks(tables):
            self.session.run("ROLLBACK TO unlocked")
            if time.monotonic() > deadline:
                raise RemoteError(
                    f"Nothing was published: {', '.join(tables)} must be altered or dropped, "
                    f"and was in use for {SECONDS_TO_LOCK} s."
                )
            time.sleep(0.2)
        self.session.run("SET LOCAL statement_timeout TO DEFAULT")

    def _locks(self, tables: list[str]) -> bool:
        try:
            self.session.run(f"LOCK {', '.join(map(self.qualified, tables))}")
        except Exception as error:
            if getattr(error, "sqlstate", None) != QUERY_CANCELED:
                raise
            return False
        return True
