"""`status` and `show`."""

from typing import TYPE_CHECKING

import click

from tastedb.cli.common import format_option, pass_warehouse, say, say_csv, say_json

if TYPE_CHECKING:
    from tastedb.api import Warehouse


@click.command()
@format_option("csv", "json")
@pass_warehouse
def status(warehouse: Warehouse, output: str) -> None:
    """Tell what the warehouse holds, and whether its results are up to date."""
    from tastedb.present.terminal.status import render_status

    found = warehouse.status()
    if output == "table":
        say(*render_status(found))
    else:
        {"csv": say_csv, "json": say_json}[output](found)


@click.command()
@click.argument("user")
@click.option("--scope", metavar="NAME", help="Every method's fingerprints in this scope.")
@click.option(
    "--all", "is_full", is_flag=True, help="Every scope and method, and the whole profile."
)
@format_option("csv", "json")
@pass_warehouse
def show(warehouse: Warehouse, user: str, scope: str | None, is_full: bool, output: str) -> None:
    """Show a user's fingerprints and listening on one screen. JSON and CSV hold everything."""
    from tastedb.present.terminal.user import render_user

    found = warehouse.show(user, brief=output == "table" and not is_full)
    if output == "table":
        say(*render_user(found, scope, is_full))
        if found["scopes"] and not scope and not is_full:
            say("For more, add --all, or --scope NAME for one scope.")
    else:
        {"csv": say_csv, "json": say_json}[output](found)


COMMANDS = [status, show]
