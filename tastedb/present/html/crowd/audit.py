"""What `tastedb audit` measures."""

from tastedb.domain.words import listing
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Answer, Card, Name, Section, Table
from tastedb.present.html.charts import Axis, series, shares
from tastedb.present.html.crowd.tables import FEWEST, Tables
from tastedb.present.numbers import Figure, percent, whole
from tastedb.present.privacy_wording import BEST_GUESS
from tastedb.warehouse.records import Record, artist_of, grouped

EXPOSURE = "FROM audit_exposure ORDER BY known NULLS LAST"


def answer(tables: Tables, scope: str) -> Answer | None:
    if not (rows := tables.of(scope, EXPOSURE)):
        return None
    noun, whole_set = tables.noun(scope), rows[-1]
    alike = f"with the same {_attributes(whole_set)} " if whole_set["attributes"] else ""
    words = (
        f"For {whole(whole_set['at_worst'])} of {whole(whole_set['users'])} users, nobody else "
        f"{alike}has exactly their {tables.title(scope)}. Three {noun}s picked at random expose "
        f"{percent(rows[2]['random_share'])}."
    )
    return Answer("How many are exposed?", percent(whole_set["worst_share"]), words)


def _attributes(exposure: Record) -> str:
    return listing(exposure["attributes"].split(", "))


def section(tables: Tables) -> Section:
    title = "Privacy audit"
    if not tables.scopes:
        return Section(title, advice.NO_CROWD)
    intro = f"{BEST_GUESS} This measures risk, and is no finding that the data is anonymous in law."
    return Section(title, intro, [*tables.per_scope(_cards), _linkage(tables)])


def _cards(tables: Tables, scope: str) -> list[Card]:
    if not (risks := tables.of(scope, EXPOSURE)[:-1]):
        return []
    noun, attributes = tables.noun(scope), _attributes(risks[0])
    known = Axis(f"{noun.capitalize()}s known")
    drawn = [
        series("The most telling", risks, "known", "worst_share"),
        series("At random", risks, "known", "random_share"),
    ]
    by_size = tables.of(scope, "FROM audit_exposure_by_size ORDER BY min_items, known")
    cells = {(row["known"], row["band"]): row["random_share"] for row in by_size}
    crowds = series(
        "Users", tables.of(scope, "FROM audit_crowds ORDER BY min_crowd"), "band", "share"
    )
    return [
        Card(
            f"Knowing a few {noun}s",
            charts.bars(drawn, known, shares("Exposed", is_whole=True)),
            f"The share of all users whom so many of their {noun}s expose."
            + (f" Whoever tries also knows their {attributes}." if attributes else ""),
            source="audit_exposure",
        ),
        Card(
            "Who is most exposed",
            charts.heatmap(cells, known, Axis(f"{noun.capitalize()}s held"), percent),
            f"The share exposed by {noun}s known at random, by the size of their collection.",
            source="audit_exposure_by_size",
        ),
        Card(
            "How large a crowd hides them",
            charts.bars([crowds], Axis("People who fit"), shares("Users")),
            f"How many people hold all of a user's {noun}s. Larger collections count here, though "
            "they are seldom the best guess.",
            source="audit_crowds",
        ),
        _extrapolation(tables, scope),
        _items(tables, scope),
        _provenance(tables, scope),
    ]


def _extrapolation(tables: Tables, scope: str) -> Card:
    title, noun = "In a larger population", tables.noun(scope)
    found = tables.of(scope, "FROM audit_exposure_extrapolation ORDER BY known, population")
    if not found:
        return Card(title, None, "An extrapolation needs at least 20 users.")
    by_known = grouped(map(dict, found), "known")
    columns = [f"{whole(row['population'])} users" for row in by_known[None][:2]]
    rows = [
        [
            f"{known} at random" if known else "All",
            percent(ranges[0]["measured_share"]),
            *(Figure(f"{percent(r['low'])} to {percent(r['high'])}") for r in ranges[:2]),
        ]
        for known, ranges in by_known.items()
    ]
    return Card(
        title,
        Table([f"{noun.capitalize()}s known", "Now", *columns], rows),
        "The share of users who would be exposed among more people like these. The ranges are "
        "estimated from subsamples, not measured.",
        source="audit_exposure_extrapolation",
    )


def _items(tables: Tables, scope: str) -> Card:
    noun = tables.noun(scope)
    title = f"The {noun}s that give most people away"
    found = tables.of(scope, f"FROM audit_items WHERE singled_out >= {FEWEST} ORDER BY rank")
    if not found:
        return Card(
            title,
            None,
            f"No {noun} is in five people's smallest fingerprints. Rarer ones are not named, "
            "as that would give those people away.",
        )
    rows = [
        [Name(r["item_name"], artist_of(r)), whole(r["singled_out"]), whole(r["fans"])]
        for r in found[:8]
    ]
    return Card(
        title,
        Table([noun.capitalize(), "Fingerprints", "Fans"], rows),
        f"Each is in so many smallest fingerprints, always together with other {noun}s.",
        source="audit_items",
    )


def _provenance(tables: Tables, scope: str) -> Card:
    [audited] = tables.of(scope, "FROM audit_scopes")
    rows: list[list[object]] = [
        ["Data", tables.title(scope)],
        ["Hash of the data", Name(audited["data_hash"], None)],
    ]
    rows += [[key, str(audited[key])] for key in ("seed", "min_play_seconds", "timezone")]
    rows += [["as_of", audited["as_of"] or "the latest listen"]]
    return Card(
        "To repeat this audit",
        Table(["Setting", "Value"], rows),
        "`tastedb audit` gives the same figures for the same data and settings.",
        source="audit_scopes",
    )


def _linkage(tables: Tables) -> Card:
    title = "Can one record be linked to another?"
    if not (
        found := tables.rows(f"FROM audit_linkage WHERE tried >= {FEWEST} ORDER BY test, level")
    ):
        return Card(
            title,
            None,
            "This needs likes and listens of the same users, or listens in two months running.",
        )
    rows = [
        [
            Name(row["test"].capitalize(), f"by {row['level']}s, {whole(row['tried'])} tried"),
            percent(row["right_share"]),
            percent(row["wrong_matches"] / row["tried"]),
            percent(row["chance"]),
            f"{percent(row['right_low'])} to {percent(row['right_high'])}"
            if row["tried"] < row["profiles"]
            else "all tried",
        ]
        for row in found
    ]
    return Card(
        title,
        Table(["Test", "Right", "Wrong", "Chance", "95% interval"], rows),
        "A matcher is given one record and picks its owner among everyone in the other data. It "
        "leaves the rest undecided. These tests are the same whichever scope is chosen.",
        source="audit_linkage",
    )
