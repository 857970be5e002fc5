"""What the pipeline knows of the views in `main`, for those who copy them elsewhere."""

from duckdb import DuckDBPyConnection

from tastedb.pipeline.graph import graph


def versions_of(db: DuckDBPyConnection) -> dict[str, str]:
    """For the views that it can vouch for, text that changes whenever their rows may have."""
    return {}


def keys_of(db: DuckDBPyConnection) -> dict[str, tuple[str, ...]]:
    models = graph().public_models
    return {model.name.removeprefix("main."): model.writes[0].key for model in models}
