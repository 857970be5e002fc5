"""The data itself: section 3 of Matrosova et al."""

from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Bar, Card, Paper, Plot, Section, Table
from tastedb.present.html.crowd.papers import finding
from tastedb.present.html.crowd.tables import Tables
from tastedb.present.numbers import decimal, percent, span, whole


def section(tables: Tables) -> Section:
    intro = "How fans spread over the catalogue, and how large collections are."
    tabs = tables.tabs(_cards)
    return Section("The collections", intro if tabs else advice.NO_CROWD, tabs=tabs)


def _cards(tables: Tables, scope: str) -> list[Card]:
    noun, size = tables.noun(scope), tables.sizes[scope]
    bins = tables.of(scope, "FROM popularity_bins ORDER BY bin")
    items = sum(row["items"] for row in bins)

    def tail(table: str, column: str, x: str, y: str) -> Plot:
        rows = tables.of(
            scope,
            f"SELECT DISTINCT ON (scope, round(12 * log10({column}))) * FROM {table}"
            f" ORDER BY {column}",
        )
        drawn = charts.series(y, rows, column, "share_at_least")
        return charts.lines([drawn], charts.counts(x, is_log=True), charts.shares(y, is_log=True))

    return [
        Card(
            f"Fans per {noun}",
            tail("fans_distribution", "fans", "Fans, at least", f"Share of {noun}s"),
            f"{whole(items)} {noun}s have {decimal(size['likes'] / items, 1)} fans on average, "
            f"and the most popular has {whole(bins[0]['max_fans'])}.",
            Paper("figure 1", finding(scope, "fans")),
            "fans_distribution",
        ),
        Card(
            f"{noun.capitalize()}s per user",
            tail(
                "likes_distribution", "items", f"{noun.capitalize()}s, at least", "Share of users"
            ),
            f"{whole(size['users'])} users hold {decimal(size['likes'] / size['users'], 1)} "
            f"{noun}s on average.",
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
            f"Each bin takes about an equal share of what people hold, from the most popular "
            f"{noun}s in bin 0 down to the rarest.",
            Paper("table 1", finding(scope, "bins")),
            "popularity_bins",
        ),
    ]


def _genres(tables: Tables, scope: str) -> Card:
    if not (genres := tables.common_genres(scope, 8)):
        return Card("Genres", None, advice.NO_COMMON_GENRES)
    most = genres[0]["share"]
    rows = [[row["genre"], Bar(row["share"] / most, percent(row["share"]))] for row in genres]
    return Card(
        "Genres",
        Table(["Genre", "Share"], rows),
        f"The leading genres of the {tables.noun(scope)}s that people hold.",
        Paper("figure 2", finding(scope, "genres")),
        "genre_shares",
    )
