"""Copies batches into the tables of create_staging.sql."""

from collections.abc import Iterable
from datetime import datetime

from duckdb import DuckDBPyConnection

from tastedb.domain.levels import FINEST_FIRST
from tastedb.ingest.readers.batch import Batch
from tastedb.warehouse.quoting import rows
from tastedb.warehouse.scripts import Sql, run, scalar

DEFAULT_USER = "me"
USER = ("user_id", "timezone")
MUSIC = (
    *("artist_id", "artist", "album_id", "album", "album_artist"),
    *("song_id", "song", "item_id", "item", "genre", "set_aside"),
)
PLAY = {
    "time": "TIMESTAMP",
    "has_time_of_day": "BOOLEAN",
    "ms_played": "BIGINT",
    "is_skipped": "BOOLEAN",
    "is_private": "BOOLEAN",
}
COLUMNS_OF = {
    "likes": (*USER, *MUSIC, "time"),
    "listens": (*USER, *MUSIC, *PLAY),
    "items": MUSIC,
    "users": (*USER, "set_aside"),
}


class Staging:
    def __init__(self, db: DuckDBPyConnection, user: str | None, loaded_at: datetime) -> None:
        self.db, self.user = db, user
        self.file_id: int = scalar(db, "SELECT last_file_id FROM tastedb_raw.meta")
        run(db, "ingest/create_staging", loaded_at=loaded_at)

    def add(self, batch: Batch) -> tuple[int, list[str]]:
        """Stage a batch. Gives its number of rows, and what was assumed about its users."""
        self.file_id += 1
        columns = [column for column in COLUMNS_OF[batch.kind] if column in batch.columns]
        of_user = self._add_columns("user_values", [c for c in columns if c in USER])
        of_music = self._add_columns("music_values", [c for c in columns if c in MUSIC])
        of_row = self._add_columns("row_values", [c for c in columns if c in PLAY])
        run(
            self.db,
            "ingest/distinct_values",
            batch=Sql(batch.relation),
            first_row=Sql("min(row_number)" if "row_number" in batch.columns else "NULL"),
            user_columns=_listed(of_user),
            music_columns=_listed(of_music),
        )
        [(count,)] = run(
            self.db,
            "ingest/stage_batch",
            batch=Sql(batch.relation),
            file_id=self.file_id,
            row_columns=_listed(f"source.{column}" for column in of_row),
            user_offset=scalar(self.db, "SELECT count(*) FROM user_values"),
            music_offset=scalar(self.db, "SELECT count(*) FROM music_values"),
            same_user=self._match("batch_users", of_user),
            same_music=self._match("batch_music", of_music),
            user_texts=self._texts("batch_users", of_user),
            music_texts=self._texts("batch_music", of_music),
        )
        given_user, notes = self._owner(batch)
        levels = [level for level in FINEST_FIRST if {level, f"{level}_id"} & {*columns}]
        file = self.file_id, batch.source, batch.format, batch.kind, count
        shape = "artist" in levels, levels[0] if levels else None
        self.db.execute(f"INSERT INTO staged_files {rows([(*file, *shape, given_user)])}")
        return count, notes if count else []

    def _add_columns(self, table: str, columns: list[str]) -> list[str]:
        for column in columns:
            sql_type = PLAY.get(column, "VARCHAR")
            self.db.execute(f"ALTER TABLE {table} ADD COLUMN IF NOT EXISTS {column} {sql_type}")
        return columns

    def _texts(self, distinct: str, columns: list[str]) -> Sql:
        table = self.db.table(distinct)
        types = dict(zip(table.columns, table.types, strict=True))
        return _listed(f"{_as_text(name, types[name].id)} AS {name}" for name in columns)

    def _match(self, distinct: str, columns: list[str]) -> Sql:
        """Where the distinct values have distinct hashes, comparing those is exact, and faster."""
        if len(columns) > 1:
            ours, theirs = (
                f"hash({_listed(f'{table}.{column}' for column in columns)})"
                for table in (distinct, "source")
            )
            if scalar(self.db, f"SELECT count(DISTINCT {ours}) = count(*) FROM {distinct}"):
                return Sql(f"{ours} = {theirs}")
        matches = (f"source.{name} IS NOT DISTINCT FROM {distinct}.{name}" for name in columns)
        return Sql(" AND ".join(matches) or "true")

    def _owner(self, batch: Batch) -> tuple[str | None, list[str]]:
        """The user to whom all the batch's rows go, if any, and a note on that choice."""
        if batch.kind == "items":
            return None, []
        if "user_id" not in batch.columns:
            note = f"No user is named, so the rows are for {DEFAULT_USER!r}; --user names another."
            return (self.user, []) if self.user else (DEFAULT_USER, [note])
        count = "SELECT count(DISTINCT trimmed(user_id::VARCHAR)) FROM batch_users"
        if self.user and scalar(self.db, count) > 1:
            return None, ["The rows name several users, who keep their ids in spite of --user."]
        return self.user, []


def _listed(expressions: Iterable[str]) -> Sql:
    return Sql(", ".join(expressions))


def _as_text(column: str, sql_type: str) -> str:
    if sql_type.endswith(("int", "integer")):
        return column
    if sql_type in ("float", "double"):
        # A data frame holds whole numbers as floats once one is missing: 7.0 is the id 7.
        return f"nullif(regexp_replace({column}::VARCHAR, '\\.0$', ''), 'nan')"
    return f"{'first_tag' if column == 'genre' else 'trimmed'}({column}::VARCHAR)"
