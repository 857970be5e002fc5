"""Recommendations against the most popular items, on a fifth of each user's likes held out.

python -m benchmarks.recommend FILE [--seed N] [--users N]
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, stdev

import tastedb
from benchmarks import harness
from tastedb.recommend.items import recommend
from tastedb.recommend.subject import Subject

TOP = 20
SPLIT = """
SELECT
    user_id,
    item_id,
    row_number() OVER (own ORDER BY md5(concat_ws(':', $seed, user_id, item_id)))
        <= count(*) OVER own // 5 AS is_held_out
FROM likes
WINDOW own AS (PARTITION BY user_id)
"""
# The baseline skips what a user is known to like, as the recommendations do.
CASES = f"""
SELECT
    user_id,
    list(item_id) FILTER (is_held_out) AS held_out,
    list(item_id) FILTER (NOT is_held_out) AS known,
    list_filter(any_value(popular), lambda item: item NOT IN known)[:{TOP}] AS most_popular
FROM split, (
    SELECT list(item_id ORDER BY fans DESC, item_id)[:1000] AS popular
    FROM (SELECT item_id, count(*) AS fans FROM split WHERE NOT is_held_out GROUP BY item_id)
)
GROUP BY user_id
HAVING held_out IS NOT NULL
ORDER BY md5(user_id)
"""


@dataclass(frozen=True)
class Recalls:
    """For each user, the share of their held-out likes among the first `TOP` suggestions."""

    recommended: list[float]
    most_popular: list[float]


def held_out_recalls(likes: Path, folder: Path, seed: int, users: int | None) -> Recalls:
    whole, trained = (tastedb.open(folder / f"{name}.duckdb") for name in ("whole", "trained"))
    whole.load(likes)
    whole.refresh(only="profiles")
    with whole.store.read() as db:
        db.execute(f"CREATE TEMP TABLE split AS {SPLIT}", {"seed": seed})
        trained.load(db.sql("SELECT user_id, item_id FROM split WHERE NOT is_held_out").df())
        cases = db.sql(CASES).fetchall()[:users]
    trained.refresh(only="representative")
    recalls = Recalls([], [])
    with trained.store.read() as db:  # `trained.recommend` would connect anew for each user
        for user, held_out, _, popular in cases:
            found = [row["item_id"] for row in recommend(Subject(db, user), None, TOP)]
            recalls.recommended.append(len({*found} & {*held_out}) / len(held_out))
            recalls.most_popular.append(len({*popular} & {*held_out}) / len(held_out))
    return recalls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("likes", type=Path, help="such as HetRec's user_artists.dat")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--users", type=int, help="score only so many")
    options = parser.parse_args()
    with harness.new_warehouse() as path:
        recalls = held_out_recalls(options.likes, path.parent, options.seed, options.users)

    def spelled(scores: list[float]) -> str:
        return f"{mean(scores):.3f} ± {1.96 * stdev(scores) / len(scores) ** 0.5:.3f}"

    what = f"recall@{TOP} of {len(recalls.recommended):,} users"
    is_better = mean(recalls.recommended) > mean(recalls.most_popular)
    harness.report(f"{what}, most popular", spelled(recalls.most_popular))
    harness.report(f"{what}, recommend", spelled(recalls.recommended), "> most popular", is_better)


if __name__ == "__main__":
    main()
