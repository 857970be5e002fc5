"""Whole commands, and the same work from Python, SQL and Prefect, on small and large inputs."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import tastedb
from benchmarks.harness import command, new_warehouse, process, report, seconds
from benchmarks.profiles import crowd_file
from benchmarks.unique import likes_file
from tastedb.api import Warehouse
from tastedb.warehouse.quoting import literal

REAL = Path(__file__).parents[2] / "shared" / "data"


def within(what: str, took: float, most: float) -> None:
    report(what, f"{took:.2f} s", f"{most:g} s", took <= most)


def start() -> None:
    took = min(process(sys.executable, "-m", "tastedb", "--help").seconds for _ in range(3))
    within("--help", took, 0.3)
    with tempfile.TemporaryDirectory() as kernels, new_warehouse() as path:
        os.environ["XDG_CACHE_HOME"] = kernels
        within("first demo, with no kernel compiled", command(path, "demo").seconds, 90)
        del os.environ["XDG_CACHE_HOME"]


def refreshes(path: Path, target: float | None = None) -> None:
    def copy() -> Path:
        return shutil.copyfile(path, path.with_name("copy.duckdb"))

    python = seconds(tastedb.open(copy()).refresh)
    prefect = command(copy(), "refresh", "--prefect").seconds
    cli = command(path, "refresh").seconds
    figures = f"{cli:.1f}, {python:.1f}, {prefect:.1f} s"
    verdict = (f"{target:g} s", cli <= target) if target else ()
    report("refresh: command, Python, --prefect", figures, *verdict)


def questions(path: Path, user: str, target: float | None = None) -> None:
    warehouse, query = (
        tastedb.open(path),
        f"FROM unique_fingerprints WHERE user_id = {literal(user)}",
    )
    page, folder = path.with_name("page.html"), path.with_name("export")
    calls: dict[tuple[str, ...], Callable[[Warehouse], object]] = {
        ("status",): lambda w: w.status(),
        ("show", user): lambda w: w.show(user),
        ("sql", query): lambda w: w.query(query).fetchall(),
        ("recommend", user): lambda w: w.recommend(user),
        ("report", "--user", user, "--out", str(page)): lambda w: w.report(out=page, user=user),
        ("export", str(folder)): lambda w: w.export(folder),
    }
    for arguments, call in calls.items():
        if (
            arguments[0] == "recommend"
            and not warehouse.query("FROM item_neighbors LIMIT 1").fetchone()
        ):
            continue
        cli, python = command(path, *arguments).seconds, seconds(lambda: call(warehouse))  # noqa: B023
        verdict = (
            (f"{target:g} s", cli < target)
            if target and arguments[0] in ("status", "show", "sql")
            else ()
        )
        report(f"{arguments[0]}: command, Python", f"{cli:.2f}, {python:.2f} s", *verdict)
    within("refresh with nothing new", command(path, "refresh").seconds, 1.5)
    with warehouse.store.read() as db:
        tables = [t for t in warehouse.tables() if "user_id" in db.sql(f"FROM {t}").columns]
        took = {
            table: seconds(db.sql(f"FROM {table} WHERE user_id = {literal(user)}").fetchall)
            for table in tables
        }
    slowest = max(took, key=took.get)
    report(f"one user's rows in SQL, slowest: {slowest}", f"{took[slowest]:.2f} s")


def one_listener() -> None:
    with new_warehouse() as path:
        report("load", command(path, "load", REAL / "lastfm-1k" / "user_000001.tsv"))
        refreshes(path)
        questions(path, "user_000001")


def hetrec() -> None:
    folder = REAL / "hetrec2011-lastfm-2k"
    with new_warehouse() as path:
        report("load", command(path, "load", folder / "user_artists.dat"))
        names = {"artist_id": "id", "artist": "name"}
        tastedb.open(path).load(folder / "artists.dat", kind="items", map=names)
        refreshes(path, target=5)
        questions(path, "2")


def growth() -> None:
    """Each listener has 200 listens, so 50,000 have 10M."""
    totals = []
    for users in (5_000, 50_000):
        with new_warehouse() as path:
            costs = [command(path, "load", crowd_file(users)).seconds] + [
                command(path, "refresh", "--only", family).seconds
                for family in ("profiles", "unique")
            ]
            totals.append(sum(costs))
            figures = ", ".join(f"{cost:.1f}" for cost in costs)
            report(f"{users:,} listeners: load, profiles, unique", f"{figures} s")
            if users == 50_000:
                ratio = totals[1] / totals[0]
                report("  ten times the listeners cost", f"{ratio:.1f}x", "15x", ratio <= 15)
                report("representative, five scopes", command(path, "refresh"))
                questions(path, "25000", target=1)


def paper() -> None:
    """Takes eight minutes, so it runs only when named."""
    with new_warehouse() as path:
        report("load", command(path, "load", likes_file(871_248, seed=7)))
        refreshes(path)
        questions(path, "435000")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, one_listener, hetrec, growth, paper)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    with new_warehouse() as warm:
        command(warm, "demo")
    for name in parser.parse_args().parts or list(parts)[:-1]:
        print(f"\n{name}")
        if name in ("one_listener", "hetrec") and not REAL.is_dir():
            print("skipped: the real data in ../shared is absent")
        else:
            parts[name]()
