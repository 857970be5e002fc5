"""However a write ends, the warehouse is the old one or the new one, and nothing is left over."""

import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from operations_helpers import VARIABLE, command, folder_of

import tastedb

pytestmark = pytest.mark.slow
INTERRUPTED = Path(__file__).with_name("interrupted.py")


@pytest.fixture
def arguments(trio, tmp_path):
    (likes := tmp_path / "more.csv").write_text("user_id,artist\ncy,Abba\n")
    trio.set("bins", 2)
    return {
        "load": ["load", likes],
        "refresh": ["refresh", "--only", "unique"],
        "forget": ["forget", "bob", "--yes"],
    }


@pytest.mark.parametrize("name", ["load", "refresh", "forget"])
def test_at_every_moment_the_file_is_the_old_one_or_the_new_one(trio, run, arguments, name):
    """What is on disk between two calls is what `kill -9` would leave there."""

    def on_disk():
        status = trio.path.stat()
        has_log = trio.path.with_name("taste.duckdb.wal").exists()
        return status.st_ino, status.st_size, status.st_mtime_ns, has_log

    moments, package = [], str(Path(tastedb.__file__).parent)

    def watch(frame, event, _):
        if frame.f_code.co_filename.startswith(package):
            moments.append(on_disk())

    old = on_disk()
    sys.settrace(watch)
    try:
        run(*arguments[name])
    finally:
        sys.settrace(None)
    new = on_disk()
    assert len(moments) > 100 and old != new
    assert list(dict.fromkeys([*moments, new])) == [old, new]


# The strikes of one command follow one another, so each run also meets what the last one left.
STRIKES = {
    "load": [
        ("SIGKILL", "call", "copyfile"),
        ("SIGKILL", "call", "Draft.facts_changed"),
        ("SIGINT", "return", "copyfile"),
        ("SIGKILL", "return", "sync"),
    ],
    "refresh": [
        ("SIGKILL", "call", "Schema.update"),
        ("SIGKILL", "call", "Job.insert"),
        ("SIGINT", "call", "check_key"),
    ],
    "forget": [
        ("SIGKILL", "return", "remove_user"),
        ("SIGINT", "call", "Runner.run"),
        ("SIGKILL", "return", "_copy_rows"),
    ],
}


def strike(warehouse, arguments, signal_name, event, function):
    script = [sys.executable, INTERRUPTED, signal_name, event, function, "-w", warehouse.path]
    ended = subprocess.run([*script, *arguments], capture_output=True, text=True, timeout=300)
    assert ended.returncode == {"SIGKILL": -signal.SIGKILL, "SIGINT": 1}[signal_name], ended.stderr
    assert "Traceback" not in ended.stderr


@pytest.mark.parametrize("name", STRIKES)
def test_a_killed_or_interrupted_command_leaves_the_old_warehouse(trio, arguments, name):
    before = trio.path.read_bytes()
    for how in STRIKES[name]:
        strike(trio, arguments[name], *how)
        assert trio.path.read_bytes() == before
        assert len(folder_of(trio)) == {"SIGKILL": 2, "SIGINT": 1}[how[0]]
    trio.set("seed", 9)
    assert folder_of(trio) == {"taste.duckdb"}


def test_a_kill_just_after_the_rename_leaves_the_new_warehouse(trio, run, arguments):
    strike(trio, arguments["load"], "SIGKILL", "return", "Store._publish")
    assert len(folder_of(trio)) == 2
    assert "nothing changed" in run(*arguments["load"])
    assert folder_of(trio) == {"taste.duckdb"}


def test_forget_reaches_what_a_killed_first_export_left(trio, run, tmp_path):
    arguments = ["export", tmp_path / "out", "--format=csv", "--table=likes"]
    strike(trio, arguments, "SIGKILL", "call", "_swap_in")
    assert "bob" in (tmp_path / ".out.tastedb-new" / "likes.csv").read_text()
    assert "the export in" not in run("forget", "bob", "--yes")
    assert [path.name for path in tmp_path.iterdir()] == ["warehouse"]


def test_a_killed_or_interrupted_pull_loses_no_row(trio, postgres):
    postgres.run(
        "CREATE TABLE t AS SELECT seq, 'cy' AS user_id, 'Abba' AS artist, repeat('x', 200) AS pad"
        " FROM generate_series(1, 200000) AS seq"
    )
    trio.define_source("app", "SELECT * FROM t", url_env=VARIABLE, cursor="seq")
    before = trio.path.read_bytes()
    for how in [
        ("SIGKILL", "return", "_keep_changes"),
        ("SIGINT", "call", "ThreadPoolExecutor.submit"),
    ]:
        strike(trio, ["pull"], *how)
        assert trio.path.read_bytes() == before
    assert folder_of(trio) == {"taste.duckdb"}
    assert trio.pull()[0].receipt.rows_read == 200_000


@pytest.mark.parametrize("room", [-4096, 4096], ids=["for the copy", "for the new rows"])
def test_no_room_on_disk(trio, run, tmp_path, room):
    before, rows = trio.path.read_bytes(), tmp_path / "many.parquet"
    many = "SELECT range::TEXT AS user_id, md5(range::TEXT) AS artist FROM range(60_000)"
    trio.query(f"COPY ({many}) TO '{rows}'")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + room, limits[1]))
    try:
        said = run("load", rows, status=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "left as it was" in said and "File too large" in said
    assert trio.path.read_bytes() == before and folder_of(trio) == {"taste.duckdb"}
    trio.set("seed", 9)


def test_writers_at_once_take_turns_even_to_make_the_warehouse(warehouse, tmp_path):
    def load(user):
        (file := tmp_path / f"{user}.csv").write_text(f"user_id,artist\n{user},Abba\n")
        subprocess.run(command(warehouse, "load", file), check=True, capture_output=True)

    with ThreadPoolExecutor() as pool:
        list(pool.map(load, "abc"))
    stored = warehouse.query("SELECT user_id FROM tastedb_raw.users ORDER BY ALL").fetchall()
    assert stored == [("a",), ("b",), ("c",)]
    assert folder_of(warehouse) == {"taste.duckdb"}
