"""The warehouse as other tools see it."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import duckdb
import pytest
import sqlalchemy

EXAMPLES = sorted((Path(__file__).parents[2] / "warehouse").glob("*.sql"))
READER = """
import duckdb, select, sys
db, seen = duckdb.connect(sys.argv[1], read_only=True), set()
print(flush=True)
while not select.select([sys.stdin], [], [], 0.05)[0]:
    seen.update(db.sql("SELECT count(*) FROM identifiability").fetchone())
seen.update(db.sql("SELECT count(DISTINCT user_id) FROM likes").fetchone())
db.close()
print(seen, duckdb.connect(sys.argv[1], read_only=True).sql("FROM identifiability").shape[0])
"""


@pytest.fixture
def newcomer(tmp_path):
    (file := tmp_path / "more.csv").write_text("user_id,artist\ncy,Doves\n")
    return file


@pytest.mark.slow
def test_a_refresh_publishes_past_a_reader_in_another_process(trio, newcomer):
    arguments = [sys.executable, "-c", READER, trio.path]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        reader.stdout.readline()
        trio.load(newcomer)
        trio.refresh("unique")
        assert reader.communicate()[0] == b"{3} 4\n"


def test_sqlalchemy_reads_each_new_snapshot(trio, newcomer):
    engine = sqlalchemy.create_engine(
        f"duckdb:///{trio.path}", connect_args={"read_only": True}, poolclass=sqlalchemy.NullPool
    )
    count = sqlalchemy.text("SELECT count(*) FROM loads")
    with engine.connect() as connection:
        assert "summary_scopes" in sqlalchemy.inspect(connection).get_view_names(schema="main")
        trio.load(newcomer)
        assert connection.scalar(count) == 1
    with engine.connect() as connection:
        assert connection.scalar(count) == 2


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_query_finds_rows(built, example):
    with duckdb.connect() as db:
        db.execute(f"ATTACH '{built.path}' AS another_name (READ_ONLY); USE another_name")
        assert db.execute(example.read_text()).fetchall()


def test_the_summaries_agree_with_the_tables_that_they_sum_up(built):
    def rows(query):
        return built.query(query).fetchall()

    listens = rows("SELECT local_time, user_id, genre FROM listens")
    assert rows("SELECT users, likes, listens FROM summary_totals") == [
        (len(rows("FROM users")), len(rows("FROM likes")), len(listens))
    ]
    assert dict(rows("SELECT day, listens FROM summary_days")) == Counter(
        time.date() for time, *_ in listens
    )
    assert dict(rows("SELECT day, listeners FROM summary_days")) == Counter(
        day for day, _ in {(time.date(), user) for time, user, _ in listens}
    )
    assert dict(rows("SELECT (weekday, hour), listens FROM summary_hours")) == Counter(
        (f"{time:%a}".lower(), time.hour) for time, *_ in listens
    )
    by_genre = Counter((time.date().replace(day=1), genre) for time, _, genre in listens if genre)
    assert dict(rows("SELECT (month, genre), listens FROM summary_genres")) == by_genre != {}
    assert dict(rows("SELECT (scope, bin), items FROM summary_bins")) == Counter(
        rows("SELECT scope, bin FROM item_popularity")
    )
    items = Counter(rows("SELECT scope, method, user_id FROM unique_fingerprints"))
    sizes = Counter((scope, method, size) for (scope, method, _), size in items.items())
    assert dict(rows("SELECT (scope, method, size), users FROM summary_fingerprint_sizes")) == sizes
    assert dict(rows("SELECT scope, identifiable FROM summary_scopes")) == Counter(
        scope for scope, method, _ in items if method == "greedy"
    )
