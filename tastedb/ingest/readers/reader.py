"""From a source to batches: open each file, recognise it, and select the common columns."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, cast, get_args

import duckdb

from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.zones import named_zone
from tastedb.ingest.readers import documents, headers, layouts, limits, values
from tastedb.ingest.readers.batch import FIELDS, Batch, DateOrder, Kind, Options, PassedOver
from tastedb.ingest.readers.delimited import Delimited
from tastedb.ingest.readers.files import File, files
from tastedb.ingest.readers.table import Table, UnrecognisedError, path_literal
from tastedb.ingest.readers.text import Text
from tastedb.warehouse import scripts

_DUCKDB_NOISE = r'^[\w ]+ Error: | in file "[^"]*"| Try auto-detecting.*'
_NOT_IN_A_CATALOGUE = ("user_id", "timezone", "time", "ms_played")
_PROSE = re.compile(r"(?i)(/(readme|licen[cs]e)(\.txt)?|\.(md|rst|rtf))$")


def read(
    db: duckdb.DuckDBPyConnection, source: Any, options: Options, scratch: Path
) -> Iterator[Batch | PassedOver]:
    """The rows of a path, a pandas or polars frame, an Arrow table or an ibis expression."""
    _check(options)
    scripts.run(db, "readers/macros")
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        reader = _Reader(db, options, Path(folder))
        if isinstance(source, str | os.PathLike):
            yield from reader.path(Path(source).expanduser())
        else:
            yield from reader.frame(source)


@contextmanager
def explained(source: str) -> Iterator[None]:
    """Report a failed scan as a fault of its source."""
    try:
        yield
    except (duckdb.OutOfMemoryException, duckdb.InterruptException):
        raise
    except duckdb.Error as error:
        # Later lines quote the row, which may hold an address.
        cause = re.sub(_DUCKDB_NOISE, "", str(error).partition("\n")[0]).strip()
        if "maximum_object_size" in cause:
            cause = f"a record is past the limit of {limits.JSON_RECORD_BYTES // limits.MIB} MiB"
        raise TasteError(f"{source}: cannot be read: {cause}") from error


@dataclass
class _Reader:
    db: duckdb.DuckDBPyConnection
    options: Options
    scratch: Path
    is_alone: bool = True  # not one of the files of a folder or archive, or a sheet
    has_export: bool = False
    has_result: bool = False
    refusals: list[UnrecognisedError] = field(default_factory=list)

    def frame(self, frame: Any) -> Iterator[Batch | PassedOver]:
        source = type(frame).__module__.partition(".")[0] + " table"
        if hasattr(frame, "to_pyarrow"):
            frame = frame.to_pyarrow()
        elif any(getattr(getattr(frame, "index", None), "names", [])):
            frame = frame.reset_index(allow_duplicates=True)
        try:
            self.db.register("read_frame", frame)
        except duckdb.Error as error:
            raise UsageError(
                f"cannot load this {type(frame).__name__}: "
                "give a path, a DataFrame, an Arrow table or an ibis table"
            ) from error
        try:
            table = self._typed(source, "read_frame")
            found = self._layouts(table)
            yield from self._export(table, found) if found else self._plain(table)
        finally:
            self.db.unregister("read_frame")

    def path(self, path: Path) -> Iterator[Batch | PassedOver]:
        # Plain tables come last: what they mean depends on whether an export is beside them.
        plain = []
        for file in _prefetched(files(path, self.scratch)):
            for source, opened in self._tables(file):
                self.is_alone = source == str(path)
                with self._noting_refusal(source):
                    table = opened()
                    if found := self._layouts(table):
                        yield from self._export(table, found)
                    else:
                        plain.append(table)
        for table in plain:
            with self._noting_refusal(table.source):
                yield from self._plain(table)
        if not self.has_result:
            if len(self.refusals) == 1:
                raise self.refusals[0]
            reasons = "".join(f"\n  {refusal}" for refusal in self.refusals[:5])
            raise TasteError(f"{path}: holds no plays or likes that tastedb can read{reasons}")
        yield from (PassedOver(refusal.source, refusal.reason) for refusal in self.refusals)

    @contextmanager
    def _noting_refusal(self, source: str) -> Iterator[None]:
        try:
            with explained(source):
                yield
        except UnrecognisedError as refusal:
            self.refusals.append(refusal)

    def _tables(self, file: File) -> Iterator[tuple[str, Callable[[], Table]]]:
        # Word processors use the same containers as spreadsheets.
        if file.content != "workbook" or re.search(r"(?i)\.(doc|ppt|msg|db|od[tp])$", file.source):
            yield file.source, partial(self._open, file)
            return
        from tastedb.ingest.readers.workbook import Sheet, sheets

        for source, cells in sheets(file, self.options.sheet):
            yield source, partial(Sheet, source, cells, self.options, self.scratch)

    def _open(self, file: File) -> Table:
        if file.content == "parquet":
            return self._typed(file.source, f"read_parquet({path_literal(file.path)})")
        if file.content != "text":
            raise UnrecognisedError(file.source, "it is not CSV, JSON, Parquet or a workbook")
        if not self.is_alone and _PROSE.search(file.source):
            raise UnrecognisedError(file.source, "it is a document")
        text = Text(file, self.options.encoding, self.scratch)
        if documents.START.match(text.head) or re.search(r"(?i)\.(nd)?jsonl?$", file.source):
            return documents.Document(self.db, text)
        return Delimited(text, self.options)

    def _typed(self, source: str, relation: str) -> Table:
        return Table(source, self.db.sql(f"FROM {relation}").columns, relation)

    def _layouts(self, table: Table) -> list[layouts.Layout]:
        return [] if self.options.map else layouts.recognise(table)

    def _export(self, table: Table, found: list[layouts.Layout]) -> Iterator[Batch | PassedOver]:
        self.has_export = True
        for layout in found:
            kind = self.options.kind or cast(Kind, layout.kind)
            if layout.kind == "nothing":
                self.has_result = True
                yield PassedOver(table.source, layout.because)
            elif kind != layout.kind and not self.is_alone:
                raise UnrecognisedError(table.source, f"it holds {layout.kind}, not {kind}")
            else:
                layout.prepare(table)
                select = partial(layout.query, table)
                mapping = layout.mapping(table)
                yield from self._batch(table, select, layout.format, kind, mapping, layout.zone)

    def _plain(self, table: Table) -> Iterator[Batch]:
        table.complete(self.options)
        mapping = headers.mapping(table, self.options)
        kind = headers.kind(table, mapping, self.options)
        is_history = kind == "listens" and mapping.keys() >= {"artist", "song", "time"}
        has_users = "user_id" in mapping and (kind == "users" or headers.is_music(mapping))
        if self.has_export and not (is_history or has_users):
            # Exports also list playlists, searches and purchases, which are not likes.
            raise UnrecognisedError(
                table.source, "it is not one of the export's lists of plays or likes"
            )
        if kind == "items":  # A catalogue's dates are release dates.
            mapping = {
                field: name for field, name in mapping.items() if field not in _NOT_IN_A_CATALOGUE
            }
        table.notes += headers.unread(table, mapping, kind, self.options)
        select = partial(headers.query, table, mapping)
        zone = "UTC" if re.search("(?i)utc|gmt", mapping.get("time", "")) else ""
        has_vague_time = "time" not in self.options.map and headers.has_vague_time(mapping)
        yield from self._batch(table, select, "table", kind, mapping, zone, has_vague_time)

    def _batch(
        self,
        table: Table,
        select: Callable[[], str],
        format: str,
        kind: Kind,
        mapping: Mapping[str, str],
        documented_zone: str,
        has_vague_time: bool = False,
    ) -> Iterator[Batch]:
        zone = documented_zone or named_zone(self.options.timezone or "UTC") or "UTC"
        with explained(table.source):
            conversion = self._convert(table, select, zone)
        if has_vague_time and conversion.has_only_small_times():
            raise UnrecognisedError(
                table.source,
                f"the column {mapping['time']!r} holds lengths or years, not times; name another "
                "with --map time=COLUMN, or none with --map time=",
            )
        notes = list(table.notes)
        if conversion.lacks_zone:
            why = ", as the source says" if documented_zone else "; --timezone changes that"
            notes.append(f"Times without a zone were read as {zone}{why}.")
        if conversion.date_order != self.options.date_order:
            notes.append(f"Dates were read as {conversion.date_order}; --date-order changes that.")
        columns = tuple(self.db.table("read_batch").columns)
        self.has_result = True
        yield Batch(table.source, format, kind, "read_batch", columns, mapping, tuple(notes))
        self.db.execute("DROP VIEW read_batch; DROP TABLE IF EXISTS temp.read_rows")

    def _convert(self, table: Table, select: Callable[[], str], zone: str) -> values.Conversion:
        try:
            conversion = values.Conversion(self.db, select(), zone, self.options.date_order)
            conversion.run(table.is_text)
        except values.UnreadableError as error:
            line = table.line_of(error.value)
            place = f"{table.source}, line {line}" if line else table.source
            raise TasteError(f"{place}: {error}") from error
        except duckdb.InvalidInputException:
            if not table.recover():
                raise
            return self._convert(table, select, zone)
        return conversion


def _prefetched(unpacked: Iterator[File]) -> Iterator[File]:
    """The next file is unpacked on another thread while this one is read."""
    with ThreadPoolExecutor(1) as pool:
        file = next(unpacked, None)
        while file:
            coming = pool.submit(next, unpacked, None)
            yield file
            file = coming.result()


def _check(options: Options) -> None:
    for name in options.map:
        if name not in FIELDS:
            raise UsageError(f"{name!r} is not a field; the fields are {', '.join(FIELDS)}")
    for value, allowed in ((options.kind, Kind), (options.date_order, DateOrder)):
        if value not in (None, *get_args(allowed)):
            raise UsageError(f"{value!r} is not one of {', '.join(get_args(allowed))}")
    if options.separator not in (None, "tab", "\\t") and len(options.separator or "") != 1:
        raise UsageError(f"the separator must be one character, not {options.separator!r}")
    try:
        "".encode(options.encoding or "utf-8")
    except LookupError:
        raise UsageError(f"{options.encoding!r} is not an encoding") from None
    if not named_zone(options.timezone or "UTC"):
        raise UsageError(f"{options.timezone!r} is not a time zone such as Europe/Rome")
