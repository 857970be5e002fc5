import shutil

import pyarrow as pa
import pytest

import tastedb
from tastedb.pipeline.refresh import Refresh


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    empty = tastedb.open(tmp_path_factory.mktemp("empty") / "taste.duckdb")
    empty.set("threads", 1)
    return empty.path


@pytest.fixture
def warehouse(warehouse, empty_file):
    """A copy of an empty one, which is quicker than making it."""
    warehouse.path.parent.mkdir()
    shutil.copy(empty_file, warehouse.path)
    return warehouse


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
        values = map(list, zip(*rows, strict=True))
        return warehouse.load(pa.table(dict(zip(columns.split(), values, strict=True))), **options)

    return load


@pytest.fixture
def select(warehouse):
    return lambda sql: warehouse.query(f"FROM ({sql}) ORDER BY ALL").fetchall()


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path

    return write
