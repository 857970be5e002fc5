"""Writes the longest views to Parquet without spelling out their ids and names on every row.

A view's SELECT is run with keys in place of the texts of users and items. pyarrow takes those
columns as dictionaries, and writes each text once for a row group.
"""

import re
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import sqlglot
from duckdb import DuckDBPyConnection

from tastedb.arrays.dtypes import Ints
from tastedb.pipeline.graph import graph
from tastedb.pipeline.step import Model

ROW_GROUP = 1_000_000
TEXT = pa.dictionary(pa.int32(), pa.large_string())

KEYS_AND_TEXTS = {
    "tastedb_core.users": ("user_key", "user_id"),
    "tastedb_core.items": ("item_key", "level", "item_id", "item_name"),
    "tastedb_core.catalogue": ("item_key", "item_id", "item_name", "artist"),
    "tastedb_core.feature_values": ("value_key", "value_id", "value", "artist"),
}
"""A view that is written here passes these texts on, and computes nothing from them."""
NESTED_VIEW = "tastedb_core.period_supports"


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
        least, coded = int(keys.min(initial=0)), texts.dictionary_encode()
        codes = np.full(keys.max(initial=0) - least + 2, -1, np.int32)
        codes[keys - least] = coded.indices.fill_null(-1)
        return cls(least, codes, coded.dictionary)

    def of(self, keys: pa.Array) -> pa.DictionaryArray:
        """Its dictionary has only the texts that are used, as all of it goes into the file."""
        codes = self.codes.take(keys.fill_null(self.least - 1).to_numpy() - self.least)
        is_used = np.zeros(len(self.texts) + 1, np.bool_)
        is_used[codes] = True
        places = (is_used.cumsum(dtype=np.int32) - 1).take(codes)
        nulls = codes < 0 if is_used[-1] else None
        texts = self.texts.filter(is_used[:-1])
        return pa.DictionaryArray.from_arrays(places, texts, mask=nulls, safe=False)


Lookups = dict[tuple[str, str], Lookup]
"""By table and column: those of one snapshot that have been read."""


def write(db: DuckDBPyConnection, view: str, file: Path, known: Lookups) -> int:
    """Gives the number of rows. The warehouse's view must be this release's."""
    sql, tables = _with_keys(f"main.{view}")
    sources = {
        column.alias_or_name: (table, name)
        for column in sqlglot.parse_one(sql, "duckdb").expressions
        for table in tables
        if (name := column.unalias().name) in KEYS_AND_TEXTS[table][1:]
    }
    for source in sources.values():
        if source not in known:
            known[source] = Lookup.read(db, *source)
    reader, rows = db.sql(sql).to_arrow_reader(ROW_GROUP), 0
    schema = pa.schema(f.with_type(TEXT) if f.name in sources else f for f in reader.schema)
    with file.open("wb") as sink, _parquet(sink, schema) as parquet:
        for batch in reader:
            columns = [
                known[sources[name]].of(column) if name in sources else column
                for name, column in zip(schema.names, batch.columns, strict=True)
            ]
            parquet.write_batch(pa.record_batch(columns, schema), ROW_GROUP)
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
        return re.sub(r"\btastedb_core\.\w+", replaced, model.sql)

    return select(view), tables


def _parquet(sink: BinaryIO, schema: pa.Schema) -> pq.ParquetWriter:
    seldom_repeated = pa.float64(), pa.timestamp("us")
    return pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=[field.name for field in schema if field.type not in seldom_repeated],
        dictionary_pagesize_limit=1 << 30,
        write_batch_size=1 << 16,
        write_statistics=[field.name for field in schema if field.type != TEXT],
        store_schema=False,
    )
