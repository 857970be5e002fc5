import os

import pytest

from tastedb.domain.errors import TasteError
from tastedb.operations.inbox import new_files, record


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
    assert "time zone" in run(*daily, "--cron-timezone", "Mars", status=2)
    assert "no family" in run(*daily, "--only", "all", status=2)
