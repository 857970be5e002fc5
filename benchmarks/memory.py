"""Each command's time and peak memory under the setting `memory`, and the slowest views."""

import argparse

import tastedb
from benchmarks.harness import command, new_warehouse, report, seconds
from benchmarks.representative import files
from tastedb.domain.settings import in_bytes


def main(users: int, memory: str) -> None:
    (likes, items), most = files(users), 1.25 * in_bytes(memory) / 1e9
    with new_warehouse() as path:
        command(path, "demo")
    with new_warehouse() as path:
        command(path, "set", "memory", memory)
        export, release = ("export", path.with_name("export")), path.with_name("release.parquet")
        commands = {
            "load": ("load", likes),
            "load --as items": ("load", items, "--as", "items"),
            "refresh": ("refresh",),
            "refresh with nothing new": ("refresh",),
            "export": export,
            "export with nothing new": export,
            "status": ("status",),
            "show": ("show", users // 2),
            "recommend": ("recommend", users // 2),
            "refresh --only recommendations": ("refresh", "--only", "recommendations"),
            "audit": ("audit",),
            "report, with the studies": ("report", "--out", path.with_name("report.html")),
            "anonymize": ("anonymize", "--out", release),
            "anonymize --smooth": ("anonymize", "--smooth", "--out", release),
            "anonymize --known 2": ("anonymize", "--known", 2, "--out", release),
            "audit --release, of the likes": ("audit", "--release", likes, "--max-risk", 1),
            "forget": ("forget", 1, "--yes"),
        }
        for what, arguments in commands.items():
            cost = command(path, *arguments)
            report(what, cost, f"{most:g} GB", cost.gigabytes <= most)
        slowest_views(tastedb.open(path), str(users // 2))


def slowest_views(warehouse, user: str) -> None:
    """One user's rows of each view that has users, and all the rows of each summary."""
    took = {}
    with warehouse.store.read() as db:
        for view in warehouse.tables():
            rows = db.sql(f"FROM {view}")
            if "user_id" in rows.columns:
                rows = rows.filter(f"user_id = '{user}'")
            took[view] = seconds(rows.limit(10_000).fetchall)
    for view in sorted(took, key=took.get, reverse=True)[:8]:
        report(f"view {view}", f"{took[view]:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=871_000)
    parser.add_argument("--memory", default="2GB")
    main(**vars(parser.parse_args()))
