import shutil

import numpy as np
import pyarrow as pa
import pytest

import tastedb
from tastedb.pipeline import memory
from tastedb.pipeline.memory import Need, SharedArrays
from tastedb.synthetic.likes import crowd

LIKES = pa.table({"user_id": ["a", "a", "b"], "artist": ["Owls", "Hares", "Owls"]})
GIGABYTE_EACH = Need(per_holding=10**9, per_user=0)


@pytest.fixture
def loaded(warehouse):
    warehouse.load(LIKES)
    return warehouse


def test_shared_arrays_are_built_once_and_mapped_from_disk(tmp_path):
    shared, numbers = SharedArrays(), np.arange(100_000)
    shared.get("first", lambda: (numbers, numbers))
    shared.move_to(tmp_path)
    shared.get("second", lambda: numbers * 2)
    shared.move_to(tmp_path)
    (one, same), doubled = shared.get("first", pytest.fail), shared.get("second", pytest.fail)
    assert one is same
    assert isinstance(one.base, np.memmap)
    assert (one == numbers).all() and (doubled == 2 * numbers).all()
    assert len(list(tmp_path.glob("*.npy"))) == 2


@pytest.mark.slow
def test_arrays_on_disk_give_the_same_tables(warehouse, tmp_path, monkeypatch):
    warehouse.load(crowd(900, seed=5).likes)
    tight = tastedb.open(shutil.copy(warehouse.path, tmp_path / "tight.duckdb"))
    warehouse.refresh()
    monkeypatch.setattr(memory, "MOST_KEPT", 0)
    mapped = set()
    tight.refresh(progress=lambda step, done: mapped.update(tmp_path.glob(".tight*/*.npy")))
    assert mapped and not any(file.exists() for file in mapped)
    for view in "unique_fingerprints", "representative_fingerprints", "representative_scores":
        rows = f"FROM {view} ORDER BY ALL"
        assert tight.query(rows).fetchall() == warehouse.query(rows).fetchall() != []


@pytest.mark.slow
def test_a_scope_that_cannot_fit_is_refused_before_its_search(loaded, monkeypatch):
    monkeypatch.setitem(memory.NEEDS, "representative", GIGABYTE_EACH)
    loaded.set("memory", "2GB")
    begun = []
    with pytest.raises(tastedb.TasteError, match=r"liked_artists needs about 3\.0GB.* is 2GB"):
        loaded.refresh(progress=lambda step, done: begun.append(step))
    assert "unique_fingerprints liked_artists" not in begun
    assert "unique_fingerprints" in {outcome.step for outcome in loaded.refresh("unique").built}


@pytest.mark.slow
@pytest.mark.parametrize("work", ["audit", "release"])
def test_an_audit_or_release_that_cannot_fit_is_refused(loaded, monkeypatch, tmp_path, work):
    monkeypatch.setitem(memory.NEEDS, work, GIGABYTE_EACH)
    loaded.set("memory", "2GB")
    with pytest.raises(tastedb.TasteError, match=r"needs about 3\.0GB"):
        loaded.audit() if work == "audit" else loaded.anonymize(tmp_path / "release.csv", k=2)


@pytest.mark.slow
def test_without_the_setting_only_the_machine_is_a_limit(loaded, monkeypatch):
    monkeypatch.setitem(memory.NEEDS, "unique", Need(per_holding=5 * 10**9, per_user=0))
    monkeypatch.setattr(memory, "machine_memory", lambda: 12e9)
    with pytest.raises(tastedb.TasteError, match=r"about 15\.7GB, and this machine has 12\.0GB"):
        loaded.refresh("unique")
    monkeypatch.setattr(memory, "machine_memory", lambda: 16e9)
    assert loaded.refresh("unique").built


@pytest.mark.slow
def test_forget_goes_through_and_leaves_empty_what_cannot_fit(loaded, monkeypatch, caplog):
    loaded.refresh("unique")
    monkeypatch.setitem(memory.NEEDS, "representative", Need(per_holding=10**13, per_user=0))
    loaded.forget("b")
    assert loaded.query("SELECT DISTINCT user_id FROM unique_fingerprints").fetchall() == [("a",)]
    assert loaded.status()["behind"] == ["representative"]
    assert "representative are left empty" in caplog.text
