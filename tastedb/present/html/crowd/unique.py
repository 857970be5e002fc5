"""Who can be singled out, and by what: section 4 of Matrosova et al."""

from tastedb.domain.methods import UNIQUE_METHODS
from tastedb.domain.words import counted, listing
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
    if not tables.scopes:
        return Section(title, advice.NO_CROWD)
    intro = (
        "A user is identifiable if nobody else holds all of their items. A unique fingerprint is a "
        "few of those items that are enough to single them out."
    )
    return Section(title, intro, tables.per_scope(_cards))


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
    shown = steady if len(steady) > 1 else bands
    drawn = charts.series("Identifiable", shown, "items", "share")
    spans = {band["items"]: span(band["items"], band["max_items"]) for band in shown}
    x = Axis(f"{tables.noun(scope).capitalize()}s held", spans.__getitem__)
    left_out = "" if shown == bands else "Sizes with under five users are left out."
    exact = tables.of(scope, "FROM identifiability_by_size ORDER BY items")
    few = [
        f"{percent(r['share_at_most'])} of users with 5 or fewer" for r in exact if r["items"] <= 5
    ]
    many = [
        f"{percent(r['share_at_least'])} of those with over 25" for r in exact if r["items"] > 25
    ]
    ends = listing(few[-1:] + many[:1])
    found = f"Their {tables.noun(scope)}s single out {ends}. " if ends else ""
    return Card(
        "By the size of their collection",
        charts.bars([drawn], x, shares("Identifiable", is_whole=True)),
        f"{found}{left_out}",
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
        "How many items a fingerprint takes",
        charts.bars(drawn, x, shares("Identifiable users")),
        " ".join(f"{m.title} {m.description.lower()}" for m in UNIQUE_METHODS),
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
        "How popular the items in fingerprints are",
        charts.bars(_sources(rows, "bin"), x, shares(f"Share of {tables.noun(scope)}s")),
        f"The {tables.noun(scope)}s in unique fingerprints, beside those in whole collections.",
        Paper("figure 8", finding(scope, "popularity")),
        "fingerprint_popularity",
    )


def _genres(tables: Tables, scope: str) -> Card:
    title = "The genres in fingerprints"
    if not (genres := [row["genre"] for row in tables.common_genres(scope, 7)]):
        return Card(title, None, advice.no_common_genres(tables.noun(scope)))
    rows = tables.of(scope, "FROM fingerprint_genres")
    rows = [row for genre in genres for row in rows if row["genre"] == genre]
    y = shares(f"Share of {tables.noun(scope)}s")
    return Card(
        title,
        charts.bars(_sources(rows, "genre"), Axis("Genre"), y, is_horizontal=True),
        "Up to seven leading genres: their share in fingerprints and in whole collections.",
        Paper("figure 9", finding(scope, "fingerprint_genres")),
        "fingerprint_genres, genre_shares",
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
            "By the number of users",
            charts.lines(drawn, counts("Users", is_log=True), y),
            "It is easier to stand out among fewer people. Each point is the mean over random "
            "subsamples of that many users, and the last is everyone.",
            Paper("table 2"),
            "subsamples",
        ),
        Card(
            "Fingerprints among fewer users",
            Table(["Users", "Subsamples", "Greedy", "Random"], sizes),
            f"The mean number of {tables.noun(scope)}s in a fingerprint, ± its standard deviation.",
            Paper("table 2", f"Greedy and random: {'; '.join(means)}." if means else ""),
            "subsamples",
        ),
    ]


def _overlap(tables: Tables, scope: str) -> str:
    """Whether the largest collections cover the same users as those a step smaller."""
    largest = "ORDER BY min_items DESC, other_min_items DESC"
    for row in tables.of(scope, f"FROM power_user_overlap WHERE covered >= {FEWEST} {largest}"):
        return (
            f" Of those covered by one of {whole(row['min_items'])} or more, "
            f"{percent(row['share'])} are also covered by one of "
            f"{span(row['other_min_items'], row['other_max_items'])}."
        )
    return ""


def _power_users(tables: Tables, scope: str) -> list[Card]:
    coverage = tables.of(scope, COVERAGE)
    noun, first = tables.noun(scope), coverage[0]
    sampled = f" From a sample of {whole(first['tested'])} users." if first["is_sampled"] else ""
    reach = tables.of(scope, "FROM power_user_reach ORDER BY min_items")
    if not any(row["p95"] for row in reach):
        few = f"For {counted(first['covered'], 'user')}, someone else holds all of their {noun}s."
        return [
            Card(
                "Large collections hide almost nobody",
                None,
                few + sampled,
                source="power_user_coverage, power_user_reach",
            )
        ]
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
            f"A power user has a large collection. They cover someone if they hold all of that "
            f"person's {noun}s, who is then not identifiable. Boxes "
            f"span the quartiles, and whiskers 5% to 95%.{sampled}",
            Paper("figure 4", finding(scope, "reach")),
            "power_user_reach, power_user_coverage",
        ),
        Card(
            "How many all power users cover",
            charts.lines(drawn, x, shares("Users covered")),
            "The share of users covered by at least one collection of this size or more."
            f"{_overlap(tables, scope)}{sampled}",
            Paper("figure 5", finding(scope, "power_overlap")),
            "power_user_coverage, power_user_overlap",
        ),
    ]
