"""`load`, `undo`, and the repairs: `alias`, `exclude` and `include`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from tastedb.cli.common import pass_warehouse, progress_bar, say, yes_option
from tastedb.domain.errors import UsageError
from tastedb.domain.levels import CATALOGUE_LEVELS
from tastedb.present.terminal.receipt import NEXT, account

if TYPE_CHECKING:
    from tastedb.api import Warehouse

LEVEL = click.Choice(CATALOGUE_LEVELS)

artist_option = click.option("--artist", metavar="NAME", help="Only this artist's song or album.")


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--as",
    "kind",
    type=click.Choice(["likes", "listens", "items", "users"]),
    help="What the rows are.  [default: listens if they have play times, else likes]",
)
@click.option(
    "--map",
    "pairs",
    multiple=True,
    metavar="FIELD=COLUMN",
    help="Read a field from a header, or a position from 1. Fields: user_id, artist, artist_id, "
    "album, album_id, album_artist, song, song_id, item, item_id, genre, time, ms_played, "
    "timezone, weight, liked.",
)
@click.option(
    "--attribute",
    "attributes",
    multiple=True,
    metavar="COLUMN",
    help="Store a column about the users, such as country.",
)
@click.option("--user", metavar="ID", help="Whose rows these are, for one person's file.")
@click.option("--timezone", metavar="ZONE", help="The zone of times that name none.")
@click.option("--replace", is_flag=True, help="These likes are the full list for their users.")
@click.option("--dry-run", is_flag=True, help="Show the format, mapping and counts; store nothing.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="For 03/04/2021.")
@click.option("--encoding", metavar="NAME", help="Of a text file, such as cp1252.")
@click.option("--separator", metavar="CHARACTER", help="Between columns; also `tab` or `space`.")
@click.option("--sheet", metavar="NAME", help="The one sheet of a workbook to read.")
@click.option("--header/--no-header", default=None, help="Whether a table has a header row.")
@yes_option
@pass_warehouse
def load(
    warehouse: Warehouse, paths: tuple[str, ...], pairs: tuple[str, ...], yes: bool, **options: Any
) -> None:
    """Add likes, listens, items or users from files, archives or folders."""
    with progress_bar() as progress:
        progress("loading", 0)
        receipt = warehouse.load(*paths, map=parse_map(pairs), **options)
    say(*account(receipt, options["dry_run"]))


def parse_map(pairs: Iterable[str]) -> dict[str, str]:
    mapping = {}
    for pair in pairs:
        field, equals, column = pair.partition("=")
        if not equals or field in mapping:
            raise UsageError(f"--map takes FIELD=COLUMN, once for each field, not {pair!r}.")
        mapping[field] = column
    return mapping


@click.command()
@click.argument("load_id", metavar="LOAD", type=int)
@yes_option
@pass_warehouse
def undo(warehouse: Warehouse, load_id: int, yes: bool) -> None:
    """Take a load back, leaving what other loads also brought."""
    say("Load {load_id}: {rows_read:,} rows from {source}".format(**warehouse.loaded(load_id)))
    if not yes:
        click.confirm("Take it back?", abort=True)
    warehouse.undo(load_id)
    say(f"Load {load_id} is undone. {NEXT}")


@click.command()
@click.argument("artist", required=False)
@click.argument("target", required=False)
@click.option("--apart", is_flag=True, help="Make this exact spelling an artist of its own.")
@click.option("--remove", is_flag=True, help="Reverse the alias for ARTIST.")
@click.option("--from", "file", metavar="FILE", help="Merge many: columns `artist` and `target`.")
@pass_warehouse
def alias(
    warehouse: Warehouse,
    artist: str | None,
    target: str | None,
    apart: bool,
    remove: bool,
    file: str | None,
) -> None:
    """Merge ARTIST into TARGET, keep a spelling apart, or list the aliases."""
    if (target is not None) + apart + remove != (artist is not None) or (file and artist):
        raise UsageError("Give ARTIST TARGET, ARTIST --apart, ARTIST --remove, or --from FILE.")
    if file:
        warehouse.merge_artists(file)
        say(f"The merges in {file} are recorded, and `tastedb alias` lists them. {NEXT}")
        return
    if artist is not None:
        if target is not None:
            warehouse.merge_artist(artist, target)
        else:
            (warehouse.keep_apart if apart else warehouse.remove_alias)(artist)
    _list(warehouse, "aliases", changed=artist is not None)


@click.command()
@click.argument("level", type=LEVEL, required=False)
@click.argument("name", required=False)
@artist_option
@pass_warehouse
def exclude(warehouse: Warehouse, level: str | None, name: str | None, artist: str | None) -> None:
    """Stop counting an artist, album, song, item or genre, or list the exclusions."""
    if level and name is None:
        raise UsageError(f"Give the name or id of the {level}.")
    if level and name is not None:
        warehouse.exclude(level, name, artist)
    _list(warehouse, "exclusions", changed=bool(level))


@click.command()
@click.argument("level", type=LEVEL)
@click.argument("name")
@artist_option
@pass_warehouse
def include(warehouse: Warehouse, level: str, name: str, artist: str | None) -> None:
    """Count again what was excluded."""
    warehouse.include(level, name, artist)
    _list(warehouse, "exclusions", changed=True)


def _list(warehouse: Warehouse, table: str, changed: bool) -> None:
    from tastedb.present.terminal import widgets as terminal

    with warehouse.store.read() as db:
        listed = db.sql(f"FROM main.{table} ORDER BY ALL")
        rows = listed.fetchall()
        say(terminal.table(listed.columns, rows) if rows else f"There are no {table}.")
    if changed:
        say(NEXT)


COMMANDS = [load, undo, alias, exclude, include]
