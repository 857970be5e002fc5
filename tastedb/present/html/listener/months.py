"""How a listener changes over the months."""

from datetime import date

from tastedb.domain.words import counted, listing, shortened
from tastedb.present.dates import month
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Card, Section, Tile, Tiles
from tastedb.present.html.charts import Series, counts, decimals, months, shares
from tastedb.present.html.listener.names import Names
from tastedb.recommend.subject import Subject
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record

SHOWN_MONTHS = 36


def section(subject: Subject, names: Names) -> Section:
    title = "Month by month"
    if not (rows := subject.own("monthly_profiles", "ORDER BY month")):
        return Section(title, advice.NO_LISTENS)
    if len(rows) == 1:
        return Section(title, "These listens fall in one month. `tastedb load FILE` adds more.")
    new = {r["month"]: r["artists"] for r in subject.rows(scripts.text("present/new_artists"))}
    calendar = _calendar([row | {"new_artists": new.get(row["month"], 0)} for row in rows])

    def monthly(name: str, column: str, is_reference: bool = False) -> Series:
        values = [row.get(column) for row in calendar.values()]
        return Series(name, list(calendar), values, is_reference)

    def bars(name: str, column: str, caption: str, source: str = "monthly_profiles") -> Card:
        y = decimals(name) if column == "hours" else counts(name)
        plot = charts.bars([monthly(name, column)], months(), y)
        return Card(name, plot, caption, source=source)

    drift = [monthly("Drift", "artist_drift"), monthly("By chance", "artist_chance_drift", True)]
    variety = [monthly(f"{f.capitalize()}s", f"{f}_entropy") for f in ("artist", "genre")]
    cards = [
        bars("Listens", "listens", "How much they played each month."),
        bars("Hours", "hours", "The time played, over the listens whose length is known."),
        bars("New artists", "new_artists", "Artists heard for the first time.", "discoveries"),
        Card(
            "Did their taste change?",
            charts.lines(drift, months(), shares("Drift", is_whole=True)),
            f"{_changes(rows)} Drift is the share of their listening that moved to other artists "
            "since the month before. Much of it is chance: the dotted line is the drift after "
            "shuffling their days between the two months.",
            source="monthly_profiles",
        ),
        Card(
            "Variety",
            charts.lines(variety, months(), decimals("Entropy")),
            "Entropy is 0 in a month with only one artist or genre, and 1 when all are played "
            "equally often.",
            source="monthly_profiles",
        ),
    ]
    drawn = [card for card in cards if getattr(card.body, "traces", None)]
    return Section(title, "Each calendar month, in local time.", [*_tops(rows, names), *drawn])


def _changes(rows: list[Record]) -> str:
    changed = [month(row["month"]) for row in reversed(rows) if row["is_taste_change"]]
    tested = counted(sum(row["is_taste_change"] is not None for row in rows), "month")
    if not changed:
        return f"Not beyond chance, in the {tested} compared."
    return f"Yes, in {len(changed)} of the {tested} compared: {listing(shortened(changed, 6))}."


def _tops(rows: list[Record], names: Names) -> list[Card]:
    tiles = [
        Tile(
            month(row["month"]),
            names.of(row["top_artist_id"], row["top_artist"]),
            "change of taste" if row["is_taste_change"] else "",
        )
        for row in reversed(rows)
        if row["top_artist"]
    ]
    card = Card(
        "Each month's top artist",
        Tiles(tiles[:SHOWN_MONTHS]),
        "The latest month comes first."
        + (" Earlier ones unfold below." * bool(tiles[SHOWN_MONTHS:])),
        source="monthly_profiles",
        is_wide=True,
        rest=Tiles(tiles[SHOWN_MONTHS:]) if tiles[SHOWN_MONTHS:] else None,
    )
    return [card] if tiles else []


def _calendar(rows: list[Record]) -> dict[str, Record]:
    """Every month from the first to the last, so that a silence shows as a gap."""
    found = {row["month"]: row for row in rows}
    first, last = min(found), max(found)
    years = range(int(first[:4]), int(last[:4]) + 1)
    every = (date(year, month, 1).isoformat() for year in years for month in range(1, 13))
    return {month: found.get(month, {}) for month in every if first <= month <= last}
