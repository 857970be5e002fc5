import pyarrow as pa
import pytest

from tastedb.pipeline.refresh import Refresh


def run_if_facts(runner, step):
    if step.family == "facts":
        runner.run(step)


@pytest.fixture
def refresh(warehouse):
    """Builds the facts models alone."""
    return lambda: Refresh(run_step=run_if_facts).publish(warehouse.store)


@pytest.fixture
def load(warehouse):
    """Loads rows under the given column names."""

    def load(columns, *rows, **options):
        table = pa.table(dict(zip(columns.split(), map(list, zip(*rows, strict=True)), strict=True)))
        return warehouse.load(table, **options)

    return load


@pytest.fixture
def select(warehouse):
    return lambda sql: warehouse.query(f"FROM ({sql}) ORDER BY ALL").fetchall()
