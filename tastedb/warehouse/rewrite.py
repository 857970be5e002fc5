"""Copies a database row by row into a new file, which leaves the bytes of deleted rows behind.

DuckDB's own `COPY FROM DATABASE` takes no heed of foreign keys, so it copies only the catalog.
"""

from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.warehouse.connection import CATALOG, apply_settings, connect
from tastedb.warehouse.quoting import identifier, literal

Name = tuple[str, str]
"""A schema, and a table in it."""

Reference = list[tuple[str, str]]
"""The columns of a foreign key, each with the column that it refers to."""


def rewritten(path: Path) -> Path:
    """A new file with all that is in the database at `path`, which is deleted."""
    fresh = path.with_name("rewritten.duckdb")
    with connect(path, read_only=True, spill=path.parent) as db:
        apply_settings(db)
        [(version,)] = db.sql(
            "SELECT rtrim(tags['storage_version'], '+') FROM duckdb_databases()"
            " WHERE database_name = current_database()"
        ).fetchall()
        db.execute(f"ATTACH {literal(fresh)} AS fresh (STORAGE_VERSION {literal(version)})")
        db.execute(f"COPY FROM DATABASE {CATALOG} TO fresh (SCHEMA)")
        parents, self_references = _foreign_keys(db)
        for name in TopologicalSorter(parents).static_order():
            try:
                _copy_rows(db, name, self_references[name])
            except (duckdb.IntegrityError, duckdb.ProgrammingError) as error:
                raise TasteError(f"{'.'.join(name)} could not be copied: {error}") from error
        db.execute("CHECKPOINT fresh")
    path.unlink()
    return fresh


def _foreign_keys(
    db: DuckDBPyConnection,
) -> tuple[dict[Name, set[Name]], dict[Name, list[Reference]]]:
    # DuckDB ignores the case of ASCII letters in names, and keeps a reference as it was typed.
    tables = db.sql(
        "SELECT schema_name, table_name FROM duckdb_tables()"
        " WHERE database_name = current_database()"
    ).fetchall()
    spelled = {(schema, table.encode().lower()): (schema, table) for schema, table in tables}
    parents: dict[Name, set[Name]] = {name: set() for name in spelled.values()}
    self_references = defaultdict(list)
    for schema, table, target, columns, target_columns in db.sql(
        "SELECT schema_name, table_name, referenced_table, constraint_column_names,"
        " referenced_column_names FROM duckdb_constraints()"
        " WHERE database_name = current_database() AND constraint_type = 'FOREIGN KEY'"
    ).fetchall():
        if (parent := spelled[schema, target.encode().lower()]) == (schema, table):
            self_references[parent].append(list(zip(columns, target_columns, strict=True)))
        else:
            parents[schema, table].add(parent)
    return parents, self_references


def _copy_rows(db: DuckDBPyConnection, name: Name, self_references: list[Reference]) -> None:
    table = ".".join(map(identifier, name))
    old, new = f"{CATALOG}.{table}", f"fresh.{table}"
    # Generated columns take no values, and have no storage.
    stored = db.sql(f"SELECT DISTINCT column_name FROM pragma_storage_info({literal(old)})")
    columns = ", ".join(identifier(column) for (column,) in stored.fetchall())
    if not columns:
        return
    rows = f"SELECT {columns} FROM {old} AS child"
    if self_references:
        # A row can be inserted only after the one that it refers to: a generation at a time.
        ready = " AND ".join(_has_parent(new, reference) for reference in self_references)
        rows += f" WHERE {ready} EXCEPT ALL SELECT {columns} FROM {new}"
    [(missing,)] = db.sql(f"SELECT count(*) FROM {old}").fetchall()
    while missing:
        [(copied,)] = db.execute(f"INSERT INTO {new} ({columns}) {rows}").fetchall()
        if not copied:
            raise TasteError(f"{'.'.join(name)} could not be copied: its rows refer in a circle.")
        missing -= copied


def _has_parent(table: str, reference: Reference) -> str:
    pairs = [(f"child.{identifier(own)}", f"parent.{identifier(its)}") for own, its in reference]
    is_root = " OR ".join(f"{own} IS NULL" for own, _ in pairs)
    matches = " AND ".join(f"{own} = {its}" for own, its in pairs)
    return f"({is_root} OR EXISTS (FROM {table} AS parent WHERE {matches}))"
