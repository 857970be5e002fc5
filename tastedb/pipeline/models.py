"""Reads a model from its SQL, whose comments hold all that it declares."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from tastedb.domain.errors import TasteError
from tastedb.domain.scopes import BUILT_IN
from tastedb.domain.settings import SETTINGS
from tastedb.pipeline.queries import reads_of
from tastedb.pipeline.step import OWN_PAIRS, Model, Table
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import literal, rows
from tastedb.warehouse.scripts import SQL

DIRECTIVE = re.compile(r"([a-z_]+): (.*)")
DIRECTIVES = {"key": r"\w+(, ?\w+)*", "per": "scope|user", "as": "view"}
COLUMN_COMMENT = re.compile(r'(?m)^(?!\s*--).*?(?:"([^"\n]+)"|(\w+)),? +-- (.*)')


def built_in_models() -> Iterator[Model]:
    for layer in "core", "main":
        yield from map(read_model, sorted(SQL.glob(f"{layer}/*/*.sql")))
    yield from _declared_in_python()


def read_model(path: Path) -> Model:
    """The model in sql/LAYER/FAMILY/NAME.sql."""
    is_public = path.parent.parent.name == "main"
    name = f"main.{path.stem}" if is_public else path.stem
    try:
        model = parse_model(name, path.read_text("utf-8"))
    except TasteError as error:
        raise TasteError(f"{path}: {error}") from error
    is_view = is_public or model.is_view
    return replace(model, family=path.parent.name, origin=str(path), is_view=is_view)


def parse_model(name: str, sql: str) -> Model:
    lines = takewhile(lambda line: line.startswith("--"), sql.lstrip().splitlines())
    header = [line[2:].strip() for line in lines]
    directives: dict[str, Any] = {m[1]: m[2] for m in map(DIRECTIVE.match, header) if m}
    for directive, value in directives.items():
        if directive not in DIRECTIVES or not re.fullmatch(DIRECTIVES[directive], value):
            raise TasteError(
                f"`{directive}: {value}` is no directive. There are `key: COLUMN, ...`, "
                "`per: scope`, `per: user` and `as: view`. Start other comments with a capital."
            )
    reads = reads_of(sql)
    if unknown := set(reads.settings) - set(SETTINGS):
        raise TasteError(f"There is no setting {min(unknown)!r}.")
    return Model(
        name=name,
        reads=tuple(reads.tables),
        writes=(Table(name, key=tuple(re.findall(r"\w+", directives.get("key", "")))),),
        settings=tuple(reads.settings),
        per=directives.get("per"),
        sql=sql.rstrip().removesuffix(";"),
        is_view="as" in directives,
        comment=" ".join(line for line in header if line and not DIRECTIVE.match(line)),
        column_comments={(a or b): text for a, b, text in COLUMN_COMMENT.findall(sql)},
    )


def own_pairs(tables: Mapping[str, str]) -> Model:
    """The rows of the tables of users' own scopes, given by name."""
    selects = [f"SELECT {literal(name)}, * FROM {table}" for name, table in tables.items()]
    sql = "\nUNION ALL\n".join([scripts.text("pipeline/no_pairs"), *selects])
    name, reads = OWN_PAIRS.partition(".")[2], tuple(tables.values())
    return Model(
        name=name, family="scopes", sql=sql, reads=reads, writes=(Table(name),), is_view=True
    )


def _declared_in_python() -> Iterator[Model]:
    """The built-in scopes and the settings, for other models to read."""
    pairs = [
        f"SELECT {literal(name)} AS scope, user_key, item_key FROM ({scope.query}\n)"
        for name, scope in BUILT_IN.items()
    ]
    kinds = rows((name, scope.kind, scope.level) for name, scope in BUILT_IN.items())
    defaults = rows((key, setting.default, setting.meaning) for key, setting in SETTINGS.items())
    selects = {
        ("scopes", "built_in_holdings"): "\nUNION ALL\n".join(pairs),
        ("scopes", "built_in_scopes"): f"FROM ({kinds}) AS listed (scope, kind, level)",
        ("facts", "default_settings"): f"FROM ({defaults}) AS listed (key, default_value, meaning)",
    }
    for (family, name), sql in selects.items():
        yield replace(parse_model(name, sql), family=family, origin=name, is_view=True)
    yield own_pairs({})
