"""One transaction in PostgreSQL. The ADBC driver moves rows as Arrow batches, by binary COPY."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import pyarrow as pa

from tastedb.domain.errors import TasteError
from tastedb.operations.remote import Remote

# With libpq's own defaults, a host that has gone silent holds up a run for hours.
PARAMETERS = {
    "application_name": "tastedb",
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
}
SETTINGS = {
    "client_encoding": "UTF8",
    "standard_conforming_strings": "on",
    "client_min_messages": "error",
    "TimeZone": "UTC",
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
}


@dataclass(frozen=True)
class Transaction:
    cursor: Any

    def run(self, statement: str) -> None:
        self.cursor.executescript(statement)

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        self.cursor.execute(query)
        return self.cursor.fetchall()

    def batches(self, query: str) -> pa.RecordBatchReader:
        self.cursor.execute(query)
        return self.cursor.fetch_record_batch()

    def append(self, schema: str, table: str, batches: pa.RecordBatchReader) -> int:
        return self.cursor.adbc_ingest(table, batches, mode="append", db_schema_name=schema)


def require_driver() -> None:
    if not find_spec("adbc_driver_postgresql"):
        raise TasteError(
            "PostgreSQL needs the extra `postgres`. In the project: pip install '.[postgres]'"
        )


@contextmanager
def transaction(remote: Remote, *, read_only: bool = False) -> Iterator[Transaction]:
    """Committed if the block ends without an exception."""
    require_driver()
    from adbc_driver_postgresql import dbapi

    # Without autocommit, the driver would commit before each script.
    connection = dbapi.connect(remote.url(**PARAMETERS), autocommit=True)
    try:
        session = Transaction(connection.cursor())
        session.run(f"BEGIN ISOLATION LEVEL READ COMMITTED{' READ ONLY' * read_only}")
        session.run(";".join(f"SET LOCAL {name} = '{value}'" for name, value in SETTINGS.items()))
        yield session
        session.run("COMMIT")
    finally:
        with suppress(dbapi.Error):  # a cut connection must not hide the error that it caused
            connection.close()
