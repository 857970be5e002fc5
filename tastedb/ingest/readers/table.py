"""What every kind of source looks like once it is open: named columns that SQL can scan."""

import glob
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import duckdb

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers import limits
from tastedb.ingest.readers.batch import Options
from tastedb.warehouse.quoting import identifier, literal

# The first element of a JSON list, the user in lastfmstats' `Date#ann`, and RecBole's `:type`.
_NOT_THE_NAME = re.compile(r"\.0\b|(?<=^date)#.*|:(token|float)(_seq)?$")


class UnrecognisedError(TasteError):
    """A table that cannot be read as music.

    In a folder it is passed over, unless it `must_load` or its columns' `names` are those of music.
    """

    def __init__(
        self,
        source: str,
        reason: str,
        advice: str = "",
        names: Sequence[str] = (),
        must_load: bool = False,
    ) -> None:
        super().__init__(f"{source}: {reason}{advice}")
        self.source = source
        self.reason = reason  # It is stored, so only `advice` may quote the file.
        self.names = names
        self.must_load = must_load


class Table:
    """Columns with types of their own, as in Parquet or a data frame."""

    is_text = False  # text is parsed once, into a temporary table
    opening = ""  # the first rows, with tabs between cells
    has_header = True
    may_have_decimal_commas = False

    def __init__(self, source: str, names: Sequence[str], relation: str) -> None:
        self.source = source
        self.names = list(names)
        self.relation = relation
        self.notes: list[str] = []

    def refusal(self, reason: str, advice: str = "", must_load: bool = False) -> UnrecognisedError:
        return UnrecognisedError(self.source, reason, advice, self.names, must_load)

    def check_width(self) -> None:
        if len(self.names) > limits.COLUMNS:
            raise self.refusal(f"it has more than the limit of {limits.COLUMNS:,} columns")

    def check_encoding(self) -> None:
        """Refuse text whose first lines are not in its encoding."""

    def unread(self, read: Collection[str]) -> list[str]:
        return [name for name in self.names if name not in read]

    def find(self, name: str) -> str | None:
        """The column of this name, however it is spelled."""
        if name in self.names:
            return name
        return next((own for own in self.names if plain(own) == plain(name) != ""), None)

    def has(self, name: str) -> bool:
        return self.find(name) is not None

    def has_records(self, rows: str) -> bool:
        """Whether this is a JSON document with a list at `rows`, or a place for one."""
        return False

    def scan(self, columns: Mapping[str, str], rows: str = "") -> str:
        """A SELECT of these columns (alias -> name), with nulls for any that are missing."""
        found = {alias: self.find(name) for alias, name in columns.items()}
        cells = {
            alias: self.cell(name) if name else "NULL::VARCHAR" for alias, name in found.items()
        }
        return f"SELECT {aliased(cells)} FROM {self.relation}"

    def cell(self, name: str) -> str:
        return identifier(name)

    def complete(self, options: Options) -> None:
        """Learn of any columns that the first rows lack."""

    def retried(self, scan: Callable[[], object]) -> None:
        """Run something that scans the table, and again if a fault in the text could be mended."""
        try:
            scan()
        except duckdb.InvalidInputException, duckdb.NotImplementedException:
            if not self.recover():
                raise
            scan()

    def recover(self) -> bool:
        """After a failed scan: prepare for another try, raise the exact fault, or give up."""
        return False

    def line_of(self, value: str) -> int | None:
        """The first line that holds this value."""
        return None


@lru_cache(4096)
def plain(header: str) -> str:
    """A header's letters and digits."""
    header = _NOT_THE_NAME.sub("", unicodedata.normalize("NFKD", header).lower())
    return "".join(filter(str.isalnum, header))


def aliased(expressions: Mapping[str, str]) -> str:
    return ", ".join(f"{sql} AS {identifier(alias)}" for alias, sql in expressions.items())


def path_literal(path: Path) -> str:
    """DuckDB would take `plays [2].csv` for a pattern."""
    return literal(glob.escape(str(path.absolute())))
