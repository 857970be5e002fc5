"""Writes one table of `main` to a file."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from threading import Lock

from duckdb import DuckDBPyConnection

from tastedb.operations.tables import Tables
from tastedb.pipeline.memory import Memory
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import SQL_ALONE, limit_sql
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.spreadsheet import as_text_cells

FORMATS = {
    # A large dictionary takes longer to build than all the rest of a file.
    "parquet": "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, DICTIONARY_SIZE_LIMIT 2000",
    "csv": "FORMAT csv, HEADER",
}
LONG_VIEWS = (
    *("item_neighbors", "monthly_supports", "yearly_supports", "supports", "discoveries"),
    *("holdings", "likes", "listens", "plays", "representative_fingerprints"),
    "unique_fingerprints",
)
"""Longest first. `keyed_parquet` writes them quicker than DuckDB does."""
FEWEST_ROWS = 500_000
"""With fewer likes and plays than this, that saves less than its imports take."""
BYTES_PER_TEXT, TEXTS_SHARE = 150, 0.25

KeyedWriter = Callable[[DuckDBPyConnection, str, Path], int]


def longest_first(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (*LONG_VIEWS, name).index(name))


class TableFiles:
    """For one snapshot. Threads may share it."""

    def __init__(self, file_format: str) -> None:
        self.file_format = file_format
        self._keyed_writer: KeyedWriter | None = None
        self._has_chosen = False
        self._lock = Lock()

    def write(self, tables: Tables, name: str, file: Path) -> int:
        """Gives the number of rows."""
        db, is_parquet = tables.db, self.file_format == "parquet"
        if is_parquet and name in LONG_VIEWS and tables.is_built_in(name):
            with self._lock:  # two threads that import one library can deadlock
                if not self._has_chosen:
                    self._keyed_writer, self._has_chosen = _keyed_writer(db), True
            if self._keyed_writer:
                return self._keyed_writer(db, name, file)
        rows = tables.rows(name)
        query = (rows if is_parquet else as_text_cells(rows)).sql_query()
        copy = f"COPY ({query}) TO {literal(file)} ({FORMATS[self.file_format]})"
        return db.execute(copy).fetchall()[0][0]


def _keyed_writer(db: DuckDBPyConnection) -> KeyedWriter | None:
    """None if it would not pay, or if the ids and names that it holds might not fit."""
    [(rows, texts)], memory = scripts.run(db, "operations/export_size"), Memory(db).bytes
    if rows < FEWEST_ROWS or BYTES_PER_TEXT * texts > TEXTS_SHARE * memory:
        return None
    import pandas  # noqa: F401 (pyarrow imports it on first use)

    from tastedb.operations import keyed_parquet

    limit_sql(db, memory, SQL_ALONE - TEXTS_SHARE)
    return partial(keyed_parquet.write, lookups=keyed_parquet.Lookups())
