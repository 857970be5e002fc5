"""The page of `anonymize --compare`."""

from dataclasses import replace

from tastedb.present.html import charts
from tastedb.present.html.blocks import Card, Page, Section, Table
from tastedb.present.numbers import percent, whole
from tastedb.present.terminal import statement
from tastedb.privacy.audit import DISCLAIMER
from tastedb.warehouse.records import Record, grouped


def page(compared: Record) -> Page:
    releases = compared["releases"]
    by_mode = grouped((row | statement.shares(row) for row in releases), "mode")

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
        ["Mode", "k", *map(str.capitalize, statement.shares(releases[0]))],
        [
            [row["mode"], whole(row["k"]), *map(percent, statement.shares(row).values())]
            for row in releases
        ],
    )
    baseline = statement.baseline(releases[0])
    cards = [
        chart("What a recommender can still learn", "recall", "Relative recall@20", baseline),
        chart("How much of the data remains", "covered", "Likes covered"),
        Card("Every release", figures, statement.MEANINGS, is_wide=True),
    ]
    intro = "What each way of anonymising keeps, and how often a known profile still finds its set."
    section = Section("Risk against utility", intro, cards)
    return Page(
        "Releases compared", statement.population(compared), [section], footnotes=[DISCLAIMER]
    )
