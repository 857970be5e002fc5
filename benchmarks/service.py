"""A whole service on one machine. It takes half an hour, so `make bench` leaves it out."""

import argparse

import tastedb
from benchmarks.harness import Cost, command, new_warehouse, report
from benchmarks.unique import describe, likes_file, warm_up

SEED, PAPER_USERS = 3, 871_248


def loaded_and_refreshed(users: int, memory: str, *options: str) -> tuple[Cost, Cost, int]:
    """The cost of each, and the number of likes."""
    with new_warehouse() as path:
        command(path, "set", "memory", memory)
        load = command(path, "load", likes_file(users, SEED))
        report(f"{users:,} users, with memory {memory}: load", load)
        refresh = command(path, "refresh", *options)
        report(" ".join(["  refresh", *options]), refresh)
        warehouse = tastedb.open(path)
        slowest = "SELECT step, sum(seconds) FROM runs GROUP BY 1 ORDER BY 2 DESC LIMIT 8"
        for step, spent in warehouse.query(slowest).fetchall():
            report(f"    step {step}", f"{spent:.1f} s")
        report("  the file", f"{path.stat().st_size / 1e9:.1f} GB")
        for question in ("status",), ("show", users // 2):
            report(f"  {question[0]}", command(path, *question))
        describe(path, 0.9999)
        [(likes,)] = warehouse.query("SELECT likes FROM summary_totals").fetchall()
    return load, refresh, likes


def unique() -> None:
    load, refresh, _ = loaded_and_refreshed(16_000_000, "10GB", "--only", "unique")
    both = Cost(load.seconds + refresh.seconds, max(load.gigabytes, refresh.gigabytes))
    report("together", both, "1200 s, 12 GB", both.seconds <= 1200 and both.gigabytes <= 12)


def default() -> None:
    per_like = []
    for users in PAPER_USERS, 4_000_000:
        _, refresh, likes = loaded_and_refreshed(users, "6GB")
        per_like.append(refresh.seconds / likes)
    report("peak memory", f"{refresh.gigabytes:.1f} GB", "8 GB", refresh.gigabytes <= 8)
    growth = per_like[1] / per_like[0]
    report("cost per like, beside the smaller crowd's", f"{growth:.2f}x", "1.5x", growth <= 1.5)


if __name__ == "__main__":
    parts = {"unique": unique, "default": default}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    names = parser.parse_args().parts or parts
    warm_up()
    for name in names:
        parts[name]()
