"""The graph of one warehouse: the built-in steps, and those that its owner has defined."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.pipeline.graph import Graph, graph
from tastedb.pipeline.marks import Stored, stored_objects
from tastedb.pipeline.models import own_pairs, parse_model
from tastedb.pipeline.own_steps import OwnModel, OwnScope, OwnStep
from tastedb.pipeline.queries import reads_of
from tastedb.pipeline.step import Model, Step, Table
from tastedb.warehouse import definitions, scripts
from tastedb.warehouse.definitions import Definition
from tastedb.warehouse.quoting import identifier, literal

PAIRS = "user_key INTEGER, item_key INTEGER, level VARCHAR, item_id VARCHAR"


def graph_of(db: DuckDBPyConnection) -> Graph:
    defined = definitions.stored(db, "scope", "model")
    attributes = [name for (name,) in scripts.run(db, "pipeline/attribute_names")]
    if not defined and not attributes:
        return graph()
    objects, models = stored_objects(db), {f"main.{d.name}" for d in defined if d.kind == "model"}
    own = [_step(definition, objects, models) for definition in defined]
    scopes = {step.family: step.outputs[0] for step in own if isinstance(step, OwnScope)}
    steps: dict[str, Step] = {step.name: step for step in graph().steps}
    users = _with_attributes(
        next(m for m in graph().public_models if m.name == "main.users"), attributes
    )
    for step in *own, own_pairs(scopes), users:
        steps[step.name] = step  # so a user's model keeps a name that a later release takes
    return Graph(steps.values())


def _step(definition: Definition, objects: Mapping[str, Stored], models: set[str]) -> OwnStep:
    name = definition.name
    model = parse_model(f"main.{name}", definition.query)
    reads, views, is_volatile = _resolve(model.sql, objects, models)
    is_volatile |= definition.options.get("calls_macro", False)
    common: dict[str, Any] = {
        "family": name,
        "model": model,
        "views": tuple(views),
        "settings": model.settings,
        "folder": definition.options.get("folder", ""),
        "origin": f"The {definition.kind} {name}",
    }
    if definition.kind == "scope":
        reads |= {"tastedb_core.users", "tastedb_core.items"}
        common |= {"name": f"scope.{name}", "writes": (Table(f"own_scope_{name}", PAIRS),)}
        return OwnScope(reads=tuple(reads), is_volatile=is_volatile, **common)
    step = OwnModel(name=model.name, reads=tuple(reads), writes=model.writes, **common)
    is_whole = all(table in objects and objects[table].schema_hash for table in step.objects)
    is_displaced = model.name in objects and not objects[model.name].schema_hash
    return replace(step, is_volatile=is_volatile or not is_whole, is_displaced=is_displaced)


def _resolve(
    sql: str, objects: Mapping[str, Stored], models: set[str]
) -> tuple[set[str], list[str], bool]:
    """The tables that a query reads, the user's own views on the way, and if it is volatile."""
    tables, views, is_volatile, pending = set(), dict[str, str](), False, [("main", sql)]
    while pending:
        schema, sql = pending.pop()
        try:
            reads = reads_of(sql)
        except TasteError:  # a view that only DuckDB can parse
            is_volatile = True
            continue
        is_volatile |= reads.is_volatile
        for table in _candidates(reads.tables, schema, objects) - views.keys():
            found = objects.get(table)
            is_theirs = found and not found.schema_hash
            if found and is_theirs and found.kind == "VIEW":
                views[table] = found.sql
                pending.append((table.partition(".")[0], found.sql))
            elif is_theirs and table.startswith("main."):
                tables.add(f"MAIN.{table[5:]}")  # the same to SQL, but the name of no step's table
            elif found or table in models or table in graph().writer_of:
                tables.add(table)
            else:  # a file, or a table that has been dropped
                is_volatile = True
    return tables, sorted(views.values()), is_volatile


def _candidates(tables: list[str], schema: str, objects: Mapping[str, Stored]) -> set[str]:
    """In a view, a bare name is looked for in the view's own schema first."""
    nearby = {table: f"{schema}.{table[5:]}" for table in tables if table.startswith("main.")}
    nearby = {table: other for table, other in nearby.items() if other in objects}
    return {*nearby.values(), *(t for t in tables if t in objects or t not in nearby)}


def _with_attributes(users: Model, attributes: Sequence[str]) -> Model:
    """`users`, with a column for each attribute."""
    if not attributes:
        return users
    columns = ", ".join(
        f"any_value(value) FILTER (attribute = {literal(name)}) AS {identifier(name)}"
        for name in attributes
    )
    sql = scripts.text(
        "pipeline/users_with_attributes", users=scripts.Sql(users.sql), columns=scripts.Sql(columns)
    )
    comments = dict.fromkeys(attributes, "An attribute, as text; null if the user has none.")
    return replace(
        users,
        sql=sql,
        reads=(*users.reads, "user_attributes"),
        column_comments=users.column_comments | comments,
    )
