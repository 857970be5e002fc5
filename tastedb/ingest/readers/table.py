"""What every kind of source looks like once it is open: named columns that SQL can scan."""

import glob
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers import limits
from tastedb.ingest.readers.batch import Options
from tastedb.warehouse.quoting import identifier, literal


class UnrecognisedError(TasteError):
    """Not a table of music: an error for a file on its own, passed over in an archive."""

    def __init__(self, source: str, reason: str, advice: str = "") -> None:
        super().__init__(f"{source}: {reason}{advice}")
        self.source = source
        self.reason = reason  # It is stored, so only `advice` may quote the file.


class Table:
    """Columns with types of their own, as in Parquet or a data frame."""

    is_text = False  # text is parsed once, into a temporary table
    opening = ""  # the first rows, with tabs between cells
    has_header = True

    def __init__(self, source: str, names: Sequence[str], relation: str) -> None:
        self.source = source
        self.names = list(names)
        self.relation = relation
        self.notes: list[str] = []

    def check_width(self, columns: int) -> None:
        if columns > limits.COLUMNS:
            reason = f"it has more than the limit of {limits.COLUMNS:,} columns"
            raise UnrecognisedError(self.source, reason)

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

    def recover(self) -> bool:
        """After a failed scan: prepare for another try, raise the exact fault, or give up."""
        return False

    def line_of(self, value: str) -> int | None:
        """The first line that holds this value."""
        return None


@lru_cache(4096)
def plain(header: str) -> str:
    """A header's letters and digits. The first element of a JSON list stands for the list."""
    header = re.sub(r"\.0\b|(?<=^date)#.*", "", unicodedata.normalize("NFKD", header).lower())
    return "".join(filter(str.isalnum, header))


def aliased(expressions: Mapping[str, str]) -> str:
    return ", ".join(f"{sql} AS {identifier(alias)}" for alias, sql in expressions.items())


def path_literal(path: Path) -> str:
    """DuckDB would take `plays [2].csv` for a pattern."""
    return literal(glob.escape(str(path.absolute())))
