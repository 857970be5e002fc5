"""Run by .ci/duckdb-2, which names a Python that has DuckDB 2 and nothing else."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

PYTHON = os.environ.get("TASTEDB_DUCKDB_2")
CLIENT = """
import duckdb, json, sys
assert duckdb.__version__.startswith("2.")
with duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True") as db:
    print(json.dumps([db.execute(query).fetchall() for query in json.load(sys.stdin)], default=str))
"""

pytestmark = pytest.mark.skipif(not PYTHON, reason="DuckDB 2 needs an environment of its own")


def ask(warehouse, queries, read_only=True):
    arguments = [PYTHON, "-I", "-c", CLIENT, warehouse.path, str(read_only)]
    return json.loads(subprocess.check_output(arguments, input=json.dumps(queries), text=True))


def test_it_reads_every_table_and_runs_the_examples(built):
    queries = [f"FROM {table}" for table in built.tables()]
    queries += [file.read_text() for file in Path(__file__).parents[2].glob("warehouse/*.sql")]
    expected = [len(built.query(query).fetchall()) for query in queries]
    assert list(map(len, ask(built, queries))) == expected


def test_what_it_writes_survives_a_forget(built, warehouse):
    warehouse.path.parent.mkdir()
    shutil.copy(built.path, warehouse.path)
    mine = "CREATE TABLE mine AS SELECT 42 AS answer; CREATE VIEW also_mine AS FROM mine"
    [_, [[user]]] = ask(warehouse, [mine, "SELECT min(user_id) FROM users"], read_only=False)
    warehouse.forget(user)
    queries = ["FROM also_mine", f"FROM users WHERE user_id = '{user}'"]
    assert ask(warehouse, queries) == [[[42]], []]
