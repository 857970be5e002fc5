"""The queries that a user has named: scopes, models and sources."""

import json
from dataclasses import dataclass, field
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.warehouse.quoting import literal

KINDS = ("scope", "model", "source")


@dataclass(frozen=True)
class Definition:
    kind: str
    name: str
    query: str
    options: dict[str, Any] = field(default_factory=dict)


def stored(db: DuckDBPyConnection, *kinds: str) -> list[Definition]:
    """Those of these kinds, or else all, by name."""
    sql = "SELECT kind, name, query, options FROM tastedb_raw.definitions ORDER BY name, kind"
    try:
        found = db.sql(sql).fetchall()
    except duckdb.CatalogException:  # format 1 has none
        return []
    wanted = kinds or KINDS
    return [
        Definition(kind, name, query, json.loads(options or "{}"))
        for kind, name, query, options in found
        if kind in wanted
    ]


def save(db: DuckDBPyConnection, definition: Definition) -> None:
    remove(db, definition.kind, definition.name)
    values = definition.kind, definition.name, definition.query, json.dumps(definition.options)
    db.execute(
        f"INSERT INTO tastedb_raw.definitions VALUES ({', '.join(map(literal, values))}, now())"
    )


def remove(db: DuckDBPyConnection, kind: str, name: str) -> None:
    own = f"kind = {literal(kind)} AND name = {literal(name)}"
    db.execute(f"DELETE FROM tastedb_raw.definitions WHERE {own}")
