"""Where a release may be written, and in which formats."""

# Unlike pathlib, os.path answers for a name that is too long, or in a forbidden folder.
# ruff: noqa: PTH110, PTH111, PTH112

import os
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from tastedb.domain.errors import TasteError, UsageError
from tastedb.warehouse.spreadsheet import FORMULA, as_text_cells

Location = str | os.PathLike[str]
SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": ",", ".key": ",", "": ","}
PARQUET = ".parquet"
KEY_COLUMNS = ["user_id", "pseudonym"]


def destinations(named: Mapping[str, Location | None], warehouse: Path) -> dict[str, Path]:
    """The paths given for these options, provided that each is a file of its own in a folder."""
    paths = {option: _resolved(path) for option, path in named.items() if path is not None}
    files = {**paths, "the warehouse": warehouse}
    for (one, path), (other, same) in combinations(files.items(), 2):
        if _is_same(path, same):
            raise UsageError(f"{one} and {other} are the same file, {path}.")
    for option, path in paths.items():
        if os.path.exists(path) and not path.is_file():
            raise UsageError(f"{option} needs the name of a file, which {path} is not.")
        if path.suffix.lower() not in (*SEPARATORS, PARQUET):
            raise UsageError(f"{option} writes .csv, .tsv or .parquet, not {path.suffix}.")
        if not os.path.isdir(path.parent):
            raise UsageError(f"{option}: there is no folder {path.parent}.")
        if not os.access(path.parent, os.W_OK):
            raise TasteError(f"{option}: you may not write in {path.parent}.")
    return paths


def refuse_overwriting(paths: Mapping[str, Path], loaded: Sequence[tuple[str, str | None]]) -> None:
    """Refuse to replace a file that was loaded, or a key whose release stays.

    `loaded` has each file's name as it was typed, and its real path if that was recorded.
    """
    for option, path in paths.items():
        if not os.path.exists(path):
            continue
        if any(_may_be(path, *source) for source in loaded):
            raise UsageError(f"{option} would replace {path}, which was loaded. Choose a new name.")
        if _is_key(path) and not (option == "--key" and os.path.exists(paths["--out"])):
            raise UsageError(
                f"{option} would replace {path}, the key of an earlier release, which cannot be "
                "made again. Choose a new name, or remove it."
            )


def _resolved(path: Location) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def _is_same(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        # Some file systems ignore case, and cannot be asked about a file that is not there yet.
        return str(path).casefold() == str(other).casefold()


def _may_be(path: Path, typed: str, real: str | None) -> bool:
    """Without a real path that still leads to a file, any file of the same name may be the one."""
    if real and os.path.exists(real):
        return _is_same(path, Path(real))
    names = {Path(name).name.casefold() for name in (typed, real or typed)}
    return path.name.casefold() in names or _is_same(path, _resolved(typed))


def _is_key(path: Path) -> bool:
    try:
        if path.suffix.lower() == PARQUET:
            return pq.read_schema(path).names == KEY_COLUMNS
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.readline(100).strip().split(SEPARATORS[path.suffix.lower()]) == KEY_COLUMNS
    except OSError, pa.ArrowInvalid:
        return False


def write_table(rows: duckdb.DuckDBPyRelation, order: str, path: Path) -> bool:
    """Write the rows, and tell whether any cell had to be kept from running in a spreadsheet."""
    if path.suffix == PARQUET:
        rows.order(order).write_parquet(str(path), compression="zstd")
        return False
    as_text_cells(rows).order(order).write_csv(str(path), sep=SEPARATORS[path.suffix], header=True)
    formulas = [f"regexp_matches({column}::VARCHAR, '{FORMULA}')" for column in rows.columns]
    return bool(rows.filter(" OR ".join(formulas)).limit(1).fetchall())
