"""The data itself: section 3 of Matrosova et al."""

from tastedb.domain.words import counted
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Bar, Card, Paper, Plot, Section, Table
from tastedb.present.html.crowd.papers import finding
from tastedb.present.html.crowd.tables import Tables
from tastedb.present.numbers import decimal, percent, span, whole
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record
from tastedb.warehouse.scripts import Sql


def section(tables: Tables) -> Section:
    title = "The collections"
    if not tables.scopes:
        return Section(title, advice.NO_CROWD)
    intro = "A user's collection is the items that they hold. An item's fans are its holders."
    return Section(title, intro, tables.per_scope(_cards))


def _tail(
    tables: Tables, scope: str, distribution: str, value: str, frequency: str
) -> list[Record]:
    names = {"distribution": distribution, "value": value, "frequency": frequency}
    return tables.of(scope, scripts.text("present/tail", **{k: Sql(v) for k, v in names.items()}))


def _tail_chart(rows: list[Record], x: str, y: str) -> Plot:
    drawn = charts.series(y, rows, "value", "share_at_least")
    return charts.lines([drawn], charts.counts(x, is_log=True), charts.shares(y, is_log=True))


def _cards(tables: Tables, scope: str) -> list[Card]:
    noun, size = tables.noun(scope), tables.sizes[scope]
    bins = tables.of(scope, "FROM popularity_bins ORDER BY bin")
    items = sum(row["items"] for row in bins)
    fans = _tail(tables, scope, "fans_distribution", "fans", "items")
    held = _tail(tables, scope, "likes_distribution", "items", "users")
    usual = max(held, key=lambda row: row["frequency"])
    return [
        Card(
            f"Fans per {noun}",
            _tail_chart(fans, "Fans, at least", f"Share of {noun}s"),
            f"{whole(items)} {noun}s have {decimal(size['likes'] / items, 1)} fans on average, "
            f"and the most popular has {whole(fans[-1]['value'])}.",
            Paper("figure 1", finding(scope, "fans")),
            "fans_distribution, popularity_bins",
        ),
        Card(
            f"{noun.capitalize()}s per user",
            _tail_chart(held, f"{noun.capitalize()}s, at least", "Share of users"),
            f"{whole(size['users'])} users hold {decimal(size['likes'] / size['users'], 1)} "
            f"{noun}s on average. The most common size is {counted(usual['value'], noun)}, for "
            f"{percent(usual['frequency'] / size['users'])} of them.",
            Paper("figure 1", finding(scope, "likes")),
            "likes_distribution",
        ),
        _genres(tables, scope),
        Card(
            "Popularity bins",
            Table(
                ["Bin", f"{noun.capitalize()}s", "Fans of each", "Share of all"],
                [
                    [str(b["bin"]), whole(b["items"]), span(b["min_fans"], b["max_fans"]), share]
                    for b in bins
                    for share in [percent(b["share"])]
                ],
            ),
            f"Bin 0 has the most popular {noun}s, and the last bin the rarest. Each takes about an "
            f"equal share of all that people hold, but {noun}s with equal fans stay together.",
            Paper("table 1", finding(scope, "bins")),
            "popularity_bins",
        ),
    ]


def _genres(tables: Tables, scope: str) -> Card:
    if not (genres := tables.common_genres(scope, 8)):
        return Card("Genres", None, advice.no_common_genres(tables.noun(scope)))
    most = genres[0]["share"]
    rows = [[row["genre"], Bar(row["share"] / most, percent(row["share"]))] for row in genres]
    return Card(
        "Genres",
        Table(["Genre", "Share"], rows),
        f"Up to eight leading genres, with their share of the held {tables.noun(scope)}s that "
        "have a genre.",
        Paper("figure 2", finding(scope, "genres")),
        "genre_shares",
    )
