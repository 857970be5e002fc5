"""`define source`, `pull`, `schedule`, `export`, `publish` and `forget`."""

from typing import TYPE_CHECKING, Any

import click

from tastedb.cli.building import refresh
from tastedb.cli.common import pass_warehouse, progress_bar, say, yes_option
from tastedb.cli.defining import define, typed
from tastedb.cli.loading import load, parse_map
from tastedb.domain.errors import UsageError
from tastedb.present.terminal.receipt import NEXT

if TYPE_CHECKING:
    from tastedb.api import Warehouse

FORMAT = click.Choice(["parquet", "csv"], case_sensitive=False)

LOAD_OPTIONS = "kind", "pairs", "attributes", "user", "timezone", "date_order"
URL_HELP = "The environment variable that holds the database's URL."


def _options(command: click.Command, *names: str) -> list[click.Parameter]:
    return [option for option in command.params if option.name in names]


@define.command("source")
@click.argument("name")
@click.argument("query", required=False)
@click.option("--url-env", metavar="VAR", help=URL_HELP)
@click.option("--cursor", metavar="COLUMN", help="Read only rows from its last value on.")
@click.option(
    "--lookback",
    type=click.FloatRange(0),
    metavar="N",
    help="Start this much earlier, for late commits: seconds of a time, days of a date.",
)
@click.option("--remove", is_flag=True, help="Remove the source. Its loads stay.")
@yes_option
@pass_warehouse
def define_source(
    warehouse: Warehouse,
    name: str,
    query: str | None,
    pairs: tuple[str, ...],
    remove: bool,
    yes: bool,
    **options: Any,
) -> None:
    """Name a query in another database, from which `pull` loads.

    QUERY is SQL, a .sql file, or - for standard input.
    """
    given = {option: value for option, value in options.items() if value}
    if remove:
        warehouse.define("source", name, query, remove=True, **given)
        return say(f"The source {name} is removed. Its loads stay, until you undo them.")
    if not query or "url_env" not in given:
        raise UsageError("Give QUERY and --url-env, or --remove.")
    if unchecked := warehouse.define_source(
        name, typed(query) or "", map=parse_map(pairs), **given
    ):
        say(unchecked)
    say(f"The source {name} is defined. `tastedb pull` loads from it.")


define_source.params += _options(load, *LOAD_OPTIONS)


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@yes_option
@pass_warehouse
def pull(warehouse: Warehouse, names: tuple[str, ...], yes: bool) -> None:
    """Load from the sources that `define source` has named, or from these."""
    pulls = warehouse.pull(
        *names, on_pulled=lambda pulled: say(*pulled.summary(), *pulled.details())
    )
    if any(pulled.load_id for pulled in pulls):
        say(NEXT)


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
@click.option("--publish-env", metavar="VAR", help="Publish to this variable's URL after each run.")
@click.option(
    "--publish-schema", default="tastedb", show_default=True, metavar="NAME", help="To fill."
)
@click.option(
    "--user-from-folder", is_flag=True, help="The files in INBOX/NAME are the user NAME's."
)
@yes_option
@pass_warehouse
def schedule(warehouse: Warehouse, pairs: tuple[str, ...], yes: bool, **options: Any) -> None:
    """Load, pull, refresh, export and publish on a Prefect schedule, until stopped.

    The options that `load` also has apply to every file in the inbox.
    """
    options["map"] = parse_map(pairs) or None
    warehouse.schedule(
        **{name: value for name, value in options.items() if value not in (None, ())}
    )


schedule.params += _options(refresh, "only", "scopes")
schedule.params += _options(load, *LOAD_OPTIONS, "encoding")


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
@click.option("--url-env", required=True, metavar="VAR", help=URL_HELP)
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
        f"Erased {whom}. Later loads set their rows aside, and the results are rebuilt.",
        *(f"{name} was left empty: {cause}" for name, cause in forgotten.failures.items()),
        "Out of reach, and yours to erase:",
        *(f"  the export in {folder}: export to it again" for folder in forgotten.exports),
        *(f"  what a killed export left, {failure}" for failure in forgotten.leftovers),
        *(f"  {target}: publish to it again" for target in forgotten.targets),
        *(f"  your table {table}, where a cell equals the id" for table in forgotten.own_tables),
        *(f"  your {definition}, whose text has the id" for definition in forgotten.definitions),
        "  source files and databases, backups, reports, releases and copies of exports",
        "  Prefect's records of failed runs, and what a crash left in a Dask scratch folder",
        "  the old snapshot in any program that is still connected",
    )


COMMANDS = [pull, schedule, export, publish, forget]
