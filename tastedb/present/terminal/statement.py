"""What a release cost, and how releases compare."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from tastedb.domain.words import counted
from tastedb.present import numbers
from tastedb.present.numbers import whole
from tastedb.present.terminal.widgets import heading, plain, table
from tastedb.warehouse.records import Record

percent = partial(numbers.percent, places=1)
MEANINGS = (
    "Covered: likes that are kept, or whose genre or cluster is. "
    "Recall: recall@20 of a recommender trained on the release, relative to the original, "
    "with its 95% margin. "
    "Linked: whole profiles that match their own released set and no other. "
    "By lot: the same when ties are guessed."
)


def render_release(made: Record) -> Iterator[RenderableType]:
    yield plain(
        f"Wrote {made['out']}: {counted(made['rows'], 'row')} from {made['scope']}.", "bold"
    )
    if made["legend"]:
        yield plain(f"Wrote {made['legend']}: the items of each {made['generalize']}.")
    if made["key"]:
        yield plain(f"Wrote {made['key']}: the key to the pseudonyms. Never share it.")
    for path in made["escaped"]:
        yield plain(f"In {path}, text that a spreadsheet would run has an apostrophe before it.")
    yield plain(f"Verified: {made['guarantee']} Every row is true of its user.")
    yield heading("What it cost")
    kinds = {kind: (kind, f"{kind}_kept") for kind in ("users", "likes", "items")}
    if made["generalize"]:
        kinds[f"likes, or their {made['generalize']}"] = "likes", "likes_covered"
    yield table(
        ["", "before", "kept", "share"],
        [
            (name, whole(made[before]), whole(made[kept]), percent(made[kept] / made[before]))
            for name, (before, kept) in kinds.items()
        ],
    )
    yield plain(f"\n{_recall(made)}")
    yield plain(
        f"Shift to the mainstream: the most popular items had {percent(made['mainstream_before'])} "
        f"of the likes, and have {percent(made['mainstream_after'])} of those that remain."
    )
    yield heading("What risk remains")
    yield plain(
        f"Someone who knows a user's whole profile links it to their set "
        f"{percent(made['linked'])} "
        f"of the time, or {percent(made['linked_by_lot'])} by guessing among ties "
        f"({counted(made['profiles_tried'], 'profile')} tried)."
    )
    yield from (plain(f"- {limit}") for limit in made["limits"])


def _recall(made: Record) -> str:
    if made["relative_recall"] is None:
        return "Relative recall@20 is not measured: there is too little data to test a recommender."
    tested, margin = made["recall_users"], 100 * made["recall_margin"]
    sample = f", on a sample of {tested:,} users" if tested < made["users"] else ""
    legend = " and its --legend" if made["generalize"] else ""
    return (
        f"Relative recall@20: "
        f"{percent(made['relative_recall'])} ± {margin:.1f} points{sample}. That "
        f"is what a recommender trained on such a release{legend} finds for other users, against "
        f"one trained on the original. {baseline(made)}"
    )


def baseline(release: Record) -> str:
    if (recall := release["popularity_recall"]) is None:
        return "There is too little data to test a recommender."
    words = f"Recommending by popularity alone reaches {percent(recall)}"
    if recall < 1:
        return f"{words}."
    return f"{words}: the original is too sparse to learn from, so recall says little here."


def shares(release: Record) -> dict[str, float | None]:
    return {
        "users": release["users_kept"] / release["users"],
        "likes": release["likes_kept"] / release["likes"],
        "covered": release["likes_covered"] / release["likes"],
        "recall": release["relative_recall"],
        "±": release["recall_margin"],
        "linked": release["linked"],
        "by lot": release["linked_by_lot"],
    }


def population(compared: Record) -> str:
    users = counted(compared["users"], "user")
    if compared["users_compared"] == compared["users"]:
        return f"{compared['scope']}, {users}."
    return (
        f"{compared['scope']}, a sample of {compared['users_compared']:,} of its {users}. "
        "A release of them all keeps more."
    )


def render_comparison(compared: Record) -> Iterator[RenderableType]:
    releases = compared["releases"]
    yield plain(f"Risk against utility: {population(compared)}", "bold")
    yield table(
        ["mode", "k", *shares(releases[0])],
        [(row["mode"], row["k"], *(percent(s) for s in shares(row).values())) for row in releases],
    )
    yield plain(f"\n{MEANINGS}", "dim")
    yield plain(baseline(releases[0]))
    chart = compared["out"]
    yield plain(f"The chart is in {chart}." if chart else "--out FILE.html draws the chart.")
