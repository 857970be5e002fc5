import os
from types import SimpleNamespace

import pytest

from tastedb.domain.errors import TasteError
from tastedb.operations.inbox import load_file, new_files, record


def found(warehouse, inbox, settle=0):
    return [[file.name for file in files] for files in new_files(warehouse.store, inbox, settle)]


def test_a_file_is_new_until_recorded_and_again_once_changed(trio, tmp_path):
    (tmp_path / "2024").mkdir()
    for age, name in enumerate(["a.csv", "2024/b.csv", ".hidden.csv", "~$a.xlsx", "Thumbs.db"]):
        (tmp_path / name).write_text("x")
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    assert found(trio, tmp_path) == [["2024/b.csv", "a.csv"], []]
    record(trio.store, new_files(trio.store, tmp_path, 0)[0])
    assert found(trio, tmp_path) == [[], []]
    assert b"b.csv" not in trio.path.read_bytes()
    (tmp_path / "a.csv").write_text("y")
    assert found(trio, tmp_path) == [["a.csv"], []]


def test_a_file_that_is_being_written_is_left(warehouse, tmp_path):
    with (tmp_path / "a.csv").open("w"):
        assert found(warehouse, tmp_path) == [[], ["a.csv"]]
    assert found(warehouse, tmp_path, settle=3600) == [[], ["a.csv"]]
    os.utime(tmp_path / "a.csv", (2**32, 2**32))
    assert found(warehouse, tmp_path) == [["a.csv"], []]
    (tmp_path / "a.csv").rename(tmp_path / "a.csv.part")
    assert found(warehouse, tmp_path) == [[], ["a.csv.part"]]


def test_a_reader_holds_back_no_file_where_the_system_gives_no_mode(
    warehouse, tmp_path, monkeypatch
):
    (file := tmp_path / "a.csv").write_text("x")
    reader = SimpleNamespace(info={"open_files": [SimpleNamespace(path=str(file), fd=3)]})
    monkeypatch.setattr("psutil.process_iter", lambda attributes: [reader])  # as on macOS
    assert found(warehouse, tmp_path) == [["a.csv"], []]


def test_files_that_name_no_user_never_merge_unasked(warehouse, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    for age, name in enumerate(["ann/2024/likes.csv", "bob/likes.csv", "likes.csv"]):
        (inbox / name).parent.mkdir(parents=True, exist_ok=True)
        (inbox / name).write_text("artist\nAbba\nBlur\n")
        os.utime(inbox / name, (age, age))
    ann, bob, loose = new_files(warehouse.store, inbox, 0)[0]
    for file, from_folder in [(ann, False), (loose, True)]:
        with pytest.raises(TasteError, match="--user"):
            load_file(warehouse.store, file, {}, from_folder)
    for file in (ann, bob, loose):
        load_file(warehouse.store, file, {"user": "cy"}, user_from_folder=True)
    stored = warehouse.query("SELECT user_id FROM tastedb_raw.users ORDER BY ALL").fetchall()
    assert stored == [("ann",), ("bob",), ("cy",)]


def test_a_file_that_grows_while_it_is_read_is_not_stored(trio, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "likes.csv").write_text("user_id,artist\ncy,Ab")
    [file], before = new_files(trio.store, inbox, 0)[0], trio.path.read_bytes()
    for text in ("user_id,artist\ncy,Abba\n", "user_"):
        file.path.write_text(text)
        assert load_file(trio.store, file, {}, False) is None
    assert trio.path.read_bytes() == before


def test_an_unreadable_subfolder_is_one_bad_file(warehouse, tmp_path, monkeypatch):
    for name in ("open", "shut", "lost+found"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.csv").write_text("x")
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != "shut")  # root reads all
    ready = {file.name: file for file in new_files(warehouse.store, tmp_path, 0)[0]}
    assert ready.keys() == {"open/a.csv", "shut"}
    with pytest.raises(TasteError, match="cannot read"):
        warehouse.load(ready["shut"].path)


def test_a_missing_inbox_is_an_error(warehouse, tmp_path):
    with pytest.raises(TasteError, match="not a folder"):
        found(warehouse, tmp_path / "unmounted")


def test_a_wrong_schedule_is_refused_at_once(trio, run, tmp_path):
    daily = "schedule", "--cron", "0 5 * * *"
    (inbox := tmp_path / "inbox").mkdir()
    assert "not a folder" in run(*daily, "--inbox", tmp_path / "nope", status=1)
    assert "one another" in run(*daily, "--inbox", inbox, "--export", inbox / "out", status=2)
    assert "need --inbox" in run(*daily, "--user", "ann", status=2)
    assert "need --inbox" in run(*daily, "--user-from-folder", status=2)
    assert "is not set" in run(*daily, "--publish-env", "NO_SUCH_VARIABLE", status=1)
    assert "time zone" in run(*daily, "--cron-timezone", "Mars", status=2)
    assert "no family" in run(*daily, "--only", "all", status=2)
