"""Whether one favourite can stand for a listener: sections 4.3 to 4.5 of Guidotti et al."""

from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Card, Name, Paper, Section, Table
from tastedb.present.html.charts import Axis, Series, counts, shares
from tastedb.present.html.crowd.tables import FEWEST, Tables, one
from tastedb.present.numbers import decimal, percent
from tastedb.warehouse import scripts

STATED = {
    "genre": "Rock is the top genre of 54% of listeners, but takes 13% of the places in sets.",
    "artist": "The Beatles lead the tops with 0.75%, and David Bowie the sets with 0.29%.",
}
RATIO_BANDS = ("under 0.5", "0.5–1", "1–1.5", "1.5–3", "3 or more")
RATIOS = scripts.text("present/top_genre_ratios", edges=[0.5, 1.0, 1.5, 3.0])


def section(tables: Tables) -> Section:
    title = "Is one favourite enough?"
    if tables.listeners < FEWEST:
        return Section(title, advice.NO_LISTENERS)
    if not tables.rows("FROM profile_storage"):
        return Section(title, advice.NOT_BUILT)
    intro = (
        "Each listener's most played genre or artist, beside their whole representative set. Like "
        "the section before, this covers all listeners."
    )
    cards = [
        _ranking(tables, "genre"),
        _ranking(tables, "artist"),
        _sequences(tables),
        _storage(tables),
    ]
    return Section(title, intro, cards)


def _ranking(tables: Tables, feature: str) -> Card:
    title = f"The leading {feature}s"

    def leaders(kind: str) -> list[list[object]]:
        rows = tables.rows(
            f"FROM top_preferences WHERE feature = '{feature}' AND {kind}_users >= {FEWEST}"
            f" ORDER BY {kind}_users DESC, value_id LIMIT 10"
        )
        return [[Name(row["value"], None), percent(row[f"{kind}_share"])] for row in rows]

    tops, sets = leaders("top"), leaders("set")
    if not sets:
        unshared = f"No {feature} is a favourite of five listeners."
        return Card(
            title, None, f"{unshared} {advice.NO_GENRES}" if feature == "genre" else unshared
        )
    tops += [["", ""]] * (len(sets) - len(tops))
    return Card(
        title,
        Table(
            ["As the top", "Share", "In a set", "Share"],
            [a + b for a, b in zip(tops, sets, strict=True)],
        ),
        f"The first ten at most. On the left is the share of listeners whose top {feature} it is, "
        "and on the right its share of all the entries in representative sets.",
        Paper("tables 2 and 3", STATED[feature]),
        "top_preferences",
    )


def _sequences(tables: Tables) -> Card:
    title = "The top genre in the most frequent sequences"
    if not (rows := tables.rows(RATIOS)):
        return Card(title, None, f"{advice.NO_GENRES} It also needs listens on several days.")
    drawn = [
        Series(
            name, RATIO_BANDS, [one(rows, min_genres=least, band=b)["share"] or 0 for b in range(5)]
        )
        for least, name in ((1, "Any sequence"), (2, "With two genres or more"))
    ]
    return Card(
        title,
        charts.bars(
            drawn, Axis("Sequences with it, per sequence without"), shares("Share of genres")
        ),
        "Take the people whose top genre is the same. Above 1, that genre is in most of their most "
        "frequent sequences of genres.",
        Paper(
            "figure 8", "The mode is under 1 for any sequence; with two genres, most are over 1.5."
        ),
        "top_genre_sequences",
    )


def _storage(tables: Tables) -> Card:
    listens, profile = tables.rows("FROM profile_storage ORDER BY stored")
    rows = [row | {"name": row["stored"].capitalize()} for row in (listens, profile)]
    return Card(
        "A profile's size against its listens",
        charts.boxes(rows, Axis(""), counts("Bytes per listener", is_log=True)),
        f"The median profile takes {decimal(profile['median'] / listens['median'])} times the "
        "bytes of the median history. Boxes span the quartiles, and whiskers 5% to 95%.",
        Paper("figure 10", "About a third."),
        "profile_storage",
    )
