"""What the pipeline knows of the tables in `main`, for those who copy or read them."""

from duckdb import DuckDBPyConnection

from tastedb.pipeline.cache import digest
from tastedb.pipeline.checks import digests_of
from tastedb.pipeline.definitions import graph_of
from tastedb.pipeline.graph import graph
from tastedb.pipeline.ledger import Ledger
from tastedb.pipeline.ledger_tables import LEDGER
from tastedb.pipeline.marks import stored_objects
from tastedb.pipeline.schema import Schema
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import is_unmigrated


def versions_of(db: DuckDBPyConnection) -> dict[str, str]:
    """For the tables that it can vouch for, text that changes whenever their rows may have."""
    if is_unmigrated(db) or not (schema := Schema(db, steps := graph_of(db))).is_current:
        return {}
    digests, versions = Ledger(db, steps).digests, dict[str, str]()

    def version(table: str) -> str:
        if table not in versions:
            step = steps.writer_of.get(table)
            if step and step.is_view:
                contents: object = [version(source) for source in step.inputs]
            elif step and step is not LEDGER:
                contents = sorted(digests[table].items())
            else:
                contents = sorted(digests_of(db, table).items())
            versions[table] = digest(schema.wanted.get(table), step and step.code, contents)
        return versions[table]

    salt = scripts.scalar(db, "SELECT salt FROM tastedb_raw.meta")
    return {
        model.name.removeprefix("main."): digest(salt, version(model.name))
        for model in steps.public_models
        if model.name not in schema.taken
    }


def keys_of(db: DuckDBPyConnection) -> dict[str, tuple[str, ...]]:
    """The declared key of each table in `main` that is tastedb's, or a defined model."""
    if is_unmigrated(db):
        return {}
    objects = stored_objects(db)
    return {
        table.name.removeprefix("main."): table.key
        for step in graph_of(db).steps
        for table in step.writes
        if table.name.startswith("main.")
        and (found := objects.get(table.name))
        and found.schema_hash
    }


def show_displaced_views(db: DuckDBPyConnection) -> None:
    """Have this connection read tastedb's view where a user's own object has taken its name."""
    theirs = {name for name, found in stored_objects(db).items() if not found.schema_hash}
    if theirs := {name for name in theirs if name.startswith("main.")}:
        for model in graph().public_models:
            if model.name in theirs:
                db.execute(f"CREATE TEMP VIEW {model.name.removeprefix('main.')} AS {model.sql}")
