"""Writes a made-up service's likes.csv and listens.csv in the current folder, for the tutorial."""

import sys
from pathlib import Path

import duckdb

from tastedb.synthetic.likes import Crowd, crowd
from tastedb.synthetic.listens import listening
from tastedb.warehouse import scripts

USERS, LISTENERS = 2_000, 100


def main() -> None:
    if taken := [name for name in ("likes.csv", "listens.csv") if Path(name).exists()]:
        sys.exit(f"This folder already has {taken[0]}. Run this in an empty one.")
    people = crowd(USERS)
    active = people.likes.filter(people.likes["user_id"].to_numpy() <= LISTENERS)
    heard = listening(Crowd(active, people.items), 1_000, days=180, spread=0.5)
    with duckdb.connect() as db:
        tables = {"likes": people.likes, "items": people.items, "listens": heard.listens}
        for name, table in (tables | {"zones": heard.users}).items():
            db.register(name, table)
        scripts.run(db, "synthetic/sample_files")
    print(f"Wrote likes.csv with {len(people.likes):,} rows.")
    print(f"Wrote listens.csv with {len(heard.listens):,} rows.")


if __name__ == "__main__":
    main()
