"""One user, and queries about them."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.domain.scopes import SCOPES
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, records

OWN_SCOPES = (
    "SELECT scope, items FROM tastedb_core.scope_users WHERE user_key = getvariable('user_key')"
)
ZONE = """
SELECT coalesce(any_value(timezone), getvariable('timezone')) AS name
FROM tastedb_core.users
WHERE user_key = getvariable('user_key')
"""


class Subject:
    """Its queries read `user_id` and `user_key` with `getvariable`."""

    def __init__(self, db: DuckDBPyConnection, user: str | int) -> None:
        self.db, self.user_id = db, str(user).strip()
        found = records(db, f"FROM tastedb_raw.users WHERE user_id = {literal(self.user_id)}")
        if not found:
            raise TasteError(
                f"There is no user {self.user_id!r}. `tastedb sql 'FROM users'` lists them."
            )
        self._set(user_id=self.user_id, user_key=found[0]["user_key"])
        sizes = {row["scope"]: row["items"] for row in self.rows(OWN_SCOPES)}
        self.sizes: dict[str, int] = {scope: sizes[scope] for scope in SCOPES if scope in sizes}
        """The items that they hold in each of their scopes."""

    @property
    def timezone(self) -> str:
        return self.rows(ZONE)[0]["name"]

    def rows(self, query: str | Path, **variables: str | int | None) -> list[Record]:
        self._set(**variables)
        sql = query.read_text(encoding="utf-8") if isinstance(query, Path) else query
        return records(self.db, sql)

    def own(self, table: str, rest: str = "") -> list[Record]:
        """Their rows in a table of `main`."""
        return self.rows(f"FROM main.{table} WHERE user_id = getvariable('user_id') {rest}")

    def _set(self, **variables: str | int | None) -> None:
        for name, value in variables.items():
            text = value if isinstance(value, int) else literal(value)
            self.db.execute(f"SET VARIABLE {name} = {text}")
