"""Warehouses of each format version, made from the frozen scripts format_N.sql."""

import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import tastedb
from tastedb.warehouse.connection import FORMAT_VERSION
from tastedb.warehouse.scripts import script


def frozen(version):
    return Path(__file__).with_name(f"format_{version}.sql").read_text(encoding="utf-8")


def layout(script):
    with duckdb.connect() as db:
        db.execute(script)
        tables = "SELECT sql FROM duckdb_tables() WHERE schema_name = 'tastedb_raw' ORDER BY ALL"
        return db.sql(tables).fetchall(), db.sql("FROM tastedb_raw.meta").fetchone()[0]


def test_the_format_does_not_change_without_a_new_version():
    tables, version = layout(script("format/create").text)
    assert version == FORMAT_VERSION
    assert (tables, version) == layout(frozen(FORMAT_VERSION)), (
        "Raise FORMAT_VERSION, migrate older warehouses, and freeze a script of the new format."
    )


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_warehouse_of_each_version_is_read_and_added_to(tmp_path, version):
    with duckdb.connect(tmp_path / "old.duckdb") as db:
        db.execute(frozen(version))
    warehouse = tastedb.open(tmp_path / "old.duckdb")
    assert warehouse.settings()["bins"] == 2
    (likes := tmp_path / "more.csv").write_text("user_id,artist\ncy,Abba\ndee,ABBA\n")
    warehouse.refresh("profiles")
    receipt = warehouse.load(likes)
    assert (receipt.load_id, receipt.set_aside) == (5, {"forgotten user": 1})
    warehouse.refresh("profiles")
    assert warehouse.query("SELECT user_id, item_name FROM likes ORDER BY ALL").fetchall() == [
        ("ann", "Abba"),
        ("ann", "Blur"),
        ("bob", "Abba"),
        ("bob", "Björk"),
        ("dee", "Abba"),
    ]
    listens = warehouse.query("SELECT song, genre, hour(local_time) FROM listens").fetchall()
    assert listens == [("SOS", "pop", 19)]


@pytest.mark.slow
@pytest.mark.parametrize("function", ["upgrade", "_drop_format_1_results", "_checkpoint"])
def test_a_kill_during_the_migration_leaves_the_old_file(tmp_path, function):
    with duckdb.connect(path := tmp_path / "old.duckdb") as db:
        db.execute(frozen(1))
    before = path.read_bytes()
    interrupted = Path(__file__).parents[1] / "operations" / "interrupted.py"
    strike = "SIGKILL", "return", function
    ended = subprocess.run([sys.executable, interrupted, *strike, "-w", path, "set", "seed", "7"])
    assert ended.returncode == -signal.SIGKILL
    assert path.read_bytes() == before
