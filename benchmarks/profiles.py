"""Listening profiles at the size of Guidotti et al., against pandas and SPMF's BIDE+."""

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

import tastedb
from benchmarks import harness
from benchmarks.harness import Cost, command, report
from benchmarks.profiles_peers import Patterns, pandas_profile, spmf_bide
from tastedb.domain.features import FEATURES, MUSIC
from tastedb.profiles.days import Days
from tastedb.profiles.gapped import mine_gapped
from tastedb.profiles.sequences import BUDGET, BUDGET_PER_LISTEN
from tastedb.synthetic import likes
from tastedb.synthetic.listens import listening

PEER_USERS = 200
BLOCK = 30_000  # users generated at a time
TABLES = ("profiles", "supports", "monthly_profiles", "frequent_sequences", "segments")
HEAVY_LISTENS, ON_REPEAT = 500_000, 10_000


def refresh(path: Path) -> Cost:
    return command(path, "refresh", "--only", "profiles")


def warm_up() -> None:
    """Kernels are compiled once per installation, which is no part of any figure."""
    with harness.new_warehouse() as path:
        warehouse = tastedb.open(path)
        warehouse.load(listening(10).listens)
        for mode in ("contiguous", "gapped"):
            warehouse.set("sequence_mode", mode)
            warehouse.refresh("profiles")


def crowd_file(users: int) -> Path:
    def blocks() -> Iterator[pa.Table]:
        crowd = likes.crowd(users)
        for first in range(0, users, BLOCK):
            user = pc.field("user_id")
            block = crowd.likes.filter((user > first) & (user <= first + BLOCK))
            heard = listening(likes.Crowd(block, crowd.items), seed=first)
            zones = heard.users["timezone"].combine_chunks().dictionary_encode()
            owner = heard.listens["user_id"].combine_chunks().indices
            yield heard.listens.append_column("timezone", zones.take(owner))

    def write(path: Path) -> None:
        tables = blocks()
        first = next(tables)
        with pq.ParquetWriter(path, first.schema) as file:
            for table in chain([first], tables):
                file.write_table(table)

    return harness.cached(f"listens-{users}.parquet", write)


def peer_sample(users: int) -> tuple[pd.DataFrame, dict[str, str]]:
    """The listens and zones of the users that the peers are run on."""
    first = next(pq.ParquetFile(crowd_file(users)).iter_batches(200 * PEER_USERS)).to_pandas()
    ids = {"user_id": "user_id", "song_id": "song", "artist_id": "artist", "album_id": "album"}
    sample = first[[*ids, "genre"]].rename(columns=ids).astype(str).assign(time=first["time"])
    return sample, dict(zip(sample["user_id"], first["timezone"], strict=True))


def whole_crowd(options: Namespace) -> None:
    users = options.users
    sample, zones = peer_sample(users)
    profiles = {}

    def peer() -> None:
        for user, listens in sample.groupby("user_id"):
            profiles[user] = pandas_profile(listens, zones[user])

    with harness.new_warehouse() as path:
        report(f"load {users:,} users x 200 listens", command(path, "load", crowd_file(users)))
        unbuilt = shutil.copyfile(path, path.with_name("unbuilt.duckdb"))
        full = refresh(path)
        report("refresh --only profiles", full, "3 GB", full.gigabytes <= 3)
        pandas = harness.seconds(peer) * users / len(profiles)
        report(f"pandas loop, scaled up from {len(profiles)} users", f"{pandas:.0f} s")
        ratio = pandas / full.seconds
        report("  times faster", f"{ratio:.1f}", "20", ratio >= 20)
        agrees = _agrees(path, profiles)
        report("  same entropies, representative sets and sequences", agrees, "True", agrees)
        _show(path, users)
        _new_listens(path, unbuilt, users, full)


def _show(path: Path, users: int) -> None:
    cost = command(path, "show", users // 2)
    report(f"show one user among {200 * users:,} listens", cost, "1 s for 10M", cost.seconds < 1)
    for view in ("yearly_supports", "discoveries"):
        cost = command(path, "sql", f"FROM {view} WHERE user_id = '{users // 2}'")
        report(f"  one user's {view}", cost, "1 s for 10M", cost.seconds < 1)


def _new_listens(path: Path, unbuilt: Path, users: int, full: Cost) -> None:
    """Songs that the warehouse has not met yet cost more, as they must be told from the others."""
    crowd = likes.crowd(users)
    active = crowd.likes.filter(crowd.likes["user_id"].to_numpy() % 100 == 0)
    later = listening(likes.Crowd(active, crowd.items), 40, days=2, last_day=date(2024, 4, 16))
    songs = tastedb.open(path).query("SELECT item_id FROM items WHERE level = 'song'")
    is_known = pc.field("song_id").isin(songs.to_arrow_table()["item_id"])
    first_day = pc.field("time") < datetime(2024, 4, 16, tzinfo=UTC)
    for what, listens in {
        "known songs": later.listens.filter(first_day & is_known),
        "some new songs": later.listens.filter(~first_day),
    }.items():
        for warehouse in (path, unbuilt):
            tastedb.open(warehouse).load(listens)
        cost = refresh(path)
        share = cost.seconds / full.seconds
        report(f"refresh after new listens for 1% of the users: {what}", cost)
        report("  share of the full refresh", f"{share:.2f}", "0.15", share <= 0.15)
    refresh(unbuilt)
    is_same = _digests(path) == _digests(unbuilt)
    report("  same tables as a full rebuild", is_same, "True", is_same)


def _digests(path: Path) -> list[tuple]:
    queries = [f"SELECT count(*), sum(hash(row)) FROM {table} AS row" for table in TABLES]
    return [tastedb.open(path).query(sql).fetchone() for sql in queries]


def _agrees(path: Path, profiles: dict) -> bool:
    def ours(columns: str, table: str, where: str = "true") -> list[tuple]:
        sql = f"SELECT user_id, {columns} FROM {table} WHERE user_id IN ? AND {where} ORDER BY ALL"
        return tastedb.open(path).query(sql, [list(profiles)]).fetchall()

    parts = [(user, f, profiles[user][f]) for user in profiles for f in MUSIC]
    kept = [(user, f, value) for user, f, part in parts for value in part["representative"]]
    runs = [(u, f, list(run), n) for u, f, part in parts for run, n in part["sequences"].items()]
    entropies = ours(", ".join(f"{feature}_entropy" for feature in FEATURES), "profiles")
    return (
        all(
            np.allclose(row, [profiles[u][f]["entropy"] for f in FEATURES]) for u, *row in entropies
        )
        and sorted(kept) == ours("feature, value_id", "supports", "is_representative")
        and sorted(runs) == ours("feature, value_ids, support", "frequent_sequences")
    )


def gapped(options: Namespace) -> None:
    sample, _ = peer_sample(options.users)
    databases = [
        [day.tolist() for _, day in values.groupby(sample["time"].dt.date)]
        for feature in MUSIC
        for _, values in pd.Series(sample[feature].factorize()[0] + 1).groupby(sample["user_id"])
    ]
    every_day = [day for days in databases for day in days]
    days = Days(
        np.concatenate(every_day, dtype=np.int32),
        np.cumsum([0, *map(len, every_day)]),
        np.cumsum([0, *map(len, databases)]),
    )
    mine = partial(
        mine_gapped, days, 0, len(databases), budget=BUDGET, budget_per_listen=BUDGET_PER_LISTEN
    )
    found = mine(minsup=3)
    ours = harness.seconds(partial(mine, minsup=3))
    patterns: list[Patterns] = [{} for _ in databases]
    for user, support, run in zip(
        found.users, found.supports, np.split(found.values, found.starts[1:-1]), strict=True
    ):
        patterns[user][tuple(run.tolist())] = support

    theirs, expected = spmf_bide(list(zip(databases, found.minsups.tolist(), strict=True)))
    raised = (found.minsups > 3).sum()
    report(f"gapped mining of {len(databases)} users' features, one thread", f"{ours:.2f} s")
    report(f"  patterns, with minsup raised for {raised}", f"{len(found.users):,}")
    report("SPMF BIDE+ in one warm JVM, told the final minsups", f"{theirs:.2f} s")
    report("  times faster", f"{theirs / ours:.1f}", "2", theirs >= 2 * ours)
    report("  same patterns", patterns == expected, "True", patterns == expected)


def one_heavy_user(_: Namespace) -> None:
    def write(path: Path) -> None:
        crowd = likes.crowd(100)
        fan = likes.Crowd(
            crowd.likes.set_column(0, "user_id", pa.repeat(1, len(crowd.likes))), crowd.items
        )
        listens = listening(fan, HEAVY_LISTENS - ON_REPEAT, days=15 * 365).listens
        start = pc.max(listens["time"]).value
        times = pa.array(start + 200_000_000 * np.arange(1, ON_REPEAT + 1), listens["time"].type)
        repeat = listens.take(np.zeros(ON_REPEAT, int)).set_column(1, "time", times)
        pq.write_table(pa.concat_tables([listens, repeat]), path)

    with harness.new_warehouse() as path:
        command(path, "load", harness.cached("listens-of-one.parquet", write))
        for mode in ("contiguous", "gapped"):
            tastedb.open(path).set("sequence_mode", mode)
            cost = refresh(path)
            what = f"one user, {HEAVY_LISTENS:,} listens, 23 days on repeat: {mode}"
            report(what, cost, "seconds", cost.seconds < 20)


def tenfold(options: Namespace) -> None:
    costs = []
    for users in (options.users, 10 * options.users):
        with harness.new_warehouse() as path:
            command(path, "load", crowd_file(users))
            tastedb.open(path).set("memory", options.memory)
            costs.append(refresh(path))
            report(f"refresh {200 * users:,} listens with memory {options.memory}", costs[-1])
    growth = costs[1].seconds / costs[0].seconds
    report("  times as long", f"{growth:.1f}", "12", growth <= 12)


PARTS = {"crowd": whole_crowd, "gapped": gapped, "one": one_heavy_user}
ON_REQUEST = {"tenfold": tenfold}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=30_000)
    parser.add_argument("--only", choices=PARTS | ON_REQUEST, help="tenfold runs only if named")
    parser.add_argument("--memory", default="4GB", help="the setting for tenfold")
    options = parser.parse_args()
    warm_up()
    for name in [options.only] if options.only else PARTS:
        (PARTS | ON_REQUEST)[name](options)
