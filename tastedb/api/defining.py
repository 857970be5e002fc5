"""A user's own scopes, models and sources."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tastedb.api.base import Base
from tastedb.domain.errors import TasteError, UsageError
from tastedb.warehouse import definitions
from tastedb.warehouse.records import Record

if TYPE_CHECKING:
    import ibis


class Defining(Base):
    def define(
        self,
        kind: str | None = None,
        name: str | None = None,
        query: str | os.PathLike[str] | ibis.Table | None = None,
        *,
        remove: bool = False,
        **options: Any,
    ) -> list[Record]:
        """Name a query as a `scope`, `model` or `source`, or remove one. Gives all definitions.

        `query` is SQL, the path of a .sql file, or an ibis expression. A scope selects `user_id`,
        `level` and `item_id`. A source takes the `options` of `define_source`.
        """
        from tastedb.operations import define

        if kind is not None or name is not None or query is not None or remove:
            if kind is None or name is None or remove == (query is not None):
                raise UsageError("Give a kind, a name, and either a query or --remove.")
            if options and (kind != "source" or remove):
                raise UsageError(f"{min(options)} goes with the query of a source.")
            if query is None:
                define.remove(self.store, kind, name)
            elif kind == "source":
                self.define_source(name, query, **options)  # type: ignore[attr-defined]
            else:
                define.define(self.store, kind, name, query_text(query))
        with self.store.read() as db:
            return [
                {"kind": d.kind, "name": d.name, "query": d.query} for d in definitions.stored(db)
            ]


def query_text(query: str | os.PathLike[str] | ibis.Table, dialect: str = "duckdb") -> str:
    """SQL as it is, a .sql file's text, or an ibis expression's SQL."""
    if not isinstance(query, str | os.PathLike):
        import ibis

        return str(ibis.to_sql(query, dialect=dialect))
    if isinstance(query, str) and not _is_file_name(query):
        return query
    path = Path(query).expanduser()
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise TasteError(f"{path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise TasteError(f"{path} is not UTF-8 text. Save it as that.") from error


def _is_file_name(query: str) -> bool:
    return query.lower().endswith(".sql") and "\n" not in query and "--" not in query.split()
