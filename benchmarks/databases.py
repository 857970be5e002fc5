"""Pulling from PostgreSQL, publishing to it, and exporting, each beside the usual way."""

import argparse
import os
import shutil
import sys
from pathlib import Path

import duckdb
import ibis

import tastedb
from benchmarks.harness import command, new_warehouse, process, report, seconds
from benchmarks.postgres_server import Database, programs, running_server
from benchmarks.unique import likes_file
from tastedb.warehouse.quoting import identifier, literal

VARIABLE = "TASTEDB_BENCH_DATABASE"
LIKES_PER_USER = 26
LIKES = """
    SELECT user_id::VARCHAR AS user_id, 'Artist ' || artist_id AS artist,
        TIMESTAMP '2020-01-01' + to_seconds(hash(user_id, artist_id) % 100_000_000) AS liked_at
    FROM {file} LIMIT {rows}
"""


def _serve_likes(server: Database, table: str, rows: int) -> None:
    file = likes_file(int(1.1 * rows / LIKES_PER_USER), seed=7)
    with server.connect() as connection, connection.cursor() as cursor:
        likes = duckdb.sql(LIKES.format(file=literal(file), rows=rows))
        cursor.adbc_ingest(table, likes.to_arrow_reader())
    server.run(f"VACUUM ANALYZE {table}")


def pull(server: Database, rows: int) -> None:
    _serve_likes(server, "likes", rows)
    with new_warehouse() as by_hand, new_warehouse() as path:
        csv = by_hand.with_name("likes.csv")
        copy = process(programs() / "psql", server.url, "-c", rf"\copy likes TO '{csv}' CSV HEADER")
        usual = copy.seconds + command(by_hand, "load", csv).seconds
        report(rf"psql \copy and load of {rows:,} likes", f"{usual:.2f} s")
        command(path, "define", "source", "app", "SELECT * FROM likes", "--url-env", VARIABLE)
        first, size = command(path, "pull"), path.stat().st_size
        ratio = first.seconds / usual
        report("pull", f"{first.seconds:.2f} s, {ratio:.2f}x", "1.5x", ratio <= 1.5)
        report("  its memory", f"{first.gigabytes:.2f} GB", "2 GB", first.gigabytes <= 2)
        report("pull with nothing changed", command(path, "pull"))
        for night in range(3):
            changed = f"hashtext(user_id || artist) % 500 = {night}"
            server.run(f"UPDATE likes SET artist = artist || '!' WHERE {changed}")
            nightly = command(path, "pull")
        report("pull after 0.1% of the rows changed", nightly)
        report("  the file after three of those", f"{path.stat().st_size / size:.2f}x")


def publish(server: Database, users: int) -> None:
    with new_warehouse() as path:
        command(path, "load", likes_file(users, seed=7))
        command(path, "refresh", "--only", "unique")
        warehouse, peer = tastedb.open(path), ibis.connect(server.url)

        def create_tables() -> None:
            for name in warehouse.tables():
                peer.create_table(f"ibis_{name}", warehouse[name].to_pyarrow())

        usual = seconds(create_tables)
        report(f"ibis's create_table of every table, {users:,} users", f"{usual:.2f} s")
        ours = command(path, "publish", "--url-env", VARIABLE)
        ratio = usual / ours.seconds
        report("publish", f"{ours.seconds:.2f} s, {ratio:.1f}x", "2x faster", ratio >= 2)
        report("publish with nothing changed", command(path, "publish", "--url-env", VARIABLE))


def export(server: Database, users: int) -> None:
    with new_warehouse() as path:
        command(path, "load", likes_file(users, seed=7))
        command(path, "refresh")
        folder = path.with_name("export")
        usual = process(sys.executable, "-m", "benchmarks.databases", "--copy", path).seconds
        report(f"DuckDB's COPY of every table to Parquet, {users:,} users", f"{usual:.2f} s")
        first = command(path, "export", folder).seconds
        report("export", f"{first:.2f} s, {usual / first:.1f}x")
        idle = command(path, "export", folder).seconds
        report("export with nothing changed", f"{idle:.2f} s", "2 s", idle < 2)


def memory(server: Database, users: int) -> None:
    """A pull, the same again, and a publish, all under a low `memory`."""
    _serve_likes(server, "many_likes", users * LIKES_PER_USER)
    with new_warehouse() as path:
        command(path, "set", "memory", "1GB")
        command(path, "define", "source", "app", "SELECT * FROM many_likes", "--url-env", VARIABLE)
        publishing = "publish", "--url-env", VARIABLE, "--schema", "limited"
        for arguments in ("pull",), ("pull",), ("refresh", "--only", "unique"), publishing:
            cost = command(path, *arguments)
            report(
                f"{arguments[0]}, {users:,} users in 1GB", cost, "1.25 GB", cost.gigabytes <= 1.25
            )


def copy_tables(path: Path) -> None:
    (folder := path.with_name("copies")).mkdir()
    with duckdb.connect(path, read_only=True) as db:
        for at, (name,) in enumerate(db.sql("SHOW TABLES").fetchall()):
            file = literal(folder / f"{at}.parquet")
            db.execute(f"COPY {identifier(name)} TO {file} (COMPRESSION zstd)")
    shutil.rmtree(folder)


if __name__ == "__main__":
    parts = {
        "pull": (pull, 10_000_000),
        "publish": (publish, 20_000),
        "export": (export, 120_000),
        "memory": (memory, 385_000),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--size", type=int, help="rows for pull, users for the others")
    parser.add_argument("--copy", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.copy:
        sys.exit(copy_tables(arguments.copy))
    with running_server() as database:
        os.environ[VARIABLE] = database.url
        for part, size in map(parts.get, arguments.parts or parts):
            part(database, arguments.size or size)
