"""The `tastedb` command. Each subcommand is one call of the API, and printing."""

from typing import Any

import click

from tastedb.cli import (
    building,
    defining,
    demo,
    loading,
    operations,
    privacy,
    reading,
    recommending,
    reports,
    sql,
)
from tastedb.cli.common import warehouse_option
from tastedb.domain.errors import TasteError, UsageError
from tastedb.present.terminal.escapes import escape_logs, printable


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TasteError as error:
            failure = click.ClickException(printable(str(error)))
            failure.exit_code = 2 if isinstance(error, UsageError) else 1  # type: ignore[misc]
            raise failure from error
        except RuntimeError as error:
            if "Query interrupted" in str(error):  # DuckDB's form of Ctrl-C
                raise click.Abort from error
            raise


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tastedb")
@warehouse_option
def main(warehouse_path: str | None) -> None:
    """Turn music likes and listens into a DuckDB warehouse of taste.

    Try `tastedb demo`. With your own data: load, refresh, then show or sql.
    """
    escape_logs()


for area in (
    building,
    defining,
    demo,
    loading,
    operations,
    privacy,
    reading,
    recommending,
    reports,
    sql,
):
    for command in area.COMMANDS:
        main.add_command(command)
