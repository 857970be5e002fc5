"""Writes `main` as a folder of files, which takes the place of the earlier export whole.

A manifest in the folder lists the export's files. No other file is ever deleted.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.words import counted
from tastedb.warehouse.files import confine, exchange, inherit_access, replacing, sync
from tastedb.warehouse.quoting import identifier, literal
from tastedb.warehouse.scratch import locked
from tastedb.warehouse.spreadsheet import as_text_cells
from tastedb.warehouse.store import DiskError, Store

MANIFEST = ".tastedb-export.json"
FORMATS = {"parquet": "FORMAT parquet, COMPRESSION zstd", "csv": "FORMAT csv, HEADER"}


@dataclass
class Exported:
    folder: Path
    rows: dict[str, int] = field(default_factory=dict)
    """For each table written."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Each view that cannot be read, and why."""
    behind: list[str] = field(default_factory=list)
    """The families of results that were due a refresh."""

    def summary(self) -> list[str]:
        sentences = [
            f"Exported {counted(sum(self.rows.values()), 'row')} to {self.folder}, "
            f"in {counted(len(self.rows), 'file')}.",
            *(f"{view} was left out: {reason}" for view, reason in self.left_out.items()),
        ]
        if self.behind:
            sentences.append(f"Behind the facts until the next refresh: {', '.join(self.behind)}.")
        return sentences


def export(store: Store, folder: Path, file_format: str, tables: Sequence[str] = ()) -> Exported:
    check_destination(store, folder, file_format)
    try:
        with store.read() as db:
            names = _file_names(db, tables, file_format)
        folder.parent.mkdir(parents=True, exist_ok=True)
        # The snapshot is taken under the lock, so that an older one never replaces a newer.
        with locked(folder.parent), store.read() as db, _staged(folder) as staging:
            if taken := _added_by_user(folder).intersection(names.values()):
                raise TasteError(f"{folder / min(taken)} is not from an export. Move it away.")
            (staging / MANIFEST).write_text(json.dumps({"files": list(names.values())}), "utf-8")
            exported = _write(db, names, staging, file_format, Exported(folder))
            with suppress(OSError):  # whoever may only read the warehouse may still export it
                register_exports(store, [*known_exports(store), folder])
            _swap_in(store, staging, folder)
    except (OSError, duckdb.OperationalError) as error:
        raise DiskError(f"The export to {folder} failed: {error}") from error
    return exported


def check_destination(store: Store, folder: Path, file_format: str) -> None:
    if file_format not in FORMATS:
        raise UsageError(f"An export is {' or '.join(FORMATS)}, not {file_format!r}.")
    if store.path.is_relative_to(folder) or folder == Path.cwd() or os.path.ismount(folder):
        raise UsageError(
            f"An export takes the place of its folder, so it needs one of its own, such as "
            f"{folder / 'export'}."
        )
    try:
        is_taken = folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists()
    except OSError as error:
        raise TasteError(f"{folder}: {error.strerror}") from error
    if is_taken:
        raise TasteError(f"{folder} holds files that are no export. Name a new or empty folder.")


def known_exports(store: Store) -> list[Path]:
    """The folders that were exported to, and still hold an export."""
    register = store.beside("exports")
    folders = json.loads(register.read_text("utf-8")) if os.access(register, os.R_OK) else []
    return [Path(folder) for folder in folders if os.path.lexists(Path(folder, MANIFEST))]


def register_exports(store: Store, folders: Sequence[Path]) -> None:
    with replacing(store.beside("exports")) as [draft]:
        draft.write_text(json.dumps(sorted(map(str, set(folders)))), "utf-8")
        confine(store.path, draft)


def _file_names(db: DuckDBPyConnection, asked: Sequence[str], suffix: str) -> dict[str, str]:
    present = [name for (name,) in db.sql("SHOW TABLES").fetchall()]
    for name in asked:
        if name not in present:
            raise UsageError(f"There is no table {name!r}. The tables are: {', '.join(present)}.")
    return {name: f"{quote(name, safe=' ')}.{suffix}" for name in asked or present}


def _write(
    db: DuckDBPyConnection, names: dict[str, str], staging: Path, kind: str, exported: Exported
) -> Exported:
    for table, name in names.items():
        rows = None
        try:
            rows = db.sql(f"FROM main.{identifier(table)}")
            query = (as_text_cells(rows) if kind == "csv" else rows).sql_query()
            copy = f"COPY ({query}) TO {literal(staging / name)} ({FORMATS[kind]})"
            [(exported.rows[table],)] = db.execute(copy).fetchall()
        except duckdb.Error as error:
            if rows is not None and not _is_fault_of_table(error):
                raise
            (staging / name).unlink(missing_ok=True)
            exported.left_out[table] = str(error).splitlines()[0]
    behind = db.sql("SELECT family FROM main.freshness WHERE is_behind ORDER BY ALL").fetchall()
    exported.behind = [family for (family,) in behind]
    return exported


def _is_fault_of_table(error: duckdb.Error) -> bool:
    """DuckDB reports a value that Parquet cannot hold as an I/O error, like a full disk."""
    kinds = duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError
    return isinstance(error, kinds) or "Parquet files do not support" in str(error)


def _swap_in(store: Store, staging: Path, folder: Path) -> None:
    for file in staging.iterdir():
        sync(file)
        confine(store.path, file)
    if folder.exists():
        inherit_access(folder, staging)
        exchange(staging, folder, _hidden(folder, "old"))
    else:
        status = (staging / MANIFEST).stat()
        os.chown(staging, status.st_uid, status.st_gid)
        readable = status.st_mode & 0o444
        staging.chmod(0o700 | readable | readable >> 2)
        staging.rename(folder)
    sync(folder.parent)


def _hidden(folder: Path, role: str) -> Path:
    return folder.with_name(f".{folder.name}.tastedb-{role}")


@contextmanager
def _staged(folder: Path) -> Iterator[Path]:
    """A private folder beside `folder`, which ends up holding the old export or a failed one."""
    staging, spare = _hidden(folder, "new"), _hidden(folder, "old")

    def tidy() -> None:
        if spare.exists() and not folder.exists():
            spare.rename(folder)
        for leftover in filter(Path.exists, (staging, spare)):
            _delete_export(leftover, folder)

    tidy()
    staging.mkdir(mode=0o700)
    try:
        yield staging
    finally:
        tidy()


def _delete_export(leftover: Path, folder: Path) -> None:
    """Delete an export's files. Whatever else was put among them goes on to `folder`."""
    for name in _added_by_user(leftover):
        (leftover / name).rename(folder / name)
    for file in sorted(leftover.iterdir(), key=lambda file: file.name == MANIFEST):
        file.unlink()
    leftover.rmdir()


def _added_by_user(folder: Path) -> set[str]:
    own = {MANIFEST}
    with suppress(FileNotFoundError, ValueError, KeyError):
        own.update(json.loads((folder / MANIFEST).read_text("utf-8"))["files"])
    entries = folder.iterdir() if folder.exists() else ()
    return {entry.name for entry in entries if entry.name not in own or entry.is_dir()}
