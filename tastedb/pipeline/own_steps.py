"""The steps that build a user's own scopes and models. Each is a family of its own."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.domain.words import counted
from tastedb.pipeline.cache import digest
from tastedb.pipeline.code import sql_hash
from tastedb.pipeline.marks import create_view, mark
from tastedb.pipeline.step import Model, Step, Table
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import literal, quoted

if TYPE_CHECKING:
    from tastedb.pipeline.job import Job

SCOPE_COLUMNS = ("user_id", "level", "item_id")


@dataclass(frozen=True, kw_only=True)
class OwnStep(Step):
    """If its query fails, its earlier rows stay and the refresh goes on."""

    model: Model
    views: tuple[str, ...] = ()
    """The SQL of the user's own views that it reads."""
    folder: str = ""
    """Where it was defined, and so where a file that it names is looked for."""

    @cached_property
    def code(self) -> str:
        return digest(sql_hash(self.model.sql), self.views)

    def query(self, db: DuckDBPyConnection) -> scripts.Sql:
        db.execute(f"SET file_search_path = {literal(self.folder)}")
        return scripts.Sql(f"(\n{self.model.sql}\n)")

    def start_empty(self, db: DuckDBPyConnection) -> None:
        """Bind the query, so that it fails now if it cannot run."""

    def discard(self, db: DuckDBPyConnection) -> None:
        """Leave nothing of its earlier rows."""

    def after_failure(self, db: DuckDBPyConnection) -> list[str]:
        """Make its earlier rows safe to read, and give the tables that this changed."""
        return []


@dataclass(frozen=True, kw_only=True)
class OwnModel(OwnStep):
    """Its rows are a table in tastedb_core, behind a commented view in `main`."""

    is_displaced: bool = False
    """Whether the user has since put a table or view of their own under its name."""

    @property
    def table(self) -> str:
        return f"tastedb_core.model_{self.family}"

    @property
    def declared_tables(self) -> tuple[Table, ...]:
        return ()  # its columns are known only once it runs

    @property
    def objects(self) -> list[str]:
        return [self.table, *self.outputs]

    @cached_property
    def code(self) -> str:
        return digest(self.model.sql, self.views)  # its comments and key are part of what it does

    def run(self, job: Job) -> None:
        self._create(job.db, "")
        if "user_id" in map(str.lower, job.db.sql(f"FROM {self.table}").columns):
            scripts.run(job.db, "pipeline/drop_forgotten", table=scripts.Sql(self.table))
        job.rows_written = scripts.scalar(job.db, f"SELECT count(*) FROM {self.table}")

    def start_empty(self, db: DuckDBPyConnection) -> None:
        self._create(db, "LIMIT 0")
        columns = map(str.lower, db.sql(f"FROM {self.table}").columns)
        if missing := set(map(str.lower, self.writes[0].key)).difference(columns):
            raise TasteError(f"Its key has the column {min(missing)}, which it does not select.")

    def discard(self, db: DuckDBPyConnection) -> None:
        db.execute(f"DROP TABLE IF EXISTS {self.table}")
        if not self.is_displaced:
            db.execute(f"DROP VIEW IF EXISTS {quoted(self.name)}")

    def _create(self, db: DuckDBPyConnection, limit: str) -> None:
        if self.is_displaced:
            raise TasteError("A table or view of yours has its name. Rename or drop that.")
        db.execute(f"CREATE OR REPLACE TABLE {self.table} AS FROM {self.query(db)} {limit}")
        mark(db, self.table, self.code)
        comments = {name.lower(): text for name, text in self.model.column_comments.items()}
        columns = [c for c in db.sql(f"FROM {self.table}").columns if c.lower() in comments]
        view = replace(
            self.model,
            sql=f"FROM {self.table}",
            comment=self.model.comment or "A model of your own. `definitions` has its query.",
            column_comments={column: comments[column.lower()] for column in columns},
        )
        create_view(db, self.name, view, self.code)


class OwnScope(OwnStep):
    """Its table has an item's key, or else the level and id of an item that was never loaded."""

    def run(self, job: Job) -> None:
        query, table = self.query(job.db), scripts.Sql(self.outputs[0])
        [(job.rows_written, strangers, unloaded)] = scripts.run(
            job.db, "pipeline/own_scope", query=query, table=table
        )
        if strangers:
            job.note(f"{self.family} leaves out the rows of users who are not in `users`.")
        if unloaded:
            job.note(
                f"{self.family} has {counted(unloaded, 'item')} that `items` lacks, named by id."
            )
        if not job.rows_written:
            job.note(f"The query of {self.family} gives no rows, so that scope has no results.")

    def start_empty(self, db: DuckDBPyConnection) -> None:
        columns = db.sql(f"FROM {self.query(db)} LIMIT 0").columns
        if missing := [name for name in SCOPE_COLUMNS if name not in map(str.lower, columns)]:
            raise TasteError(
                f"A scope selects user_id, level and item_id, and this lacks {', '.join(missing)}."
            )

    def discard(self, db: DuckDBPyConnection) -> None:
        db.execute(f"TRUNCATE {self.outputs[0]}")

    def after_failure(self, db: DuckDBPyConnection) -> list[str]:
        scripts.run(db, "pipeline/prune_scope", table=scripts.Sql(self.outputs[0]))
        return self.outputs


def number_items(job: Job) -> None:
    scripts.run(job.db, "pipeline/own_items")
