"""The services' layouts, as `sql/formats` declares them. docs/formats.md has the grammar."""

import re
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.ingest.readers import headers
from tastedb.ingest.readers.batch import FIELDS, Kind
from tastedb.ingest.readers.delimited import Delimited
from tastedb.ingest.readers.grid import Grid
from tastedb.ingest.readers.selection import Selection
from tastedb.ingest.readers.table import Table, plain
from tastedb.warehouse.scripts import SQL

_RULE = re.compile(r"^-- (likes|listens|lookup|nothing): (.*)$", re.MULTILINE)
_COLUMN = re.compile(r'"([^"]+)"')
_OTHER_USERS = "(login|handle|nick|participant|respondent|subscriber)(id|name)?"
_NO_ROWS = Table("", [], "(SELECT 1 WHERE false)")


@dataclass(frozen=True)
class Layout:
    """One rule for recognising a table, and the SELECT that reads it."""

    format: str
    kind: str
    select: str
    has: str = ""  # columns that must be there
    lacks: str = ""  # columns that must not
    named: str = ""  # a pattern in the name of the file or sheet
    opens: str = ""  # a pattern in the first rows, with tabs between cells
    columns: str = ""  # names, by position, for a table that needs no header
    translated: str = ""  # POSITION=NAME, for a header in any language, where `opens` matches
    rows: str = ""  # where in a JSON document the records are
    users: str = ""  # the column of users, where its header is not a usual one
    zone: str = ""  # the documented zone of times that name none
    encoding: str = ""  # the layout's own, for a file that is all ASCII
    quotes: str = ""  # `bare` where a quote is always part of a name
    needs: str = ""  # why the table cannot be read without a file for `lookup`
    because: str = ""  # why `nothing` is read

    @property
    def joins_lookup(self) -> bool:
        return bool(re.search(r"\blookup\b", self.select))

    def matches(self, table: Table) -> bool:
        if self.columns and table.has_header:
            fields = self.columns.split(", ")
            if len(fields) != len(table.names):
                return False
            if not all(map(headers.could_hold, fields, table.names, strict=True)):
                return False
        return (
            (not self.rows or table.has_records(self.rows))
            and all(table.has(name) for name in self.has.split(", ") if name)
            and not any(table.has(name) for name in self.lacks.split(", ") if name)
            and bool(re.search(self.named, Path(table.source).name, re.IGNORECASE))
            and bool(re.search(self.opens, table.opening, re.MULTILINE))
        )

    def selection(self, table: Table, kind: Kind, siblings: list[Layout]) -> Selection:
        """`siblings` are all the layouts that read this table, each a list of its records."""
        if self.encoding and isinstance(table, Delimited):
            table.text.declare(self.encoding)
        if self.quotes == "bare" and isinstance(table, Delimited):
            table.quote = ""
        if self.columns and isinstance(table, Grid):
            table.rename(self.columns.split(", "))
        if self.translated and isinstance(table, Grid):
            pairs = (pair.split("=") for pair in self.translated.split(", "))
            above = re.split(self.opens, table.opening, maxsplit=1, flags=re.MULTILINE)[0]
            table.translate(above.count("\n"), {int(position): name for position, name in pairs})
        used = {
            plain(f"{own.rows}.{name}") for own in siblings for name in own._used(table).values()
        }
        read = [name for name in table.names if plain(name) in used]
        query = partial(self.query, table)
        return Selection(self.format, kind, query, self._mapping(table), read, self.zone)

    def query(self, table: Table) -> str:
        """The SELECT on this table. Its columns, and nothing else, are in double quotes."""
        columns, select = self._used(table), self.select
        if "user_id" in columns and "AS user_id" not in select:
            select = select.replace("SELECT", "SELECT user_id,", 1)
        return f"WITH records AS ({table.scan(columns, self.rows)}) FROM ({select})"

    def _used(self, table: Table) -> dict[str, str]:
        """The column of `records` for each of the table's that is read."""
        columns = {name: name for name in _COLUMN.findall(self.select)}
        if not self.rows and self.kind != "lookup" and (user := self.users or _added_users(table)):
            columns.setdefault("user_id", user)
        return columns

    def _mapping(self, table: Table) -> dict[str, str]:
        """For each field, the first of its columns that the table has."""
        mapping = {"user_id": user} if (user := self._used(table).get("user_id")) else {}
        for sql, alias in re.findall(r"(?s)(.*?) AS (\w+),?\n", self.select):
            field = alias.replace("seconds_", "ms_")
            for name in _COLUMN.findall(re.sub(r"(?s)WHEN .*?THEN", "", sql)):
                if field in FIELDS and table.has(f"{self.rows}.{name}".lstrip(".")):
                    mapping.setdefault(field, name)
        return mapping


def _added_users(table: Table) -> str | None:
    """The column of users that someone added when joining several people's exports."""
    names = [name for name in table.names if plain(name) != "username"]  # the service's own
    patterns = (*headers.USUAL["user_id"], _OTHER_USERS)
    return next((n for pattern in patterns for n in names if headers.matches(pattern, n)), None)


def recognise(table: Table) -> list[Layout]:
    """The first matching rule of the first matching format, for each list of records in it."""
    matching = [own for own in _declared() if own.kind != "lookup" and own.matches(table)]
    first: dict[str, Layout] = {}
    for layout in matching:
        if layout.format == matching[0].format:
            first.setdefault(layout.rows, layout)
    return list(first.values())


def lookups_in(table: Table) -> list[Layout]:
    """The rules by which this table supplies what another file of its export lacks."""
    return [own for own in _declared() if own.kind == "lookup" and own.matches(table)]


def create_lookup(db: DuckDBPyConnection, format: str) -> None:
    """An empty table `lookup`, with the columns of all the format's `lookup` rules."""
    rules = (own for own in _declared() if (own.format, own.kind) == (format, "lookup"))
    empty = " UNION ALL BY NAME ".join(
        f"({replace(own, rows='').query(_NO_ROWS)})" for own in rules
    )
    db.execute(f"CREATE OR REPLACE TEMP TABLE lookup AS {empty}")


@cache
def _declared() -> list[Layout]:
    layouts: list[Layout] = []
    for path in sorted((SQL / "formats").glob("*.sql")):
        for statement in path.read_text("utf-8").split(";\n"):
            select = re.sub(r"(?m)^\s*--.*\n", "", statement)
            if "FROM previous" in select:
                select = f"WITH previous AS ({layouts[-1].select}) FROM ({select})"
            for kind, rule in _RULE.findall(statement):
                clauses = dict(clause.split(" ", 1) for clause in rule.split("; "))
                layouts.append(Layout(path.stem, kind, select, **clauses))
    return layouts
