"""What releases keep of real data, how long they take, and how well the audit extrapolates."""

import argparse
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

import tastedb
from benchmarks.harness import Cost, command, new_warehouse, report
from tastedb.api import Warehouse
from tastedb.arrays.matrix import fans_in
from tastedb.privacy import sets, utility
from tastedb.privacy.population import Population
from tastedb.synthetic.likes import crowd
from tastedb.warehouse.records import Record

DATA = Path(__file__).parents[2] / "shared/data"
K = 5
# Each mode's options, and the share of HetRec's likes that it must keep.
MODES: list[tuple[Record, float]] = [
    ({}, 0.115),
    ({"smooth": True}, 0.27),
    ({"known": 2}, 0.23),
    ({"known": 3}, 0.14),
]
SECONDS = {100_000: 60, 871_000: 900}
GIGABYTES = 4


def on_hetrec(likes: Path) -> None:
    with new_warehouse() as path:
        warehouse, out = tastedb.open(path), path.with_name("release.csv")
        warehouse.load(likes)
        releases = []
        for options, least_kept in MODES:
            releases.append(made := warehouse.anonymize(out, k=K, **options))
            exposed = warehouse.audit_release(out, k=K, known=made["known"])["exposed_users"]
            name = f"HetRec, {made['mode']}"
            report(f"{name}: users exposed in the file", exposed, "0", exposed == 0)
            above(f"{name}: users kept", made["users_kept"] / made["users"], 0.95)
            above(f"{name}: true likes kept", made["likes_kept"] / made["likes"], least_kept)
            describe(name, made)
        default, smooth, _, three_known = releases
        untrue = smooth["untrue_share"]
        report("HetRec, smooth: rows untrue", f"{untrue:.1%}", "at most a third", untrue <= 1 / 3)
        for users, least in (("everyone", 0.1), ("niche", 0.2)):
            lead = recalls(smooth)[users] - recalls(default)[users]
            above(f"HetRec, smooth: recall over the default's, {users}", lead, least)
        kept, recall = dropping_items(likes)
        report("HetRec, 3 known, by dropping items: likes, recall", f"{kept:.1%}, {recall:.1%}")
        ratio = three_known["relative_recall"] / recall
        report("HetRec, 3 known: recall against that", f"{ratio:.2f}x", "over 2x", ratio > 2)
        made = warehouse.anonymize(out, k=K, generalize="cluster", keep_items=True)
        name = "HetRec, items and clusters"
        above(f"{name}: likes covered", made["likes_covered"] / made["likes"], 0.28)
        describe(name, made)


def on_lastfm(file: Path) -> None:
    likes = pyarrow.csv.read_csv(file).rename_columns(["user_id", "artist", "sex", "country"])
    with new_warehouse() as path:
        warehouse = tastedb.open(path)
        warehouse.load(likes)
        for smooth in (False, True):
            made = warehouse.anonymize(path.with_name("release.csv"), k=K, smooth=smooth)
            name = f"Last.fm 15K, {made['mode']}"
            kept = made["users_kept"] / made["users"], made["likes_kept"] / made["likes"]
            report(f"{name}: users, true likes, rows untrue", shares(*kept, made["untrue_share"]))
            describe(name, made)
        from_a_tenth("Last.fm 15K", likes, warehouse)


def recalls(made: Record) -> dict[str, float]:
    thirds = {row["third"]: row["relative_recall"] for row in made["recall_by_third"]}
    return {"everyone": made["relative_recall"]} | thirds


def describe(name: str, made: Record) -> None:
    found = made["attacks"]
    report(f"{name}: relative recall@20; by thirds", shares(*recalls(made).values()))
    report(f"{name}: linked from 5, 10, 25, all", shares(*(r["rate"] for r in found["linkage"])))
    inferred = shares(found["inference"]["rate"], found["inference"]["control"])
    report(
        f"{name}: membership; inference, control", f"{found['membership']['auc']:.2f}; {inferred}"
    )


def shares(*values: float) -> str:
    return ", ".join(f"{value:.1%}" for value in values)


def above(what: str, share: float, target: float) -> None:
    report(what, f"{share:.1%}", f"over {target:.1%}", share > target)


def dropping_items(likes: Path) -> tuple[float, float]:
    """The likes kept and relative recall of the usual method, which keeps or drops whole items."""
    table = pyarrow.csv.read_csv(likes, parse_options=pyarrow.csv.ParseOptions(delimiter="\t"))
    users, items = (np.unique(column, return_inverse=True)[1] for column in table.columns[:2])
    held = sets.from_pairs(users, items, (users.max() + 1, items.max() + 1))
    folds = utility.folds_of(Population(held, np.full(held.shape[1], -1), {"seed": 0}))
    ours = np.concatenate([fold.item_recalls(safe_items(fold.training.sets)) for fold in folds])
    recall, _ = utility.relative_recall(ours, np.concatenate([f.baselines[0] for f in folds]))
    return safe_items(held).nnz / held.nnz, recall or 0


def safe_items(held: sets.Sets) -> sets.Sets:
    """Most popular first, each item that forms no rare pair or triple with those already kept."""
    fans, by_item, kept = fans_in(held), held.tocsc(), list[int]()
    for item in np.argsort(-fans, kind="stable")[: np.count_nonzero(fans >= K)]:
        among_fans = by_item[:, kept][by_item[:, [item]].indices]
        if ((among_fans.T @ among_fans).data >= K).all():
            kept.append(item)
    return sets.where(held, np.isin(held.indices, kept))


def from_a_tenth(name: str, likes: pa.Table, whole: Warehouse) -> None:
    users = likes["user_id"].unique()
    with new_warehouse() as path:
        tastedb.open(path).load(likes.filter(pc.field("user_id").isin(users[::10])))
        [predicted] = tastedb.open(path).audit(population=len(users))["scopes"]
    [measured] = whole.audit()["scopes"]
    truth = {row["known"]: row for row in measured["exposure"]}
    for row in predicted["exposure_extrapolation"]:
        share = truth[row["known"]][f"{row['basis'] or 'worst'}_share"]
        what = f"{name}: exposed by {row['known'] or 'all'} {row['basis'] or 'items'}, from a tenth"
        span = f"{row['low']:.1%} to {row['high']:.1%}"
        report(what, span, f"holds {share:.1%}", row["low"] <= share <= row["high"])
    share = measured["identifiable_share"]
    error = 100 * (predicted["extrapolation"]["extrapolated_share"] - share)
    what = f"{name}: {share:.1%} identifiable; error from a tenth"
    report(what, f"{error:+.1f} points", "within 5", abs(error) <= 5)


def at_scale(users: int, with_known: bool) -> None:
    likes, name = crowd(users).likes, f"{users:,} users"
    with new_warehouse() as path:
        tastedb.open(path).load(likes)
        shutil.copy(path, other := path.with_name("other.duckdb"))
        report(
            f"{name}: refresh --only unique",
            unique := command(other, "refresh", "--only", "unique"),
        )
        within_twice(
            f"{name}: audit, with the fingerprint searches", command(path, "audit"), unique
        )
        anonymize = partial(command, path, "anonymize", "--out", path.with_name("out.csv"))
        costs = {"": anonymize()}
        costs |= {f" --known {m}": anonymize("--known", m) for m in (3, 2) if with_known}
        for options, cost in costs.items():
            limit = SECONDS.get(users)
            verdict = (f"{limit} s", cost.seconds <= limit) if limit else ()
            report(f"{name}: anonymize{options}", cost, *verdict)
        within_twice(f"{name}: anonymize --smooth", anonymize("--smooth"), costs[""])
        from_a_tenth(name, likes, tastedb.open(path))


def within_twice(what: str, cost: Cost, other: Cost) -> None:
    is_met = cost.seconds <= 2 * other.seconds and cost.gigabytes <= GIGABYTES
    report(what, cost, f"{2 * other.seconds:.0f} s, {GIGABYTES} GB", is_met)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, nargs="*", default=list(SECONDS))
    hetrec, lastfm = (
        DATA / "hetrec2011-lastfm-2k/user_artists.dat",
        DATA / "lastfm-15k/likes.csv.gz",
    )
    parser.add_argument("--hetrec", type=Path, default=hetrec, help="its user_artists.dat")
    parser.add_argument("--lastfm", type=Path, default=lastfm, help="user, artist, sex, country")
    arguments = parser.parse_args()
    with new_warehouse() as path:  # so that no timing includes compiling
        tastedb.open(path).load(crowd(300).likes)
        tastedb.open(path).audit()
        for options, _ in MODES:
            tastedb.open(path).anonymize(path.with_name("out.csv"), **options)
    for measure, file in ((on_hetrec, arguments.hetrec), (on_lastfm, arguments.lastfm)):
        if file.is_file():
            measure(file)
        else:
            report(f"There is no {file}", "skipped")
    for users in arguments.users:
        at_scale(users, with_known=users <= min(SECONDS))


if __name__ == "__main__":
    main()
