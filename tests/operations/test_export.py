import csv
import os
import stat
import subprocess

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from operations_helpers import command

import tastedb
from tastedb.operations.export import MANIFEST
from tastedb.operations.table_files import LONG_VIEWS

FEW = "--table", "likes", "--table", "users"


def names(folder):
    return {entry.name for entry in folder.iterdir()} - {MANIFEST}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.slow
def test_parquet_holds_every_table_of_main(built, tmp_path):
    exported = built.export(tmp_path / "deep" / "it's [here]")
    assert names(exported.folder) == {f"{table}.parquet" for table in built.tables()}
    with built.store.read() as db:
        for table in built.tables():
            with (exported.folder / f"{table}.parquet").open("rb") as file:
                written = pq.read_table(file)
            assert written.column_names == db.table(table).columns
            assert written.num_rows == exported.rows[table] == len(db.table(table))
            if table in ("listens", "unique_fingerprints", "frequent_sequences"):
                assert not db.table(table).except_(db.from_arrow(written)).fetchall()


def test_long_views_are_the_same_by_either_writer(built, tmp_path, monkeypatch):
    plain = built.export(tmp_path / "plain", tables=LONG_VIEWS)
    monkeypatch.setattr("tastedb.operations.table_files.FEWEST_ROWS", 0)
    monkeypatch.setattr("tastedb.operations.keyed_parquet.CELLS_AT_ONCE", 30_000)
    keyed = built.export(tmp_path / "keyed", tables=LONG_VIEWS)
    assert keyed.rows == plain.rows
    for view in LONG_VIEWS:
        ours, theirs = (export.folder / f"{view}.parquet" for export in (keyed, plain))
        assert "arrow" in pq.read_metadata(ours).created_by
        assert pq.read_schema(ours) == pq.read_schema(theirs)
        assert keyed.rows[view]
        assert not duckdb.sql(f"FROM '{ours}' EXCEPT ALL FROM '{theirs}'").fetchall()


def test_a_long_view_has_nulls_and_no_text_that_its_rows_lack(warehouse, tmp_path, monkeypatch):
    monkeypatch.setattr("tastedb.operations.table_files.FEWEST_ROWS", 0)
    warehouse.load(pa.table({"user_id": ["ann"], "artist": ["Abba"]}))
    warehouse.load(pa.table({"user_id": ["bob"], "artist": ["Blur"], "time": ["2024-01-01 12:00"]}))
    warehouse.refresh("facts")
    folder = warehouse.export(tmp_path / "out").folder
    texts = ["user_id", "artist", "song"]
    listens = pq.read_table(folder / "listens.parquet", columns=texts, read_dictionary=texts)
    assert listens.to_pylist() == [{"user_id": "bob", "artist": "Blur", "song": None}]
    stored = [column.chunk(0).dictionary.to_pylist() for column in listens.columns]
    assert stored == [["bob"], ["Blur"], []]
    assert not len(pq.read_table(folder / "item_neighbors.parquet"))


def test_a_long_view_has_no_name_of_a_removed_scope(trio, tmp_path, monkeypatch):
    monkeypatch.setattr("tastedb.operations.table_files.FEWEST_ROWS", 0)
    trio.define("scope", "friends_of_ann", "SELECT user_id, level, item_id FROM likes")
    trio.refresh("unique")
    trio.define("scope", "friends_of_ann", remove=True)
    folder = trio.export(tmp_path / "out", tables=["unique_fingerprints"]).folder
    written = pq.read_table(folder / "unique_fingerprints.parquet", read_dictionary=["scope"])
    stored = written["scope"].chunk(0).dictionary.to_pylist()
    assert "liked_artists" in stored and "friends_of_ann" not in stored


def test_texts_that_might_not_fit_are_left_to_duckdb(trio, tmp_path, monkeypatch):
    monkeypatch.setattr("tastedb.operations.table_files.FEWEST_ROWS", 0)
    monkeypatch.setattr("tastedb.operations.table_files.BYTES_PER_TEXT", 10**8)
    trio.set("memory", "1GB")
    file = trio.export(tmp_path / "out", tables=["likes"]).folder / "likes.parquet"
    assert "DuckDB" in pq.read_metadata(file).created_by


def test_csv_keeps_a_formula_as_text(trio, run, tmp_path):
    run("export", tmp_path / "out", "--format", "csv")
    with (tmp_path / "out" / "likes.csv").open() as file:
        liked = {row["item_name"] for row in csv.DictReader(file) if row["user_id"] == "bob"}
    assert liked == {"Abba", "'=Cream"}
    assert len(names(tmp_path / "out")) == len(trio.tables())


@pytest.mark.parametrize("swaps_at_once", [True, False])
def test_only_the_earlier_export_is_replaced(trio, run, tmp_path, monkeypatch, swaps_at_once):
    if not swaps_at_once:
        monkeypatch.setattr("ctypes.CDLL", lambda name: None)
    run("export", out := tmp_path / "out", *FEW)
    (out / "charts").mkdir()
    for mine in ("charts/a.png", "mine.parquet"):
        (out / mine).write_text("mine")
    run("export", out, "--format", "csv", "--table", "users")
    assert names(out) == {"users.csv", "mine.parquet", "charts"}
    assert (out / "charts/a.png").read_text() == "mine"
    assert names(tmp_path) == {"out", "warehouse"}

    (out / "likes.parquet").write_text("mine")
    assert "not from an export" in run("export", out, *FEW, status=1)
    assert (out / "likes.parquet").read_text() == "mine"


def test_a_folder_that_is_no_export_is_refused(trio, run, tmp_path, monkeypatch):
    (out := tmp_path / "out").mkdir()
    (out / "likes.parquet").write_text("mine")
    assert "no export" in run("export", out, status=1)
    assert "Not a directory" in run("export", out / "likes.parquet", status=1)
    assert (out / "likes.parquet").read_text() == "mine"
    assert "one of its own" in run("export", trio.path.parent, status=2)
    assert "no table" in run("export", tmp_path / "new", "--table", "nope", status=2)
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    assert "one of its own" in run("export", ".", status=2)
    assert names(tmp_path) == {"here", "out", "warehouse"}


def test_an_export_is_no_more_readable_than_the_warehouse(trio, tmp_path):
    for warehouse_mode, its_folder, expected in [
        (0o600, 0o755, (0o700, 0o600)),
        (0o640, 0o755, (0o750, 0o640)),
        (0o644, 0o750, (0o750, 0o640)),
        (0o644, 0o700, (0o700, 0o600)),
    ]:
        trio.path.chmod(warehouse_mode)
        trio.path.parent.chmod(its_folder)
        out = trio.export(tmp_path / f"{warehouse_mode}-{its_folder}", tables="likes").folder
        assert (mode(out), mode(out / "likes.parquet")) == expected


@pytest.mark.slow
def test_a_failed_or_killed_export_leaves_the_old_one(trio, run, tmp_path):
    run("export", out := tmp_path / "out", *FEW)
    before = {file.name: file.read_bytes() for file in out.iterdir()}
    no_room = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *command(trio, "export", out)]
    failed = subprocess.run(no_room, capture_output=True, text=True)
    assert failed.returncode == 1 and "failed" in failed.stderr and "Traceback" not in failed.stderr
    assert {file.name: file.read_bytes() for file in out.iterdir()} == before

    (killed := tmp_path / ".out.tastedb-new").mkdir()
    for name in (MANIFEST, "likes.parquet"):
        os.link(out / name, killed / name)
    run("export", out, "--table", "users")
    assert (names(tmp_path), names(out)) == ({"out", "warehouse"}, {"users.parquet"})


def test_only_what_has_changed_is_written_again(trio, tmp_path):
    def written():
        before = {file.stem: file.stat() for file in out.glob("*.parquet")}
        exported = trio.export(out, tables=["likes", "identifiability", "mine"])
        after = {file.stem: file.stat() for file in out.glob("*.parquet")}
        assert exported.rows == {n: pq.read_metadata(out / f"{n}.parquet").num_rows for n in after}
        for name in exported.unchanged:
            assert after[name].st_ino == before[name].st_ino
            assert after[name].st_mtime_ns == before[name].st_mtime_ns
        return after.keys() - exported.unchanged

    def write(script):
        with duckdb.connect(trio.path) as db:
            db.execute(script)

    out = tmp_path / "out"
    write("CREATE TABLE mine AS SELECT 1 AS a")
    assert len(written()) == 3 and written() == set()
    write("UPDATE mine SET a = 2")
    assert written() == {"mine"}
    write("ALTER TABLE mine RENAME a TO b")
    assert written() == {"mine"}
    (out / "likes.parquet").write_text("spoiled")
    (out / "mine.parquet").unlink()
    assert written() == {"likes", "mine"}
    trio.exclude("artist", "Blur")
    trio.refresh("unique")
    assert written() == {"likes", "identifiability"}


def test_own_tables_go_along_and_what_is_amiss_is_said(trio, run, tmp_path):
    with duckdb.connect(trio.path) as db:
        db.execute(f"""
            CREATE TABLE "../up" AS SELECT 1;
            CREATE TABLE gone (i INT); CREATE VIEW broken AS FROM gone; DROP TABLE gone;
            CREATE VIEW negative AS SELECT INTERVAL '-1 day';
            COPY "../up" TO '{tmp_path}/moved.csv'; CREATE VIEW moved AS FROM '{tmp_path}/moved.csv'
        """)
    (tmp_path / "moved.csv").unlink()
    trio.set("seed", 5)
    amiss = "broken", "negative", "moved"
    said = run("export", tmp_path / "out", *(f"--table={name}" for name in ("../up", *amiss)))
    assert all(f"{name} was left out" in said for name in amiss) and "Behind the facts" in said
    assert names(tmp_path / "out") == {"..%2Fup.parquet"}
    with pytest.raises(tastedb.UsageError):
        trio.export(tmp_path / "out", "xlsx")
