"""Unique fingerprints at the size of Matrosova et al., beside Algorithm 1 on Python sets."""

import argparse
import random
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import tastedb
from benchmarks.harness import cached, command, new_warehouse, report, seconds
from tastedb.synthetic.likes import SONGS, crowd

SAMPLE = 10_000
COLLECTORS, LARGEST = 10, 90_000
COHORTS = 200
STEP_SECONDS = """
    SELECT
        max(seconds) FILTER (step = 'unique_fingerprints'),
        sum(seconds) FILTER (step IN ('user_attributes', 'cohorts'))
    FROM runs
"""
FIGURES = """
    SELECT
        avg(is_identifiable::INTEGER), avg(greedy_size), avg(random_size), avg(minimum_size),
        avg(is_proven::INTEGER), median(items), max(items), sum(items)
    FROM identifiability
"""


def likes_file(users: int, seed: int) -> Path:
    name = f"liked-artists-{users}-{seed}.parquet"
    return cached(name, lambda path: pq.write_table(crowd(users, seed).likes, path))


def cohorts_file(users: int) -> Path:
    ids = np.arange(1, users + 1)
    table = pa.table({"user_id": ids, "cohort": np.random.default_rng(0).choice(COHORTS, users)})
    return cached(f"cohorts-{users}.parquet", lambda path: pq.write_table(table, path))


def songs_file(users: int, seed: int) -> Path:
    """Its last users are collectors, each with the songs of many others."""

    def write(path: Path) -> None:
        parts = [likes := crowd(users - COLLECTORS, seed, SONGS).likes]
        for collector in range(COLLECTORS):
            songs = likes["song_id"][collector * len(likes) // COLLECTORS :][: 10 * LARGEST]
            songs = songs.unique()[:LARGEST]
            owner = pa.repeat(pa.scalar(users - collector, pa.int32()), len(songs))
            parts.append(pa.table([owner, songs], schema=likes.schema))
        pq.write_table(pa.concat_tables(parts), path)

    return cached(f"liked-songs-{users}-{seed}.parquet", write)


def algorithm_1(items: list[int], fans: dict[int, set[int]]) -> list[int]:
    """As a careful programmer would write it: it stops as soon as no item helps."""
    chosen = [min(items, key=lambda item: len(fans[item]))]
    crowd = fans[chosen[0]]
    while len(crowd) > 1:
        others = ((crowd & fans[item], item) for item in items if item not in chosen)
        left, item = min(others, key=lambda pair: len(pair[0]), default=(crowd, 0))
        if len(left) == len(crowd):
            return []
        crowd = left
        chosen.append(item)
    return chosen


def seconds_on_sets(likes: Path, users: int) -> float:
    """From a sample, and without the time that building the sets takes."""
    db = duckdb.connect().execute("SET enable_progress_bar = false")
    table = db.read_parquet(str(likes))
    fans = {item: set(who) for item, who in table.aggregate("#2, list(#1)", "#2").fetchall()}
    sample = random.Random(0).sample(range(1, users + 1), min(SAMPLE, users))
    liked = table.filter(f"user_id IN {sample}").aggregate("list(#2)", "user_id").fetchall()
    return seconds(lambda: [algorithm_1(items, fans) for (items,) in liked]) * users / len(sample)


def describe(path: Path, least_proven: float) -> None:
    warehouse = tastedb.open(path)
    [(share, *sizes, proven, median, most, likes)] = warehouse.query(FIGURES).fetchall()
    [(items, median_fans, top)] = warehouse.query(
        "SELECT count(*), median(fans), max(fans) FROM item_popularity"
    ).fetchall()
    report("likes; median and most per user", f"{likes:,}; {median:g}, {most:,}")
    report("items; median and most fans", f"{items:,}; {median_fans:g}, {top:,}")
    report("identifiable", f"{share:.1%}")
    report("mean size: greedy, random, minimum", ", ".join(f"{size:.2f}" for size in sizes))
    report("minima proven", f"{proven:.4%}", f">= {least_proven:.2%}", proven >= least_proven)


def warm_up() -> None:
    with new_warehouse() as path:
        command(path, "load", likes_file(2000, 0))
        command(path, "refresh", "--only", "unique")


def artists(users: int, seed: int) -> None:
    likes = likes_file(users, seed)
    with new_warehouse() as path:
        command(path, "load", likes)
        whole = command(path, "refresh", "--only", "unique")
        describe(path, 0.9999)
        command(path, "load", cohorts_file(users), "--attribute", "cohort")
        command(path, "refresh", "--only", "unique")
        warehouse = tastedb.open(path)
        [(first, cohorts)] = warehouse.query(STEP_SECONDS).fetchall()
        cohorts += seconds(lambda: warehouse.query("FROM cohorts").fetchall())
    peer = seconds_on_sets(likes, users)
    report("Algorithm 1 on Python sets", f"{peer:.0f} s")
    report("the step that finds all three fingerprints", f"{first:.1f} s, {peer / first:.0f}x")
    ratio = peer / whole.seconds
    met = ratio >= 35 and whole.gigabytes <= 4
    report("refresh --only unique", f"{whole}, {ratio:.1f}x", ">= 35x, 4 GB", met)
    share = cohorts / whole.seconds
    figure = f"{cohorts:.1f} s, {share:.2f}"
    report(
        f"{COHORTS} cohorts, built and read; their share of that", figure, "<= 0.5", share <= 0.5
    )


def songs(users: int, seed: int) -> None:
    likes = songs_file(users, seed)
    with new_warehouse() as path:
        costs = command(path, "load", likes), command(path, "refresh", "--only", "unique")
        describe(path, 0.999)
    report("load", costs[0])
    report("refresh --only unique", costs[1])
    total, peak = sum(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs)
    report("together", f"{total:.0f} s, {peak:.1f} GB", "480 s, 12 GB", total <= 480 and peak <= 12)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", action="store_true", help="liked songs, not liked artists")
    parser.add_argument("--users", type=int, help="default: the paper's")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warm_up()
    if options.songs:
        songs(options.users or 889_017, options.seed)
    else:
        artists(options.users or 871_248, options.seed)
