"""Scopes and models of one's own, the history, and what a notebook needs."""

import json
import random
import shutil

import duckdb
import pyarrow as pa
import pytest
from ibis import _

import tastedb
from tastedb.pipeline.graph import graph

DRAW = random.Random(1)
LIKES = [
    {"user_id": f"u{user:02}", "artist": f"Artist {artist}", "country": "DE" if user % 2 else "FR"}
    for user in range(40)
    for artist in DRAW.sample(range(14), DRAW.randint(2, 8))
]
GERMANS = (
    "SELECT user_id, level, item_id FROM likes JOIN users USING (user_id) WHERE country = 'DE'"
)
FANS = """-- One row per artist: their fans.
-- key: item_id
SELECT
    item_id,  -- The artist's id.
    count(*) AS fans  -- Who like them.
FROM main."likes"
WHERE level = 'artist'  -- a comment on no column
GROUP BY ALL;  -- the end
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    made = tastedb.open(tmp_path_factory.mktemp("own") / "taste.duckdb")
    made.load(pa.Table.from_pylist(LIKES), attributes=["country"])
    made.define("scope", "germans", GERMANS)
    made.define("model", "fans", FANS)
    made.refresh()
    return made


@pytest.fixture
def warehouse(template, tmp_path):
    return tastedb.open(shutil.copy(template.path, tmp_path / "taste.duckdb"))


def rows(warehouse, sql):
    return warehouse.query(sql).fetchall()


def as_client(warehouse, sql):
    warehouse.close()
    with duckdb.connect(warehouse.path) as client:
        client.execute(sql)


def built(refreshed):
    return {outcome.step for outcome in refreshed.built}


def scope_tables(warehouse, scope, families):
    """Means are rounded, since the order of a sum is not fixed."""
    tables = {}
    with warehouse.store.read() as db:
        for name in [model.name for model in graph().public_models if model.family in families]:
            if "scope" in db.sql(f"FROM {name}").columns:
                own = db.sql(f"SELECT * EXCLUDE scope FROM {name} WHERE scope = '{scope}'")
                rounded = (
                    [round(c, 9) if type(c) is float else c for c in r] for r in own.fetchall()
                )
                tables[name] = sorted(map(repr, rounded))
    return tables


def test_a_scope_equals_a_warehouse_of_only_its_rows(template, tmp_path):
    alone = tastedb.open(tmp_path / "alone.duckdb")
    germans = [like for like in LIKES if like["country"] == "DE"]
    alone.load(pa.Table.from_pylist(germans), attributes=["country"])
    alone.refresh()
    families = "scopes", "unique", "representative"
    expected = scope_tables(alone, "liked_artists", families)
    assert expected["main.unique_fingerprints"] and expected["main.representative_fingerprints"]
    ours = scope_tables(template, "germans", families)
    assert ours == expected


def test_a_model_has_its_rows_and_comments_in_main(template, run, warehouse):
    assert rows(template, "SELECT sum(fans) FROM fans") == [(len(LIKES),)]
    comments = (
        "SELECT comment FROM duckdb_columns() WHERE table_name = 'fans' ORDER BY column_index"
    )
    assert rows(template, comments) == [("The artist's id.",), ("Who like them.",)]
    assert rows(template, "SELECT kind, name, is_behind FROM definitions ORDER BY ALL") == [
        ("model", "fans", False),
        ("scope", "germans", False),
    ]
    assert "germans" in run("define")
    assert warehouse.refresh().outcomes == []


@pytest.mark.slow
def test_only_what_a_change_reaches_is_rebuilt(warehouse):
    as_client(
        warehouse,
        """CREATE TABLE "my picks" AS SELECT 'name:artist 1' AS item_id;
        CREATE VIEW picks AS FROM "my picks" """,
    )
    warehouse.define("model", "picked", "FROM fans SEMI JOIN picks USING (item_id)")
    assert warehouse.status()["behind"] == ["picked"]
    assert built(warehouse.refresh()) == {"main.picked"}
    as_client(warehouse, """INSERT INTO "my picks" VALUES ('name:artist 2')""")
    assert built(warehouse.refresh("unique")) == {"main.picked"}
    assert rows(warehouse, "SELECT count(*) FROM picked") == [(2,)]
    as_client(warehouse, """CREATE OR REPLACE VIEW picks AS FROM "my picks" LIMIT 0""")
    assert built(warehouse.refresh()) == {"main.picked"}
    as_client(warehouse, "DROP VIEW fans")
    assert built(warehouse.refresh()) == {"main.fans"}
    assert warehouse.refresh().outcomes == []


@pytest.mark.parametrize(
    ("query", "is_volatile"),
    [
        ("SELECT now()", True),
        ("SELECT current_date - 90", True),
        ("FROM 'likes.csv'", True),
        ("FROM read_csv('likes.csv')", True),
        ("SELECT my_macro(1)", True),
        ("FROM clock", True),
        ("SELECT list_sort([range]), strip_accents('é') FROM range(3)", False),
        ("PIVOT likes ON level USING count(*) GROUP BY user_id", False),
    ],
)
def test_what_reads_the_clock_or_a_file_is_always_built(query, is_volatile):
    from tastedb.pipeline.definitions import _resolve
    from tastedb.pipeline.marks import Stored

    clock = Stored("VIEW", "", "CREATE VIEW clock AS SELECT today();")
    assert _resolve(query, {"main.clock": clock}, set())[2] == is_volatile


@pytest.mark.slow
def test_a_file_is_read_anew_from_the_folder_of_its_definition(warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "labels.csv").write_text("label\nfirst\n")
    (tmp_path / "labels.sql").write_text("FROM 'labels.csv'")
    warehouse.define("model", "labels", "labels.sql")
    warehouse.refresh("labels")
    file.write_text("label\nsecond\n")
    monkeypatch.chdir("/")
    warehouse.refresh("labels")
    assert rows(warehouse, "FROM labels") == [("second",)]


@pytest.mark.parametrize(
    ("kind", "name", "query", "cause"),
    [
        ("model", "x", "SELECT 1; SELECT 2", "single SELECT"),
        ("model", "x", "DELETE FROM tastedb_raw.likes", "single SELECT"),
        ("model", "x", "SELECT 1); DROP VIEW likes; SELECT (1", "syntax error"),
        ("model", "x", "FROM nothing", "nothing does not exist"),
        ("model", "x", "FROM draft", "draft does not exist"),
        ("model", "x", "-- key: id\nSELECT 1 AS a", "column id"),
        ("model", "x", "-- per: scope\nSELECT 1", "for built-in models"),
        ("model", "x y", "SELECT 1", "cannot name a model"),
        ("model", "Likes", "SELECT 1", "taken by tastedb"),
        ("model", "germans", "SELECT 1", "a scope of that name"),
        ("model", "fans", "FROM fans", "circle"),
        ("model", "own_pairs", "FROM own_pairs", "circle: main.own_pairs reads main.own_pairs"),
        ("scope", "liked_songs", GERMANS, "taken by tastedb"),
        ("scope", "x", "SELECT user_id, item_id FROM likes", "lacks level"),
        ("scope", "x", "SELECT *, 'artist' AS level FROM unique_fingerprints", "a scope cannot"),
    ],
)
def test_a_faulty_definition_is_refused(template, kind, name, query, cause):
    before = template.path.stat().st_ino
    with pytest.raises(tastedb.UsageError, match=cause):
        template.define(kind, name, query)
    assert template.path.stat().st_ino == before


@pytest.mark.slow
def test_a_broken_model_stays_behind_and_holds_up_nothing_else(warehouse, run):
    as_client(warehouse, "CREATE TABLE mine AS SELECT '1' AS n")
    run("define", "model", "numbers", "-", input="SELECT n::INTEGER AS n FROM mine")
    warehouse.define("model", "twice", warehouse["numbers"].select(n=_.n * 2))
    warehouse.refresh()
    as_client(warehouse, "UPDATE mine SET n = 'one'")
    warehouse.load(pa.table({"user_id": ["new"], "artist": ["Artist 1"]}))
    assert "numbers, twice could not be built" in run("refresh", status=1)
    assert rows(warehouse, "SELECT sum(fans) FROM fans") == [(len(LIKES) + 1,)]
    assert rows(warehouse, "FROM twice") == [(2,)]
    assert warehouse.status()["behind"] == ["numbers", "twice"]
    assert "twice reads numbers" in run("define", "model", "numbers", "--remove", status=2)
    as_client(warehouse, "UPDATE mine SET n = '4'")
    warehouse.refresh()
    assert rows(warehouse, "FROM twice") == [(8,)]
    assert warehouse.status()["behind"] == []


@pytest.mark.slow
def test_playlists_are_named_by_id_and_a_forgotten_user_stays_out(warehouse):
    as_client(
        warehouse,
        """CREATE TABLE lists AS FROM (VALUES ('u01', 'Rain'), ('u01', 'Rain'),
        ('u01', 'Sun'), ('u02', 'Rain'), ('u03', 'Only mine'),
        ('nobody', 'Sun')) AS t (owner, list)""",
    )
    query = "SELECT owner AS user_id, 'playlist' AS level, list AS item_id FROM lists"
    warehouse.define("scope", "playlists", query)
    refreshed = warehouse.refresh()
    assert {outcome.scope for outcome in refreshed.built if outcome.step == "embeddings"} == {
        "playlists"
    }
    assert "leaves out the rows of users" in " ".join(refreshed.summary())
    greedy = """SELECT user_id, item_name FROM unique_fingerprints
        WHERE scope = 'playlists' AND method = 'greedy' ORDER BY ALL"""
    assert rows(warehouse, greedy) == [("u01", "Sun"), ("u03", "Only mine")]

    warehouse.forget("u03")
    assert rows(warehouse, greedy) == [("u01", "Sun")]
    assert rows(warehouse, "FROM tastedb_core.own_items WHERE item_id = 'Only mine'") == []
    kept = sum(like["user_id"] != "u03" for like in LIKES)
    assert rows(warehouse, "SELECT sum(fans) FROM fans") == [(kept,)]
    assert warehouse.refresh().outcomes == []


@pytest.mark.slow
def test_a_broken_scope_loses_the_users_who_have_gone(warehouse):
    warehouse.load(pa.table({"user_id": ["new"], "artist": ["Artist 1"]}))
    as_client(warehouse, "CREATE VIEW all_likes AS FROM likes")
    warehouse.define("scope", "germans", "FROM all_likes")
    warehouse.refresh("unique")
    as_client(warehouse, "DROP VIEW all_likes")
    warehouse.undo(2)
    with pytest.raises(tastedb.TasteError, match="germans could not be built"):
        warehouse.refresh("unique")
    users = "SELECT count(*) FROM identifiability WHERE scope = 'germans'"
    assert rows(warehouse, users) == [(40,)]


@pytest.mark.slow
def test_a_removed_definition_takes_its_results_along(warehouse, run):
    run("define", "scope", "germans", "--remove")
    run("define", "model", "fans", "--remove")
    assert "fans" not in warehouse.tables()
    assert not any(
        scope_tables(warehouse, "germans", ("scopes", "unique", "representative")).values()
    )
    assert "no scope 'germans'" in run("refresh", "--scope", "germans", status=2)
    assert {outcome.scope for outcome in warehouse.refresh().built} == {""}


@pytest.mark.slow
def test_history_keeps_each_refresh_with_its_settings(warehouse):
    warehouse.define("model", "runs_kept", "SELECT count(DISTINCT run_id) FROM history")
    warehouse.load(pa.table({"user_id": ["new"], "artist": ["Nobody Else's"]}))
    warehouse.set("min_fans", 3)
    warehouse.refresh("unique")
    as_client(warehouse, "DROP SCHEMA tastedb_core CASCADE")
    warehouse.refresh("unique")
    figures = """SELECT run_id, value, settings FROM history
        WHERE scope = 'liked_artists' AND metric = '{}' ORDER BY run_id"""
    users = rows(warehouse, figures.format("users"))
    assert [(run, n, json.loads(s)["min_fans"]) for run, n, s in users] == [
        (1, 40, 2),
        (2, 41, 3),
        (3, 41, 3),
    ]
    [(share,)] = rows(
        warehouse, "SELECT identifiable_share FROM summary_scopes WHERE scope = 'liked_artists'"
    )
    assert rows(warehouse, figures.format("identifiable_share"))[-1][1] == pytest.approx(share)
    assert rows(warehouse, "FROM runs_kept") == [(3,)]
    assert rows(
        warehouse, "SELECT value, default_value FROM settings WHERE setting = 'min_fans'"
    ) == [("3", "2")]


def test_closing_lets_another_connection_write(warehouse):
    with warehouse as opened:
        likes, cursor = opened["likes"], opened.query("FROM likes")
        assert likes.count().execute() == len(LIKES) and cursor.fetchone()
    duckdb.connect(warehouse.path).close()
    assert warehouse["likes"].count().execute() == len(LIKES)


def test_sql_sees_no_python_variable(run):
    for name in "sql", "self", "db":
        assert "does not exist" in run("sql", f'FROM "{name}"', status=1)


def test_a_query_is_told_when_its_tables_are_behind(warehouse, caplog):
    warehouse.undo(1)
    warehouse.query("FROM loads")
    assert caplog.text == ""
    warehouse.query("FROM Unique_Fingerprints JOIN fans USING (item_id)")
    assert "Behind the loaded facts: fans, unique." in caplog.text


def test_no_view_shows_how_scopes_and_methods_are_stored(warehouse):
    columns = "FROM duckdb_columns() WHERE schema_name = 'main' AND data_type LIKE 'ENUM%'"
    assert not rows(warehouse, f"SELECT table_name, column_name {columns}")
    scopes = "SELECT DISTINCT scope FROM unique_fingerprints ORDER BY 1"
    assert rows(warehouse, scopes) == [("germans",), ("liked_artists",)]


def test_a_scope_with_anothers_rows_gets_its_results_without_a_search(warehouse, monkeypatch):
    warehouse.define("scope", "twin", GERMANS)
    monkeypatch.setattr("tastedb.unique.search.find_fingerprints", None)
    monkeypatch.setattr("tastedb.representative.jobs.embed_items", None)
    warehouse.refresh()
    families = "unique", "representative"
    assert scope_tables(warehouse, "twin", families) == scope_tables(warehouse, "germans", families)


@pytest.mark.slow
def test_copied_studies_and_audits_are_those_that_would_be_built(warehouse, tmp_path, monkeypatch):
    warehouse.define("scope", "twin", GERMANS)
    families, other = ("studies", "audit"), shutil.copy(warehouse.path, tmp_path / "other.duckdb")
    warehouse.refresh(families, scopes="germans")
    with monkeypatch.context() as patch:
        patch.setattr("tastedb.studies.held_out.score_on_hidden_likes", None)
        patch.setattr("tastedb.privacy.risk.store", None)
        warehouse.refresh(families, scopes="twin")
    (alone := tastedb.open(other)).refresh(families, scopes="twin")
    copied = scope_tables(warehouse, "twin", families)
    assert copied["main.representative_held_out"] and copied["main.audit_exposure"]
    assert copied == scope_tables(alone, "twin", families)


@pytest.mark.slow
def test_a_model_follows_own_objects_that_could_be_taken_for_others(warehouse):
    as_client(
        warehouse,
        """DROP VIEW history; CREATE TABLE history AS SELECT 1 AS n;
        CREATE SCHEMA my; CREATE TABLE t AS SELECT 0 AS n; CREATE TABLE my.t AS SELECT 1 AS n;
        CREATE VIEW my.v AS FROM t""",
    )
    warehouse.define("model", "total", "SELECT sum(n) FROM (FROM history UNION ALL FROM my.v)")
    warehouse.define("model", "levels", "PIVOT likes ON level USING count(*) GROUP BY user_id")
    for change, total in {
        "": 2,
        "UPDATE history SET n = 10": 11,
        "UPDATE my.t SET n = 5": 15,
    }.items():
        as_client(warehouse, change)
        warehouse.refresh("facts")
        assert rows(warehouse, "FROM total") == [(total,)]
    assert rows(warehouse, "SELECT sum(artist) FROM levels") == [(len(LIKES),)]


@pytest.mark.slow
def test_forget_reaches_a_model_of_a_file_and_adds_no_history(warehouse, tmp_path):
    (file := tmp_path / "friends.csv").write_text("user_id,friend\nu01,u02\nu02,u01\n")
    warehouse.define("model", "friends", f"FROM '{file}'")
    history = rows(warehouse, "FROM history")
    warehouse.refresh()
    assert warehouse.forget("u01").own_tables == ["main.friends"]
    assert rows(warehouse, "FROM friends") == [("u02", "u01")]
    assert rows(warehouse, "FROM history") == history


@pytest.mark.slow
def test_a_broken_scope_stops_only_its_own_audit(warehouse, run):
    as_client(warehouse, "CREATE VIEW all_likes AS FROM likes")
    warehouse.define("scope", "germans", "FROM all_likes")
    as_client(warehouse, "DROP VIEW all_likes")
    run("audit", "--scope", "liked_artists")
    for scope in [], ["--scope", "germans"]:
        assert "germans could not be built" in run("audit", *scope, status=1)
