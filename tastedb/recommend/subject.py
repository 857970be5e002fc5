"""One user, and queries about them."""

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.domain.names import user_id_of
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, records
from tastedb.warehouse.scopes import scopes_of

SIZES = "SELECT scope, items FROM tastedb_core.scope_users WHERE user_key = {}"


class Subject:
    """Its queries read `getvariable('user_id')`."""

    def __init__(self, db: DuckDBPyConnection, user: str | int) -> None:
        self.db, self.user_id = db, user_id_of(str(user))
        found = records(db, f"FROM tastedb_raw.users WHERE user_id = {literal(self.user_id)}")
        if not found:
            raise TasteError(
                f"There is no user {self.user_id!r}. `tastedb sql 'FROM users'` lists them."
            )
        self.user_key, self.scopes = found[0]["user_key"], scopes_of(db)
        db.execute(f"SET VARIABLE user_id = {literal(self.user_id)}")
        sizes = dict(db.execute(SIZES.format(self.user_key)).fetchall())
        self.sizes: dict[str, int] = {name: sizes[name] for name in self.scopes if name in sizes}
        """The items that they hold in each of their scopes."""

    @property
    def timezone(self) -> str:
        own = f"SELECT timezone FROM tastedb_core.users WHERE user_key = {self.user_key}"
        return scripts.scalar(self.db, f"SELECT coalesce(({own}), getvariable('timezone'))")

    def script(self, name: str, /, **arguments: object) -> list[Record]:
        """The rows of a script of one SELECT, which is also given `$user_key`."""
        return records(self.db, scripts.text(name, user_key=self.user_key, **arguments))

    def rows(self, sql: str) -> list[Record]:
        return records(self.db, sql)

    def own(self, table: str, rest: str = "") -> list[Record]:
        """Their rows in a table of `main`."""
        return self.rows(f"FROM main.{table} WHERE user_id = getvariable('user_id') {rest}")
