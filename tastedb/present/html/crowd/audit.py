"""What `tastedb audit` measures."""

from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Card, Name, Section, Table
from tastedb.present.html.charts import Axis, Series, counts, series, shares
from tastedb.present.html.crowd.tables import FEWEST, Tables
from tastedb.present.numbers import decimal, percent, whole
from tastedb.warehouse.records import artist_of


def section(tables: Tables) -> Section:
    title = "Privacy audit"
    if not tables.scopes:
        return Section(title, advice.NO_CROWD)
    intro = (
        "What someone could do with this data and a little knowledge of a person. It measures "
        "risk, and is no finding that the data is anonymous in law."
    )
    return Section(title, intro, [*tables.per_scope(_cards), _linkage(tables)])


def _cards(tables: Tables, scope: str) -> list[Card]:
    if not (risks := tables.of(scope, "FROM audit_risk ORDER BY known")):
        return []
    noun = tables.noun(scope)
    known, singled_out = Axis(f"{noun.capitalize()}s known"), shares("Singled out", is_whole=True)
    drawn = [
        series("The most telling", risks, "known", "worst_share"),
        series("At random", risks, "known", "random_share"),
    ]
    by_size = tables.of(scope, "FROM audit_risk_by_size ORDER BY min_items, known")
    cells = {(row["known"], row["band"]): row["random_share"] for row in by_size}
    crowds = series(
        "Users", tables.of(scope, "FROM audit_crowds ORDER BY min_crowd"), "band", "share"
    )
    return [
        Card(
            f"Knowing a few {noun}s",
            charts.bars(drawn, known, singled_out),
            f"The share of all users whom so many of their {noun}s single out.",
            source="audit_risk",
        ),
        Card(
            "Who is most exposed",
            charts.heatmap(cells, known, Axis(f"{noun.capitalize()}s held"), percent),
            f"The share singled out by {noun}s known at random, by the size of their collection.",
            source="audit_risk_by_size",
        ),
        Card(
            "How large a crowd hides them",
            charts.bars([crowds], Axis("People who fit"), shares("Users")),
            f"When all of someone's {noun}s are known. At 1, they are singled out.",
            source="audit_crowds",
        ),
        _extrapolation(tables, scope),
        _items(tables, scope),
        _provenance(tables, scope),
    ]


def _extrapolation(tables: Tables, scope: str) -> Card:
    title = "In a larger population"
    if not (larger := tables.of(scope, "FROM audit_extrapolation ORDER BY population")):
        return Card(title, None, "An extrapolation needs at least 20 users.")
    measured = tables.of(scope, "FROM audit_subsamples ORDER BY users")
    last = measured[-1]
    drawn = [
        series("Measured", measured, "users", "identifiable_share"),
        Series(
            "Extrapolated",
            [last["users"], *(row["population"] for row in larger)],
            [last["identifiable_share"], *(row["extrapolated_share"] for row in larger)],
            is_reference=True,
        ),
    ]
    caption = "The dotted line is an extrapolation from subsamples, not a measurement."
    if (error := larger[0]["error_from_a_tenth"]) is not None:
        caption += (
            f" From a tenth of these users, it is off by {decimal(100 * abs(error), 1)} points."
        )
    plot = charts.lines(drawn, counts("Users", is_log=True), shares("Identifiable", is_whole=True))
    return Card(title, plot, caption, source="audit_extrapolation")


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
        "leaves the rest undecided.",
        source="audit_linkage",
    )
