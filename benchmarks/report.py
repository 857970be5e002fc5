"""Both pages and `recommend` as whole commands, on a refreshed crowd of the paper's size.

The crowd's page is timed with the studies and the audit still to build. Some of the users also
have listens, so that every section of both pages has work to do.
"""

import argparse
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

import tastedb
from benchmarks.harness import command, new_warehouse, report
from tastedb.synthetic.likes import Crowd, crowd
from tastedb.synthetic.listens import listening

LISTENERS_BY_SIZE = """
SELECT arg_max(user_id, items), max(items), arg_min(user_id, abs(items - 26))
FROM identifiability
WHERE scope = 'liked_artists' AND user_id IN (SELECT user_id FROM profiles)
"""


def prepare(path: Path, users: int, listeners: int) -> None:
    liked = crowd(users)
    some = liked.likes.filter(pc.field("user_id") <= listeners)
    heard = listening(Crowd(some, liked.items), days=90)
    tastedb.open(path).load(liked.likes, liked.items, heard.listens, heard.users)
    command(path, "refresh")


def measure(path: Path) -> None:
    page = path.with_name("page.html")
    [(largest, items, typical)] = tastedb.open(path).query(LISTENERS_BY_SIZE).fetchall()
    figures = [
        ("report --user, 26 liked artists", ("report", "--user", typical, "--out", page), 3),
        (
            f"report --user, {items:,} liked artists",
            ("report", "--user", largest, "--out", page),
            3,
        ),
        ("recommend", ("recommend", typical), None),
        ("recommend, a playlist", ("recommend", typical, "--weekday", "fri"), None),
        ("report, building the studies and the audit", ("report", "--out", page), 120),
        ("report, again", ("report", "--out", page), None),
    ]
    for what, arguments, target in figures:
        cost = command(path, *arguments)
        report(what, cost, *((f"<= {target} s", cost.seconds <= target) if target else ()))
    megabytes = page.stat().st_size / 1e6
    report("the crowd's page", f"{megabytes:.2f} MB", "< 5 MB", megabytes < 5)


def long_history(path: Path, listens: int) -> None:
    """One listener's twenty years among 200 users. Each year has the taste of another of them."""
    liked, years = crowd(200), []
    for age, mode in enumerate(pc.mode(liked.likes["user_id"], 20).to_pylist()):
        taste = Crowd(liked.likes.filter(pc.field("user_id") == mode["mode"]), liked.items)
        last_day = date(2024 - age, 12, 31)
        year = listening(taste, listens // 20, days=365, last_day=last_day, seed=age).listens
        years.append(year.drop_columns("user_id"))
    tastedb.open(path).load(liked.likes, liked.items)
    tastedb.open(path).load(pa.concat_tables(years), user="1")
    command(path, "refresh")
    page = path.with_name("page.html")
    cost = command(path, "report", "--user", "1", "--out", page)
    megabytes = page.stat().st_size / 1e6
    report(f"report --user, {listens:,} listens in 20 years", cost, "<= 2 s", cost.seconds <= 2)
    report("  the page", f"{megabytes:.2f} MB", "<= 3 MB", megabytes <= 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=871_248, help="0 skips the crowd")
    parser.add_argument("--listeners", type=int, default=3000)
    parser.add_argument("--history", type=int, default=365_000, help="one listener's listens")
    options = parser.parse_args()
    with new_warehouse() as path:  # so that no kernel is compiled while the clock runs
        prepare(path, 200, 50)
        command(path, "report", "--out", path.with_name("page.html"))
    with new_warehouse() as path:
        long_history(path, options.history)
    if not options.users:
        return
    print(f"{options.users:,} users, of whom {options.listeners:,} have 200 listens each")
    with new_warehouse() as path:
        prepare(path, options.users, options.listeners)
        measure(path)


if __name__ == "__main__":
    main()
