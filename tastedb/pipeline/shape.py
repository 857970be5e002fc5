"""Gives a warehouse every table and view of the graph, empty where new or declared anew."""

from functools import cache

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.domain.levels import LEVELS
from tastedb.pipeline.cache import digest
from tastedb.pipeline.graph import Graph, graph
from tastedb.pipeline.step import Model, Step, qualified
from tastedb.warehouse.quoting import identifier, literal, rows
from tastedb.warehouse.scripts import SQL

LEDGER = SQL / "scripts/pipeline/ledger.sql"


@cache
def shapes(steps: Graph) -> dict[str, str]:
    """For each table, a digest of its declaration and of all those upstream."""
    shape: dict[str, str] = {}
    for step in steps.steps:
        declaration = step.sql if isinstance(step, Model) else step.writes
        upstream = [shape.get(table) for table in step.inputs]
        shape |= dict.fromkeys(step.outputs, digest(declaration, step.per, upstream))
    return shape


def stored_shapes(db: DuckDBPyConnection) -> dict[str, str]:
    return dict(db.sql("SELECT table_name, shape FROM tastedb_core.ledger_shapes").fetchall())


def reshape(db: DuckDBPyConnection, steps: Graph | None = None) -> None:
    steps = steps or graph()
    db.begin()
    db.execute(LEDGER.read_text(encoding="utf-8"))
    db.execute(f"CREATE TYPE IF NOT EXISTS tastedb_core.level AS ENUM {LEVELS}")
    wanted = shapes(steps)
    current = {table for table, shape in stored_shapes(db).items() if wanted.get(table) == shape}
    _drop_all_but(db, steps, current)
    new = [step for step in steps.steps if not current.issuperset(step.outputs)]
    _refuse_to_overwrite(db, new)
    for step in new:
        db.execute(";\n".join(_creation(step)))
    if new:
        made = [
            (table, wanted[table], isinstance(step, Model) and step.is_view, step.family)
            for step in new
            for table in step.outputs
        ]
        db.execute(f"INSERT INTO tastedb_core.ledger_shapes {rows(made)}")
    db.commit()


def _drop_all_but(db: DuckDBPyConnection, steps: Graph, current: set[str]) -> None:
    made = db.sql("SELECT table_name, is_view FROM tastedb_core.ledger_shapes").fetchall()
    outdated = {table: is_view for table, is_view in made if table not in current}
    if not outdated:
        return
    for table, is_view in outdated.items():
        db.execute(f"DROP {'VIEW' if is_view else 'TABLE'} IF EXISTS {table}")
    for ledger in ("ledger_shapes", "ledger_digests"):
        db.execute(f"DELETE FROM tastedb_core.{ledger} WHERE table_name IN ?", [list(outdated)])
    kept = [step.name for step in steps.steps if current.issuperset(step.outputs)]
    for ledger in ("ledger_builds", "ledger_listeners"):
        db.execute(f"DELETE FROM tastedb_core.{ledger} WHERE step NOT IN ?", [kept])


def _refuse_to_overwrite(db: DuckDBPyConnection, new: list[Step]) -> None:
    if not new:
        return
    present = db.sql(
        "SELECT lower(table_schema || '.' || table_name) FROM information_schema.tables"
        " WHERE table_catalog = current_database()"
    ).fetchall()
    if taken := {name for (name,) in present} & {table for step in new for table in step.outputs}:
        raise TasteError(
            f"This release of tastedb needs the name {', '.join(sorted(taken))}, which a table "
            "or view of yours has. Rename yours, then refresh."
        )


def _creation(step: Step) -> list[str]:
    if not isinstance(step, Model):
        return [f"CREATE TABLE {qualified(table.name)} ({table.columns})" for table in step.writes]
    [name] = step.outputs
    if not step.is_view:
        return [f"CREATE TABLE {name} AS SELECT * FROM (\n{step.sql}\n) LIMIT 0"]
    statements = [f"CREATE VIEW {name} AS\n{step.sql}\n"]
    if step.is_public:
        statements.append(f"COMMENT ON VIEW {name} IS {literal(step.comment)}")
        statements += [
            f"COMMENT ON COLUMN {name}.{identifier(column)} IS {literal(comment)}"
            for column, comment in step.column_comments.items()
        ]
    return statements
