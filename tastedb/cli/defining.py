"""`define`."""

import sys
from typing import TYPE_CHECKING

import click

import tastedb
from tastedb.cli.common import named_path, pass_warehouse, say, warehouse_option

if TYPE_CHECKING:
    from tastedb.api import Warehouse

SHOWN_CHARACTERS = 70
HELP = {
    "scope": "Name a SELECT of user_id, level and item_id as a scope.",
    "model": "Name a SELECT as a table in `main`, which each refresh keeps up to date.",
}


@click.group(invoke_without_command=True)
@warehouse_option
def define(warehouse_path: str | None) -> None:
    """Add a scope, model or source of your own, or list them."""
    context = click.get_current_context()
    if context.invoked_subcommand:
        root = context.find_root().params
        root["warehouse_path"] = warehouse_path or root.get("warehouse_path")
        return
    from tastedb.present.terminal.widgets import table

    defined = tastedb.open(named_path(warehouse_path)).define()
    rows = [(found["kind"], found["name"], _brief(found["query"])) for found in defined]
    say(table(["kind", "name", "query"], rows) if rows else "There are no definitions.")


def _brief(query: str) -> str:
    line = " ".join(query.split())
    return line if len(line) <= SHOWN_CHARACTERS else f"{line[: SHOWN_CHARACTERS - 1]}…"


def typed(query: str | None) -> str | None:
    return sys.stdin.read() if query == "-" else query


def _add_command(kind: str) -> None:
    @define.command(
        kind, help=f"{HELP[kind]}\n\nQUERY is SQL, a .sql file, or - for standard input."
    )
    @click.argument("name")
    @click.argument("query", required=False)
    @click.option("--remove", is_flag=True, help=f"Remove the {kind}, with its results.")
    @pass_warehouse
    def command(warehouse: Warehouse, name: str, query: str | None, remove: bool) -> None:
        warehouse.define(kind, name, typed(query), remove=remove)
        done = "removed." if remove else "defined. `tastedb refresh` builds it."
        say(f"The {kind} {name.strip().lower()} is {done}")


for kind in HELP:
    _add_command(kind)

COMMANDS = [define]
