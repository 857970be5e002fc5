"""What a release cost, and how releases compare, for a terminal and as a page."""

from collections.abc import Iterator
from dataclasses import replace

from rich.console import RenderableType

from tastedb.domain.words import counted
from tastedb.present import wording
from tastedb.present.html import charts
from tastedb.present.html.blocks import Card, Page, Section, Table
from tastedb.present.terminal.widgets import Count, heading, plain, table
from tastedb.privacy.audit import DISCLAIMER
from tastedb.privacy.figures import Share
from tastedb.warehouse.records import Record, grouped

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
            (name, Count(made[before]), Count(made[kept]), Share(made[kept] / made[before]))
            for name, (before, kept) in kinds.items()
        ],
    )
    yield plain(f"\n{_recall(made)}")
    yield plain(
        f"Shift to the mainstream: the most popular items had {Share(made['mainstream_before'])} "
        f"of the likes, and have {Share(made['mainstream_after'])} of those that remain."
    )
    yield heading("What risk remains")
    yield plain(
        f"Someone who knows a user's whole profile links it to their set {Share(made['linked'])} "
        f"of the time, or {Share(made['linked_by_lot'])} by guessing among ties "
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
        f"Relative recall@20: {Share(made['relative_recall'])} ± {margin:.1f} points{sample}. That "
        f"is what a recommender trained on such a release{legend} finds for other users, against "
        f"one trained on the original. {_baseline(made)}"
    )


def _baseline(release: Record) -> str:
    if (recall := release["popularity_recall"]) is None:
        return "There is too little data to test a recommender."
    words = f"Recommending by popularity alone reaches {Share(recall)}"
    if recall < 1:
        return f"{words}."
    return f"{words}: the original is too sparse to learn from, so recall says little here."


def _shares(release: Record) -> dict[str, float | None]:
    return {
        "users": release["users_kept"] / release["users"],
        "likes": release["likes_kept"] / release["likes"],
        "covered": release["likes_covered"] / release["likes"],
        "recall": release["relative_recall"],
        "±": release["recall_margin"],
        "linked": release["linked"],
        "by lot": release["linked_by_lot"],
    }


def _population(compared: Record) -> str:
    users = counted(compared["users"], "user")
    if compared["users_compared"] == compared["users"]:
        return f"{compared['scope']}, {users}."
    return (
        f"{compared['scope']}, a sample of {compared['users_compared']:,} of its {users}. "
        "A release of them all keeps more."
    )


def render_comparison(compared: Record) -> Iterator[RenderableType]:
    releases = compared["releases"]
    yield plain(f"Risk against utility: {_population(compared)}", "bold")
    yield table(
        ["mode", "k", *_shares(releases[0])],
        [
            (row["mode"], row["k"], *(s if s is None else Share(s) for s in _shares(row).values()))
            for row in releases
        ],
    )
    yield plain(f"\n{MEANINGS}", "dim")
    yield plain(_baseline(releases[0]))
    chart = compared["out"]
    yield plain(f"The chart is in {chart}." if chart else "--out FILE.html draws the chart.")


def comparison_page(compared: Record) -> Page:
    releases = compared["releases"]
    by_mode = grouped((row | _shares(row) for row in releases), "mode")

    def chart(title: str, share: str, axis: str, note: str = "") -> Card:
        drawn = []
        for mode, rows in by_mode.items():
            rows = [row for row in rows if row["by lot"] is not None]
            risks, worths = [row["by lot"] for row in rows], [row[share] for row in rows]
            drawn.append(charts.Series(mode, risks, worths, labels=[str(r["k"]) for r in rows]))
        if all(worth is None for one in drawn for worth in one.y):
            return Card(title, None, "There is too little data to measure this.")
        risk = charts.shares("Profiles linked to their set, ties settled by lot")
        plot = replace(charts.lines(drawn, risk, charts.shares(axis)), height=380)
        caption = f"The number at a point is k. Up and left is better. {note}"
        return Card(title, plot, caption.strip(), is_wide=True)

    figures = Table(
        ["Mode", "k", *map(str.capitalize, _shares(releases[0]))],
        [
            [row["mode"], wording.whole(row["k"]), *map(wording.percent, _shares(row).values())]
            for row in releases
        ],
    )
    baseline = _baseline(releases[0])
    cards = [
        chart("What a recommender can still learn", "recall", "Relative recall@20", baseline),
        chart("How much of the data remains", "covered", "Likes covered"),
        Card("Every release", figures, MEANINGS, is_wide=True),
    ]
    intro = "What each way of anonymising keeps, and how often a known profile still finds its set."
    section = Section("Risk against utility", intro, cards)
    return Page("Releases compared", _population(compared), [section], footnotes=[DISCLAIMER])
