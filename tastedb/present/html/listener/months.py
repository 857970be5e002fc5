"""How a listener changes over the months."""

from datetime import date

from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Card, Name, Section, Table
from tastedb.present.html.charts import Series, counts, decimals, months, shares
from tastedb.present.numbers import percent, whole
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import Record

LATEST = 7


def section(subject: Subject) -> Section:
    title = "Over the months"
    if not (rows := subject.own("monthly_profiles", "ORDER BY month")):
        return Section(title, advice.NO_LISTENS)
    if len(rows) == 1:
        return Section(
            title, "These listens fall in one month. Load more with `tastedb load FILE`."
        )
    calendar, x = _calendar(rows), months()

    def by_feature(measure: str) -> list[Series]:
        return [
            Series(
                f"{f.capitalize()}s",
                list(calendar),
                [row.get(f"{f}_{measure}") for row in calendar.values()],
            )
            for f in ("artist", "song", "genre")
        ]

    listens = Series(
        "Listens", list(calendar), [row.get("listens", 0) for row in calendar.values()]
    )
    latest = [
        [
            x.spell(row["month"]),
            Name(row["top_artist"] or "", None),
            whole(row["listens"]),
            percent(row["artist_drift"]),
        ]
        for row in reversed(rows[-LATEST:])
    ]
    drawn = {
        "Listens": (
            charts.bars([listens], x, counts("Listens")),
            "How much they played each month.",
        ),
        "Drift": (
            charts.lines(by_feature("drift"), x, shares("Listening that moved", is_whole=True)),
            "The share of their listening that went elsewhere since the month before.",
        ),
        "Variety": (
            charts.lines(by_feature("entropy"), x, decimals("Entropy")),
            "From 0, always the same, to 1, everything equally.",
        ),
    }
    cards = [
        Card(name, plot, caption, source="monthly_profiles")
        for name, (plot, caption) in drawn.items()
        if plot.traces
    ]
    cards.append(
        Card(
            "The latest months",
            Table(["Month", "Top artist", "Listens", "Drift"], latest),
            source="monthly_profiles",
        )
    )
    return Section(title, "The same profile, worked out for each month.", cards)


def _calendar(rows: list[Record]) -> dict[str, Record]:
    """Every month from the first to the last, so that a silence shows as a gap."""
    found = {row["month"]: row for row in rows}
    first, last = min(found), max(found)
    years = range(int(first[:4]), int(last[:4]) + 1)
    every = (date(year, month, 1).isoformat() for year in years for month in range(1, 13))
    return {month: found.get(month, {}) for month in every if first <= month <= last}
