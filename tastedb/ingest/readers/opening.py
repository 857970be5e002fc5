"""Opens a file or a data frame as tables, by its content."""

import re
from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest.readers import documents, limits
from tastedb.ingest.readers.batch import Options
from tastedb.ingest.readers.delimited import Delimited
from tastedb.ingest.readers.files import File
from tastedb.ingest.readers.table import Table, UnrecognisedError, path_literal
from tastedb.ingest.readers.text import Text
from tastedb.ingest.readers.workbook import Sheet, sheets

_DUCKDB_NOISE = r'^[\w ]+ Error: | in file "[^"]*"| Try auto-detecting.*'
_PROSE = re.compile(r"(?i)(/(readme|licen[cs]e|copying)(\.txt)?|\.(md|rst|rtf))$")
# Word processors use the same containers as spreadsheets.
_NO_WORKBOOK = re.compile(r"(?i)\.(doc|ppt|msg|db|od[tp])$")
# Not the shadow files of macOS (._plays.csv) or the lock files of Excel (~$plays.xlsx).
_NAMED_AS_A_TABLE = re.compile(r"(?i)/(?![.~])[^/]*\.([ct]sv|(nd)?jsonl?|parquet|xlsx)$")


class HtmlHistoryError(UnrecognisedError):
    """YouTube's history as Takeout sends it unless it is asked for JSON."""


@contextmanager
def explained(source: str) -> Iterator[None]:
    """Report a failed scan as a fault of its source."""
    try:
        yield
    except duckdb.OutOfMemoryException, duckdb.InterruptException:
        raise
    except duckdb.Error as error:
        # Later lines quote the row, which may hold an address.
        cause = re.sub(_DUCKDB_NOISE, "", str(error).partition("\n")[0]).strip()
        if "maximum_object_size" in cause:
            cause = f"a record is past the limit of {limits.JSON_RECORD_BYTES // limits.MIB} MiB"
        raise TasteError(f"{source}: cannot be read: {cause}") from error


def tables_in(
    db: duckdb.DuckDBPyConnection, file: File, options: Options, scratch: Path, is_alone: bool
) -> Iterator[tuple[str, Callable[[], Table]]]:
    """Each table's source, and a function that opens it or refuses it."""
    if file.content == "workbook" and not _NO_WORKBOOK.search(file.source):
        for source, path in sheets(file, options.sheet, scratch):
            yield source, partial(Sheet, source, path, options, scratch)
    else:
        yield file.source, partial(_open, db, file, options, scratch, is_alone)


@contextmanager
def frame_as_table(db: duckdb.DuckDBPyConnection, frame: Any) -> Iterator[Table]:
    source = type(frame).__module__.partition(".")[0] + " table"
    if hasattr(frame, "to_pyarrow"):
        frame = frame.to_pyarrow()
    elif any(getattr(getattr(frame, "index", None), "names", [])):
        frame = frame.reset_index(allow_duplicates=True)
    try:
        db.register("read_frame", frame)
    except duckdb.Error as error:
        raise UsageError(
            f"cannot load this {type(frame).__name__}: "
            "give a path, a DataFrame, an Arrow table or stream, or an ibis table"
        ) from error
    try:
        if isinstance(frame, Sized):
            yield _typed(db, source, "read_frame")
        else:  # A stream gives its rows once, and they are scanned several times.
            with explained(source):
                db.execute("CREATE OR REPLACE TEMP TABLE read_stream AS FROM read_frame")
            yield _typed(db, source, "read_stream")
            db.execute("DROP TABLE read_stream")
    finally:
        db.unregister("read_frame")


def _open(
    db: duckdb.DuckDBPyConnection, file: File, options: Options, scratch: Path, is_alone: bool
) -> Table:
    if file.content == "parquet":
        return _typed(db, file.source, f"read_parquet({path_literal(file.path)})")
    if file.content == "html" and _is_youtube_history(file.path):
        raise HtmlHistoryError(
            file.source,
            "it is YouTube's history as HTML, whose times are worded by language and region",
            "; export it again from Google Takeout, with JSON for history under Multiple formats",
            must_load=True,
        )
    if file.content != "text":
        reason = "it is not CSV, JSON, Parquet or a workbook"
        must_load = bool(_NAMED_AS_A_TABLE.search(file.source))
        raise UnrecognisedError(file.source, reason, must_load=must_load)
    if not is_alone and _PROSE.search(file.source):
        raise UnrecognisedError(file.source, "it is a document")
    text = Text(file, options.encoding, scratch, is_alone)
    if is_alone:
        text.check()
    if documents.START.match(text.head) or re.search(r"(?i)\.(nd)?jsonl?$", file.source):
        return documents.Document(db, text)
    return Delimited(text, options)


def _typed(db: duckdb.DuckDBPyConnection, source: str, relation: str) -> Table:
    return Table(source, db.sql(f"FROM {relation}").columns, relation)


def _is_youtube_history(page: Path) -> bool:
    with page.open("rb") as stream:
        start = stream.read(limits.MIB)
    return b'mdl-typography--title">YouTube' in start and b"youtube.com/watch?v=" in start
