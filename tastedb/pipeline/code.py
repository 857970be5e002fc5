"""A hash of what a module does: its code and all that it uses, without comments or layout."""

import ast
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tastedb.pipeline.cache import digest, remembered
from tastedb.warehouse.scripts import SQL, script

PACKAGE = Path(__file__).parent.parent
SCRIPT_NAME = re.compile(r"[a-z_]+/\w+")
SQL_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|-- results:.*|--.*|/\*[\s\S]*?\*/|\w+|\S""")


def code_hash(modules: Iterable[str], skipping: tuple[str, ...] = ()) -> str:
    """Covers the package's modules that these import, at any depth, and the scripts they name."""
    hashes, pending = {}, list(modules)
    while pending:
        module = pending.pop()
        if module not in hashes and not module.startswith(skipping):
            hashes[module], imports = _module(module)
            pending += imports
    return digest(sorted(hashes.items()))


def sql_hash(sql: str) -> str:
    tokens = SQL_TOKEN.findall(sql)
    return digest([t for t in tokens if not t.startswith(("--", "/*")) or "-- results:" in t])


@cache
def _module(name: str) -> tuple[str, list[str]]:
    stem = PACKAGE.joinpath(*name.split(".")[1:])
    for path in stem.with_suffix(".py"), stem / "__init__.py":
        if path.is_file():
            own, imports, names = remembered(_parse, path.read_text("utf-8"))
            scripts = [name for name in names if (SQL / f"scripts/{name}.sql").is_file()]
            return digest(own, [sql_hash(script(name).text) for name in scripts]), imports
    return "", []


def _parse(source: str) -> tuple[str, list[str], list[str]]:
    """A module's own hash, what it may import, and its strings that may name a script."""
    tree, imports, names = ast.parse(source), [], []
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_docstring(statement)]
        if isinstance(node, ast.ImportFrom):
            imports += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.Constant) and SCRIPT_NAME.fullmatch(str(node.value)):
            names.append(str(node.value))
    return digest(ast.dump(tree)), [name for name in imports if name.startswith("tastedb.")], names


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
