"""`refresh` and `set`."""

from typing import TYPE_CHECKING

import click

from tastedb.cli.common import pass_warehouse, progress_bar, say

if TYPE_CHECKING:
    from tastedb.api import Warehouse


@click.command()
@click.option(
    "--only",
    multiple=True,
    metavar="FAMILY",
    help="unique, representative, profiles, or a model of yours. studies, audit and "
    "recommendations are built only when named.",
)
@click.option("--scope", "scopes", multiple=True, metavar="NAME", help="Such as liked_songs.")
@click.option("--prefect", is_flag=True, help="Run as a Prefect flow, with a task for each step.")
@click.option("--dask", metavar="ADDRESS", help="Send the per-user work to this Dask scheduler.")
@click.option("--scratch", metavar="DIR", help="With --dask: a folder that the workers share.")
@pass_warehouse
def refresh(
    warehouse: Warehouse,
    only: tuple[str, ...],
    scopes: tuple[str, ...],
    prefect: bool,
    dask: str | None,
    scratch: str | None,
) -> None:
    """Build whatever is out of date."""
    if prefect or dask or scratch:
        refreshed = warehouse.refresh_with_prefect(only, scopes, dask, scratch)
    else:
        with progress_bar() as progress:
            refreshed = warehouse.refresh(only, scopes, progress)
    say(*refreshed.summary())


@click.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key", required=False)
@click.argument("value", required=False)
@pass_warehouse
def set_(warehouse: Warehouse, key: str | None, value: str | None) -> None:
    """List the settings, or change one."""
    from tastedb.domain import settings
    from tastedb.present.terminal import widgets as terminal

    key = key and settings.known_key(key)
    if key and value is not None:
        warehouse.set(key, value)
    rows = [
        (name, settings.SETTINGS[name].spell(current), settings.SETTINGS[name].meaning)
        for name, current in warehouse.settings().items()
        if key in (None, name)
    ]
    say(terminal.table(["setting", "value", "meaning"], rows))


COMMANDS = [refresh, set_]
