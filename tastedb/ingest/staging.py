"""Copies batches into the tables of create_staging.sql."""

from collections.abc import Iterable
from datetime import datetime

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.levels import FINEST_FIRST
from tastedb.ingest.readers.batch import ATTRIBUTE, Batch, Options
from tastedb.ingest.sources import path_of
from tastedb.warehouse.quoting import identifier, literal, rows
from tastedb.warehouse.scripts import Sql, run, scalar

DEFAULT_USER = "me"
USER = ("user_id", "timezone")
MUSIC = (
    *("artist_id", "artist", "album_id", "album", "album_artist"),
    *("song_id", "song", "item_id", "item", "genre", "set_aside"),
)
PLAY = ("time", "has_time_of_day", "ms_played", "is_skipped", "is_private", "weight", "former_time")
COLUMNS_OF = {
    "likes": (*USER, *MUSIC, "time", "weight", "is_liked"),
    "listens": (*USER, *MUSIC, *PLAY),
    "items": MUSIC,
    "users": (*USER, "set_aside"),
}


class Staging:
    def __init__(self, db: DuckDBPyConnection, options: Options, loaded_at: datetime) -> None:
        self.db, self.options = db, options
        self.file_id: int = scalar(db, "SELECT last_file_id FROM tastedb_raw.meta")
        run(db, "ingest/create_staging", loaded_at=loaded_at)
        self.types: dict[str, str] = {}
        for view in "spelled_users", "spelled_music", "staged_rows":
            self.types |= _types(db, view)

    def add(self, batch: Batch) -> tuple[int, list[str]]:
        """Stage a batch. Gives its number of rows, and what was assumed about its users."""
        self.file_id += 1
        columns = [column for column in COLUMNS_OF[batch.kind] if column in batch.columns]
        count = self._copy(batch, columns)
        given_user, notes = self._owner(batch, count)
        levels = [level for level in FINEST_FIRST if {level, f"{level}_id"} & {*columns}]
        path = path_of(batch.source) if batch.is_file else None
        file = self.file_id, batch.source, batch.format, batch.kind, count, path, batch.is_rating
        shape = "artist" in levels, levels[0] if levels else None
        self.db.execute(f"INSERT INTO staged_files {rows([(*file, *shape, given_user)])}")
        return count, notes

    def _copy(self, batch: Batch, columns: list[str]) -> int:
        attributes = attributes_of(batch)
        of_user = [column for column in columns if column in USER] + [*attributes.values()]
        of_music = [column for column in columns if column in MUSIC]
        of_row = {column: f"source.{column}" for column in columns if column not in USER + MUSIC}
        relation, is_numbered = batch.relation, "row_number" in batch.columns
        # The order of rows decides between a yes and a no, and between tags that tie.
        if not is_numbered and (batch.kind == "items" or "is_liked" in of_row):
            relation = f"(SELECT *, row_number() OVER () AS row_number FROM {relation})"
            is_numbered = True
        if has_counts := batch.kind == "listens" and "weight" in of_row:
            of_row["weight"] = "coalesce(source.weight, 1)"
        if is_numbered and ("is_liked" in of_row or has_counts):
            of_row["row_number"] = "source.row_number"
        has_votes = batch.kind == "items" and "weight" in batch.columns
        run(
            self.db,
            "ingest/distinct_values",
            batch=Sql(relation),
            first_row=Sql("min(row_number)" if is_numbered else "NULL"),
            votes=Sql("sum(coalesce(weight, 1))" if has_votes else "NULL"),
            user_columns=_listed(map(identifier, of_user)),
            music_columns=_listed(of_music),
        )
        user_texts = self._texts(batch, "batch_users", of_user)
        if attributes:
            pairs = (f"({literal(name)}, {user_texts.pop(c)})" for name, c in attributes.items())
            user_texts["attributes"] = f"[{_listed(pairs)}]"
        music_texts = self._texts(batch, "batch_music", of_music)
        if has_votes:
            music_texts["votes"] = "votes"
        [(count,)] = run(
            self.db,
            "ingest/stage_batch",
            batch=Sql(relation),
            file_id=self.file_id,
            user_offset=scalar(self.db, "SELECT count(*) FROM user_values"),
            music_offset=scalar(self.db, "SELECT count(*) FROM music_values"),
            same_user=self._match("batch_users", of_user),
            same_music=self._match("batch_music", of_music),
            row_columns=self._add_columns("row_values", of_row),
            user_texts=self._add_columns("user_values", user_texts),
            music_texts=self._add_columns("music_values", music_texts),
        )
        return int(count)

    def _add_columns(self, table: str, expressions: dict[str, str]) -> Sql:
        """Give a staging table these columns, and list them for its INSERT."""
        for column in expressions.keys() - _types(self.db, table).keys():
            self.db.execute(f"ALTER TABLE {table} ADD COLUMN {column} {self.types[column]}")
        return _listed(f"{expression} AS {column}" for column, expression in expressions.items())

    def _texts(self, batch: Batch, distinct: str, columns: list[str]) -> dict[str, str]:
        types = _types(self.db, distinct)
        return {column: self._as_text(batch, distinct, column, types[column]) for column in columns}

    def _as_text(self, batch: Batch, distinct: str, column: str, sql_type: str) -> str:
        """Whole numbers become floats in a data frame once one is missing, so 7.0 may be 7."""
        name = identifier(column)
        if sql_type.endswith(("INT", "INTEGER")):
            return f"{name}::VARCHAR"
        text = f"{'first_tag' if column == 'genre' else 'trimmed'}({name}::VARCHAR)"
        are_floats, is_attribute = sql_type in ("FLOAT", "DOUBLE"), column.startswith(ATTRIBUTE)
        if is_attribute or column.endswith("_id"):
            [(look_like_floats, rounded)] = run(
                self.db,
                "ingest/check_numbers",
                distinct=Sql(distinct),
                column=Sql(name),
                exact_below=2**24 if sql_type == "FLOAT" else 2**53,
            )
            if rounded and not is_attribute:
                raise TasteError(
                    f"{batch.source}: the {column} {rounded} was saved as a floating-point number, "
                    "so it may be rounded and stand for several. Save the ids as text."
                )
            are_floats = are_floats or look_like_floats
        return rf"nullif(regexp_replace({text}, '[.,]0+$', ''), 'nan')" if are_floats else text

    def _match(self, distinct: str, columns: list[str]) -> Sql:
        """Where the distinct values have distinct hashes, comparing those is exact, and faster."""
        names = [identifier(column) for column in columns]
        if len(names) > 1:
            ours, theirs = (
                f"hash({_listed(f'{table}.{name}' for name in names)})"
                for table in (distinct, "source")
            )
            if scalar(self.db, f"SELECT count(DISTINCT {ours}) = count(*) FROM {distinct}"):
                return Sql(f"{ours} = {theirs}")
        matches = (f"source.{name} IS NOT DISTINCT FROM {distinct}.{name}" for name in names)
        return Sql(" AND ".join(matches) or "true")

    def _owner(self, batch: Batch, row_count: int) -> tuple[str | None, list[str]]:
        """The user to whom all the batch's rows go, if any, and a note on that choice."""
        user = self.options.user
        if batch.kind == "items":
            return None, []
        if "user_id" not in batch.columns and not user:
            if self.options.require_user and row_count:
                raise TasteError(
                    f"{batch.source}: it does not say whose rows these are. Give --user, or "
                    "--user-from-folder with a folder for each person."
                )
            note = f"No user is named, so the rows are for {DEFAULT_USER!r}; --user names another."
            return DEFAULT_USER, [note] if row_count else []
        count = "SELECT count(DISTINCT nfc_normalize(trimmed(user_id::VARCHAR))) FROM batch_users"
        if user and "user_id" in batch.columns and scalar(self.db, count) > 1:
            return None, ["The rows name several users, who keep their ids in spite of --user."]
        return user, []


def attributes_of(batch: Batch) -> dict[str, str]:
    """Each attribute's name, and its column in the batch."""
    found = {c.removeprefix(ATTRIBUTE): c for c in batch.columns if c.startswith(ATTRIBUTE)}
    for name in found:
        if name.lower() in USER:
            raise UsageError(f"An attribute cannot be called {name!r}: `users` has that column.")
    return found if batch.kind != "items" else {}


def _types(db: DuckDBPyConnection, table: str) -> dict[str, str]:
    relation = db.table(table)
    return dict(zip(relation.columns, map(str, relation.types), strict=True))


def _listed(expressions: Iterable[str]) -> Sql:
    return Sql(", ".join(expressions))
