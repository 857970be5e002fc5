"""The page of `anonymize --compare`."""

from collections.abc import Callable
from dataclasses import replace

from tastedb.present import privacy_wording as wording
from tastedb.present.html import charts
from tastedb.present.html.blocks import Card, Code, Name, Page, Section, Table
from tastedb.privacy.audit import DISCLAIMER
from tastedb.warehouse.records import Record, grouped

K = (
    "k is the number of users among whom each one hides. A larger k protects more and keeps less. "
    "Give it to any of these commands with `--k`."
)
READING = "Up and left is better. Each line has a point for each k, the largest on the left."
GROUPED = {
    "genre": "Genres stand in for the items.",
    "cluster": "Clusters of items with the same fans stand in for the items.",
}


def table(grid: wording.Grid) -> Table:
    return Table([name if name == "k" else name.capitalize() for name in grid.columns], grid.rows)


def page(compared: Record) -> Page:
    releases = compared["releases"]
    by_mode = grouped(map(dict, releases), "mode")
    usual = {mode: min(rows, key=lambda row: abs(row["k"] - 5)) for mode, rows in by_mode.items()}
    modes = Table(
        ["Mode", "Command"],
        [
            [Name(mode.capitalize(), _meaning(row)), Code(row["command"])]
            for mode, row in usual.items()
        ],
    )

    def chart(title: str, worth: Callable[[Record], float | None], axis: str, note: str) -> Card:
        drawn = list[charts.Series]()
        for mode, rows in by_mode.items():
            rows = [row for row in rows if row["linked"] is not None]
            risks, labels = [row["linked"] for row in rows], [str(row["k"]) for row in rows]
            drawn.append(
                charts.Series(mode, risks, list(map(worth, rows)), labels=() if drawn else labels)
            )
        if all(value is None for one in drawn for value in one.y):
            return Card(title, None, "There is too little data to measure this.")
        risk = charts.shares("Linked from all likes")
        plot = replace(charts.lines(drawn, risk, charts.shares(axis)), height=380)
        return Card(title, plot, f"{READING} {note}", is_wide=True)

    baseline = wording.popularity(releases[0]) + wording.genres_alone(releases)
    cards = [
        chart(
            "What a recommender can still learn",
            lambda row: row["relative_recall"],
            "Relative recall@20",
            baseline,
        ),
        chart(
            "How much of the data remains",
            lambda row: row["likes_covered"] / row["likes"],
            "Likes covered",
            "",
        ),
        Card("What each release keeps", table(wording.kept(releases)), wording.KEPT, is_wide=True),
        Card(
            "What attacks find",
            table(wording.attacked(releases)),
            f"{wording.ATTACKS} Brackets hold the 95% interval.",
            is_wide=True,
        ),
    ]
    intro = "What each way of anonymising keeps, and what can still be found out from it."
    sections = [
        Section("The choices", K, [Card("Modes", modes, is_wide=True)]),
        Section("Risk against utility", intro, cards),
    ]
    return Page(
        "Releases compared", wording.compared_users(compared), sections, footnotes=[DISCLAIMER]
    )


def _meaning(release: Record) -> str:
    if release["keep_items"]:
        return f"Items are kept where they can be, and their {release['generalize']}s beside them."
    if release["generalize"]:
        return GROUPED[release["generalize"]]
    if release["known"]:
        return (
            f"Any {release['known']} likes fit at least k users. "
            "Someone who knows more may find a user's record."
        )
    if release["smooth"]:
        return "Groups of k users release what most of them like, so some rows are untrue."
    return "Groups of k users release what all of them like. Every row is true. The default."
