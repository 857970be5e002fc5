"""Marks a table or view as tastedb's, with the hash of its declaration.

So the catalog alone tells which objects are a user's own, and which of the others are current.
"""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from tastedb.pipeline.step import Model
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import CATALOG
from tastedb.warehouse.quoting import identifier, literal, quoted


class Stored(NamedTuple):
    kind: str
    """TABLE or VIEW."""
    schema_hash: str | None
    """Empty or None for a user's own object."""
    sql: str


def stored_objects(db: DuckDBPyConnection) -> dict[str, Stored]:
    """By `schema.name`, in lower case."""
    return {name: Stored(*rest) for name, *rest in scripts.run(db, "pipeline/objects")}


def create_view(db: DuckDBPyConnection, name: str, model: Model, schema_hash: str) -> None:
    view, alias = quoted(name), identifier(f"tastedb {name} {schema_hash}")
    statements = [f"CREATE OR REPLACE VIEW {view} AS SELECT * FROM (\n{model.sql}\n) AS {alias}"]
    if name.startswith("main."):
        statements.append(f"COMMENT ON VIEW {view} IS {literal(model.comment)}")
        statements += [
            f"COMMENT ON COLUMN {view}.{identifier(column)} IS {literal(comment)}"
            for column, comment in model.column_comments.items()
        ]
    db.execute(";\n".join(statements))


def mark(db: DuckDBPyConnection, table: str, schema_hash: str) -> None:
    db.execute(f"COMMENT ON TABLE {CATALOG}.{table} IS 'tastedb {schema_hash}'")
