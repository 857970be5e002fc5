"""Who can be singled out, and by what: section 4 of Matrosova et al."""

from tastedb.domain.methods import UNIQUE_METHODS
from tastedb.domain.words import listing
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Card, Paper, Section, Table
from tastedb.present.html.charts import Axis, Series, counts, shares
from tastedb.present.html.crowd import papers
from tastedb.present.html.crowd.papers import finding
from tastedb.present.html.crowd.tables import FEWEST, Tables, one
from tastedb.present.numbers import Figure, decimal, percent, span, whole
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record

SEARCHES = {method.name: method.title for method in UNIQUE_METHODS}
SIZES = "FROM fingerprint_sizes ORDER BY size"
COVERAGE = "FROM power_user_coverage ORDER BY min_items"
BY_SIZE = scripts.text("present/identifiability_by_band")


def section(tables: Tables) -> Section:
    title = "Who can be singled out"
    if not (tabs := tables.tabs(_cards)):
        return Section(title, advice.NOT_BUILT if tables.scopes else advice.NO_CROWD)
    intro = (
        "A unique fingerprint is a few of someone's items that nobody else holds all of. The "
        "greedy method adds whichever item rules out most people, the random one adds any, and "
        "the smallest is found by an exact search."
    )
    return Section(title, intro, [_windows(tables), _overlap(tables)], tabs)


def _cards(tables: Tables, scope: str) -> list[Card]:
    if not tables.of(scope, BY_SIZE):
        return []
    has_fingerprints = bool(tables.of(scope, SIZES))
    cards = [_by_size(tables, scope), *([_sizes(tables, scope)] if has_fingerprints else [])]
    if not tables.of(scope, COVERAGE):
        return [*cards, Card("Subsamples and power users", None, advice.NOT_BUILT)]
    if has_fingerprints:
        cards += [_popularity(tables, scope), _genres(tables, scope)]
    return [*cards, *_subsamples(tables, scope), *_power_users(tables, scope)]


def _by_size(tables: Tables, scope: str) -> Card:
    bands = tables.of(scope, BY_SIZE)
    steady = [band for band in bands if band["users"] >= FEWEST]
    drawn = charts.series("Identifiable", steady if len(steady) > 1 else bands, "items", "share")
    x = counts(f"{tables.noun(scope).capitalize()}s held, in bands from", is_log=True)
    exact = tables.of(scope, "FROM identifiability_by_size ORDER BY items")
    few = [
        f"{percent(r['share_at_most'])} of users with 5 or fewer" for r in exact if r["items"] <= 5
    ]
    many = [
        f"{percent(r['share_at_least'])} of those with over 25" for r in exact if r["items"] > 25
    ]
    ends = listing(few[-1:] + many[:1]) or "more users, the more they hold"
    return Card(
        "By the size of their collection",
        charts.lines([drawn], x, shares("Identifiable", is_whole=True)),
        f"Their {tables.noun(scope)}s single out {ends}.",
        Paper("figure 3", finding(scope, "by_size")),
        "identifiability_by_size",
    )


def _sizes(tables: Tables, scope: str) -> Card:
    rows = tables.of(
        scope,
        "SELECT scope, method, least(size, 8) AS size, sum(share) AS share"
        " FROM fingerprint_sizes GROUP BY ALL ORDER BY 3",
    )
    every_size = range(1, rows[-1]["size"] + 1)
    found = {(row["method"], row["size"]): row["share"] for row in rows}
    drawn = [
        Series(name, every_size, [found.get((method, size), 0) for size in every_size])
        for method, name in SEARCHES.items()
    ]
    x = Axis(
        f"{tables.noun(scope).capitalize()}s in the fingerprint",
        lambda n: "8+" if n == 8 else f"{n}",
    )
    return Card(
        "How few it takes",
        charts.bars(drawn, x, shares("Identifiable users")),
        "The sizes of fingerprints, by the method that found them.",
        Paper("figure 7", finding(scope, "sizes")),
        "fingerprint_sizes",
    )


def _sources(rows: list[Record], x: str) -> list[Series]:
    held = charts.series(
        "Whole collections", (r for r in rows if r["source"] == "all"), x, "share", True
    )
    return [held, *charts.series_by(SEARCHES, rows, "source", x, "share")]


def _popularity(tables: Tables, scope: str) -> Card:
    rows = tables.of(scope, "FROM fingerprint_popularity ORDER BY bin")
    x = Axis("Popularity bin, from most popular to rarest")
    return Card(
        "How popular the telling ones are",
        charts.bars(_sources(rows, "bin"), x, shares(f"Share of {tables.noun(scope)}s")),
        f"The {tables.noun(scope)}s in fingerprints, against all that people hold.",
        Paper("figure 8", finding(scope, "popularity")),
        "fingerprint_popularity",
    )


def _genres(tables: Tables, scope: str) -> Card:
    title = "Their genres"
    if not (genres := [row["genre"] for row in tables.common_genres(scope, 7)]):
        return Card(title, None, advice.NO_COMMON_GENRES)
    rows = tables.of(scope, "FROM fingerprint_genres")
    rows = [row for genre in genres for row in rows if row["genre"] == genre]
    y = shares(f"Share of {tables.noun(scope)}s")
    return Card(
        title,
        charts.bars(_sources(rows, "genre"), Axis("Genre"), y, is_horizontal=True),
        "The leading genres in fingerprints, against all that people hold.",
        Paper("figure 9", finding(scope, "fingerprint_genres")),
        "fingerprint_genres",
    )


def _subsamples(tables: Tables, scope: str) -> list[Card]:
    found = tables.of(scope, "FROM subsamples ORDER BY users")
    stated = papers.SUBSAMPLES.get(scope, [])
    greedy = [row for row in found if row["method"] == "greedy"]
    drawn = [
        charts.series("Here", greedy, "users", "identifiable_share"),
        Series("Paper", [row[0] for row in stated], [row[1] for row in stated], is_reference=True),
    ]

    def size(users: int, method: str) -> Figure:
        row = one(found, users=users, method=method)
        return Figure(f"{decimal(row['mean_size'], 1)} ± {decimal(row['sd_size'], 1)}")

    sizes = [
        [whole(users), whole(row["draws"]), size(users, "greedy"), size(users, "random")]
        for row in greedy
        for users in [row["users"]]
    ]
    means = [f"{greed} and {chance} among {users:,}" for users, _, greed, chance in stated]
    y = shares("Identifiable", is_whole=True)
    return [
        Card(
            "By the size of the crowd",
            charts.lines(drawn, counts("Users", is_log=True), y),
            "The mean over random subsamples of 10, 100, … users. The last point is everyone.",
            Paper("table 2"),
            "subsamples",
        ),
        Card(
            "Fingerprints in those subsamples",
            Table(["Users", "Draws", "Greedy", "Random"], sizes),
            f"The mean number of {tables.noun(scope)}s in one, and its standard deviation.",
            Paper("table 2", f"Greedy and random: {'; '.join(means)}." if means else ""),
            "subsamples",
        ),
    ]


def _power_users(tables: Tables, scope: str) -> list[Card]:
    coverage = tables.of(scope, COVERAGE)
    noun, first = tables.noun(scope), coverage[0]
    if not first["covered"]:
        return [Card("Power users", None, f"Nobody holds all of anyone else's {noun}s.")]
    sampled = f" From a sample of {whole(first['tested'])} users." if first["is_sampled"] else ""
    reach = tables.of(scope, "FROM power_user_reach ORDER BY min_items")
    bands = [row | {"name": span(row["min_items"], row["max_items"])} for row in reach]
    stated = papers.COVERAGE.get(scope, {})
    drawn = [
        charts.series("Here", coverage, "min_items", "share"),
        Series("Paper", list(stated), list(stated.values()), is_reference=True),
    ]
    x = counts(f"{noun.capitalize()}s that a power user holds, at least", is_log=True)
    return [
        Card(
            "How many one power user covers",
            charts.boxes(bands, Axis(f"{noun.capitalize()}s held"), shares("Users covered")),
            f"Someone who holds all of another's {noun}s covers them, and so hides them. Boxes "
            f"span the quartiles, and whiskers 5% to 95%.{sampled}",
            Paper("figure 4", finding(scope, "reach")),
            "power_user_reach",
        ),
        Card(
            "How many they cover together",
            charts.lines(drawn, x, shares("Users covered")),
            f"The share of users whom at least one power user covers.{sampled}",
            Paper("figure 5"),
            "power_user_coverage",
        ),
    ]


def _windows(tables: Tables) -> Card:
    title = "By a day, week, month or year of streams"
    found = tables.by_scope(f"FROM identifiability_by_window WHERE users >= {FEWEST}")
    if not any(tables.known[scope].is_window for scope in found):
        return Card(title, None, f"{advice.NO_LISTENERS} Five must have listened on the last day.")
    order = sorted(found, key=lambda scope: scope == "streamed_artists")
    drawn = [
        Series("Here", order, [found[scope][0]["share"] for scope in order]),
        Series("Paper", order, list(map(papers.WINDOWS.get, order)), is_reference=True),
    ]
    names = {"liked_artists": "liked", "streamed_artists": "ever"}
    x = Axis("Artists", lambda s: names.get(s, tables.title(s).split()[-1]).capitalize())
    return Card(
        title,
        charts.bars(drawn, x, shares("Identifiable", is_whole=True)),
        f"Among the {whole(found[order[-1]][0]['users'])} users who are present in every window.",
        Paper("figure 6", "95% by a month of streams, and 97% by a year."),
        "identifiability_by_window",
    )


def _overlap(tables: Tables) -> Card:
    title = "Do likes and streams give the same fingerprint?"
    rows = tables.rows(f"FROM fingerprint_overlap WHERE users >= {FEWEST}")
    rows = [row for scope in tables.scopes for row in rows if row["streamed_scope"] == scope]
    if not rows:
        return Card(
            title, None, "This needs both likes and listens, loaded under the same user ids."
        )
    cells = [
        [
            tables.title(row["streamed_scope"]).capitalize(),
            whole(row["users"]),
            percent(row["mean_overlap"]),
        ]
        for row in rows
    ]
    return Card(
        title,
        Table(["Likes against", "Users", "Overlap"], cells),
        "Items in both greedy fingerprints, over those in either. A low overlap does not mean that "
        "likes and streams cannot be linked: the audit below tests that.",
        Paper("section 4.3.3", "About 1%, for a year of streamed artists."),
        "fingerprint_overlap",
    )
