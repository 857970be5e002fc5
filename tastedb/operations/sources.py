"""Sources: named queries in other databases, whose rows `pull` loads."""

import glob
import json
import math
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest import readers
from tastedb.ingest.readers.batch import ATTRIBUTE, Batch, Options
from tastedb.ingest.sources import options_of
from tastedb.operations import cursor as cursors
from tastedb.operations import drivers
from tastedb.operations.remote import Remote, UnreachableError, check_variable
from tastedb.pipeline.executors import Threads
from tastedb.warehouse import definitions
from tastedb.warehouse.definitions import Definition
from tastedb.warehouse.quoting import identifier, literal
from tastedb.warehouse.scratch import fresh_folder
from tastedb.warehouse.scripts import Sql, text
from tastedb.warehouse.store import Store

SAMPLE_ROWS = 100
ITEM_ROLES = "artist", "album", "song", "item"


@dataclass(frozen=True)
class Source:
    name: str
    query: str
    url_env: str
    cursor: str | None = None
    lookback: float = 0
    load_options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def options(self) -> Options:
        return options_of(**self.load_options, require_user=True)

    @property
    def definition(self) -> Definition:
        options = {"url_env": self.url_env, "cursor": self.cursor, "lookback": self.lookback}
        given = {name: value for name, value in options.items() if value}
        as_stored = json.loads(json.dumps(given | dict(self.load_options)))
        return Definition("source", self.name, self.query, as_stored)


def sources_of(db: DuckDBPyConnection) -> dict[str, Source]:
    sources = {}
    for stored in definitions.stored(db, "source"):
        options = dict(stored.options)
        own = {
            name: options.pop(name) for name in ("url_env", "cursor", "lookback") if name in options
        }
        sources[stored.name] = Source(stored.name, stored.query, **own, load_options=options)
    return sources


def define(store: Store, source: Source) -> str | None:
    """Check a source and save it. Gives the reason if its database could not be asked."""
    check_variable(source.url_env)
    if not 0 <= source.lookback < math.inf or (source.lookback and not source.cursor):
        raise UsageError("--lookback is a number from 0 up, and needs --cursor.")
    unchecked = _try_out(store, source)
    if store.exists():
        with store.read() as db:
            if source.definition in definitions.stored(db, "source"):
                return unchecked  # saving it again would make the next pull start over
    with store.write() as draft:
        definitions.save(draft.db, source.definition)
    return unchecked


def _try_out(store: Store, source: Source) -> str | None:
    """A source may be defined where its database is out of reach, but not with a wrong query."""
    options = source.options
    store.path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with fetched(store, source, "checked", limit=SAMPLE_ROWS) as sample:
            for batch in sample.batches(options) if len(sample.rows) else ():
                _check_user(source, batch)
            if source.cursor:
                cursors.greatest(sample.rows, source.cursor)
    except UnreachableError as error:
        return str(error)
    except TasteError as error:
        raise UsageError(str(error)) from None
    return None


def _check_user(source: Source, batch: Batch) -> None:
    has_users, is_given = "user_id" in batch.columns, bool(source.options.user)
    if not has_users and not is_given and batch.kind != "items":
        raise TasteError("it names no user. Select a user_id, or give --user.")
    # A load gives --user the rows of a table with one user, as a night's rows may be.
    if has_users and is_given and source.cursor:
        raise TasteError("it has a column of users, so leave out --user.")


@dataclass(frozen=True)
class Fetched:
    """A source's rows in a private Parquet file, which is loaded like any other."""

    db: DuckDBPyConnection
    file: Path

    @property
    def rows(self) -> DuckDBPyRelation:
        return self.db.read_parquet(glob.escape(str(self.file)))

    def write(self, rows: DuckDBPyRelation) -> None:
        draft = self.file.with_name("draft.parquet")
        self.db.execute(f"COPY ({rows.sql_query()}) TO {literal(draft)}")
        draft.replace(self.file)

    def let_later_rows_win(self, cursor: str, batch: Batch) -> None:
        """Of a yes and a no, two weights or two values of an attribute, as between two pulls."""
        cells = {name: identifier(name) for name in self.rows.columns}
        keys = {name: key for name, key in _replaceable(batch).items() if name != cursor}
        keys = {name: key for name, key in keys.items() if cells.keys() >= {name, *key}}
        if not keys and "liked" not in batch.mapping:
            return
        position = Sql(cursors.typed(self.rows, cursor))
        for name, key in keys.items():
            same = Sql(", ".join(map(identifier, key)) or "true")
            cell = text(
                "operations/latest_cell", cell=Sql(cells[name]), key=same, position=position
            )
            cells[name] = f"{cell} AS {cells[name]}"
        file, columns = glob.escape(str(self.file)), Sql(", ".join(cells.values()))
        rows = text("operations/in_cursor_order", file=file, cells=columns, position=position)
        self.write(self.db.sql(rows))

    def batches(self, options: Options) -> list[Batch]:
        """How a load would read the rows, judged by the first few."""
        sample = Fetched(self.db, self.file.with_name("sample.parquet"))
        sample.write(self.rows.limit(SAMPLE_ROWS))
        batches = readers.read(self.db, sample.file, options, self.file.parent)
        return [batch for batch in batches if isinstance(batch, Batch)]


def _replaceable(batch: Batch) -> dict[str, list[str]]:
    """The columns whose value a later row replaces, each with those that say whose value it is."""
    mapping = batch.mapping
    user = [name for role, name in mapping.items() if role == "user_id"]
    keys = {name: user for role, name in mapping.items() if role.startswith(ATTRIBUTE)}
    if batch.kind == "likes" and "weight" in mapping:
        item = [name for role, name in mapping.items() if role.startswith(ITEM_ROLES)]
        keys[mapping["weight"]] = user + item
    return {name: key for name, key in keys.items() if [*mapping.values()].count(name) == 1}


@contextmanager
def fetched(
    store: Store,
    source: Source,
    purpose: str,
    start: cursors.Position | None = None,
    limit: int | None = None,
) -> Iterator[Fetched]:
    """The warehouse is not locked while the rows arrive. An error in the block names the source."""
    with (
        fresh_folder(*store.drafts) as folder,
        store.read() if store.exists() else duckdb.connect() as db,
    ):
        try:
            remote, arrived = Remote.named_by(source.url_env), Fetched(db, folder / "rows.parquet")
            with remote.explained(), ExitStack() as connection:
                with remote.explained(kind=UnreachableError):
                    read = connection.enter_context(drivers.connect(remote))
                _save(
                    read(drivers.Request(source.query, source.cursor, start, limit)), arrived.file
                )
            yield arrived
        except TasteError as error:
            cause = re.sub(rf"{re.escape(str(folder))}/\w+\.parquet[:,] ", "", str(error))
            error.args = (f"The source {source.name} could not be {purpose}: {cause}",)
            raise


def _save(batches: pa.RecordBatchReader, file: Path) -> None:
    """Each batch is written while the next arrives.

    Only this thread reads. DuckDB's would read ahead, and crash once the connection is closed.
    """
    writing: Future[None] | None = None
    with (
        pq.ParquetWriter(file, batches.schema, write_statistics=False) as writer,
        Threads(1).pool() as pool,
    ):
        for batch in batches:
            if writing:
                writing.result()
            writing = pool.submit(writer.write_batch, batch, drivers.BATCH_ROWS)
        if writing:
            writing.result()
