"""`status` and `show`."""

from __future__ import annotations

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
@format_option("csv", "json")
@pass_warehouse
def show(warehouse: Warehouse, user: str, output: str) -> None:
    """Show a user's fingerprints and profile. As JSON or CSV, it is their whole model."""
    from tastedb.present.terminal.user import render_user

    found = warehouse.show(user)
    if output == "table":
        say(*render_user(found))
    else:
        {"csv": say_csv, "json": say_json}[output](found)


COMMANDS = [status, show]
