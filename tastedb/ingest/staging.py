"""Copies batches into the tables of staging.sql."""

from duckdb import DuckDBPyConnection

from tastedb.facts.script import scalar
from tastedb.ingest.readers.batch import Batch
from tastedb.ingest.script import insert, run

DEFAULT_USER = "me"
FINEST_FIRST = ("song", "item", "album", "artist")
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
    def __init__(self, db: DuckDBPyConnection, user: str | None) -> None:
        self.db, self.user = db, user
        self.file_id: int = scalar(db, "SELECT last_file_id FROM tastedb_raw.meta")
        self.last_ref = {"user": 0, "music": 0}
        run(db, "staging")

    def add(self, batch: Batch) -> tuple[int, list[str]]:
        """Stage a batch. Gives its number of rows, and what was assumed about its users."""
        self.file_id += 1
        columns = [column for column in COLUMNS_OF[batch.kind] if column in batch.columns]
        user, same_user = self._number(batch, "user", [c for c in columns if c in USER])
        music, same_music = self._number(batch, "music", [c for c in columns if c in MUSIC])
        self._widen("row_values", of_play := [column for column in columns if column in PLAY])
        carried = "".join(f", source.{column}" for column in of_play)
        # DuckDB takes a data frame for one row, and would build its hash tables from it.
        self.db.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")
        rows = scalar(
            self.db,
            f"INSERT INTO row_values BY NAME SELECT {user}, {music}{carried}"
            f" FROM {batch.relation} AS source {same_user} {same_music}",
        )
        self.db.execute("RESET disabled_optimizers")
        given_user, notes = self._owner(batch)
        self.db.execute("DROP TABLE batch_user; DROP TABLE batch_music")
        levels = [level for level in FINEST_FIRST if {level, f"{level}_id"} & {*columns}]
        file = self.file_id, batch.source, batch.format, batch.kind, rows
        shape = "artist" in levels, levels[0] if levels else None
        insert(self.db, "staged_files", [(*file, *shape, given_user)])
        return rows, notes if rows else []

    def _number(self, batch: Batch, what: str, columns: list[str]) -> tuple[str, str]:
        """Number the distinct values of `columns`. Gives a row's number, and its join."""
        distinct = f"batch_{what}"
        ref = f"{self.last_ref[what] + 1} + {distinct}.rowid AS {what}_ref"
        first_row = "min(row_number)" if "row_number" in batch.columns else "NULL"
        self.last_ref[what] += scalar(
            self.db,
            f"CREATE OR REPLACE TEMP TABLE {distinct} AS"
            f" SELECT count(*) AS row_count, {first_row} AS first_row, {', '.join(columns)}"
            f" FROM {batch.relation} GROUP BY ALL HAVING row_count > 0",
        )
        types = self.db.table(distinct).select(*columns).types if columns else []
        texts = [
            f"{_as_text(name, kind.id)} AS {name}"
            for name, kind in zip(columns, types, strict=True)
        ]
        self._widen(f"{what}_values", columns)
        self.db.execute(
            f"INSERT INTO {what}_values BY NAME SELECT {self.file_id} AS file_id,"
            f" {ref}, row_count, first_row, {', '.join(texts)} FROM {distinct}"
        )
        return ref, f"JOIN {distinct} ON {self._match(distinct, columns)}"

    def _widen(self, table: str, columns: list[str]) -> None:
        for column in columns:
            sql_type = PLAY.get(column, "VARCHAR")
            self.db.execute(f"ALTER TABLE {table} ADD COLUMN IF NOT EXISTS {column} {sql_type}")

    def _match(self, distinct: str, columns: list[str]) -> str:
        """Where the distinct values have distinct hashes, comparing those is exact, and faster."""
        if len(columns) > 1:
            ours, theirs = (
                f"hash({', '.join(f'{table}.{column}' for column in columns)})"
                for table in (distinct, "source")
            )
            if scalar(self.db, f"SELECT count(DISTINCT {ours}) = count(*) FROM {distinct}"):
                return f"{ours} = {theirs}"
        matches = (f"source.{name} IS NOT DISTINCT FROM {distinct}.{name}" for name in columns)
        return " AND ".join(matches) or "true"

    def _owner(self, batch: Batch) -> tuple[str | None, list[str]]:
        """The user to whom all the batch's rows go, if any, and a note on that choice."""
        if batch.kind == "items":
            return None, []
        if "user_id" not in batch.columns:
            note = f"No user is named, so the rows are for {DEFAULT_USER!r}; --user names another."
            return (self.user, []) if self.user else (DEFAULT_USER, [note])
        count = "SELECT count(DISTINCT trimmed(user_id::VARCHAR)) FROM batch_user"
        if self.user and scalar(self.db, count) > 1:
            return None, ["The rows name several users, who keep their ids in spite of --user."]
        return self.user, []


def _as_text(column: str, sql_type: str) -> str:
    if sql_type.endswith(("int", "integer")):
        return column
    if sql_type in ("float", "double"):
        # A data frame holds whole numbers as floats once one is missing: 7.0 is the id 7.
        return f"nullif(regexp_replace({column}::VARCHAR, '\\.0$', ''), 'nan')"
    return f"{'first_tag' if column == 'genre' else 'trimmed'}({column}::VARCHAR)"
