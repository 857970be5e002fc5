"""Writes the pages that follow from the code: `make docs`."""

import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

import tastedb
from tastedb.cli import main
from tastedb.domain.settings import SETTINGS
from tastedb.pipeline.graph import FAMILIES, ON_REQUEST, graph

NOTICE = "<!-- Written by `make docs`, from the code. -->\n"


def row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def tables() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        (empty := tastedb.open(Path(folder) / "empty.duckdb")).set("seed", 1)
        columns = empty.query(
            "SELECT table_name, column_name, data_type, comment FROM duckdb_columns()"
            " WHERE schema_name = 'main' AND NOT internal ORDER BY table_name, column_index"
        ).fetchall()
    yield "# Tables\n"
    yield "Everything in the schema `main`. The same words are in the file, as SQL comments."
    yield "A table without data is empty."
    models = sorted(graph().public_models, key=lambda m: (FAMILIES.index(m.family), m.name))
    for family, members in groupby(models, lambda model: model.family):
        named = {model.name.removeprefix("main."): model for model in members}
        yield f"\n## {family.capitalize()}\n"
        if family in ON_REQUEST:
            yield f"Built on request: `tastedb refresh --only {family}`.\n"
        yield ", ".join(f"[{name}](#{name})" for name in named)
        for name, model in named.items():
            key = ", ".join(f"`{column}`" for column in model.writes[0].key)
            yield f"\n### {name}\n\n{model.comment}{key and f' Key: {key}.'}\n"
            yield "| column | type | meaning |\n|---|---|---|"
            yield from (row(f"`{column}`", *rest) for t, column, *rest in columns if t == name)


def commands() -> Iterator[str]:
    yield "# Commands and settings\n"
    yield "The warehouse is `--warehouse PATH`, else `$TASTEDB_WAREHOUSE`, else"
    yield "`warehouse/taste.duckdb`. The exit status is 0 when done, 1 on a failure, 2 on wrong"
    yield "usage, and 3 for an audit over its limit."
    yield "\n## Settings\n\nThey live in the warehouse: `tastedb set KEY VALUE`.\n"
    yield "| setting | default | takes | meaning |\n|---|---|---|---|"
    for key, setting in SETTINGS.items():
        yield row(f"`{key}`", setting.default, setting.kind.description, setting.meaning)
    root = click.Context(main, info_name="tastedb", terminal_width=96, **main.context_settings)
    for name, command in sorted(main.commands.items()):
        help_text = command.get_help(click.Context(command, root, name))
        yield f"\n## {name}\n\n```text\n{help_text}\n```"


def pages() -> dict[Path, str]:
    return {
        Path(__file__).with_name(f"{page.__name__}.md"): "\n".join([NOTICE, *page(), ""])
        for page in (tables, commands)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
