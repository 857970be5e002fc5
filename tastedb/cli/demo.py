"""`demo`."""

import os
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
    from tastedb.present.terminal.status import render_headline
    from tastedb.present.terminal.user import render_user

    path = named_path(warehouse) or DEMO_PATH
    opened = tastedb.open(path)
    say("Building a made-up crowd. The first run also compiles code, which takes a while.")
    with progress_bar() as progress:
        user = fill(opened, progress)
        pages = write_pages(opened, user, progress)
    summary, command = opened.show(user, brief=True), f"tastedb -w {shlex.quote(path)}"
    say("", *render_headline(opened.status(), summary["main_scope"]), "", *render_user(summary), "")
    say(*(f"Wrote {os.path.relpath(page)}" for page in pages))
    say(f"Next: {command} show {user} --all", f"      {command} sql 'FROM cohorts'")


COMMANDS = [demo]
