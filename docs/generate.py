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
ESSENTIALS = {
    "likes": "Who likes which artist, album, song or other item.",
    "listens": "Who played what, and when.",
    "users": "Each user, with a column for each stored attribute.",
    "items": "Each artist, album and song, with its name and genre.",
    "holdings": "The set of items that stands for each user, in each scope.",
    "identifiability": "Whether a user's items single them out, and how few are enough.",
    "unique_fingerprints": "The few items that single each user out.",
    "representative_fingerprints": "The few items that sum each user up.",
    "profiles": "Each listener's favourites, and how varied their listening is.",
    "summary_scopes": "The share of users who can be singled out, in each scope.",
    "cohorts": "The same and more for each group of users, such as a country.",
    "history": "The headline figures of every refresh so far.",
}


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
    yield "These are the tables in the schema `main`. The same descriptions are in the file, as"
    yield "SQL comments. Every table exists in every warehouse, and is empty if it has no data."
    yield "\n## Start with these\n\n| table | has |\n|---|---|"
    yield from (row(f"[{name}](#{name})", answer) for name, answer in ESSENTIALS.items())
    yield "\n[The glossary](glossary.md) explains scope, crowd and the other terms."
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
    yield from helps(main, root)


def helps(group: click.Group, parent: click.Context) -> Iterator[str]:
    for name, command in sorted(group.commands.items()):
        context = click.Context(command, parent, name)
        title = context.command_path.removeprefix("tastedb ")
        yield f"\n## {title}\n\n```text\n{command.get_help(context)}\n```"
        if isinstance(command, click.Group):
            yield from helps(command, context)


def pages() -> dict[Path, str]:
    return {
        Path(__file__).with_name(f"{page.__name__}.md"): "\n".join([NOTICE, *page(), ""])
        for page in (tables, commands)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
