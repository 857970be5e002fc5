"""What releases keep of real data, how long they take, and how well the audit extrapolates."""

import argparse
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import pyarrow.csv

import tastedb
from benchmarks.harness import command, new_warehouse, report
from tastedb.privacy import sets, utility
from tastedb.privacy.population import Population
from tastedb.synthetic.likes import crowd

HETREC = Path(__file__).parents[2] / "shared/data/hetrec2011-lastfm-2k/user_artists.dat"
K = 5
# Per number of known items: the shares of likes kept and of relative recall to exceed.
QUALITY = {None: (0.115, 0.78), 2: (0.23, 0.73), 3: (0.14, 0.78)}
SECONDS = {100_000: 60, 871_000: 900}


def quality(likes: Path) -> None:
    with new_warehouse() as path:
        warehouse, out = tastedb.open(path), path.with_name("release.csv")
        warehouse.load(likes)
        for known, (least_kept, least_recall) in QUALITY.items():
            made = warehouse.anonymize(out, k=K, known=known)
            exposed = warehouse.audit_release(out, k=K, known=known)["exposed_users"]
            name = f"HetRec, {made['mode']}"
            report(f"{name}: users exposed in the file", exposed, "0", exposed == 0)
            above(f"{name}: users kept", made["users_kept"] / made["users"], 0.95)
            above(f"{name}: likes kept", made["likes_kept"] / made["likes"], least_kept)
            above(f"{name}: relative recall@20", made["relative_recall"], least_recall)
            report(f"{name}: whole profiles linked", f"{made['linked']:.1%}")
        kept, recall = dropping_items(likes)
        report("HetRec, 3 known, by dropping items: likes, recall", f"{kept:.1%}, {recall:.1%}")
        ratio = made["relative_recall"] / recall
        report("HetRec, 3 known: recall against that", f"{ratio:.2f}x", "over 2x", ratio > 2)
        made = warehouse.anonymize(out, k=K, generalize="cluster", keep_items=True)
        name = "HetRec, items and clusters"
        above(f"{name}: likes covered", made["likes_covered"] / made["likes"], 0.28)
        report(f"{name}: likes kept", f"{made['likes_kept'] / made['likes']:.1%}")
        report(f"{name}: relative recall@20", f"{made['relative_recall']:.1%}")


def above(what: str, share: float, target: float) -> None:
    report(what, f"{share:.1%}", f"over {target:.1%}", share > target)


def dropping_items(likes: Path) -> tuple[float, float]:
    """The likes kept and relative recall of the usual method, which keeps or drops whole items."""
    table = pyarrow.csv.read_csv(likes, parse_options=pyarrow.csv.ParseOptions(delimiter="\t"))
    users, items = (np.unique(column, return_inverse=True)[1] for column in table.columns[:2])
    held = sets.from_pairs(users, items, (users.max() + 1, items.max() + 1))
    folds = utility.folds_of(Population(held, np.full(held.shape[1], -1), {"seed": 0}))
    itself = sets.labelled(np.arange(held.shape[1]), held.shape[1])
    recalls = [
        utility.recalls(safe_items(f.training.sets), itself, sets.fans(f.training.sets), f)
        for f in folds
    ]
    recall, _ = utility.relative_recall(recalls, [fold.original_recalls for fold in folds])
    return safe_items(held).nnz / held.nnz, recall or 0


def safe_items(held: sets.Sets) -> sets.Sets:
    """Most popular first, each item that forms no rare pair or triple with those already kept."""
    fans, by_item, kept = sets.fans(held), held.tocsc(), list[int]()
    for item in np.argsort(-fans, kind="stable")[: np.count_nonzero(fans >= K)]:
        among_fans = by_item[:, kept][by_item[:, [item]].indices]
        if ((among_fans.T @ among_fans).data >= K).all():
            kept.append(item)
    return sets.where(held, np.isin(held.indices, kept))


def at_scale(users: int, with_known: bool) -> None:
    likes = crowd(users).likes
    with new_warehouse() as path, new_warehouse() as tenth_path:
        whole, tenth, out = tastedb.open(path), tastedb.open(tenth_path), path.with_name("out.csv")
        whole.load(likes)
        limit = SECONDS.get(users)
        for options in [[], ["--known", "3"], ["--known", "2"]][: 3 if with_known else 1]:
            cost = command(path, "anonymize", "--out", out, *options)
            verdict = (f"{limit} s", cost.seconds <= limit) if limit else ()
            report(f"{users:,} users: {' '.join(['anonymize', *options])}", cost, *verdict)
        report(f"{users:,} users: audit, with the fingerprint searches", command(path, "audit"))
        tenth.load(likes.filter(pc.field("user_id") <= users // 10))
        predicted = tenth.audit(population=users)["scopes"][0]["extrapolation"][
            "extrapolated_share"
        ]
        measured = whole.audit()["scopes"][0]["identifiable_share"]
        error = 100 * (predicted - measured)
        what = f"{users:,} users: {measured:.1%} identifiable; error from a tenth"
        report(what, f"{error:+.1f} points", "within 5", abs(error) <= 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, nargs="*", default=list(SECONDS))
    parser.add_argument("--hetrec", type=Path, default=HETREC, help="its user_artists.dat")
    arguments = parser.parse_args()
    with new_warehouse() as path:  # so that no timing includes compiling
        tastedb.open(path).load(crowd(300).likes)
        tastedb.open(path).audit()
        for known in QUALITY:
            tastedb.open(path).anonymize(path.with_name("out.csv"), known=known)
    if arguments.hetrec.is_file():
        quality(arguments.hetrec)
    else:
        report(f"HetRec is not at {arguments.hetrec}", "skipped")
    for users in arguments.users:
        at_scale(users, with_known=users <= min(SECONDS))


if __name__ == "__main__":
    main()
