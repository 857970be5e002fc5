"""`schedule`, `export`, `publish` and `forget`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from tastedb.cli.building import refresh
from tastedb.cli.common import pass_warehouse, progress_bar, say, yes_option
from tastedb.cli.loading import load, parse_map

if TYPE_CHECKING:
    from tastedb.api import Warehouse

FORMAT = click.Choice(["parquet", "csv"], case_sensitive=False)

url_option = click.option(
    "--url-env",
    required=True,
    metavar="VAR",
    help="The environment variable that holds the database's URL.",
)


def _options(command: click.Command, *names: str) -> list[click.Parameter]:
    return [option for option in command.params if option.name in names]


@click.command()
@click.option("--cron", required=True, metavar="TIMES", help="Such as '0 5 * * *', daily at 05:00.")
@click.option(
    "--cron-timezone", metavar="ZONE", help="Of those times.  [default: the timezone setting]"
)
@click.option("--inbox", metavar="DIR", help="Load this folder's new files first.")
@click.option(
    "--settle",
    type=click.FloatRange(0),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="A file that was changed more recently is left for the next run.",
)
@click.option("--export", metavar="DIR", help="Export to this folder after each run.")
@click.option("--export-format", type=FORMAT, default="parquet", show_default=True)
@yes_option
@pass_warehouse
def schedule(warehouse: Warehouse, pairs: tuple[str, ...], yes: bool, **options: Any) -> None:
    """Load new files, refresh and export on a Prefect schedule, until stopped.

    The options that `load` also has apply to every file in the inbox.
    """
    options["map"] = parse_map(pairs) or None
    warehouse.schedule(**{name: value for name, value in options.items() if value is not None})


schedule.params += _options(refresh, "only", "scopes")
schedule.params += _options(load, "kind", "pairs", "user", "timezone", "date_order", "encoding")


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--format", "file_format", type=FORMAT, default="parquet", show_default=True)
@click.option("--table", "tables", multiple=True, metavar="NAME", help="Only these tables.")
@yes_option
@pass_warehouse
def export(
    warehouse: Warehouse, folder: str, file_format: str, tables: tuple[str, ...], yes: bool
) -> None:
    """Write the tables of `main` to a folder, in place of the earlier export."""
    say(*warehouse.export(folder, file_format, tables).summary())


@click.command()
@url_option
@click.option("--schema", default="tastedb", show_default=True, metavar="NAME", help="To fill.")
@click.option("--table", "tables", multiple=True, metavar="NAME", help="Only these tables.")
@yes_option
@pass_warehouse
def publish(
    warehouse: Warehouse, url_env: str, schema: str, tables: tuple[str, ...], yes: bool
) -> None:
    """Copy the tables of `main` to a PostgreSQL schema, in one transaction."""
    with progress_bar() as progress:
        progress("publishing", 0)
        published = warehouse.publish(url_env, schema, tables)
    say(*published.summary())


@click.command()
@click.argument("users", metavar="USER...", nargs=-1, required=True)
@click.option("--even-if-absent", is_flag=True, help="Also for an id that has no facts here.")
@yes_option
@pass_warehouse
def forget(warehouse: Warehouse, users: tuple[str, ...], even_if_absent: bool, yes: bool) -> None:
    """Erase users for good, and keep later loads from bringing them back."""
    from tastedb.domain.words import counted

    whom = counted(len(set(users)), "user")
    if not yes:
        click.confirm(f"Erase {whom} from {warehouse.path}? This cannot be undone.", abort=True)
    with progress_bar() as progress:
        forgotten = warehouse.forget(*users, even_if_absent=even_if_absent, progress=progress)
    say(
        f"Erased {whom}. Later loads set their rows aside, and all results are up to date.",
        "Out of reach, and yours to erase:",
        *(f"  the export in {folder}: export to it again" for folder in forgotten.exports),
        *(f"  what a killed export left, {failure}" for failure in forgotten.leftovers),
        *(f"  {target}: publish to it again" for target in forgotten.targets),
        *(f"  your table {table}, where a cell equals the id" for table in forgotten.own_tables),
        "  source files and databases, backups, reports, releases and copies of exports",
        "  Prefect's records of failed runs, and what a crash left in a Dask scratch folder",
        "  the old snapshot in any program that is still connected",
    )


COMMANDS = [schedule, export, publish, forget]
