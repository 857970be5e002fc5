"""The tables and sentences of audits and releases, for the terminal and for pages alike."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tastedb.domain.words import counted, listing
from tastedb.present import numbers
from tastedb.present.numbers import UNKNOWN, Figure, decimal, whole
from tastedb.warehouse.records import Record

percent = partial(numbers.percent, places=1)
BASES = {"worst": "well-chosen", "random": "random"}
BEST_GUESS = (
    "Someone who knows some of a user's items guesses the smallest collection that has them all. "
    "The user is exposed if that guess is theirs alone."
)
ATTACKS = (
    "Linkage finds a user's own record from some of their likes, with ties broken by lot. "
    "Membership tells who was in the data, where an AUC of 0.5 is chance. "
    "Inference guesses further likes from half of them. "
    "The control is the same attack on users who were left out of the data."
)


class Grid(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


def between(low: float, high: float) -> Figure:
    return Figure(f"{percent(low)} to {percent(high)}")


def riskiest(audit: Record) -> Record:
    return max(audit["scopes"], key=lambda scope: scope["risk"])


def knowledge(known: int | None, basis: str, attributes: Sequence[str], noun: str = "item") -> str:
    """Such as `3 random items, with country and sex`."""
    items = counted(known, f"{BASES[basis]} {noun}") if known else f"all their {noun}s"
    return f"{items}, with their {listing(attributes)}" if attributes else items


def attributes_known(audit: Record) -> str:
    known, others = audit["attributes"], audit["attributes_not_known"]
    if not known and not others:
        return "No attribute of users is stored, so none is taken to be known."
    rest = f" Stored, but taken to be unknown: {listing(others)}." if others else ""
    return f"Attributes taken to be known: {listing(known) or 'none'}.{rest}"


def limit(found: Record) -> str:
    if found["max_risk"] is None:
        return ""
    side = "over" if found["is_over_limit"] else "within"
    return f" That is {side} the limit of {100 * found['max_risk']:g}%."


def exposure(scope: Record) -> Grid:
    return Grid(
        ["known", "at random", "95% interval", "with ties by lot", "at worst"],
        [
            (
                Figure(row["known"] or "all"),
                percent(row["random_share"]),
                between(row["random_low"], row["random_high"]) if row["known"] else Figure("exact"),
                percent(row["lot_share"]),
                percent(row["worst_share"]),
            )
            for row in scope["exposure"]
        ],
    )


def extrapolation(scope: Record) -> Grid:
    return Grid(
        ["known", "measured", "expected"],
        [
            (
                knowledge(row["known"], row["basis"], []),
                percent(row["measured_share"]),
                between(row["low"], row["high"]),
            )
            for row in scope["exposure_extrapolation"]
        ],
    )


def linkage(tests: Sequence[Record]) -> Grid:
    return Grid(
        ["test", "level", "tried", "right", "95% interval", "wrong", "undecided", "chance"],
        [
            (
                test["test"],
                test["level"],
                whole(test["tried"]),
                percent(test["right_share"]),
                between(test["right_low"], test["right_high"])
                if test["tried"] < test["profiles"]
                else Figure("all tried"),
                percent(test["wrong_matches"] / test["tried"]),
                percent(test["undecided"] / test["tried"]),
                Figure(f"1 in {1 / test['chance']:,.0f}"),
            )
            for test in tests
        ],
    )


def attack_rows(attacks: Record) -> dict[str, tuple[Figure, Figure, Figure, Figure]]:
    """For each attack: its success with its interval, and the same for the control."""

    def rates(row: Record | None) -> tuple[Figure, Figure, Figure, Figure]:
        if not row or not row["tried"]:
            return UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN
        ours = percent(row["rate"]), between(row["low"], row["high"])
        if row["control"] is None:
            return *ours, UNKNOWN, UNKNOWN
        return *ours, percent(row["control"]), between(row["control_low"], row["control_high"])

    rows = {f"linkage from {r['known'] or 'all'} likes": rates(r) for r in attacks["linkage"]}
    rows["membership, as AUC"] = rates(None)
    if area := attacks["membership"]:
        ends = Figure(f"{area['low']:.2f} to {area['high']:.2f}")
        rows["membership, as AUC"] = decimal(area["auc"]), ends, decimal(area["control"]), UNKNOWN
    return rows | {"inference": rates(attacks["inference"])}


def attacks(found: Record, kind: str = "") -> Grid:
    """Those whose name starts with `kind`."""
    rows = [(name, *cells) for name, cells in attack_rows(found).items() if name.startswith(kind)]
    return Grid(["attack", "success", "95% interval", "control", "95% interval"], rows)


def warning(release: Record) -> str:
    """Empty unless a record is found more often than one in k, which is what k seems to promise."""
    for row in release["attacks"]["linkage"]:
        if row["rate"] > 1 / release["k"] + 1e-9:
            return (
                f"Not safe from someone who knows {row['known'] or 'all'} of a user's likes: they "
                f"find that user's record {percent(row['rate'])} of the time."
            )
    return ""


def popularity(release: Record) -> str:
    """How a release stands beside recommending the most popular items to everyone."""
    if (recall := release["popularity_recall"]) is None:
        return "There is too little data to test a recommender."
    words = f"Recommending by popularity alone reaches {percent(recall)}"
    if recall < 1:
        return f"{words}."
    return f"{words}: the original is too sparse to learn from, so recall says little here."


def genres_alone(releases: Sequence[Record]) -> str:
    """How the best release of genres alone stands beside popularity, if that is near."""
    leads = [
        row["relative_recall"] - row["recall_margin"] - row["popularity_recall"]
        for row in releases
        if row["generalize"] == "genre" and not row["keep_items"] and row["recall_margin"]
    ]
    if not leads or max(leads) > 0.1:
        return ""
    return f" Genres alone are worth {'little' if max(leads) > 0 else 'no'} more than popularity."


def compared_users(compared: Record) -> str:
    users = counted(compared["users"], "user")
    if compared["users_compared"] == compared["users"]:
        return f"{compared['scope']}, {users}."
    return (
        f"{compared['scope']}, a sample of {compared['users_compared']:,} of its {users}. "
        "A release of them all keeps more."
    )


KEPT = (
    "Likes: the true likes that are kept. Covered: those, and likes whose genre or cluster is "
    "kept. Untrue: rows that their user does not hold. Recall: what a recommender finds when it is "
    "trained on the release, relative to the original, with its 95% margin, for everyone and for "
    "each third of the users, from niche tastes to mainstream ones."
)


def kept(releases: Sequence[Record]) -> Grid:
    def recall(row: Record) -> Figure:
        if row["relative_recall"] is None:
            return UNKNOWN
        return Figure(f"{row['relative_recall']:.0%} ± {100 * row['recall_margin']:.0f}")

    thirds = [third["third"] for third in releases[0]["recall_by_third"]]
    return Grid(
        ["mode", "k", "users", "likes", "covered", "untrue", "recall", *thirds],
        [
            (
                row["mode"],
                whole(row["k"]),
                percent(row["users_kept"] / row["users"]),
                percent(row["likes_kept"] / row["likes"]),
                percent(row["likes_covered"] / row["likes"]),
                percent(row["untrue_share"]),
                *map(recall, [row, *row["recall_by_third"]]),
            )
            for row in releases
        ],
    )


def attacked(releases: Sequence[Record]) -> Grid:
    """A row for each release, with each figure's 95% interval in brackets."""

    def cell(row: Record | None, name: str, scale: int = 100) -> Figure:
        if not row or not row["tried"] or row[name] is None:
            return UNKNOWN
        prefix = "control_" if name == "control" else ""
        low, high = (scale * row[f"{prefix}{end}"] for end in ("low", "high"))
        if scale == 1:
            return Figure(f"{row[name]:.2f} ({low:.2f}–{high:.2f})")
        return Figure(f"{numbers.percent(row[name])} ({low:.0f}–{high:.0f})")

    def cells(found: Record) -> list[Figure]:
        controls = [row["control"] for row in found["linkage"] if row["control"] is not None]
        return [
            *(cell(row, "rate") for row in found["linkage"]),
            percent(max(controls, default=None)),
            cell(found["membership"], "auc", scale=1),
            *(cell(found["inference"], name) for name in ("rate", "control")),
        ]

    knowns = [f"linked from {row['known'] or 'all'}" for row in releases[0]["attacks"]["linkage"]]
    return Grid(
        ["mode", "k", *knowns, "their control", "membership", "inference", "its control"],
        [(row["mode"], whole(row["k"]), *cells(row["attacks"])) for row in releases],
    )
