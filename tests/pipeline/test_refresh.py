import os
import pty
import subprocess
import sys
from dataclasses import replace

import duckdb
import pyarrow as pa
import pytest

import tastedb
from tastedb.pipeline.checks import digests_of
from tastedb.pipeline.graph import Graph, graph
from tastedb.pipeline.models import read_model
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.step import PythonStep, Table

ARTISTS = pa.table({"user_id": ["a", "a", "b"], "artist": ["Owls", "Hares", "Owls"]})
SONGS = pa.table({"user_id": ["c"], "artist": ["Owls"], "song": ["Dusk"]})


def built(refreshed):
    return {(outcome.step, outcome.scope) for outcome in refreshed.built}


def behind(warehouse):
    return warehouse.status()["behind"]


@pytest.fixture
def loaded(warehouse):
    warehouse.load(ARTISTS)
    return warehouse


@pytest.fixture
def refresh_with(loaded, tmp_path):
    """Refreshes with more steps in the graph, each given as a step or as a model's path and SQL."""

    def refresh(*steps, **models):
        for name, sql in models.items():
            layer, table = name.split("_", 1)
            path = tmp_path / layer / "facts" / f"{table}.sql"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(sql)
            steps += (read_model(path),)
        return Refresh(["profiles"], graph_of=lambda db: Graph([*graph().steps, *steps])).publish(
            loaded.store
        )

    return refresh


def test_only_what_changed_is_rebuilt(loaded):
    assert ("unique_fingerprints", "liked_artists") in built(loaded.refresh("unique"))
    file = loaded.path.stat()
    assert loaded.refresh("unique").outcomes == []
    assert loaded.path.stat().st_ino == file.st_ino

    loaded.set("min_play_seconds", 10)
    assert not any(scope for _, scope in built(loaded.refresh("unique")))

    loaded.load(SONGS)
    rebuilt = built(loaded.refresh("unique"))
    assert ("unique_fingerprints", "liked_songs") in rebuilt
    # Artists are numbered again beside the new items, but come out the same.
    numbering = {"scope_items", "scope_users"}
    assert {step for step, scope in rebuilt if scope == "liked_artists"} == numbering
    runs = loaded.query(
        "SELECT run_id, outcome FROM runs WHERE step = 'unique_fingerprints' ORDER BY 1, scope"
    )
    assert runs.fetchall() == [(1, "built"), (2, "skipped"), (3, "skipped"), (3, "built")]


@pytest.mark.slow
def test_freshness_follows_families_and_scopes(loaded):
    loaded.load(SONGS)
    assert behind(loaded) == ["facts", "profiles", "representative", "unique"]
    loaded.refresh("unique", "liked_songs")
    assert loaded.query("SELECT DISTINCT scope FROM identifiability").fetchall() == [
        ("liked_songs",)
    ]
    assert behind(loaded) == ["profiles", "representative", "unique"]
    loaded.refresh()
    loaded.set("threads", 1)
    assert behind(loaded) == []
    loaded.set("seed", 3)
    assert "unique" in behind(loaded)


@pytest.mark.slow
def test_a_scope_that_loses_its_data_loses_its_results(loaded):
    loaded.refresh("unique")
    loaded.undo(1)
    loaded.refresh("unique")
    assert loaded.query("SELECT count(*) FROM tastedb_core.unique_items").fetchall() == [(0,)]
    assert loaded.refresh("unique").outcomes == []


def test_unknown_or_empty_requests_are_wrong_usage(loaded, run):
    assert "Choose from: unique" in run("refresh", "--only", "uniq", status=2)
    assert "Choose from: liked_artists" in run("refresh", "--scope", "songs", status=2)
    assert "with data: liked_artists" in run("refresh", "--scope", "liked_songs", status=2)


@pytest.mark.slow
def test_a_changed_model_is_rebuilt_with_those_below_it(loaded, refresh_with):
    view = "-- A total.\nSELECT\n    total  -- It's the sum.\nFROM tastedb_core.tally"
    refresh_with(core_tally="SELECT count(*) AS total FROM tastedb_core.likes", main_tally=view)
    changed = refresh_with(core_tally="SELECT 'many' AS total", main_tally=view)
    assert built(changed) == {("tally", "")}
    assert loaded.query("FROM main.tally").fetchall() == [("many",)]
    comments = (
        "SELECT comment FROM duckdb_columns() WHERE table_name = 'tally' AND comment NOT NULL"
    )
    assert loaded.query(comments).fetchall() == [("It's the sum.",)]
    refresh_with()
    assert "tally" not in loaded.tables()


@pytest.mark.parametrize("rows", ["(1), (1)", "(1), (NULL)"])
def test_a_broken_key_fails_the_refresh_and_changes_nothing(loaded, refresh_with, rows):
    before = loaded.path.read_bytes()
    with pytest.raises(tastedb.TasteError, match=r"tastedb_core\.broken must have one row per id"):
        refresh_with(core_broken=f"-- key: id\nSELECT id FROM (VALUES {rows}) AS t (id)")
    assert loaded.path.read_bytes() == before


def test_a_new_view_does_not_replace_a_users_own(loaded, refresh_with):
    with duckdb.connect(loaded.path) as client:
        client.execute("CREATE VIEW Tally AS SELECT 'mine'")
    refreshed = refresh_with(main_tally="SELECT 1")
    assert "main.tally is yours" in " ".join(refreshed.summary())
    assert loaded.query("FROM tally").fetchall() == [("mine",)]


@pytest.mark.parametrize("source", ["main.likes", '"tastedb_core"."LIKES"', "likes"])
@pytest.mark.slow
def test_a_model_follows_its_input_however_it_is_named(loaded, refresh_with, source):
    refresh_with(core_tally=f"SELECT count(*) AS total FROM {source}")
    loaded.load(SONGS)
    refresh_with(core_tally=f"SELECT count(*) AS total FROM {source}")
    assert loaded.query("FROM tastedb_core.tally").fetchall() == [(4,)]


def test_a_partition_leaves_text_alone(loaded, refresh_with):
    loaded.load(SONGS)
    model = "SELECT count(*) AS pairs, 'tastedb_core.holdings' AS label, '' AS scope"
    refresh_with(core_tally=f'-- per: scope\n{model} FROM tastedb_core."holdings"')
    assert loaded.query("FROM tastedb_core.tally ORDER BY scope").fetchall() == [
        (3, "tastedb_core.holdings", "liked_artists"),
        (1, "tastedb_core.holdings", "liked_songs"),
    ]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("FROM tastedb_core.nothing", "no table tastedb_core.nothing"),
        ("FROM tastedb_raw.nothing", "nothing does not exist"),
        ("-- keys: id\nSELECT 1 AS id", "`keys: id` is no directive"),
        ("-- per: month\nSELECT 1 AS id", "`per: month` is no directive"),
        ("SELECT getvariable('bin')", "no setting 'bin'"),
        ("SELECT FROM WHERE (", "cannot be parsed"),
    ],
)
def test_a_faulty_model_is_named(refresh_with, sql, cause):
    with pytest.raises(tastedb.TasteError, match=rf"facts/tally\.sql: .*{cause}"):
        refresh_with(core_tally=sql)


@pytest.mark.parametrize(
    "loss",
    [
        "DROP VIEW main.likes",
        "DROP TABLE tastedb_core.scope_users",
        "DROP TABLE tastedb_core.item_keys",
        "DROP TABLE tastedb_core.ledger_digests",
        "DROP SCHEMA tastedb_core CASCADE",
    ],
)
@pytest.mark.slow
def test_what_is_missing_is_rebuilt(loaded, loss):
    def tables():
        names = "likes", "unique_fingerprints", "item_popularity"
        return [loaded.query(f"FROM {name} ORDER BY ALL").fetchall() for name in names]

    loaded.refresh("unique")
    before = tables()
    with duckdb.connect(loaded.path) as client:
        client.execute(loss)
    assert loaded.refresh("unique").summary() != ["Everything is up to date."]
    assert all(before) and tables() == before
    assert loaded.refresh("unique").outcomes == []


def peek(job):
    job.write("peeked", job.query("SELECT count(*) AS likes FROM tastedb_core.likes"))


def test_a_python_step_reads_only_what_it_declares(loaded, refresh_with):
    step = PythonStep(
        name="peek",
        family="facts",
        call=f"{__name__}:peek",
        reads=(),
        writes=(Table("peeked", "likes INTEGER"),),
    )
    with pytest.raises(ValueError, match="does not declare"):
        refresh_with(step)
    refresh_with(replace(step, reads=("likes",)))
    assert loaded.query("FROM tastedb_core.peeked").fetchall() == [(3,)]


@pytest.mark.slow
def test_progress_is_drawn_on_a_terminal(loaded):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "tastedb", "refresh", "-w", loaded.path, "--only=profiles"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment) as child:
        drawn = b""
        while b"Built" not in drawn and b"Error" not in drawn:
            drawn += os.read(screen, 65536)
    os.close(screen), os.close(terminal)
    assert child.returncode == 0
    assert "━".encode() in drawn


def test_digests_tell_apart_names_that_duckdb_hashes_alike():
    db = duckdb.connect()
    db.execute("""
        CREATE SCHEMA tastedb_core;
        CREATE TABLE tastedb_core.names AS
        SELECT 'Artist ' || chr(a::INT) || ' Volume' || chr(b::INT) AS name, name AS scope
        FROM range(65, 123) AS first(a), range(65, 123) AS second(b)
    """)
    digests = digests_of(db, "tastedb_core.names")
    assert len(set(digests.values())) == len(digests) == 58 * 58


def test_the_digest_of_likes_changes_with_each_load_ending_and_deletion():
    db = duckdb.connect()
    db.execute("CREATE SCHEMA tastedb_raw")
    db.execute("CREATE TABLE tastedb_raw.likes (load_id INT, user_key INT, ended_by INT)")
    digests = []
    for change in (
        "INSERT INTO {} VALUES (1, 1, NULL), (1, 2, NULL), (1, 3, NULL)",
        "UPDATE {} SET ended_by = 2 WHERE user_key = 1",
        "UPDATE {} SET ended_by = if(user_key = 2, 3, NULL)",
        "DELETE FROM {} WHERE user_key = 3",
        "INSERT INTO {} VALUES (4, 3, NULL)",
    ):
        db.execute(change.format("tastedb_raw.likes"))
        digests += digests_of(db, "tastedb_raw.likes").values()
    assert len(set(digests)) == 5
