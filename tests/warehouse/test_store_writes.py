"""Copy-and-rename writes, beside other programs that have the file open."""

import os
import shutil
import stat
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest

import tastedb
from tastedb.domain.errors import BusyError, TasteError
from tastedb.warehouse.guard import log_of

CLIENT = """
import duckdb, sys
db = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
for query in sys.stdin:
    print(db.execute(query).fetchall(), flush=True)
"""


@contextmanager
def client(path, read_only):
    """Another program with the file open. Gives its process, and a way to ask it."""
    arguments = [sys.executable, "-c", CLIENT, path, str(read_only)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(arguments, text=True, **pipes) as process:

        def ask(query):
            print(query, file=process.stdin, flush=True)
            return process.stdout.readline().strip() or process.stderr.read()

        yield process, ask


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    made = tastedb.open(tmp_path_factory.mktemp("empty") / "taste.duckdb")
    made.set("seed", 1)
    return made.path


@pytest.fixture
def warehouse(empty, tmp_path):
    opened = tastedb.open(shutil.copy(empty, tmp_path / "taste.duckdb"))
    opened.store.patience = 0.2
    return opened


def names(warehouse):
    return sorted(entry.name for entry in warehouse.path.parent.iterdir())


def leave_a_log(warehouse):
    with client(warehouse.path, read_only=False) as (process, ask):
        assert ask("CREATE TABLE mine AS SELECT 42 AS answer") == "[(1,)]"
        process.kill()
    assert log_of(warehouse.path).exists()


def test_nobody_can_write_to_the_live_file_while_its_copy_is_changed(warehouse):
    with warehouse.store.write():
        warehouse.path.open("rb").close()  # which would drop a lock held by this process
        with client(warehouse.path, read_only=False) as (_, ask):
            assert "Conflicting lock" in ask("CREATE TABLE lost (i INT)")
        assert warehouse.settings()["seed"] == 1
    with client(warehouse.path, read_only=False) as (_, ask):
        assert ask("SELECT 1") == "[(1,)]"


def test_a_writer_in_another_program_is_named_and_loses_nothing(warehouse):
    with client(warehouse.path, read_only=False) as (process, ask):
        ask("CREATE TABLE mine AS SELECT 42")
        with pytest.raises(BusyError, match=rf"PID {process.pid}.*read_only=True"):
            warehouse.store.write().__enter__()
    warehouse.set("seed", 2)
    assert warehouse.query("FROM mine").fetchall() == [(42,)]


@pytest.mark.slow
def test_a_write_waits_for_a_writer_that_leaves(warehouse):
    warehouse.store.patience = 60
    with client(warehouse.path, read_only=False) as (process, ask):
        ask("CREATE TABLE mine AS SELECT 42")
        print("SELECT sleep_ms(1000)", file=process.stdin)
        process.stdin.close()
        with warehouse.store.write() as draft:
            assert draft.db.sql("FROM mine").fetchall() == [(42,)]


def test_a_writer_in_this_program_keeps_its_lock_and_its_writes(warehouse):
    with duckdb.connect(warehouse.path) as mine:
        with pytest.raises(BusyError, match="this program"):
            warehouse.set("seed", 2)
        with pytest.raises(BusyError, match=f"PID {os.getpid()}"):
            warehouse.store.write().__enter__()
        mine.execute("CREATE TABLE mine AS SELECT 42")
    assert warehouse.query("FROM mine").fetchall() == [(42,)]


def test_a_new_connection_sees_the_new_snapshot_while_old_ones_keep_theirs(warehouse):
    seed = "SELECT value FROM tastedb_raw.settings"
    with warehouse.store.read() as ours, duckdb.connect(warehouse.path, read_only=True) as theirs:
        warehouse.set("seed", 2)
        assert warehouse.query(seed).fetchall() == [("2",)]
        assert ours.sql(seed).fetchall() == theirs.sql(seed).fetchall() == [("1",)]


@pytest.mark.slow
def test_the_log_of_a_killed_client_is_taken_in(warehouse):
    leave_a_log(warehouse)
    warehouse.set("seed", 2)
    assert not log_of(warehouse.path).exists()
    assert warehouse.query("FROM mine").fetchall() == [(42,)]


@pytest.mark.slow
def test_a_log_that_a_reader_pins_is_not_lost(warehouse):
    leave_a_log(warehouse)
    with client(warehouse.path, read_only=True) as (process, ask):
        assert ask("FROM mine") == "[(42,)]"
        with pytest.raises(BusyError, match=f"readers must disconnect.*PID {process.pid}"):
            warehouse.set("seed", 2)
    assert warehouse.query("FROM mine").fetchall() == [(42,)]


@pytest.mark.parametrize("kept_bytes", [0, 20])
@pytest.mark.slow
def test_a_log_that_was_cut_short_holds_nothing_up(warehouse, kept_bytes):
    leave_a_log(warehouse)
    os.truncate(log_of(warehouse.path), kept_bytes)
    warehouse.set("seed", 2)
    assert names(warehouse) == [".taste.duckdb.lock", "taste.duckdb"]


@pytest.mark.slow
def test_the_log_of_a_deleted_file_does_not_reach_a_new_warehouse(warehouse):
    leave_a_log(warehouse)
    warehouse.path.unlink()
    with pytest.raises(TasteError, match="no longer there"):
        warehouse.set("seed", 2)
    assert not warehouse.path.exists()


def test_a_copy_with_a_log_is_not_published(warehouse, monkeypatch):
    monkeypatch.setattr("tastedb.warehouse.store.log_of", lambda copy: copy)
    with pytest.raises(TasteError, match="not written whole"):
        warehouse.set("seed", 2)
    assert warehouse.settings()["seed"] == 1


@pytest.mark.parametrize(
    ("change", "check"),
    [
        ("COMMENT ON VIEW users IS 'kept'", "SELECT 1 FROM duckdb_views() WHERE comment = 'kept'"),
        ("CREATE SCHEMA kept", "FROM duckdb_schemas() WHERE schema_name = 'kept'"),
        ("UPDATE tastedb_raw.meta SET salt = 'kept'", "FROM tastedb_raw.meta WHERE salt = 'kept'"),
    ],
)
def test_the_least_change_is_kept_without_a_log(warehouse, change, check):
    with warehouse.store.write() as draft:
        draft.db.execute(change)
        assert not list(draft.scratch.glob("*.wal"))
    with warehouse.store.read() as db:
        assert db.sql(check).fetchall()


def test_a_failed_write_changes_nothing(warehouse):
    before = warehouse.path.read_bytes()
    with pytest.raises(ZeroDivisionError), warehouse.store.write() as draft:
        draft.db.execute("DROP VIEW users")
        raise ZeroDivisionError
    assert warehouse.path.read_bytes() == before
    assert names(warehouse) == [".taste.duckdb.lock", "taste.duckdb"]


def test_nothing_to_change_copies_nothing(warehouse):
    warehouse.set("seed", 1)
    assert names(warehouse) == ["taste.duckdb"]


def test_a_killed_runs_copy_is_swept_but_not_a_live_one(warehouse, tmp_path):
    for folder in (".taste.duckdb.draft-killed", ".other.duckdb.draft-alive"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "draft.duckdb").touch()
    with warehouse.store.write() as draft:
        warehouse.settings()
        assert draft.path.exists()
        assert stat.S_IMODE(draft.scratch.stat().st_mode) == 0o700
    assert names(warehouse) == [".other.duckdb.draft-alive", ".taste.duckdb.lock", "taste.duckdb"]


def test_a_link_stays_a_link(warehouse, tmp_path):
    (link := tmp_path / "it's a [link].db").symlink_to(warehouse.path)
    tastedb.open(link).set("seed", 2)
    assert link.is_symlink()
    assert warehouse.settings()["seed"] == 2


def test_a_new_warehouse_is_private_and_an_old_one_keeps_its_access(empty, warehouse):
    assert stat.S_IMODE(empty.stat().st_mode) == 0o600
    group = 4242 if os.geteuid() == 0 else max(os.getgroups(), default=os.getgid())
    os.chown(warehouse.path, -1, group)
    warehouse.path.chmod(0o640)
    warehouse.set("seed", 2)
    status = warehouse.path.stat()
    assert (stat.S_IMODE(status.st_mode), status.st_gid) == (0o640, group)


def test_a_read_only_warehouse_is_not_replaced(warehouse, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write anything
    with pytest.raises(TasteError, match="read-only for you"):
        warehouse.set("seed", 2)


def spoil(path, how):
    if how == "newer":
        with duckdb.connect(path) as db:
            db.execute("UPDATE tastedb_raw.meta SET format_version = 99")
    elif how == "foreign":
        path.unlink()
        with duckdb.connect(path) as db:
            db.execute("CREATE TABLE accounts AS SELECT 1")
    else:
        cut = path.read_bytes()[:20_000]
        path.write_bytes({"text": b"user,artist\n" * 999, "empty": b"", "cut": cut}[how])


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("newer", "format version 99"),
        ("foreign", "no tastedb warehouse"),
        ("text", "cannot be opened"),
        ("empty", "cannot be opened"),
        ("cut", "cannot be opened"),
    ],
)
def test_what_is_no_warehouse_of_ours_is_refused_untouched(warehouse, run, tmp_path, how, message):
    spoil(warehouse.path, how)
    before = warehouse.path.read_bytes()
    (likes := tmp_path / "likes.csv").write_text("user_id,artist\nann,Abba\n")
    for arguments in (
        ["load", likes],
        ["refresh"],
        ["set", "seed", 2],
        ["sql", "SELECT 1"],
        ["forget", "ann", "--yes", "--even-if-absent"],
        ["export", tmp_path / "export"],
    ):
        assert message in run(*arguments, status=1)
    assert names(warehouse) == ["likes.csv", "taste.duckdb"]
    with pytest.raises(TasteError, match=message):
        warehouse.store.write().__enter__()
    assert warehouse.path.read_bytes() == before


@pytest.mark.slow
def test_work_past_the_memory_limit_spills_to_a_private_folder(warehouse, run):
    run("set", "threads", 1)
    run("set", "memory", "100MB")
    large = "CREATE TEMP TABLE large AS SELECT hash(range) a, hash(-range) b FROM range(8_000_000)"
    with warehouse.store.write() as draft, warehouse.store.read() as reader:
        for db in (draft.db, reader):
            limits = "SELECT current_setting('threads'), current_setting('memory_limit')"
            assert db.sql(limits).fetchall() == [(1, "95.3 MiB")]
            db.execute(large)
            spilled = db.sql("SELECT parse_dirpath(path) FROM duckdb_temporary_files()").fetchone()
            assert stat.S_IMODE(os.stat(f"{spilled[0]}/..").st_mode) == 0o700  # noqa: PTH116
    assert names(warehouse) == [".taste.duckdb.lock", "taste.duckdb"]


def test_work_that_cannot_spill_says_what_to_set(warehouse):
    warehouse.set("memory", "100MB")
    with pytest.raises(TasteError, match="set memory"), warehouse.store.write() as draft:
        draft.db.execute("SELECT list(range) FROM range(50_000_000)")


def test_the_check_of_a_file_keeps_to_the_setting(warehouse, run, monkeypatch, tmp_path):
    (file := tmp_path / "release.csv").write_text("user_id,artist\nann,Abba\n")
    warehouse.set("memory", "100MB")
    greedy = "SELECT list(range) FROM range(50_000_000)"
    monkeypatch.setattr("tastedb.privacy.inspection.check", lambda db, *_: db.execute(greedy))
    assert "set memory" in run("audit", "--release", file, status=1)
