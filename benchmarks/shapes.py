"""Crowds of awkward shapes, each beside the plain crowd that it is made from."""

import argparse

import duckdb

import tastedb
from benchmarks.harness import command, new_warehouse, report
from benchmarks.unique import likes_file

SHAPES = {
    "plain": "FROM likes",
    "twenty twins each": """
        SELECT user_id - twin AS user_id, artist_id FROM likes, range(20) AS twins (twin)
        WHERE user_id % 20 = 0
    """,
    "half of the users alike": """
        FROM likes WHERE user_id % 2 = 0
        UNION ALL
        SELECT DISTINCT user_id, shared FROM likes, range(1, 27) AS items (shared)
        WHERE user_id % 2 = 1
    """,
    "one user holds everything": "FROM likes UNION ALL SELECT DISTINCT 0, artist_id FROM likes",
    "one user lacks one in fifty": """
        FROM likes UNION ALL SELECT DISTINCT 0, artist_id FROM likes WHERE artist_id % 50 != 0
    """,
    "ids of 90 characters": """
        SELECT
            'https://example.org/users/' || sha256(user_id::VARCHAR) AS user_id,
            'https://example.org/music/' || sha256(artist_id::VARCHAR) AS artist_id
        FROM likes
    """,
}


def main(users: int, seed: int) -> None:
    db = duckdb.connect().execute("SET enable_progress_bar = false")
    db.read_parquet(str(likes_file(users, seed))).create_view("likes")
    report(f"{users:,} users", "load, unique, representative", "peak; unproven")
    for name, query in SHAPES.items():
        with new_warehouse() as path:
            db.sql(query).write_parquet(str(file := path.with_name("likes.parquet")))
            costs = [command(path, "load", file)] + [
                command(path, "refresh", "--only", family)
                for family in ("unique", "representative")
            ]
            unproven = tastedb.open(path).status()["scopes"][0]["unproven"]
        figures = ", ".join(f"{cost.seconds:.1f}" for cost in costs)
        report(name, f"{figures} s", f"{max(cost.gigabytes for cost in costs):.1f} GB; {unproven}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=11)
    main(**vars(parser.parse_args()))
