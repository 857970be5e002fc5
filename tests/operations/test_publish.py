"""`publish`, against a real PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import duckdb
import pytest
from operations_helpers import VARIABLE, cut_after

pytestmark = pytest.mark.slow
PUBLISH = "publish", "--url-env", VARIABLE
TABLES = "SELECT tablename::text FROM pg_tables WHERE schemaname = 'tastedb'"


def write(warehouse, script):
    with duckdb.connect(warehouse.path) as db:
        db.execute(script)


def differing(warehouse, postgres, tables=None):
    """The tables whose published rows are not the warehouse's."""
    with warehouse.store.read() as db, postgres.connect() as other, other.cursor() as cursor:

        def differs(table):
            ours = db.table(table)
            theirs = cursor.execute(f'SELECT * FROM tastedb."{table}"').fetch_arrow_table()
            theirs = db.from_arrow(theirs.select(ours.columns))
            return len(ours) != len(theirs) or ours.except_(theirs).fetchall()

        return [table for table in tables or warehouse.tables() if differs(table)]


def test_every_table_arrives_with_its_comments_and_key(built, postgres):
    published = built.publish(VARIABLE)
    assert {name for (name,) in postgres.rows(TABLES)} == set(built.tables()) == {*published.rows}
    assert not differing(built, postgres)
    [(comment, column_comment, key)] = postgres.rows("""
        SELECT obj_description(conrelid), col_description(conrelid, 1), pg_get_constraintdef(oid)
        FROM pg_constraint WHERE conrelid = 'tastedb.identifiability'::regclass AND contype = 'p'
    """)
    assert comment.startswith("One row per") and "liked_artists" in column_comment
    assert key == "PRIMARY KEY (scope, user_id)"
    again = built.publish(VARIABLE)
    assert not again.rows and again.unchanged == built.tables()


def test_types_and_odd_names_survive(trio, postgres):
    cases = [
        ("200::UTINYINT", "smallint", "200"),
        ("2::HUGEINT << 100", "numeric", str(2**101)),
        ("-1.50::DECIMAL(5, 2)", "numeric", "-1.50"),
        ("'nan'::DOUBLE", "double precision", "NaN"),
        ("'a' || chr(0) || '\\N''\n'", "text", "a\ufffd\\N'\n"),
        ("''", "text", ""),
        ("'x'::ENUM('x')", "text", "x"),
        ("['a,b', NULL]", "text[]", '{"a,b",NULL}'),
        ("[1.5, 2]::FLOAT[2]", "real[]", "{1.5,2}"),
        ("[[1], []]", "jsonb", "[[1], []]"),
        ("{'a': 1}", "jsonb", '{"a": 1}'),
        ("'{\"a\": 1}'::JSON", "jsonb", '{"a": 1}'),
        (f"'{'12' * 16}'::UUID", "uuid", "12121212-1212-1212-1212-121212121212"),
        (
            "TIMESTAMPTZ '2020-01-01 10:00:00+02'",
            "timestamp with time zone",
            "2020-01-01 08:00:00+00",
        ),
        ("INTERVAL '-1 day'", "interval", "-1 days"),
        ("'ab'::BLOB", "bytea", "\\x6162"),
    ]
    cells = ", ".join(f'{value} AS "C {at}"' for at, (value, *_) in enumerate(cases))
    write(
        trio,
        f"""CREATE TABLE "it's ""odd" AS SELECT {cells}; INSERT INTO "it's ""odd" DEFAULT VALUES""",
    )
    trio.publish(VARIABLE, 'My "BI"', ["it's \"odd"])
    asked = ", ".join(
        f'pg_typeof("C {at}")::text a{at}, "C {at}"::text b{at}' for at in range(len(cases))
    )
    postgres.run(f"ALTER DATABASE {postgres.name} SET TimeZone = 'UTC'")
    values, nulls = postgres.rows(f"""SELECT {asked} FROM "My ""BI"\""."it's ""odd" """)
    assert list(values) == [part for _, *expected in cases for part in expected]
    assert set(nulls[1::2]) == {None}


def test_views_and_grants_survive_new_rows_and_new_columns(trio, postgres, run):
    write(trio, "CREATE TABLE t (id INT PRIMARY KEY, seen TEXT, unseen TEXT, n INT)")
    write(trio, "INSERT INTO t VALUES (1, 'a', 'b', 1); CREATE TABLE u AS FROM t")
    few = *PUBLISH, "--table=t", "--table=u", "--table=users"
    run(*few)
    postgres.run(f"""
        CREATE ROLE {postgres.name}; GRANT SELECT ON tastedb.t TO {postgres.name};
        CREATE VIEW mine AS SELECT id, seen FROM tastedb.t
    """)
    write(trio, "INSERT INTO t VALUES (2, 'c', 'd', 2)")
    assert "2 rows in 1 table" in run(*few)
    write(trio, "CREATE OR REPLACE TABLE t AS SELECT NULL::INT AS id, 'x' AS n, true AS new")
    run(*few)
    assert postgres.rows("SELECT * FROM mine") == [(None, None)]
    assert postgres.rows("SELECT * FROM tastedb.t") == [(None, None, "x", True)]
    may_read = f"SELECT has_table_privilege('{postgres.name}', 'tastedb.t', 'SELECT')"
    assert postgres.rows(may_read) == [(True,)]

    write(trio, "CREATE OR REPLACE TABLE t AS SELECT 'one' AS id")
    assert "Drop mine" in run(*few, status=1)
    write(trio, "DROP TABLE t; DROP TABLE u")
    said = run(*PUBLISH)
    assert "u is no longer in main, and was dropped" in said and "t can no longer" in said
    assert postgres.rows("SELECT * FROM mine") == []


def test_a_table_of_someone_else_is_never_touched(trio, postgres, run):
    run(*PUBLISH, "--table=users")
    postgres.run("""
        CREATE TABLE tastedb.copy (LIKE tastedb.users INCLUDING ALL);
        INSERT INTO tastedb.copy SELECT * FROM tastedb.users;
        CREATE TABLE tastedb.likes AS SELECT 42 AS mine
    """)
    assert "has likes, which tastedb did not make" in run(*PUBLISH, status=1)
    assert sorted(postgres.rows(TABLES)) == [("copy",), ("likes",), ("users",)]
    assert postgres.rows("SELECT * FROM tastedb.likes") == [(42,)]

    postgres.run("DROP TABLE tastedb.likes")
    write(trio, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)")
    run(*PUBLISH)
    assert postgres.rows("SELECT count(*) FROM tastedb.copy") == [(3,)]
    postgres.run(
        "CREATE TABLE n (id int REFERENCES tastedb.t ON DELETE CASCADE); INSERT INTO n VALUES (1)"
    )
    write(trio, "INSERT INTO t VALUES (2)")
    assert "n has a foreign key to t" in run(*PUBLISH, status=1)
    assert postgres.rows("SELECT * FROM n") == [(1,)]


def test_any_publish_after_a_forget_cleans_every_table(trio, postgres, run):
    write(trio, "CREATE TABLE needed AS SELECT 1; CREATE VIEW fans AS FROM likes, needed")
    run(*PUBLISH)
    write(trio, "DROP TABLE needed")
    said = run("forget", "zebedee-quill", "--yes")
    assert f"the schema tastedb at 127.0.0.1:{postgres.port}/{postgres.name}" in said
    assert "fans can no longer" in run(*PUBLISH, "--table=freshness")
    everything = " UNION ALL ".join(
        f"SELECT whole::text FROM tastedb.{table} AS whole" for (table,) in postgres.rows(TABLES)
    )
    text = repr(postgres.rows(everything)).lower()
    assert "abba" in text and "quill" not in text
    for file in trio.path.parent.iterdir():
        assert postgres.password[:12].encode() not in file.read_bytes()


def test_a_reader_sees_the_old_tables_or_the_new(trio, postgres):
    def publish(number, extra=""):
        rows = f"SELECT {number} AS number{extra} FROM range(20_000)"
        write(trio, f"CREATE OR REPLACE TABLE a AS {rows}; CREATE OR REPLACE TABLE b AS {rows}")
        trio.publish(VARIABLE, tables=["a", "b"])

    both = "SELECT * FROM " + ", ".join(
        f"(SELECT count(*) AS n{table}, max(number) AS {table} FROM tastedb.{table}) AS {table}"
        for table in "ba"
    )
    done, seen = threading.Event(), set()

    def read():
        with postgres.connect() as connection, connection.cursor() as cursor:
            while not done.wait(0.005):
                seen.update(cursor.execute(both).fetchall())
            seen.update(cursor.execute(both).fetchall())

    publish(0)
    with ThreadPoolExecutor() as pool, postgres.connect() as old, old.cursor() as snapshot:
        snapshot.executescript("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        reading = pool.submit(read)
        try:
            for number, extra in [(1, ""), (2, ", 'new' AS added"), (3, "")]:
                publish(number, extra)
        finally:
            done.set()
        reading.result()
        assert snapshot.execute(both).fetchall() == [(20_000, 0, 20_000, 0)]
    assert {(20_000, 0) * 2, (20_000, 3) * 2} <= seen <= {(20_000, n) * 2 for n in range(4)}


def test_a_cut_connection_leaves_the_old_tables(trio, postgres, run, monkeypatch):
    tables = (
        "CREATE OR REPLACE TABLE a AS SELECT {0} AS n; CREATE OR REPLACE TABLE b AS FROM range({0})"
    )
    write(trio, tables.format(1))
    run(*(few := (*PUBLISH, "--table=a", "--table=b")))
    write(trio, tables.format(300_000))
    with cut_after(postgres, 2_000_000) as url, monkeypatch.context() as patch:
        patch.setenv(VARIABLE, url)
        assert "The publish to the schema tastedb" in run(*few, status=1)
    assert postgres.rows("SELECT * FROM tastedb.a, tastedb.b") == [(1, 0)]
    run(*few)
    assert not differing(trio, postgres, ["a", "b"])


def test_a_role_that_owns_only_the_schema_can_publish(trio, postgres, run, monkeypatch):
    role = f"{postgres.name}_writer"
    postgres.run(f"CREATE ROLE {role} LOGIN PASSWORD 'p@ss/w?rd'")
    # As people write it, with only the ? escaped.
    url = f"postgresql+psycopg://{role}:p@ss/w%3Frd@127.0.0.1:{postgres.port}/{postgres.name}"
    monkeypatch.setenv(VARIABLE, url)
    assert "permission denied" in run(*PUBLISH, "--table=users", status=1)
    postgres.run(f"CREATE SCHEMA tastedb AUTHORIZATION {role}")
    assert "3 rows" in run(*PUBLISH, "--table=users")
    monkeypatch.setenv(VARIABLE, replace(postgres, password="wrong-secret").url)
    said = run(*PUBLISH, status=1)
    assert "password authentication failed" in said and "wrong-secret" not in said
