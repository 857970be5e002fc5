"""`report`."""

from typing import TYPE_CHECKING

import click

from tastedb.cli.common import pass_warehouse, progress_bar, say

if TYPE_CHECKING:
    from tastedb.api import Warehouse


@click.command()
@click.option("--out", "-o", required=True, metavar="FILE.html", help="Where to write the page.")
@click.option("--user", metavar="ID", help="One listener's page, and not the crowd's.")
@click.option("--scope", "scopes", multiple=True, metavar="NAME", help="Only these scopes.")
@click.option("--no-refresh", is_flag=True, help="Draw what is built, and build nothing.")
@pass_warehouse
def report(
    warehouse: Warehouse, out: str, user: str | None, scopes: tuple[str, ...], no_refresh: bool
) -> None:
    """Write a page about the crowd, or about one listener, that works offline."""
    with progress_bar() as progress:
        path = warehouse.report(out, user, scopes, not no_refresh, progress)
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB).")


COMMANDS = [report]
