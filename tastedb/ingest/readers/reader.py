"""From sources to batches: open each file, recognise it, and select the common columns."""

import os
import re
import tempfile
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, cast, get_args

import duckdb

from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.zones import named_zone
from tastedb.ingest.readers import headers, layouts, own_tables, time_columns
from tastedb.ingest.readers.batch import FIELDS, Batch, DateOrder, Kind, Options, PassedOver
from tastedb.ingest.readers.files import File, files, printable
from tastedb.ingest.readers.layouts import Layout
from tastedb.ingest.readers.opening import HtmlHistoryError, explained, frame_as_table, tables_in
from tastedb.ingest.readers.selection import Selection
from tastedb.ingest.readers.table import Table, UnrecognisedError
from tastedb.ingest.readers.values import Conversion
from tastedb.pipeline.executors import Threads
from tastedb.warehouse import scripts

Results = Iterator[Batch | PassedOver]


def read(db: duckdb.DuckDBPyConnection, source: Any, options: Options, scratch: Path) -> Results:
    """The rows of a path, a pandas or polars frame, an Arrow table or stream, or an ibis table."""
    return read_all(db, [source], options, scratch)


def read_all(
    db: duckdb.DuckDBPyConnection, sources: Sequence[Any], options: Options, scratch: Path
) -> Results:
    """The rows of several sources, of which one may supply the names that another lacks."""
    _check(options)
    scripts.run(db, "readers/macros")
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        lookups: list[tuple[Table, Layout]] = []
        readers = [_Reader(db, source, options, Path(folder), lookups) for source in sources]
        for reader in readers:
            yield from reader.exports()
        joined: set[Table] = set()
        for reader in readers:
            yield from reader.exports_with_lookups(joined)
        # These come last, since what they mean depends on whether an export is beside them.
        for reader in readers:
            yield from reader.own_tables(joined)


@dataclass
class _Reader:
    """Reads one source, in three passes."""

    db: duckdb.DuckDBPyConnection
    source: Any
    options: Options
    scratch: Path
    lookups: list[tuple[Table, Layout]]  # those of all the sources
    name: str = ""  # A table with this name is alone: not in a folder, archive or workbook.
    has_export: bool = False
    has_result: bool = False
    formats: set[tuple[str, str]] = field(default_factory=set)  # those read, with their kinds
    awaiting_lookups: list[tuple[Table, list[Layout]]] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)  # those of no service
    refusals: list[UnrecognisedError] = field(default_factory=list)

    def exports(self) -> Results:
        if not isinstance(self.source, str | os.PathLike):
            return
        path = Path(self.source).expanduser()
        self.name = printable(path)
        for file in _prefetched(files(path, self.scratch)):
            is_alone = file.source == self.name
            for source, opened in tables_in(self.db, file, self.options, self.scratch, is_alone):
                with self._noting_refusal(source):
                    yield from self._sort(opened())

    def exports_with_lookups(self, joined: set[Table]) -> Results:
        for table, found in self.awaiting_lookups:
            with self._noting_refusal(table.source):
                yield from self._export(table, found, joined)

    def own_tables(self, joined: set[Table]) -> Results:
        if self.name:
            yield from self._own_tables(joined)
            return
        with frame_as_table(self.db, self.source) as table:
            self.name = table.source
            with self._noting_refusal(table.source):
                yield from self._sort(table)
            yield from self.exports_with_lookups(joined)
            yield from self._own_tables(joined)

    def _sort(self, table: Table) -> Results:
        """Read an export now, and keep any other table for a later pass."""
        is_plain = self.options.map or self.options.every_column
        found = [] if is_plain else layouts.recognise(table)
        self.lookups += [(table, rule) for rule in layouts.lookups_in(table) if not is_plain]
        self.has_export |= bool(found)
        if not found:
            self.tables.append(table)
        elif any(layout.joins_lookup for layout in found):
            self.awaiting_lookups.append((table, found))
        else:
            yield from self._export(table, found, set())

    def _export(self, table: Table, found: list[Layout], joined: set[Table]) -> Results:
        for layout in found:
            kind = self.options.kind or cast(Kind, layout.kind)
            if layout.kind == "nothing":
                self.has_result = True
                yield PassedOver(table.source, layout.because)
            elif kind != layout.kind and table.source != self.name:
                raise UnrecognisedError(table.source, f"it holds {layout.kind}, not {kind}")
            else:
                if layout.joins_lookup:
                    joined.update(self._fill_lookup(table, layout))
                yield from self._batch(table, layout.selection(table, kind, found))

    def _fill_lookup(self, table: Table, layout: Layout) -> list[Table]:
        suppliers = [(other, rule) for other, rule in self.lookups if rule.format == layout.format]
        if layout.needs and not suppliers:
            raise UnrecognisedError(table.source, layout.needs, must_load=True)
        layouts.create_lookup(self.db, layout.format)
        for other, rule in suppliers:
            with explained(other.source):
                other.retried(partial(self._add_to_lookup, other, rule))
        return [other for other, _ in suppliers]

    def _add_to_lookup(self, table: Table, rule: Layout) -> None:
        self.db.execute(f"INSERT INTO lookup BY NAME {rule.query(table)}")

    def _own_tables(self, joined: set[Table]) -> Results:
        for table in self.tables:
            if table in joined:
                self.has_result = True
                yield PassedOver(table.source, "it only names the music of the export's plays")
                continue
            with self._noting_refusal(table.source):
                yield from self._own_table(table)
        self._account_for_refusals()
        yield from (PassedOver(refusal.source, refusal.reason) for refusal in self.refusals)

    def _own_table(self, table: Table) -> Iterator[Batch]:
        table.complete(self.options)
        fields = headers.possible_fields(table.names, self.options)
        # Exports also list playlists, searches and purchases, which are not likes.
        not_ours = UnrecognisedError(
            table.source, "it is not one of the export's lists of plays or likes"
        )
        if self.has_export and "user_id" not in fields and not self._is_wanted(fields):
            raise not_ours
        if self._is_wanted(fields):
            table.check_encoding()
        choose = partial(time_columns.fullest, self.db, table, self.options, self._zone)
        selection = own_tables.select(table, self.options, choose)
        fields = {*selection.mapping} - ({"time"} if selection.kind != "listens" else set())
        if self.has_export and selection.kind != "users" and not self._is_wanted(fields):
            raise not_ours
        yield from self._batch(table, selection)

    def _is_wanted(self, fields: set[str]) -> bool:
        """Whether a table with these fields is one of music, which the user means to load."""
        has_users = "user_id" in fields
        if self.options.kind == "users":
            return has_users
        if self.has_export:
            is_history = fields >= {"artist", "song", "time"}
            return is_history or (has_users and headers.is_music(fields))
        return headers.is_music(fields) or "item_id" in fields or (has_users and "item" in fields)

    def _account_for_refusals(self) -> None:
        """A folder may hold other things, but a table of music in it has to be read."""
        refused = {refusal.source for refusal in self.refusals}
        shapes = {_shape(table) for table in self.tables if table.source not in refused}
        shapes = {(suffix, width) for suffix, width in shapes if width > 1}
        # A part of a split file, or one in another language, is as wide as its neighbours.
        alike = {t.source for t in self.tables if not t.has_header and _shape(t) in shapes}
        failed = [refusal for refusal in self.refusals if self._is_failure(refusal, alike)]
        if not self.has_result and not failed:
            failed = self.refusals
        if len(failed) == 1:
            raise failed[0]
        if failed or not self.has_result:
            problem = "holds no plays or likes that tastedb can read"
            if self.has_result:
                problem = f"{len(failed)} of its tables cannot be read"
            reasons = "".join(f"\n  {refusal}" for refusal in failed[:5])
            raise TasteError(f"{self.name}: {problem}{reasons}")

    def _is_failure(self, refusal: UnrecognisedError, alike: Container[str]) -> bool:
        if isinstance(refusal, HtmlHistoryError):
            is_wanted = self.options.kind in (None, "listens")
            return is_wanted and ("youtube_music", "listens") not in self.formats
        if refusal.must_load or (refusal.source in alike and not self.has_export):
            return True
        fields = headers.possible_fields(refusal.names, self.options)
        return bool(refusal.names) and self._is_wanted(fields)

    @contextmanager
    def _noting_refusal(self, source: str) -> Iterator[None]:
        try:
            with explained(source):
                yield
        except UnrecognisedError as refusal:
            self.refusals.append(refusal)

    @property
    def _zone(self) -> str:
        return named_zone(self.options.timezone or "UTC") or "UTC"

    def _batch(self, table: Table, selection: Selection) -> Iterator[Batch]:
        table.check_encoding()
        zone = selection.zone or self._zone
        conversion = Conversion(self.db, table, zone, self.options.date_order)
        conversion.run(selection.query)
        if selection.has_vague_time and conversion.has_only_small_times():
            time = selection.mapping["time"]
            raise UnrecognisedError(
                table.source,
                f"the column {time!r} holds lengths or years, not times; "
                "name another with --map time=COLUMN, or none with --map time=",
                names=table.unread([time]),
            )
        notes = list(table.notes)
        if conversion.lacks_zone:
            why = ", as the source says" if selection.zone else "; --timezone changes that"
            notes.append(f"Times without a zone were read as {zone}{why}.")
        if conversion.date_order != self.options.date_order:
            notes.append(f"Dates were read as {conversion.date_order}; --date-order changes that.")
        self.has_result = True
        self.formats.add((selection.format, selection.kind))
        unread = (re.sub(r"\.0\b", "", name) for name in table.unread(selection.read))
        yield Batch(
            table.source,
            selection.format,
            selection.kind,
            relation="read_batch",
            columns=tuple(self.db.table("read_batch").columns),
            mapping=selection.mapping,
            notes=tuple(notes),
            unread=tuple(dict.fromkeys(unread)),
            is_file=isinstance(self.source, str | os.PathLike),
            is_rating=selection.is_rating,
            cells=selection.cells,
        )
        scripts.run(self.db, "readers/drop_batch")


def _shape(table: Table) -> tuple[str, int]:
    return Path(table.source).suffix, len(table.names)


def _prefetched(unpacked: Iterator[File]) -> Iterator[File]:
    """The next file is unpacked on another thread while this one is read."""
    with Threads(1).pool() as pool:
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
    if options.separator not in (None, "tab", "\\t", "space") and len(options.separator or "") != 1:
        raise UsageError(f"the separator must be one character, not {options.separator!r}")
    try:
        "".encode(options.encoding or "utf-8")
    except LookupError:
        raise UsageError(f"{options.encoding!r} is not an encoding") from None
    if not named_zone(options.timezone or "UTC"):
        raise UsageError(f"{options.timezone!r} is not a time zone such as Europe/Rome")
