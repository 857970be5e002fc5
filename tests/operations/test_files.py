import pytest

from tastedb.warehouse.files import replacing
from tastedb.warehouse.scratch import fresh_folder, sweep


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.iterdir()}


def test_files_appear_together_or_not_at_all(tmp_path):
    old, new, blocked = (tmp_path / name for name in ("old.csv", "new.csv", "blocked"))
    old.write_text("before")
    (blocked / "inner").mkdir(parents=True)
    before = contents(tmp_path)
    with pytest.raises(OSError), replacing(old, new, blocked) as drafts:
        for draft in drafts:
            draft.write_text("after")
    assert contents(tmp_path) == before

    with replacing(old, new) as drafts:
        for draft in drafts:
            draft.write_text("after")
        assert old.read_text() == "before" and not new.exists()
    assert contents(tmp_path) == {"old.csv": "after", "new.csv": "after", "blocked": False}


def test_a_sweep_takes_only_folders_that_nobody_uses(tmp_path):
    with fresh_folder(tmp_path, "work-") as used:
        for name in ("work-killed", "mine"):
            (tmp_path / name / "inner").mkdir(parents=True)
        (tmp_path / "work-link").symlink_to(tmp_path / "mine")
        sweep(tmp_path, "work-")
        assert contents(tmp_path).keys() == {used.name, "mine", "work-link"}
    assert (tmp_path / "mine" / "inner").exists() and not used.exists()
