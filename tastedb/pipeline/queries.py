"""What a SELECT reads, found by parsing it with sqlglot."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import duckdb

from tastedb.domain.errors import TasteError
from tastedb.pipeline.cache import remembered
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import CATALOG

if TYPE_CHECKING:
    from sqlglot import exp

CHANCE = ("rand", "uuid", "tablesample")


class Reads(NamedTuple):
    tables: list[str]
    """As `schema.name`, in lower case."""
    settings: list[str]
    """What it asks of `getvariable`."""
    is_volatile: bool
    """Whether it calls on more than these: the clock, chance, a file, the catalog or a macro."""


def reads_of(sql: str) -> Reads:
    return Reads(*remembered(_parse, sql))


def _parse(sql: str) -> Reads:
    import sqlglot
    from sqlglot import exp

    try:
        tree = sqlglot.parse_one(sql, "duckdb")
    except sqlglot.errors.SqlglotError as error:
        raise TasteError(f"It cannot be parsed: {str(error).splitlines()[0]}") from error
    named = [table for table in tree.find_all(exp.Table) if isinstance(table.this, exp.Identifier)]
    calls = [call for call in tree.find_all(exp.Anonymous) if call.name.lower() == "getvariable"]
    return Reads(
        sorted({_qualified(table) for table in named if not _is_common_table(table)}),
        sorted({call.expressions[0].name for call in calls if call.expressions}),
        any(map(_is_volatile, tree.walk())) or not tree.find(exp.Query, exp.Table, exp.Values),
    )


def _is_volatile(node: exp.Expr) -> bool:
    from sqlglot import exp

    if isinstance(node, exp.Table) and isinstance(node.this, exp.Func):
        return not isinstance(node.this, exp.GenerateSeries)
    if isinstance(node, exp.Anonymous):
        return node.name.lower() not in _pure_functions()
    return node.key.startswith(("current", "localtime")) or node.key in CHANCE


@cache
def _pure_functions() -> set[str]:
    """DuckDB's own functions whose result follows from their arguments."""
    with duckdb.connect() as db:
        return {name for (name,) in scripts.run(db, "pipeline/pure_functions")}


def _qualified(table: exp.Table) -> str:
    schema = table.db.lower()
    return f"{'main' if schema in ('', CATALOG) else schema}.{table.name.lower()}"


def _is_common_table(table: exp.Table) -> bool:
    """Whether a WITH clause gives this name. In `WITH likes AS (FROM likes)` it does not yet."""
    from sqlglot import exp

    node: exp.Expr = table
    while not table.db and (parent := node.parent):
        if isinstance(parent, exp.With):
            visible = parent.expressions[: None if parent.recursive else node.index]
        else:
            clause = parent.args.get("with_")
            visible = clause.expressions if clause and clause is not node else []
        if table.name.lower() in (common.alias.lower() for common in visible):
            return True
        node = parent
    return False
