"""`recommend`."""

from typing import TYPE_CHECKING

import click

from tastedb.cli.common import format_option, pass_warehouse, say, say_json, say_rows

if TYPE_CHECKING:
    from tastedb.api import Warehouse
    from tastedb.warehouse.records import Record

NOTHING_NEW = "There is nothing new to recommend. That takes other people's likes or listens."


@click.command()
@click.argument("user")
@click.option("--limit", "-n", default=20, show_default=True, help="How many.")
@click.option("--scope", metavar="NAME", help="What to go by, such as streamed_artists.")
@click.option("--weekday", metavar="DAY", help="A playlist for this day, such as fri.")
@click.option("--time-slot", "--slot", metavar="SLOT", help="A playlist for 18-22, or for 19:30.")
@click.option("--playlist", is_flag=True, help="A playlist; without a day or slot, for now.")
@format_option("csv", "json")
@pass_warehouse
def recommend(
    warehouse: Warehouse,
    user: str,
    limit: int,
    scope: str | None,
    weekday: str | None,
    time_slot: str | None,
    playlist: bool,
    output: str,
) -> None:
    """Recommend new items, or make a playlist for a weekday and time slot."""
    if not playlist and weekday is None and time_slot is None:
        rows = warehouse.recommend(user, limit, scope)
    elif scope:
        raise click.UsageError("A playlist comes from the user's listens, so it takes no --scope.")
    else:
        rows = warehouse.playlist(user, weekday, time_slot, limit)
    if not rows:
        click.echo(NOTHING_NEW, err=True)
    if rows or output == "json":
        {"table": _print_table, "csv": _print_csv, "json": say_json}[output](rows)


def _print_table(rows: list[Record]) -> None:
    from tastedb.present.terminal import widgets as terminal

    columns = {"name": "item_name", "artist": "artist", "reason": "reason"}
    columns = {title: key for title, key in columns.items() if any(row[key] for row in rows)}
    cells = [[place, *map(row.get, columns.values())] for place, row in enumerate(rows, 1)]
    say(terminal.table(["", *columns], cells))


def _print_csv(rows: list[Record]) -> None:
    from tastedb.warehouse.spreadsheet import as_text_cell

    say_rows([rows[0], *(map(as_text_cell, row.values()) for row in rows)])


COMMANDS = [recommend]
