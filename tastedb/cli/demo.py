"""`demo`."""

import shlex

import click

import tastedb
from tastedb.cli.common import named_path, progress_bar, say

DEMO_PATH = "warehouse/demo.duckdb"


@click.command()
@click.option("--warehouse", "-w", metavar="PATH", help=f"A new file.  [default: {DEMO_PATH}]")
def demo(warehouse: str | None) -> None:
    """Make up a crowd in a warehouse of its own, refresh it and show the results."""
    from tastedb.api.demo import fill, write_pages
    from tastedb.present.terminal.status import render_status
    from tastedb.present.terminal.user import render_user

    path = named_path(warehouse) or DEMO_PATH
    opened = tastedb.open(path)
    say("Building the demo. After an install, its kernels take a while to compile, once.")
    with progress_bar() as progress:
        user = fill(opened, progress)
        pages = write_pages(opened, user, progress)
    say("", *render_status(opened.status()), "", *render_user(opened.show(user)), "")
    say(f"The crowd's report: {pages[0]}", f"This user's page:   {pages[1]}")
    say(f"Next: tastedb -w {shlex.quote(path)} sql 'FROM unique_fingerprints LIMIT 10'")


COMMANDS = [demo]
