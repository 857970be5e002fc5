"""The services' layouts, as `formats/*.sql` declares them. docs/formats.md has the grammar."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tastedb.ingest.readers import headers
from tastedb.ingest.readers.delimited import Delimited
from tastedb.ingest.readers.grid import Grid
from tastedb.ingest.readers.table import Table
from tastedb.warehouse.scripts import SQL

_RULE = re.compile(r"^-- (likes|listens|nothing): (.*)$", re.MULTILINE)
_COLUMN = re.compile(r'"([^"]+)"')


@dataclass(frozen=True)
class Layout:
    """One rule for recognising a table, and the SELECT that reads it."""

    format: str
    kind: str
    select: str
    has: str = ""  # columns that must be there
    named: str = ""  # a pattern in the name of the file or sheet
    opens: str = ""  # a pattern in the first rows, with tabs between cells
    columns: str = ""  # names, by position, for a table that needs no header
    rows: str = ""  # where in a JSON document the records are
    zone: str = ""  # the documented zone of times that name none
    encoding: str = ""  # the layout's own, for a file that is all ASCII
    quotes: str = ""  # `bare` where a quote is always part of a name
    because: str = ""  # why `nothing` is read

    def matches(self, table: Table) -> bool:
        if self.columns and table.has_header:
            fields = self.columns.split(", ")
            if len(fields) != len(table.names):
                return False
            if not all(map(headers.could_hold, fields, table.names)):
                return False
        return (
            (not self.rows or table.has_records(self.rows))
            and all(table.has(name) for name in self.has.split(", ") if name)
            and bool(re.search(self.named, Path(table.source).name, re.IGNORECASE))
            and bool(re.search(self.opens, table.opening, re.MULTILINE))
        )

    def prepare(self, table: Table) -> None:
        if self.encoding and isinstance(table, Delimited):
            table.text.declare(self.encoding)
        if self.quotes == "bare" and isinstance(table, Delimited):
            table.quote = ""
        if self.columns and isinstance(table, Grid):
            table.rename(self.columns.split(", "))

    def query(self, table: Table) -> str:
        """The SELECT on this table. Its columns, and nothing else, are in double quotes."""
        columns = {name: name for name in _COLUMN.findall(self.select)}
        select = self.select
        # Several people's exports, joined into one table, must not become one person's.
        user = table.find("user_id") or table.find("user")
        if user and not self.rows and "AS user_id" not in select:
            columns["user_id"] = user
            select = select.replace("SELECT", "SELECT user_id,", 1)
        return f"WITH records AS ({table.scan(columns, self.rows)}) {select}"

    def mapping(self, table: Table) -> dict[str, str]:
        """For each field, the first of its columns that the table has."""
        prefix = f"{self.rows}." if self.rows else ""
        return {
            field.replace("seconds_", "ms_"): present[0]
            for sql, field in re.findall(r"(?s)(.*?) AS (\w+),?\n", self.select)
            if (present := [name for name in _COLUMN.findall(sql) if table.has(prefix + name)])
        }


def recognise(table: Table) -> list[Layout]:
    """The first matching rule of the first matching format, for each list of records in it."""
    matching = [layout for layout in _declared() if layout.matches(table)]
    first: dict[str, Layout] = {}
    for layout in matching:
        if layout.format == matching[0].format:
            first.setdefault(layout.rows, layout)
    return list(first.values())


@cache
def _declared() -> list[Layout]:
    layouts = []
    for path in sorted((SQL / "formats").glob("*.sql")):
        for statement in path.read_text("utf-8").split(";\n"):
            select = re.sub(r"(?m)^\s*--.*\n", "", statement)
            for kind, rule in _RULE.findall(statement):
                clauses = dict(clause.split(" ", 1) for clause in rule.split("; "))
                layouts.append(Layout(path.stem, kind, select, **clauses))
    return layouts
