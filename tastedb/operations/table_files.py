"""Writes one table of `main` to a file."""

from collections.abc import Iterable
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from tastedb.operations.tables import Tables
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.spreadsheet import as_text_cells

if TYPE_CHECKING:
    from tastedb.operations.keyed_parquet import Lookups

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


def longest_first(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (*LONG_VIEWS, name).index(name))


class TableFiles:
    """For one snapshot. Threads may share it."""

    def __init__(self, file_format: str) -> None:
        self.file_format = file_format
        self._lookups: Lookups = {}
        self._importing = Lock()

    def write(self, tables: Tables, name: str, file: Path) -> int:
        """Gives the number of rows."""
        db, is_parquet = tables.db, self.file_format == "parquet"
        is_keyed = is_parquet and name in LONG_VIEWS and tables.is_built_in(name)
        if is_keyed and scripts.run(db, "operations/count_facts")[0][0] >= FEWEST_ROWS:
            with self._importing:  # two threads that import one library can deadlock
                import pandas  # noqa: F401 (pyarrow imports it on first use)

                from tastedb.operations import keyed_parquet

            return keyed_parquet.write(db, name, file, self._lookups)
        rows = tables.rows(name)
        query = (rows if is_parquet else as_text_cells(rows)).sql_query()
        copy = f"COPY ({query}) TO {literal(file)} ({FORMATS[self.file_format]})"
        return db.execute(copy).fetchall()[0][0]
