"""What a user's own scopes and models cost, beside the built-in scope with the same rows."""

import argparse
import shutil
from pathlib import Path

import tastedb
from benchmarks.harness import command, new_warehouse, report
from benchmarks.unique import likes_file

ALL_LIKES = "SELECT user_id, level, item_id FROM likes"


def defined_scope(users: int, family: str) -> None:
    """Both refreshes start from the loaded facts, as after any load."""
    with new_warehouse() as path:
        tastedb.open(path).load(likes_file(users, 0))
        other = shutil.copy(path, path.with_name("other.duckdb"))
        tastedb.open(other).define("scope", "mine", ALL_LIKES)
        only = ["--only", family] if family else []
        built_in = command(path, "refresh", *only, "--scope", "liked_artists")
        defined = command(Path(other), "refresh", *only, "--scope", "mine")
    label, ratio = (
        f"{users:,} users, {family or 'every family'}",
        defined.seconds / built_in.seconds,
    )
    report(f"{label}: the built-in scope", built_in)
    report(f"{label}: the same rows as a defined scope", defined)
    report("  times as long", f"{ratio:.2f}", "<= 1.2", ratio <= 1.2)


def idle_refresh(users: int) -> None:
    with new_warehouse() as path:
        warehouse = tastedb.open(path)
        warehouse.load(likes_file(users, 0))
        for number in range(10):
            tenth = f"{ALL_LIKES} WHERE user_id LIKE '%{number}'"
            warehouse.define("scope", f"tenth_{number}", tenth)
            sizes = f"SELECT items, count(*) FROM identifiability WHERE scope = 'tenth_{number}'"
            warehouse.define("model", f"sizes_{number}", f"{sizes} GROUP BY ALL")
        warehouse.refresh()
        idle = command(path, "refresh")
    report("refresh with twenty definitions and nothing to do", idle, "< 0.5 s", idle.seconds < 0.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=300_000)
    users = parser.parse_args().users
    idle_refresh(users // 10)
    for family in "unique", "":
        defined_scope(users, family)
