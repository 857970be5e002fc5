"""The scopes that a warehouse knows."""

from collections.abc import Mapping
from contextlib import suppress

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.domain.scopes import BUILT_IN, Scope
from tastedb.warehouse import definitions


def scopes_of(db: DuckDBPyConnection) -> dict[str, Scope]:
    """By name, in the order in which they are shown, whether or not they have data."""
    defined, levels = definitions.stored(db, "scope"), {}
    if defined:
        with suppress(duckdb.CatalogException):  # which the next refresh mends
            levels = dict(db.sql("SELECT scope, level FROM tastedb_core.own_scopes").fetchall())
    return BUILT_IN | {d.name: Scope(d.name, d.query, levels.get(d.name, "item")) for d in defined}


def named_scope(scopes: Mapping[str, Scope], name: str) -> Scope:
    if name not in scopes:
        raise UsageError(f"There is no scope {name!r}. Choose from: {', '.join(scopes)}.")
    return scopes[name]
