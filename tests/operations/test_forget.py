import duckdb
import pytest
from operations_helpers import folder_of, users

from tastedb.operations.register import Register
from tastedb.pipeline.graph import graph
from tastedb.pipeline.refresh import Refreshed
from tastedb.warehouse.store import DiskError

GONE = "zebedee-quill"
OWN_OBJECTS = """
    CREATE SCHEMA raw; CREATE SCHEMA core; CREATE SCHEMA "left empty";
    CREATE TYPE raw.mood AS ENUM ('calm', 'loud');
    CREATE SEQUENCE raw.numbers START 5;
    CREATE TABLE raw."Zones" (
        id INT PRIMARY KEY DEFAULT nextval('raw.numbers'),
        twice INT AS (id * 2),
        mood raw.mood,
        "it's" TEXT COLLATE nocase CHECK ("it's" <> ''),
        nested STRUCT(a INT[], b JSON)
    );
    INSERT INTO raw.zones (mood, "it's", nested)
    VALUES ('calm', 'x', ([1], '{}')), ('loud', 'y', NULL);
    CREATE TABLE raw.areas (zone INT REFERENCES raw.ZONES (id));
    INSERT INTO raw.areas VALUES (6), (5), (6);
    CREATE TABLE core.tree (id INT PRIMARY KEY, parent INT REFERENCES core.tree (id));
    INSERT INTO core.tree VALUES (3, NULL); INSERT INTO core.tree VALUES (2, 3), (4, 3);
    INSERT INTO core.tree VALUES (1, 2);
    CREATE TABLE unfilled (i INT NOT NULL);
    CREATE UNIQUE INDEX by_name ON raw.zones ("it's");
    CREATE MACRO next(x) AS x + 1;
    CREATE VIEW core.fans AS SELECT item_name, next(count(*)) AS n FROM main.likes GROUP BY ALL;
    CREATE VIEW by_file_name AS FROM taste.raw.areas;
    CREATE TABLE dropped (i INT); CREATE VIEW broken AS FROM dropped; DROP TABLE dropped;
    COMMENT ON TABLE raw.areas IS 'mine'; COMMENT ON COLUMN core.fans.n IS 'one more';
"""
CATALOG = {
    "schemas": "schema_name",
    "tables": "sql, comment",
    "views": "sql, comment",
    "columns": "schema_name, table_name, column_name, data_type, comment",
    "constraints": "schema_name, table_name, constraint_type, constraint_column_names::TEXT",
    "indexes": "sql",
    "sequences": "sql",
    "types": "type_name, labels::TEXT",
    "functions": "function_name, macro_definition",
}


def traces(warehouse, text):
    files = filter(lambda file: file.is_file(), warehouse.path.parent.rglob("*"))
    return [file.name for file in files if text.encode() in file.read_bytes().lower()]


def own_objects(warehouse):
    with duckdb.connect(warehouse.path, read_only=True) as db:
        queries = [
            f"SELECT {columns} FROM duckdb_{kind}() WHERE database_name = 'taste'"
            " AND schema_name NOT LIKE 'tastedb%'"
            for kind, columns in CATALOG.items()
        ]
        queries += [f"FROM {name}" for name in ("raw.zones", "core.tree", "by_file_name")]
        return [db.sql(f"{query} ORDER BY ALL").fetchall() for query in queries]


def test_forget_leaves_no_trace_and_makes_a_neighbour_unique(trio, run, tmp_path):
    is_ann_unique = "SELECT is_identifiable FROM identifiability WHERE user_id = 'ann'"
    assert trio.query(is_ann_unique).fetchall() == [(False,)]
    (plays := tmp_path / f"{GONE}.csv").write_text(
        f"user_id,artist,song,played_at\n{GONE},Abba,Quillsong,2024-01-01 10:00\n"
    )
    trio.load(plays)
    trio.refresh(["profiles", "audit"])
    for name in ("for everyone", f"for {GONE}"):
        trio.export(tmp_path / name, tables="users")
    (killed := trio.store.beside("draft-killed")).mkdir()
    (killed / "draft.duckdb").write_text(GONE)
    assert len(traces(trio, GONE)) == 3

    said = run("forget", GONE, input="y\n")

    # Statistics keep the first eight bytes of a string, and only they had these artist and song.
    assert traces(trio, GONE[:7]) == traces(trio, "quill") == []
    assert folder_of(trio) == {"taste.duckdb", ".taste.duckdb.exports"}
    assert "for everyone" in said and f"for {GONE}" in said
    assert Register(trio.store, "exports").places() == [str(tmp_path / "for everyone")]
    assert users(trio) == {"ann", "bob"}
    assert trio.query(is_ann_unique).fetchall() == [(True,)]
    assert trio.query("SELECT scope, users FROM audit_scopes").fetchall() == [("liked_artists", 2)]
    assert not trio.query("FROM freshness WHERE is_behind").fetchall()
    assert not trio.refresh().outcomes

    assert trio.load(plays).rows_set_aside == 1
    trio.refresh("profiles")
    assert users(trio) == {"ann", "bob"}
    assert traces(trio, GONE[:7]) == traces(trio, "quill") == []


def test_forget_empties_what_only_a_removed_model_needed(trio):
    def rows(query):
        return trio.query(query).fetchall()

    audit_builds = "FROM tastedb_core.ledger_builds WHERE family = 'audit'"
    trio.define("model", "mine", "FROM audit_scopes")
    trio.refresh()
    trio.define("model", "mine", remove=True)
    assert rows("SELECT users FROM audit_scopes") == [(3,)] and rows(audit_builds)

    trio.forget(GONE)

    steps = [step for step in graph().steps if step.family == "audit" and not step.is_view]
    tables = [table for step in steps for table in step.outputs]
    assert [table for table in tables if rows(f"FROM {table}")] == []
    assert not rows(audit_builds)
    assert not rows(f"FROM tastedb_core.ledger_digests WHERE table_name IN {tables}")
    assert not rows("FROM freshness WHERE is_behind") and not trio.refresh().outcomes
    trio.refresh("audit")
    assert rows("SELECT scope, users FROM audit_scopes") == [("liked_artists", 2)]


def test_forget_empties_a_scope_that_the_ledger_has_lost(trio, tmp_path):
    (songs := tmp_path / "songs.csv").write_text(
        "user_id,artist,song\n"
        + "".join(f"{user},Abba,{song}\n" for user in ("ann", "bob", GONE) for song in ("A", user))
    )
    trio.load(songs)
    trio.refresh("representative", scopes=["liked_songs"])
    of_songs = "FROM tastedb_core.embeddings WHERE scope = 'liked_songs'"
    assert trio.query(of_songs).fetchall()
    with duckdb.connect(trio.path) as db:
        db.execute("DROP TABLE tastedb_core.ledger_builds")
    trio.forget(GONE)
    assert not trio.query(of_songs).fetchall()


@pytest.mark.slow
def test_own_objects_survive_every_command(trio, run, tmp_path):
    with duckdb.connect(trio.path) as db:
        db.execute(OWN_OBJECTS)
        db.execute("CREATE TABLE core.customers AS SELECT 7 AS number, 'bob' AS name")
    before = own_objects(trio)
    (likes := tmp_path / "more.csv").write_text("user_id,artist\ncy,Abba\n")
    for arguments in (
        ["load", likes],
        ["set", "bins", 3],
        ["exclude", "artist", "Blur"],
        ["alias", "Quillharmonic", "Abba"],
        ["refresh", "--only", "unique"],
        ["undo", 2, "--yes"],
        ["export", tmp_path / "out", "--table", "unfilled"],
        ["forget", "bob", "--yes"],
    ):
        said = run(*arguments)
    assert own_objects(trio) == before
    assert said.count("your table") == 1 and "core.customers" in said
    with duckdb.connect(trio.path) as db:
        assert db.sql("SELECT nextval('raw.numbers')").fetchall() == [(7,)]
        assert db.sql("FROM core.fans").fetchall() == [("Abba", 3)]
        with pytest.raises(duckdb.ConstraintException):
            db.execute("INSERT INTO raw.areas VALUES (99)")
        with pytest.raises(duckdb.ConstraintException):
            db.execute("DELETE FROM raw.zones")


def test_a_mistyped_id_or_a_no_erases_nothing(trio, run):
    before = trio.path.read_bytes()
    assert "no user 'Ann'" in run("forget", "bob", "Ann", "--yes", status=1)
    run("forget", "ann", input="n\n", status=1)
    run("forget", " ", "--yes", "--even-if-absent", status=2)
    assert trio.path.read_bytes() == before


def test_a_failed_forget_still_knows_the_export_named_after_the_user(trio, tmp_path, monkeypatch):
    def no_room(path):
        raise OSError("No space left on device")

    theirs = trio.export(tmp_path / GONE, tables="users").folder
    monkeypatch.setattr(
        "tastedb.pipeline.refresh.Refresh.start_over", lambda *arguments: Refreshed([])
    )
    monkeypatch.setattr("tastedb.warehouse.store.rewritten", no_room)
    with pytest.raises(DiskError):
        trio.forget(GONE)
    assert Register(trio.store, "exports").places() == [str(theirs)]


@pytest.mark.slow
def test_an_id_is_forgotten_in_any_form_and_own_queries_are_named(trio, run, tmp_path):
    composed, decomposed = "Jos\u00e9", "Jose\u0301"
    (file := tmp_path / "more.csv").write_text(f"user_id,artist\n{composed},Abba\n")
    trio.load(file)
    with duckdb.connect(trio.path) as db:
        db.execute(
            f"CREATE TABLE customers AS SELECT '{decomposed}' AS name; CREATE TABLE needed (n INT)"
        )
    trio.define("model", "theirs", f"FROM likes WHERE user_id = '{composed}'")
    trio.define("model", "broken", "FROM likes, needed")
    with duckdb.connect(trio.path) as db:
        db.execute("DROP TABLE needed")
    said = run("forget", f" {decomposed}", "--yes")
    assert "main.customers" in said and "your model theirs" in said and "broken was left" in said
    file.write_text(f"user_id,artist\n{decomposed},Blur\n")
    assert trio.load(file).rows_set_aside == 1 and len(users(trio)) == 3


@pytest.mark.slow
def test_everyone_can_be_forgotten_even_after_an_undo(trio):
    trio.undo(1)
    trio.forget(GONE, "ann", "bob", even_if_absent=True)
    assert users(trio) == set() and traces(trio, "quill") == []
