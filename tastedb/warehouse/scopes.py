"""The scopes that a warehouse knows."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.domain.scopes import BUILT_IN, Scope


def scopes_of(db: DuckDBPyConnection) -> dict[str, Scope]:
    """By name, in the order in which they are shown, whether or not they have data."""
    return dict(BUILT_IN)


def named_scope(scopes: Mapping[str, Scope], name: str) -> Scope:
    if name not in scopes:
        raise UsageError(f"There is no scope {name!r}. Choose from: {', '.join(scopes)}.")
    return scopes[name]
