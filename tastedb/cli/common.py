"""What the commands share: their options, and how they print."""

import csv
import functools
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

import tastedb
from tastedb.present.terminal.escapes import printable, printable_json

if TYPE_CHECKING:
    from rich.console import RenderableType

    from tastedb.pipeline.runner import Progress

Command = Callable[..., None]
# The spaces with which rich fills a line, among the codes that set their style.
PADDING = re.compile(r"(?m)(?<! )(?: |\x1b\[[\d;]*m)++$")

warehouse_option = click.option(
    "--warehouse",
    "-w",
    "warehouse_path",
    metavar="PATH",
    help="The warehouse file.  [default: $TASTEDB_WAREHOUSE, else warehouse/taste.duckdb]",
)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")


def format_option(*formats: str) -> Callable[[Command], Command]:
    """`--format`, passed as `output`."""
    choices = click.Choice(["table", *formats], case_sensitive=False)
    return click.option("--format", "output", type=choices, default="table", help="How to print.")


def named_path(warehouse_path: str | None) -> str | None:
    """The path given after the command's name, else before it."""
    return warehouse_path or click.get_current_context().find_root().params.get("warehouse_path")


def pass_warehouse(command: Command) -> Command:
    """Give a command `--warehouse`, and the opened warehouse as its first argument."""

    @warehouse_option
    @functools.wraps(command)
    def with_warehouse(warehouse_path: str | None, **options: Any) -> None:
        import duckdb

        from tastedb.warehouse.connection import memory_advice

        try:
            command(tastedb.open(named_path(warehouse_path)), **options)
        except duckdb.OutOfMemoryException as error:
            raise click.ClickException(memory_advice(error)) from error

    return with_warehouse


def say(*parts: RenderableType) -> None:
    """Print text as it is, and the widgets of `tastedb.present.terminal`."""
    from rich.console import Console

    from tastedb.present.terminal.widgets import plain

    # In a pipe or a log, nothing should be folded to fit a screen.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        for part in parts:
            console.print(plain(part) if isinstance(part, str) else part)
    sys.stdout.write(PADDING.sub(lambda end: end[0].replace(" ", ""), captured.get()))
    sys.stdout.flush()


def say_json(value: object) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False, default=str)
    click.echo(printable_json(text))


def say_rows(rows: Iterable[Iterable[object]]) -> None:
    """Print CSV. A file or a pipe gets every character, and a terminal no control code."""
    if sys.stdout.isatty():
        rows = ([printable(c) if isinstance(c, str) else c for c in row] for row in rows)
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)


def say_csv(value: object) -> None:
    """Nested data as rows of a field's path and its value."""
    from tastedb.warehouse.spreadsheet import as_text_cell

    say_rows([("field", "value"), *(map(as_text_cell, leaf) for leaf in _leaves(value, ""))])


def _leaves(value: object, path: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(inner, f"{path}.{key}" if path else str(key))
    else:
        yield path, value


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for the step under way, drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda label, done: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    with progress.Progress(
        *columns, progress.TimeElapsedColumn(), console=Console(stderr=True), transient=True
    ) as bars:

        def show(label: str, done: float) -> None:
            label = printable(label)
            if not bars.tasks or bars.tasks[0].description != label:
                for finished in bars.task_ids:
                    bars.remove_task(finished)
                bars.add_task(label, total=None)
            if done:
                bars.update(bars.task_ids[0], total=1, completed=done)

        yield show
