"""Writes the longest views to Parquet without spelling out their ids and names on every row.

A view's SELECT is run with keys in place of the texts of users and items. pyarrow takes those
columns as dictionaries, and writes each text once for a row group.
"""

import re
from pathlib import Path
from threading import Lock
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import sqlglot
from duckdb import DuckDBPyConnection

from tastedb.arrays.dtypes import Ints
from tastedb.arrays.kernels import kernel
from tastedb.pipeline.graph import graph
from tastedb.pipeline.step import Model, enum
from tastedb.warehouse.connection import CATALOG
from tastedb.warehouse.scopes import scopes_of

CELLS_AT_ONCE = 14_000_000
"""The size of a row group. In a larger one, each text serves more rows."""
TEXT = pa.dictionary(pa.int32(), pa.large_string())

KEYS_AND_TEXTS = {
    "tastedb_core.users": ("user_key", "user_id"),
    "tastedb_core.items": ("item_key", "level", "item_id", "item_name"),
    "tastedb_core.catalogue": ("item_key", "item_id", "item_name", "artist"),
    "tastedb_core.feature_values": ("value_key", "value_id", "value", "artist"),
}
"""A view that is written here passes these texts on, and computes nothing from them."""
NESTED_VIEW = "tastedb_core.period_supports"
"""The one view that joins those tables for views in `main`."""
ENUM_AS_TEXT = re.compile(r"\b(scope|method|feature)::VARCHAR")
"""These casts are left out, as Arrow takes an ENUM as a dictionary."""


class Lookup(NamedTuple):
    """One column of text. Key k has `texts[codes[k - least]]`. The last code is -1, for null."""

    least: int
    codes: Ints
    texts: pa.Array

    @classmethod
    def read(cls, db: DuckDBPyConnection, table: str, column: str) -> Lookup:
        sql = f"SELECT {KEYS_AND_TEXTS[table][0]}, {column} FROM {table}"
        keys, texts = db.sql(sql).to_arrow_table().columns
        keys, texts = keys.to_numpy(), texts.cast(TEXT.value_type).combine_chunks()
        least = int(keys.min(initial=0))
        codes = np.full(keys.max(initial=0) - least + 2, -1, np.int32)
        if column == "user_id":  # they are distinct, and may be too many to hash
            codes[keys - least] = np.arange(len(keys), dtype=np.int32)
            return cls(least, codes, texts)
        coded = texts.dictionary_encode()
        codes[keys - least] = coded.indices.fill_null(-1)
        return cls(least, codes, coded.dictionary)

    def of(self, keys: pa.Array) -> pa.DictionaryArray:
        """Its dictionary has only the texts that are used, as all of it goes into the file."""
        known, numbers = keys.fill_null(self.least - 1).to_numpy(), np.zeros_like(self.codes)
        places, used = np.empty((2, len(keys)), np.int32)
        texts = self.texts.take(
            used[: _number(known, self.least, self.codes, numbers, places, used)]
        )
        nulls = places < 0 if places.min(initial=0) < 0 else None
        return pa.DictionaryArray.from_arrays(places, texts, mask=nulls, safe=False)


@kernel(boundscheck=True)
def _number(keys: Ints, least: int, codes: Ints, numbers: Ints, places: Ints, used: Ints) -> int:
    """Lists the distinct codes of `keys` in `used`, and gives their number.

    `places` gets each key's place in that list, or -1. `numbers` is scratch space, all zero.
    """
    count = 0
    for at in range(len(keys)):
        code = codes[keys[at] - least]
        if code >= 0 and not numbers[code]:
            used[count], numbers[code] = code, count + 1
            count += 1
        places[at] = numbers[code] - 1
    return count


class Lookups:
    """Those of one snapshot, each read when it is first needed. Threads may share them."""

    def __init__(self) -> None:
        self._read: dict[tuple[str, str], Lookup] = {}
        self._lock = Lock()

    def get(self, db: DuckDBPyConnection, table: str, column: str) -> Lookup:
        with self._lock:
            if (table, column) not in self._read:
                # `db` is in the middle of a query, which another one would end.
                with db.cursor() as other:
                    self._read[table, column] = Lookup.read(
                        other.execute(f"USE {CATALOG}"), table, column
                    )
        return self._read[table, column]


def write(db: DuckDBPyConnection, view: str, file: Path, lookups: Lookups) -> int:
    """Gives the number of rows. The warehouse's view must be this release's."""
    sql, tables = _with_keys(f"main.{view}")
    sources = {
        column.alias_or_name: (table, name)
        for column in sqlglot.parse_one(sql, "duckdb").expressions
        for table in tables
        if (name := column.unalias().name) in KEYS_AND_TEXTS[table][1:]
    }
    relation, rows = db.sql(sql), 0
    if "scope" in relation.columns:  # a stored ENUM still has the names of removed scopes
        relation = relation.select(f"* REPLACE (scope::{enum(scopes_of(db))} AS scope)")
    reader = relation.to_arrow_reader(CELLS_AT_ONCE // len(relation.columns))
    schema = pa.schema(f.with_type(TEXT) if f.name in sources else f for f in reader.schema)
    with file.open("wb") as sink, _parquet(sink, schema) as parquet:
        for batch in reader:
            columns = [
                lookups.get(db, *sources[name]).of(column) if name in sources else column
                for name, column in zip(schema.names, batch.columns, strict=True)
            ]
            parquet.write_batch(pa.record_batch(columns, schema), len(batch))
            rows += len(batch)
    return rows


def _with_keys(view: str) -> tuple[str, set[str]]:
    """A view's SELECT with keys in place of texts, and the tables that those come from."""
    tables = set[str]()

    def replaced(match: re.Match[str]) -> str:
        if (table := match[0]) in KEYS_AND_TEXTS:
            tables.add(table)
            key, *texts = KEYS_AND_TEXTS[table]
            return f"(SELECT * REPLACE ({', '.join(f'{key} AS {t}' for t in texts)}) FROM {table})"
        return f"(\n{select(table)}\n)" if table == NESTED_VIEW else table

    def select(name: str) -> str:
        model = graph().writer_of[name]
        assert isinstance(model, Model)
        return re.sub(r"\btastedb_core\.\w+", replaced, ENUM_AS_TEXT.sub(r"\1", model.sql))

    return select(view), tables


def _parquet(sink: BinaryIO, schema: pa.Schema) -> pq.ParquetWriter:
    seldom_repeated = pa.float64(), pa.timestamp("us")
    return pq.ParquetWriter(
        sink,
        schema,
        # zstd takes long over doubles, and makes them hardly smaller.
        compression={f.name: "snappy" if f.type == pa.float64() else "zstd" for f in schema},
        use_dictionary=[field.name for field in schema if field.type not in seldom_repeated],
        dictionary_pagesize_limit=1 << 30,
        max_rows_per_page=1 << 17,
        write_batch_size=1 << 16,
        write_statistics=[field.name for field in schema if field.type != TEXT],
        store_schema=False,
    )
