"""Runs sql/scripts/AREA/NAME.sql: the SQL that is no model.

A script declares what goes in and what comes out:

    -- Counts the plays of each staged user.
    -- inputs: staged_users
    -- results: play_counts
    CREATE TEMP TABLE recent AS FROM $plays WHERE load_id = $load_id;
    CREATE TEMP TABLE play_counts AS SELECT user_key, count(*) FROM recent JOIN staged_users ...;
    SELECT count(*) FROM play_counts;

`run(db, "ingest/count", load_id=3, plays=Sql("tastedb_raw.plays"))` gives the rows of the last
statement. Each `$name` is an argument, written as a literal unless it is `Sql`. `inputs` are the
temporary objects that the script takes from its caller or an earlier script, and `results` those
that it leaves. Its other temporary objects are dropped.

Name a script with one whole string, as above: that is how a step's code hash finds it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.warehouse.quoting import literal

SQL = Path(__file__).parent.parent / "sql"
# Strings and comments are matched too, so that a $ inside one is passed over.
ARGUMENT = re.compile(r"""'[^']*'|"[^"]*"|--.*|\$([a-z]\w*)""")
TEMPORARY = re.compile(r"(?m)^CREATE (?:OR REPLACE )?TEMP (TABLE|VIEW|MACRO) (\w+)")


class Sql(str):
    """An argument that is SQL, such as a table's name or a subquery. Never a user's text."""


@dataclass(frozen=True)
class Script:
    name: str
    text: str

    def declared(self, directive: str) -> set[str]:
        lines = re.findall(rf"(?m)^-- {directive}: (.*)", self.text)
        return set(re.findall(r"\w+", " ".join(lines)))

    @property
    def clean_up(self) -> str:
        results = self.declared("results")
        made = TEMPORARY.findall(self.text)
        return "".join(
            f"DROP {kind} IF EXISTS temp.{name};" for kind, name in made if name not in results
        )

    def bound(self, arguments: Mapping[str, object]) -> str:
        if (wanted := set(ARGUMENT.findall(self.text)) - {""}) != set(arguments):
            raise TypeError(f"{self.name}.sql takes {sorted(wanted)}, not {sorted(arguments)}")
        return ARGUMENT.sub(
            lambda found: _as_sql(arguments[found[1]]) if found[1] else found[0], self.text
        )


@cache
def script(name: str) -> Script:
    return Script(name, (SQL / "scripts" / f"{name}.sql").read_text("utf-8"))


def text(name: str, /, **arguments: object) -> str:
    """A script of one SELECT, for `records`, `job.arrays` or a subquery."""
    return script(name).bound(arguments).rstrip().removesuffix(";") + "\n"


def run(db: DuckDBPyConnection, name: str, /, **arguments: object) -> list[tuple[Any, ...]]:
    rows = db.execute(script(name).bound(arguments)).fetchall()
    if clean_up := script(name).clean_up:
        db.execute(clean_up)
    return rows


def scalar(db: DuckDBPyConnection, sql: str) -> Any:
    return db.execute(sql).fetchall()[0][0]


def _as_sql(value: object) -> str:
    if isinstance(value, Sql):
        return value
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_sql, value))}]"
    if isinstance(value, float):
        return f"{literal(value)}::DOUBLE"
    return f"({value})" if isinstance(value, int) else literal(value)
