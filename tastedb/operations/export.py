"""Writes `main` as a folder of files, one for each table, all from one snapshot."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import duckdb

from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.words import counted
from tastedb.operations import export_folder
from tastedb.operations.export_folder import MANIFEST
from tastedb.operations.register import Register
from tastedb.operations.table_files import FORMATS, TableFiles, longest_first
from tastedb.operations.tables import Tables, chosen, is_unreadable, remarks
from tastedb.pipeline.executors import Threads
from tastedb.warehouse.files import link_or_copy, sync
from tastedb.warehouse.store import DiskError, Store


@dataclass
class Exported:
    folder: Path
    rows: dict[str, int] = field(default_factory=dict)
    """For each table in the export."""
    unchanged: list[str] = field(default_factory=list)
    """The tables whose files were kept from the earlier export."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Each view that cannot be read, and why."""
    behind: list[str] = field(default_factory=list)
    """The families of results that were due a refresh."""

    def summary(self) -> list[str]:
        rows, files = counted(sum(self.rows.values()), "row"), counted(len(self.rows), "file")
        kept = f", {len(self.unchanged)} of them unchanged" if self.unchanged else ""
        return [
            f"Exported {rows} to {self.folder}, in {files}{kept}.",
            *remarks(self.left_out, self.behind),
        ]


def export(store: Store, folder: Path, file_format: str, asked: Sequence[str] = ()) -> Exported:
    check_destination(store, folder, file_format)
    with store.read() as db:
        chosen(db, asked)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Before any row is written, so that `forget` finds what a killed export leaves.
        Register(store, "exports").add(str(folder))
        with export_folder.staged(folder, store.path) as staging, store.read() as db:
            return _fill(staging, Tables(db), asked, file_format, Exported(folder))
    except (OSError, duckdb.OperationalError) as error:
        raise DiskError(f"The export to {folder} failed: {error}") from error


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


def _fill(
    staging: Path, tables: Tables, asked: Sequence[str], file_format: str, exported: Exported
) -> Exported:
    folder = exported.folder
    files = {table: f"{quote(table, safe=' ')}.{file_format}" for table in chosen(tables.db, asked)}
    if taken := export_folder.added_by_user(folder).intersection(files.values()):
        raise TasteError(f"{folder / min(taken)} is not from an export. Move it away.")
    export_folder.write_manifest(staging, files=list(files.values()))
    earlier, states = export_folder.read_manifest(folder).get("states", {}), {}
    writer = TableFiles(file_format)

    def put(table: str) -> dict[str, Any] | str:
        """The state of the table's new file, or why it has none."""
        own, name = tables.for_thread(), files[table]
        old, new = folder / name, staging / name
        try:
            version, rows = own.version(table), earlier.get(name, {}).get("rows", 0)
            if old.exists() and earlier.get(name) == _state(old, version, rows):
                link_or_copy(old, new)
            else:
                rows = writer.write(own, table, new)
        except duckdb.Error as error:
            if not is_unreadable(error):
                raise
            new.unlink(missing_ok=True)
            return str(error).splitlines()[0]
        sync(new)
        return _state(new, version, rows)

    # Many views have few stored rows to split among DuckDB's threads, so two are written at once.
    threads, order = Threads(min(Threads.of(tables.db).count, 2)), longest_first(files)
    outcomes = dict(zip(order, threads.each(put, order), strict=True))
    for table, name in files.items():
        outcome = outcomes[table]
        if isinstance(outcome, str):
            exported.left_out[table] = outcome
            continue
        states[name], exported.rows[table] = outcome, outcome["rows"]
        if outcome == earlier.get(name):
            exported.unchanged.append(table)
    export_folder.write_manifest(staging, files=list(states), states=states)
    exported.behind = tables.behind()
    return exported


def _state(file: Path, version: str, rows: int) -> dict[str, Any]:
    """What a file was written from. Its size and time tell if someone has changed it since."""
    status = file.stat()
    return {"version": version, "rows": rows, "size": status.st_size, "time": status.st_mtime_ns}
