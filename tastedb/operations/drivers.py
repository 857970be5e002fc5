"""Runs a query in another database, and streams its rows as Arrow batches.

ibis reads PostgreSQL a row at a time and SQLite all at once, so those two have drivers here.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from tastedb.domain.errors import TasteError
from tastedb.operations import postgres
from tastedb.operations.cursor import Position
from tastedb.operations.remote import Remote
from tastedb.warehouse.quoting import identifier, literal

BATCH_ROWS = 100_000
SECONDS_FOR_A_LOCK = 30


@dataclass(frozen=True)
class Request:
    query: str
    cursor: str | None = None
    start: Position | None = None
    """Only rows whose cursor is at least this are wanted, and those where it is null."""
    limit: int | None = None

    def select(self, cells: str, condition: str = "") -> str:
        where = f" WHERE {condition}" if condition and self.start is not None else ""
        limit = "" if self.limit is None else f" LIMIT {self.limit}"
        return f"SELECT {cells} FROM (\n{self.query}\n) AS source{where}{limit}"

    @property
    def probe(self) -> str:
        """A query with the same columns and no rows."""
        return Request(self.query, limit=0).select("*")

    def check(self, columns: list[str]) -> None:
        if len({name.lower() for name in columns}) < len(columns):
            raise TasteError(f"two columns have the same name: {', '.join(columns)}.")
        if self.cursor and self.cursor not in columns:
            raise TasteError(
                f"the cursor {self.cursor!r} is not among the columns: {', '.join(columns)}."
            )


Rows = Callable[[Request], pa.RecordBatchReader]


def connect(remote: Remote) -> AbstractContextManager[Rows]:
    """What is read in the block cannot change PostgreSQL, SQLite or DuckDB."""
    return {"postgres": _postgres, "sqlite": _sqlite}.get(remote.scheme, _ibis)(remote)


@contextmanager
def _postgres(remote: Remote) -> Iterator[Rows]:
    with postgres.transaction(remote, read_only=True) as session:
        session.run(f"SET LOCAL lock_timeout = '{SECONDS_FOR_A_LOCK}s'")
        yield partial(_postgres_rows, session)


def _postgres_rows(session: postgres.Transaction, request: Request) -> pa.RecordBatchReader:
    schema = session.batches(request.probe).read_all().schema
    request.check(schema.names)
    if request.cursor and pa.types.is_string(schema.field(request.cursor).type):
        raise TasteError(f"the cursor {request.cursor!r} is text. Cast it to a number or a time.")
    cells = ", ".join(f"{_postgres_cell(field)} AS {identifier(field.name)}" for field in schema)
    cursor = identifier(request.cursor or "")
    # A whole number needs no quotes, and without them it may be past the column's range.
    start = request.start if isinstance(request.start, int) else literal(request.start)
    return session.batches(request.select(cells, f"{cursor} >= {start} OR {cursor} IS NULL"))


def _postgres_cell(field: pa.Field) -> str:
    """UUIDs, enums and other types that Parquet lacks come as text."""
    name, kind = identifier(field.name), field.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return f"CASE WHEN isfinite({name}) THEN {name} END"
    if pa.types.is_list(kind):
        return f"{name}::text[]"
    if pa.types.is_binary(kind):
        return f"encode({name}, 'hex')"
    is_plain = pa.types.is_primitive(kind) and not pa.types.is_temporal(kind)
    return name if is_plain or pa.types.is_string(kind) else f"{name}::text"


@contextmanager
def _sqlite(remote: Remote) -> Iterator[Rows]:
    path = Path(unquote(remote.place)).expanduser().absolute()
    if not path.is_file():
        raise FileNotFoundError(f"there is no file {path}")
    address = f"{path.as_uri()}?mode=ro"
    db = sqlite3.connect(address, timeout=SECONDS_FOR_A_LOCK, uri=True)
    with closing(db):
        yield partial(_sqlite_rows, db)


def _sqlite_rows(db: sqlite3.Connection, request: Request) -> pa.RecordBatchReader:
    """A column of SQLite can hold values of any type, so all come as text, as from a CSV file."""
    columns = [name for name, *_ in db.execute(request.probe).description]
    request.check(columns)
    cells = ", ".join(
        f"iif(typeof({name}) = 'blob', lower(hex({name})), CAST({name} AS TEXT))"
        for name in map(identifier, columns)
    )
    cursor, start = identifier(request.cursor or ""), request.start
    is_earlier = (
        f"{cursor} + 0 < {start}"
        if isinstance(start, int)
        else f"julianday({cursor}) < julianday({literal(start)})"
    )
    found = db.execute(request.select(cells, f"({is_earlier}) IS NOT TRUE"))
    row = pa.struct([(name, pa.string()) for name in columns])
    batches = (
        pa.RecordBatch.from_struct_array(pa.array(rows, row))
        for rows in iter(partial(found.fetchmany, BATCH_ROWS), [])
    )
    return pa.RecordBatchReader.from_batches(pa.schema(row), batches)


@contextmanager
def _ibis(remote: Remote) -> Iterator[Rows]:
    import ibis

    def rows(request: Request) -> pa.RecordBatchReader:
        table = backend.sql(request.query)
        request.check(list(table.columns))
        if request.start is not None:
            cursor = table[request.cursor]
            table = table.filter((cursor >= request.start) | cursor.isnull())
        odd = [
            name for name, kind in table.schema().items() if kind.is_uuid() or kind.is_interval()
        ]
        table = table.cast(dict.fromkeys(odd, "string")) if odd else table
        return table.to_pyarrow_batches(limit=request.limit, chunk_size=BATCH_ROWS)

    options = {"read_only": True} if remote.scheme == "duckdb" else {}
    backend = ibis.connect(remote.url(), **options)
    try:
        yield rows
    finally:
        backend.disconnect()
