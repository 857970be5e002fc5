"""Checks and stores a user's own scopes and models, and removes them with their results."""

import re
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError, without_excerpt
from tastedb.domain.scopes import BUILT_IN
from tastedb.pipeline.code import SQL_TOKEN
from tastedb.pipeline.definitions import graph_of
from tastedb.pipeline.graph import FAMILIES, CircleError, graph
from tastedb.pipeline.ledger import Ledger
from tastedb.pipeline.marks import stored_objects
from tastedb.pipeline.models import parse_model
from tastedb.pipeline.schema import Schema
from tastedb.pipeline.step import OWN_PAIRS
from tastedb.warehouse import definitions, scripts
from tastedb.warehouse.definitions import KINDS, Definition
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.store import Store

LONGEST_QUERY = 1_000_000
NAME = re.compile(r"[a-z][a-z0-9_]{0,62}")


def checked_name(kind: str, name: str) -> str:
    """SQL ignores the case of a name, so it is stored in lower case."""
    if kind not in KINDS:
        raise UsageError(f"A definition is a scope, a model or a source, not {kind!r}.")
    if not NAME.fullmatch(name := name.strip().lower()):
        raise UsageError(
            f"{name!r} cannot name a {kind}. Use up to 63 letters a to z, digits and _, "
            "starting with a letter."
        )
    return name


def define(store: Store, kind: str, name: str, query: str) -> None:
    """Store a scope or a model, in place of an earlier one of that kind and name."""
    name = checked_name(kind, name)
    try:
        definition = Definition(kind, name, _single_select(query), {"folder": str(Path.cwd())})
        model = parse_model(name, definition.query)
        if model.per or model.is_view:
            raise UsageError("`per:` and `as:` are for built-in models. Yours may have a `key:`.")
    except TasteError as error:
        raise UsageError(f"The {kind} {name} was not defined. {error}") from error
    with store.read() as db:
        macros = db.sql("SELECT lower(function_name) FROM duckdb_functions() WHERE NOT internal")
        words = set(re.findall(r"\w+", query.lower()))
        definition.options["calls_macro"] = any(macro in words for (macro,) in macros.fetchall())
        if definition in definitions.stored(db, kind):
            return
    with store.write() as draft:
        db = draft.db
        Schema(db, graph_of(db)).update()  # so that the query finds the attributes of `users`
        try:
            _require_free(db, kind, name)
            definitions.save(db, definition)
            steps = graph_of(db)
            next(step for step in steps.own_steps if step.family == name).start_empty(db)
        except (TasteError, duckdb.ProgrammingError, duckdb.DataError, duckdb.IOException) as error:
            raise UsageError(f"The {kind} {name} was not defined. {_cause(error)}") from error
        db.execute(f"DELETE FROM tastedb_core.ledger_builds WHERE family = {literal(name)}")
        _settle(db)


def remove(store: Store, kind: str, name: str) -> None:
    """What a source has loaded stays, as any load does until it is undone."""
    name = checked_name(kind, name)
    with store.read() as db:
        if name not in (names := [found.name for found in definitions.stored(db, kind)]):
            raise UsageError(
                f"There is no {kind} {name!r}. Yours are: {', '.join(names) or 'none'}."
            )
    with store.write() as draft:
        db, steps = draft.db, graph_of(draft.db)
        readers = [step.family for step in steps.own_steps if f"main.{name}" in step.inputs]
        if kind == "model" and readers:
            raise UsageError(f"{', '.join(readers)} reads {name}. Remove or redefine that first.")
        definitions.remove(db, kind, name)
        if kind == "source":
            return
        Schema(db, graph_of(db)).update()
        db.execute(f"DELETE FROM tastedb_core.ledger_builds WHERE family = {literal(name)}")
        for (table,) in scripts.run(db, "pipeline/scope_tables") if kind == "scope" else ():
            db.execute(f"DELETE FROM {table} WHERE scope = {literal(name)}")
        scripts.run(db, "pipeline/prune_own_items")
        _settle(db)


def _settle(db: DuckDBPyConnection) -> None:
    """Have `freshness` tell what the change has left behind."""
    Schema(db, steps := graph_of(db)).update()
    Ledger(db, steps).save(db)


def _single_select(query: str) -> str:
    """`query`, less the semicolon that may end it."""
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A query has at most {LONGEST_QUERY:,} characters.")
    try:
        statements = duckdb.extract_statements(query)
    except duckdb.Error as error:
        raise UsageError(str(error)) from error
    # Before a PIVOT, DuckDB puts a statement of its own, which has no text.
    kinds = [s.type for s in statements if s.query or s.type != duckdb.StatementType.CREATE]
    if kinds != [duckdb.StatementType.SELECT]:
        raise UsageError("It must be a single SELECT.")
    for token in reversed(list(SQL_TOKEN.finditer(query))):
        if token[0] == ";":
            query = query[: token.start()] + query[token.end() :]
        elif not token[0].startswith(("--", "/*")):
            break
    return query.strip()


def _require_free(db: DuckDBPyConnection, kind: str, name: str) -> None:
    same = {found.kind for found in definitions.stored(db, "scope", "model") if found.name == name}
    if same == {kind}:
        return
    if same:
        raise UsageError(f"You have a {same.pop()} of that name.")
    if name in (*FAMILIES, *BUILT_IN) or (kind == "model" and f"main.{name}" in graph().writer_of):
        raise UsageError("That name is taken by tastedb.")
    if kind == "model" and f"main.{name}" in stored_objects(db):
        raise UsageError("That name is taken by a table or view of yours.")


def _cause(error: Exception) -> str:
    if isinstance(error, CircleError) and any(OWN_PAIRS in step.outputs for step in error.steps):
        return (
            "That would make a circle: a scope cannot read a table that is built from the scopes."
        )
    return without_excerpt(error)
