"""Sources and `pull`. What holds for any database is tested on SQLite and on PostgreSQL."""

import itertools
import random
import sqlite3
import uuid
from contextlib import closing

import duckdb
import pytest
from operations_helpers import VARIABLE, cut_after

import tastedb
from tastedb.operations.cursor import greatest
from tastedb.operations.remote import Remote, RemoteError

FACTS = "users", "items", "likes", "plays"
numbers = itertools.count()


class Sqlite:
    def __init__(self, path):
        self.path = path

    def run(self, script):
        with closing(sqlite3.connect(self.path)) as db:
            db.executescript(script)


@pytest.fixture
def sqlite(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, f"sqlite://{tmp_path}/the%20app.db")
    return Sqlite(tmp_path / "the app.db")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    return request.getfixturevalue(request.param)


def define(warehouse, name, query="SELECT * FROM t", **options):
    assert warehouse.define_source(name, query, url_env=VARIABLE, **options) is None


def facts(warehouse, *tables):
    warehouse.refresh("facts")
    with warehouse.store.read() as db:
        columns = "COLUMNS(lambda name: name NOT IN ('load_id', 'play_id', 'source'))"
        return [
            db.sql(f"SELECT {columns} FROM {t} ORDER BY ALL").fetchall() for t in tables or FACTS
        ]


def fresh(tmp_path, query="SELECT * FROM t", **options):
    """The facts of a new warehouse that has read the source once, whole."""
    warehouse = tastedb.open(tmp_path / f"fresh-{next(numbers)}.duckdb")
    define(warehouse, "app", query, **options)
    warehouse.pull()
    return facts(warehouse)


def likes(warehouse):
    [rows] = facts(warehouse, "(SELECT user_id || ' ' || item_name AS pair FROM likes)")
    return [pair for (pair,) in rows]


def stored(warehouse, table):
    return warehouse.query(f"SELECT count(*) FROM tastedb_raw.{table}").fetchone()[0]


@pytest.mark.slow
def test_without_a_cursor_a_pull_is_the_whole_truth(database, warehouse, run, tmp_path):
    database.run("""
        CREATE TABLE t (user_id text, artist text);
        INSERT INTO t VALUES ('ann', 'Abba'), ('ann', 'Blur'), ('bob', 'Cream'), ('cy', 'Abba')
    """)
    run("define", "source", "app", "SELECT * FROM t;", "--url-env", VARIABLE)
    assert "app: 4 read = 4 kept" in run("pull")
    before, first = warehouse.path.read_bytes(), fresh(tmp_path)
    assert "Nothing has changed" in run("pull", "app") and warehouse.path.read_bytes() == before

    database.run("DELETE FROM t WHERE artist <> 'Abba'; INSERT INTO t VALUES ('cy', 'Devo')")
    assert "Ended 2 rows" in run("pull")
    assert facts(warehouse) == fresh(tmp_path) and stored(warehouse, "likes") == 5
    assert warehouse.query("SELECT DISTINCT source FROM loads").fetchall() == [("app",)]
    warehouse.undo(2)
    assert facts(warehouse) == first

    (file := tmp_path / "more.csv").write_text("user_id,artist\nann,Blur\n")
    warehouse.load(file, replace=True)
    run("pull")
    assert likes(warehouse) == ["ann Abba", "ann Blur", "cy Abba", "cy Devo"]

    for emptying in ("UPDATE t SET user_id = NULL", "DELETE FROM t"):
        database.run(emptying)
        before = warehouse.path.read_bytes()
        assert "The source app could not be pulled" in run("pull", status=1)
        assert warehouse.path.read_bytes() == before


@pytest.mark.slow
def test_a_cursor_misses_no_row_on_it_or_behind_it(database, warehouse, tmp_path):
    def add(song, played, saved):
        saved = f"'2024-05-01 {saved}'" if saved else "NULL"
        database.run(
            f"INSERT INTO t VALUES ('ann', 'Abba', '{song}', '2024-05-01 {played}', {saved})"
        )

    def read():
        return warehouse.pull()[0].receipt.rows_read

    database.run(
        "CREATE TABLE t (user_id text, artist text, song text, played_at timestamp, seq timestamp)"
    )
    add("Early", "09:00:00", "09:00:00")
    add("First", "10:00:00", "10:00:00")
    database.run(
        "INSERT INTO t VALUES ('bob', 'Abba', 'Odd', '2024-01-01 01:00:00', '2999-01-01 00:00:00')"
    )
    define(warehouse, "app", cursor="seq", lookback=60)
    assert read() == 3
    add("On it", "10:10:00", "10:00:00")
    add("Late", "10:20:00", "09:59:00")
    add("Unstamped", "10:30:00", None)
    assert read() == 5
    add("Later", "11:00:00", "11:00:00")
    assert read() == 6 and read() == 3
    assert stored(warehouse, "loads") == 3 and stored(warehouse, "plays") == 7
    assert facts(warehouse) == fresh(tmp_path)


@pytest.mark.slow
def test_no_order_of_undos_loses_a_row(sqlite, warehouse):
    def pull_another(number):
        sqlite.run(f"INSERT INTO t VALUES ({number}, 'ann', 'Band {number}')")
        return warehouse.pull()[0].receipt.rows_read

    sqlite.run("CREATE TABLE t (seq integer, user_id text, artist text)")
    define(warehouse, "app", cursor="seq")
    assert [pull_another(number) for number in (8, 9, 10)] == [1, 2, 2]
    for undone, number, rows in [(2, 11, 4), (3, 12, 5), (1, 13, 6)]:
        warehouse.undo(undone)
        assert pull_another(number) == rows == stored(warehouse, "likes")
    define(warehouse, "app", cursor="seq")
    assert pull_another(14) == 2
    define(warehouse, "app", "SELECT * FROM t WHERE seq > 0", cursor="seq")
    assert pull_another(15) == 8


@pytest.mark.parametrize("nights", [3, pytest.param(8, marks=pytest.mark.slow)])
def test_random_changes_equal_the_sources(sqlite, warehouse, nights):
    """The oracle is a list of each source's rows. Plays have no time, so they look alike."""
    draw, sequence = random.Random(nights), itertools.count()
    tables = {name: [] for name in ("likes_whole", "likes_log", "listens_whole", "listens_log")}
    for name in tables:
        sqlite.run(f"CREATE TABLE {name} (seq integer, user_id, artist, song, liked)")
        kind, _, form = name.partition("_")
        columns = "*" if kind == "likes" else "seq, user_id, artist, song"
        options = {"cursor": "seq", "lookback": 3} if form == "log" else {}
        define(
            warehouse, name, f"SELECT {columns} FROM {name} ORDER BY seq % 3", kind=kind, **options
        )
    for _ in range(nights):
        for name, rows in tables.items():
            for seq in itertools.islice(sequence, 6):
                row = seq, name + draw.choice("12"), "Abba", draw.choice("XYZ"), draw.random() < 0.7
                if name == "likes_whole":
                    rows[:] = [other for other in rows if other[1:4] != row[1:4]]
                rows.append(row)
            if name.endswith("whole"):
                rows.remove(draw.choice(rows))
            sqlite.run(f"DELETE FROM {name}; INSERT INTO {name} VALUES {repr(rows)[1:-1]}")
        warehouse.pull()
        last_word = {
            f"{row[1]} {row[3]}": row[4] for row in tables["likes_whole"] + tables["likes_log"]
        }
        assert likes(warehouse) == sorted(pair for pair, liked in last_word.items() if liked)
        plays = sorted((row[1], row[3]) for row in tables["listens_whole"] + tables["listens_log"])
        assert facts(warehouse, "(SELECT user_id, song FROM plays)") == [plays]


@pytest.mark.slow
def test_counts_and_attributes_follow_the_source(sqlite, warehouse, tmp_path):
    sqlite.run("""
        CREATE TABLE t (user_id integer, artist text, plays integer, country text, email text);
        INSERT INTO t VALUES (1, 'Abba', 5, 'SE', 'a@b.c'),
            (1, 'ABBA', 2, 'SE', ''), (2, 'Blur', 1, 'UK', '')
    """)
    define(warehouse, "app", attributes=["country"])
    warehouse.pull()
    sqlite.run(
        "UPDATE t SET plays = 6 WHERE plays = 5; UPDATE t SET country = 'FR' WHERE user_id = 2"
    )
    assert warehouse.pull()[0].rows_ended == 0
    assert facts(warehouse, "(SELECT weight FROM likes)", "user_attributes") == [
        [(1,), (8,)],
        [("1", "country", "SE"), ("2", "country", "FR")],
    ]
    assert b"a@b.c" not in warehouse.path.read_bytes()


@pytest.mark.slow
def test_a_pull_mends_what_the_undo_of_an_earlier_one_revived(sqlite, warehouse):
    sqlite.run("CREATE TABLE t (user_id, artist, song)")
    define(warehouse, "app")
    for artist in ("Abba", "Blur", "Cream"):
        sqlite.run(f"DELETE FROM t; INSERT INTO t VALUES ('ann', '{artist}', 'Intro')")
        warehouse.pull()
    warehouse.undo(2)
    warehouse.pull()
    assert facts(warehouse, "(SELECT count(*) FROM likes)") == [[(1,)]]


@pytest.mark.slow
def test_a_row_that_is_set_aside_does_not_stop_a_cursor(sqlite, warehouse):
    sqlite.run(
        "CREATE TABLE t (seq, user_id, artist);"
        "INSERT INTO t VALUES (1, 'ann', 'Abba'), (2, 'bob', NULL)"
    )
    define(warehouse, "app", cursor="seq")
    assert [warehouse.pull()[0].receipt.counts for _ in range(2)] == [(2, 1, 0, 1), (1, 0, 0, 1)]


@pytest.mark.slow
@pytest.mark.parametrize("time", ["NULL", "'2024-05-0{}'"])
def test_a_like_returns_after_a_no_and_an_idle_pull_adds_no_load(sqlite, warehouse, time):
    sqlite.run("CREATE TABLE t (id, user_id, artist, liked, liked_at)")
    define(warehouse, "app", cursor="id")
    for number, liked in enumerate(["yes", "no", "yes", "no"], 1):
        sqlite.run(f"INSERT INTO t VALUES ({number}, 'a', 'X', '{liked}', {time.format(number)})")
        assert [warehouse.pull()[0].load_id for _ in range(2)] == [number, None]
        if number > 2:
            assert likes(warehouse) == ["a X"] * (liked == "yes")


@pytest.mark.slow
def test_a_no_is_reported_as_a_no(sqlite, warehouse, run):
    sqlite.run("CREATE TABLE t (id, user_id, artist, liked); INSERT INTO t VALUES (1, 'a', 'X', 1)")
    define(warehouse, "app", cursor="id")
    warehouse.pull()
    sqlite.run("INSERT INTO t VALUES (2, 'a', 'X', 0)")
    said = run("pull")
    assert "liked=liked" in said and "time=" not in said
    assert "Ended 1 like that it says no to." in said and "no longer has" not in said


@pytest.mark.parametrize("kind", ["BIGINT", "DOUBLE", "VARCHAR"])
@pytest.mark.parametrize(
    ("values", "saved", "expected"),
    [
        ([1_700_000_000, 1_700_000_000_000], None, "1700000000"),
        ([1_700_000_000_000, 1_700_000_000_000_000], None, "1700000000000"),
        ([1_700_000_000_000], "1700000000", "1700000000"),
        ([1_700_000_000_000, 1_700_000_000_001], "1700000000000", "1700000000001"),
        ([1, 5_000_000], "1", "5000000"),
        ([n * 10**8 for n in range(100)], None, "9900000000"),
        ([-7, -5], None, "-5"),
        ([None], None, None),
    ],
)
def test_a_unix_time_in_a_finer_unit_does_not_move_the_cursor(kind, values, saved, expected):
    with duckdb.connect() as db:
        rows = db.sql(f"SELECT unnest(?)::{kind} AS seq", params=[values])
        assert greatest(rows, "seq", saved) == expected


@pytest.mark.slow
def test_the_greatest_cursor_gives_weights_and_attributes(sqlite, warehouse, tmp_path):
    options = {"cursor": "id", "attributes": ["country"]}
    sqlite.run("""
        CREATE TABLE t (id, user_id, artist, plays, country);
        INSERT INTO t VALUES (7, 'a', 'X', 3, 'DE'), (8, 'a', 'Y', 1, 'DE'), (9, 'b', 'X', 2, 'DE')
    """)
    define(warehouse, "app", **options)
    warehouse.pull()
    sqlite.run("INSERT INTO t VALUES (10, 'a', 'X', 4, 'FR'), (11, 'b', 'X', 5, '')")
    assert [warehouse.pull()[0].load_id for _ in range(2)] == [2, None]
    define(afresh := tastedb.open(tmp_path / "afresh.duckdb"), "app", **options)
    afresh.pull()
    for pulled in (warehouse, afresh):
        assert facts(
            pulled, "(SELECT user_id, item_name, weight FROM likes)", "user_attributes"
        ) == [
            [("a", "X", 4), ("a", "Y", 1), ("b", "X", 5)],
            [("a", "country", "FR"), ("b", "country", "DE")],
        ]


@pytest.mark.slow
def test_a_source_that_fails_holds_up_no_other(sqlite, warehouse, run, monkeypatch, tmp_path):
    sqlite.run("CREATE TABLE t (user_id text, artist text); INSERT INTO t VALUES ('ann', 'Abba')")
    monkeypatch.setenv("MISSING", f"sqlite://{tmp_path}/missing.db")
    for name in ("MISSING", "UNSET_VARIABLE"):
        assert "could not be checked" in run(
            "define", "source", name, "SELECT 1", "--url-env", name
        )
    define(warehouse, "up")
    said = run("pull", status=1)
    assert "no file" in said and "UNSET_VARIABLE is not set" in said and "up: 1 read" in said
    assert not (tmp_path / "missing.db").exists()
    assert "sources are: missing" in run("pull", "upp", status=2)


@pytest.mark.slow
def test_a_wrong_definition_is_refused(database, warehouse, run):
    database.run("CREATE TABLE t (user_id text, artist text); INSERT INTO t VALUES ('ann', 'Abba')")
    for cause, query, *options in [
        ("nope", "SELECT nope FROM t"),
        ("syntax error", "DELETE FROM t"),
        ("not among the columns", "SELECT * FROM t", "--cursor=id"),
        ("cursor 'artist'", "SELECT * FROM t", "--cursor=artist"),
        ("--user", "SELECT artist FROM t"),
        ("--user", "SELECT artist, 'Song' AS song, '2024-01-01 10:00' AS played_at FROM t"),
        ("leave out --user", "SELECT *, 1 AS seq FROM t", "--cursor=seq", "--user=bob"),
        ("band", "SELECT * FROM t", "--map=artist=band"),
    ]:
        said = run("define", "source", "app", query, "--url-env", VARIABLE, *options, status=2)
        assert cause in said and "could not be checked" in said and "parquet" not in said
    said = run("define", "source", "app", "SELECT 1", "--url-env=postgres://a:secret@b/c", status=2)
    assert "secret" not in said and not warehouse.path.exists()


@pytest.mark.slow
def test_any_other_database_is_read_through_ibis(warehouse, tmp_path, monkeypatch):
    def add(number):
        with duckdb.connect(tmp_path / "app.duckdb") as db:
            db.execute("CREATE TABLE IF NOT EXISTS t (seq INT, user_id UUID, artist TEXT)")
            db.execute(f"INSERT INTO t VALUES ({number}, '{uuid.UUID(int=number)}', 'Abba')")

    monkeypatch.setenv(VARIABLE, f"duckdb://{tmp_path}/app.duckdb")
    add(1), add(2)
    define(warehouse, "app", cursor="seq")
    warehouse.pull()
    add(3)
    assert warehouse.pull()[0].receipt.counts == (2, 1, 1, 0)
    assert likes(warehouse) == [f"{uuid.UUID(int=number)} Abba" for number in (1, 2, 3)]


@pytest.mark.parametrize(
    ("url", "password", "place"),
    [
        ("postgresql://u:p%40ss@h:1/d?sslmode=require", "p@ss", "h:1/d"),
        ("postgresql+psycopg://u:a@b/c%3Fd#e%zz@h/d?application_name=x%40y", "a@b/c?d#e%zz", "h/d"),
        ("postgres://h:1/d?user=me%40home&password=hunter2", "hunter2", "h:1/d"),
        ("mysql://me@home:hunter2@h/d", "hunter2", "h/d"),
    ],
)
def test_a_password_stays_out_of_errors(monkeypatch, url, password, place):
    monkeypatch.setenv(VARIABLE, url)
    remote = Remote.named_by(VARIABLE)
    with pytest.raises(RemoteError) as caught, remote.explained():
        raise ValueError(f"{remote.url()} is no good with {password!r}")
    assert remote.place == place and str(caught.value).count("***") == 2
    assert password not in repr(remote) and caught.value.__context__ is None


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://localhost:5432?user=u&password=abc@secret",
        "postgresql://u:abc/secret?e=f@localhost/db",
    ],
)
def test_a_url_with_an_unclear_password_is_refused_unquoted(monkeypatch, url):
    monkeypatch.setenv(VARIABLE, url)
    with pytest.raises(tastedb.TasteError, match="%3F") as caught:
        Remote.named_by(VARIABLE)
    assert not any(part in str(caught.value) for part in ("abc", "secret", "localhost"))


@pytest.mark.slow
def test_postgres_types_and_a_cut_connection(postgres, warehouse, run, tmp_path, monkeypatch):
    postgres.run("""
        CREATE TYPE style AS ENUM ('pop');
        CREATE TABLE t AS SELECT
            n::numeric AS seq, md5((n % 50)::text)::uuid AS user_id, 'Band ' || n AS artist,
            'pop'::style AS genre, '{}'::jsonb AS extra,
            CASE WHEN n = 1 THEN 'infinity' ELSE timestamptz '2024-01-01 12:00+02' END AS liked_at
        FROM generate_series(1, 30000) AS n
    """)
    define(warehouse, "app", "SELECT * FROM t -- all of it", cursor="seq")
    before = warehouse.path.read_bytes()
    with cut_after(postgres, 1_000_000) as url, monkeypatch.context() as patch:
        patch.setenv(VARIABLE, url)
        said = run("pull", status=1)
    assert "could not be pulled" in said and postgres.password[:12] not in said
    assert warehouse.path.read_bytes() == before
    assert [path.suffix for path in sorted(warehouse.path.parent.iterdir())] == [".lock", ".duckdb"]
    assert "30,000 kept" in run("pull") and "1 read" in run("pull")
    assert facts(warehouse) == fresh(tmp_path)
    times = "(SELECT DISTINCT liked_at::TEXT FROM likes)"
    [users, times] = facts(warehouse, "(SELECT user_id FROM users)", times)
    assert all(uuid.UUID(user) for (user,) in users) and len(users) == 50
    assert times == [("2024-01-01 10:00:00",), (None,)]
    assert postgres.password[:12].encode() not in warehouse.path.read_bytes()

    postgres.run(
        "CREATE FUNCTION wipe() RETURNS text AS 'DELETE FROM t RETURNING artist' LANGUAGE sql"
    )
    with pytest.raises(tastedb.UsageError, match="read-only"):
        define(warehouse, "wipe", "SELECT 'ann' AS user_id, wipe() AS artist")


@pytest.mark.parametrize("cursor", [None, "version"])
def test_a_pulled_count_of_0_replaces_the_earlier_count(sqlite, warehouse, tmp_path, cursor):
    def listens():
        return facts(warehouse, "(SELECT artist, weight FROM listens)")[0]

    (file := tmp_path / "counts.csv").write_text("user_id,artist,plays\nann,Cream,9\n")
    warehouse.load(file, kind="listens")
    sqlite.run("""
        CREATE TABLE t (user_id text, artist text, plays int, version int);
        INSERT INTO t VALUES ('ann', 'Abba', 5, 1), ('ann', 'Blur', 2, 2), ('ann', 'Cream', 0, 2)
    """)
    define(warehouse, "app", kind="listens", cursor=cursor)
    warehouse.pull()
    assert listens() == [("Abba", 5), ("Blur", 2)]
    sqlite.run("UPDATE t SET plays = 0, version = 3 WHERE artist = 'Abba'")
    [zero] = warehouse.pull()
    assert zero.receipt.counts == (3, 0, 1, 2) and listens() == [("Blur", 2)]
    assert warehouse.pull()[0].load_id is None
    sqlite.run("UPDATE t SET plays = 7, version = 4 WHERE artist = 'Abba'")
    [again] = warehouse.pull()
    assert again.receipt.rows_kept == 1 and listens() == [("Abba", 7), ("Blur", 2)]
    warehouse.undo(again.load_id)
    warehouse.undo(zero.load_id)
    assert listens() == [("Abba", 5), ("Blur", 2)]
