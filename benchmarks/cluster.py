"""How much of a refresh's work stays on the driver under Dask, in processor seconds."""

import argparse
import os
import shutil
import time
from pathlib import Path

from distributed import Client
from distributed.deploy.subprocess import SubprocessCluster

import tastedb
from benchmarks.harness import command, new_warehouse, report, seconds
from benchmarks.representative import files

TABLES = (
    *("unique_fingerprints", "item_embeddings", "item_neighbors", "representative_fingerprints"),
    *("representative_scores", "representative_crowds", "taste_measures"),
)


def digests(path: Path) -> list[tuple]:
    queries = [f"SELECT count(*), sum(hash(row)) FROM {table} AS row" for table in TABLES]
    return [tastedb.open(path).query(sql).fetchone() for sql in queries]


def main(users: int) -> None:
    with (
        new_warehouse() as path,
        # A LocalCluster would run its scheduler in the driver's process.
        SubprocessCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        likes, items = files(users)
        command(path, "load", likes)
        command(path, "load", items, "--as", "items")
        local = shutil.copyfile(path, path.with_name("local.duckdb"))
        report("refresh on this machine", command(local, "refresh"))

        def used() -> tuple[float, float]:
            return time.process_time(), sum(client.run(time.process_time).values())

        before, options = used(), {"dask": cluster.scheduler_address, "scratch": path.parent}
        took = seconds(lambda: tastedb.open(path).refresh_with_prefect(**options))
        driver, workers = (after - start for after, start in zip(used(), before, strict=True))
        report("refresh with two workers on the same cores", f"{took:.1f} s")
        report("  processor time: driver, workers", f"{driver:.0f} s, {workers:.0f} s")
        share = driver / (driver + workers)
        report("  the driver's share", f"{share:.2f}", "0.25", share <= 0.25)
        is_same = digests(path) == digests(local)
        report("  same tables", is_same, "True", is_same)


if __name__ == "__main__":
    os.environ["PREFECT_LOGGING_LEVEL"] = "WARNING"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=871_000)
    main(**vars(parser.parse_args()))
