"""The warehouse as other tools see it."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
import sqlalchemy
import yaml
from operations_helpers import VARIABLE

import tastedb

FOLDER = Path(__file__).parents[2] / "warehouse"
PLANS = {
    str(user): ["free", "free", "free", "paid", "paid", "trial"][user % 6] for user in range(1, 61)
}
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


@pytest.fixture(scope="module")
def with_cohorts(built, tmp_path_factory):
    warehouse = tastedb.open(shutil.copy(built.path, tmp_path_factory.mktemp("cohorts")))
    users = pa.table({"user_id": list(PLANS), "plan": list(PLANS.values())})
    warehouse.load(users, kind="users", attributes="plan")
    warehouse.refresh(scopes=["liked_artists", "streamed_artists"])
    return warehouse


@pytest.fixture(scope="module")
def answer(with_cohorts):
    """Runs an example query as another program would."""
    with duckdb.connect() as db:
        db.execute(f"ATTACH '{with_cohorts.path}' AS another_name (READ_ONLY); USE another_name")
        yield lambda name: db.execute((FOLDER / f"{name}.sql").read_text()).fetchall()


@pytest.fixture(scope="module")
def liked(built):
    pairs = built.query("SELECT user_id, list(item_id) FROM likes GROUP BY user_id").fetchall()
    return {user: set(items) for user, items in pairs}


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.sql")))
def test_an_example_query_finds_rows(answer, name):
    assert answer(name)


def test_the_holders_of_all_match_plain_sets(answer, liked):
    fans = Counter(item for items in liked.values() for item in items)
    wanted = set(sorted(fans, key=lambda item: (-fans[item], item))[:2])
    assert answer("holders_of_all") == [(user,) for user in sorted(liked) if wanted <= liked[user]]


def test_the_similar_users_match_plain_sets(answer, liked):
    chosen = min(liked, key=lambda user: (-len(liked[user]), user))
    own = liked[chosen]
    others = [(u, len(own & its), len(own & its) / len(own | its)) for u, its in liked.items()]
    others = sorted((row for row in others if row[0] != chosen), key=lambda row: (-row[2], row[0]))
    assert answer("similar_users") == others[:10]


def test_the_compared_cohorts_match_plain_sets(answer, liked):
    def share(item, plan):
        members = [user for user in liked if PLANS[user] == plan]
        return sum(item in liked[user] for user in members) / len(members)

    items = sorted(set().union(*liked.values()))
    items.sort(key=lambda item: -abs(share(item, "free") - share(item, "paid")))
    expected = [("free", share(item, "free"), "paid", share(item, "paid")) for item in items[:20]]
    assert [row[1:] for row in answer("cohorts_compared")] == expected


def test_the_dashboard_reads_columns_that_exist(built):
    datasets = [yaml.safe_load(file.read_text()) for file in FOLDER.glob("superset/*/datasets/*")]
    assert len(datasets) == 7
    for dataset in datasets:
        table = dataset["table_name"]
        columns = [column.get("expression", column["column_name"]) for column in dataset["columns"]]
        for fields in columns, [metric["expression"] for metric in dataset["metrics"]]:
            assert len(built.query(f"SELECT {', '.join(fields)} FROM {table}").description) > 0


@pytest.mark.slow
def test_superset_imports_the_dashboard_and_draws_every_chart(with_cohorts, postgres):
    if not (superset := os.environ.get("TASTEDB_SUPERSET")):
        pytest.skip("TASTEDB_SUPERSET does not name a superset program; .ci/superset installs one")
    with_cohorts.publish(VARIABLE)
    check = [sys.executable, FOLDER / "superset" / "check.py", "--url-env", VARIABLE]
    printed = subprocess.check_output([*check, "--superset", superset], text=True)
    rows = [int(line.split()[0]) for line in printed.splitlines()]
    assert len(rows) == 11
    assert min(rows) > 0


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
