"""`sql`: a read-only query, as a table, CSV or JSON."""

import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import click

from tastedb.cli.common import format_option, pass_warehouse, say, say_rows
from tastedb.present.terminal.escapes import printable_json

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

    from tastedb.api import Warehouse

TABLE_ROWS = 1000


@click.command()
@click.argument("query")
@format_option("csv", "json")
@pass_warehouse
def sql(warehouse: Warehouse, query: str, output: str) -> None:
    """Run a read-only query. With `-` for QUERY, it is read from standard input."""
    with warehouse.relation(sys.stdin.read() if query == "-" else query) as result:
        if result is not None:
            {"table": _print_table, "csv": _print_csv, "json": _print_json}[output](result)


def _rows(result: DuckDBPyRelation) -> Iterator[tuple[Any, ...]]:
    while batch := result.fetchmany(10_000):
        yield from batch


def _as_text(result: DuckDBPyRelation) -> DuckDBPyRelation:
    """DuckDB's own spelling of each value that is no number."""
    numbers = ("int", "float", "double", "decimal")
    return result.project(
        ", ".join(
            f"#{position}" + ("" if kind.id.removesuffix("eger").endswith(numbers) else "::VARCHAR")
            for position, kind in enumerate(result.types, 1)
        )
    )


def _print_table(result: DuckDBPyRelation) -> None:
    from tastedb.present.terminal import widgets as terminal

    rows = list(islice(_rows(_as_text(result)), TABLE_ROWS + 1))
    say(terminal.table(result.columns, rows[:TABLE_ROWS]))
    if len(rows) > TABLE_ROWS:
        say(f"These are the first {TABLE_ROWS:,} rows; --format csv or json prints them all.")


def _print_csv(result: DuckDBPyRelation) -> None:
    from tastedb.warehouse.spreadsheet import as_text_cells

    say_rows(chain([result.columns], _rows(_as_text(as_text_cells(result)))))


def _print_json(result: DuckDBPyRelation) -> None:
    from tastedb.warehouse.quoting import identifier

    # JSON has no NaN or infinity.
    fields = [
        f"{identifier(f'{name}_{position}' if name in result.columns[: position - 1] else name)}"
        + (
            f" := if(isfinite(#{position}), #{position}, NULL)"
            if kind.id in ("float", "double")
            else f" := #{position}"
        )
        for position, (name, kind) in enumerate(zip(result.columns, result.types, strict=True), 1)
    ]
    separator = ""
    sys.stdout.write("[")
    for (record,) in _rows(result.project(f"to_json(struct_pack({', '.join(fields)}))")):
        sys.stdout.write(separator + printable_json(record))
        separator = ",\n "
    sys.stdout.write("]\n")


COMMANDS = [sql]
