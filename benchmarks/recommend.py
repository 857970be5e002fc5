"""Recommendations and predictive fingerprints, on a hidden fifth of each user's likes.

python -m benchmarks.recommend [--users N]...    speed and recall beside implicit
python -m benchmarks.recommend FILE...           recall on real likes beside EASE
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from scipy import sparse

import tastedb
from benchmarks import recommend_peers as peers
from benchmarks.harness import command, new_warehouse, report
from benchmarks.unique import likes_file
from tastedb.api import Warehouse
from tastedb.representative.item_model_scores import NONE, recalls
from tastedb.unique import mainstreaminess

PENALTIES = (10, 30, 50, 100, 150, 200, 300, 500, 1000)
SCORED = 20_000


@dataclass(frozen=True)
class Split:
    """Users by items. Their numbers are their ids in the warehouse of the told likes."""

    told: sparse.csr_array
    hidden: sparse.csr_array
    users: np.ndarray
    """Those who are scored: a sample of the users with a hidden like."""

    @classmethod
    def of(cls, likes: duckdb.DuckDBPyRelation, seed: int) -> Split:
        numbered = "dense_rank() OVER (ORDER BY #1) - 1 u, dense_rank() OVER (ORDER BY #2) - 1 i"
        users, items = likes.select(numbered).order("u, i").fetchnumpy().values()
        random, sizes = np.random.default_rng(seed), np.bincount(users)
        items = items[np.argsort(users + random.random(len(users)))]
        is_hidden = np.arange(len(users)) - (sizes.cumsum() - sizes)[users] < sizes[users] // 5
        shape = len(sizes), items.max() + 1
        told, hidden = (pairs(users[part], items[part], shape) for part in (~is_hidden, is_hidden))
        return cls(told, hidden, np.sort(random.permutation(np.flatnonzero(sizes >= 5))[:SCORED]))

    def load(self, path: Path) -> Warehouse:
        warehouse = tastedb.open(path)
        warehouse.load(pa.table(self.told.nonzero(), ["user_id", "artist_id"]))
        warehouse.refresh("scopes")
        return warehouse

    def rows(self, warehouse: Warehouse, sql: str) -> list[np.ndarray]:
        """A query's columns for the scored users, after each one's place among them."""
        sql = f"SELECT user_id::INTEGER AS id, {sql} AND id IN (SELECT unnest(?))"
        ids, *columns = warehouse.query(sql, [self.users.tolist()]).fetchnumpy().values()
        return [self.users.searchsorted(ids), *columns]

    def recommended(self, warehouse: Warehouse) -> np.ndarray:
        sql = "rank - 1, item_id::INTEGER FROM recommendations WHERE scope = 'liked_artists'"
        users, places, items = self.rows(warehouse, sql)
        found = np.full((len(self.users), peers.TOP), NONE)
        found[users, places] = items
        return found

    def recall(self, items: np.ndarray) -> tuple[float, float]:
        """Of the scored users, and of their least mainstream third."""
        each = recalls(items, self.hidden[self.users])
        order = mainstreaminess.of(self.told)[self.users].argsort()
        return each.mean(), each[order[: len(order) // 3]].mean()


def pairs(users: np.ndarray, items: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    places = users.astype(np.int32), items.astype(np.int32)
    return sparse.csr_array((np.ones(len(users), np.float32), places), shape)


def spelled(recall: tuple[float, float]) -> str:
    return "{:.3f}, niche {:.3f}".format(*recall)


def quality(likes: Path, seed: int) -> tuple[float, float]:
    """Our recall over EASE's, and that of predictive fingerprints over k-medoids ones."""
    with new_warehouse() as path:
        (whole := tastedb.open(path)).load(likes)
        whole.refresh("facts")
        with whole.relation("SELECT user_id, item_id FROM likes") as relation:
            split = Split.of(relation, seed)
    own = split.told[split.users]
    with new_warehouse() as path:
        (warehouse := split.load(path)).refresh(["representative", "recommendations"])
        ours, picks = split.recall(split.recommended(warehouse)), {}
        for method in ("predictive", "kmedoids", "coverage", "random"):
            sql = f"item_id::INTEGER FROM representative_fingerprints WHERE method = '{method}'"
            picks[method] = pairs(*split.rows(warehouse, sql), own.shape)

    def ease_recalls(penalty: int, *given: sparse.csr_array) -> list[tuple[float, float]]:
        weights = peers.ease_weights(split.told, penalty)
        return [split.recall(peers.best_new(items @ weights, own)) for items in given]

    ease, penalty = max((*ease_recalls(penalty, own), penalty) for penalty in PENALTIES)
    picked = dict(zip(picks, ease_recalls(penalty, *picks.values()), strict=True))
    print(f"{likes.name}: recall@20 of {len(split.users):,} users")
    report("most popular", spelled(split.recall(peers.most_popular(split.told, split.users))))
    report(f"EASE at its best penalty, {penalty}", spelled(ease))
    report("recommendations", spelled(ours), ">= 0.97x EASE", ours[0] >= 0.97 * ease[0])
    for method, recall in picked.items():
        report(f"EASE from the items of {method} alone", spelled(recall))
    gain = picked["predictive"][0] / picked["kmedoids"][0]
    report("predictive over kmedoids", f"{gain:.2f}x", ">= 1.15x", gain >= 1.15)
    return ours[0] / ease[0], gain


def speed(users: int, seed: int) -> None:
    split = Split.of(duckdb.read_parquet(str(likes_file(users, seed))), seed)
    with new_warehouse() as path:
        warehouse = split.load(path)
        cost = command(path, "refresh", "--only", "recommendations")
        ours = split.recall(split.recommended(warehouse))
        sizes = np.diff(split.told.indptr)
        singly = {
            what: min(command(path, "recommend", user).seconds for _ in range(3))
            for what, user in {"a user": split.users[0], "the largest": sizes.argmax()}.items()
        }
    print(f"{users:,} synthetic users: recall@20 of {len(split.users):,}")
    report("refresh --only recommendations", cost, "<= 4 GB", cost.gigabytes <= 4)
    for what, seconds in singly.items():
        report(f"recommend, for {what}", f"{seconds:.2f} s", "< 0.5 s", seconds < 0.5)
    report("recall", spelled(ours))
    report("most popular", spelled(split.recall(peers.most_popular(split.told, split.users))))
    for method, name in {"knn": "implicit's item-kNN", "als": "implicit's ALS"}.items():
        run = peers.implicit_run(method, split.told, split.users)
        recall = split.recall(run.items)
        report(f"{name}, recall", spelled(recall), "below ours", recall[0] < ours[0])
        times = f"{run.seconds:.1f} s, {run.seconds / cost.seconds:.1f}x"
        target = (">= 2x ours", run.seconds >= 2 * cost.seconds) if method == "als" else ()
        report(f"{name}, to fit and recommend for everyone", times, *target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", help="such as HetRec's user_artists.dat")
    parser.add_argument("--users", type=int, action="append", help="default: 300000 and 871248")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.files:
        ease, medoids = np.mean([quality(path, options.seed) for path in options.files], axis=0)
        report("mean recall over EASE's", f"{ease:.3f}x", ">= 1.01x", ease >= 1.01)
        report("mean of predictive over kmedoids", f"{medoids:.2f}x", ">= 1.3x", medoids >= 1.3)
    for users in options.users or ([] if options.files else [300_000, 871_248]):
        speed(users, options.seed)


if __name__ == "__main__":
    main()
