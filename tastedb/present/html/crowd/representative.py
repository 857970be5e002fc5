"""What sums people up: section 5 of Matrosova et al."""

from tastedb.domain.methods import REPRESENTATIVE_METHODS
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Card, Paper, Section, Table
from tastedb.present.html.charts import Axis, Series, shares
from tastedb.present.html.crowd import papers
from tastedb.present.html.crowd.papers import finding
from tastedb.present.html.crowd.tables import FEWEST, Tables, one
from tastedb.present.numbers import decimal, percent, whole

COMPARISONS = f"FROM representative_comparisons WHERE users >= {FEWEST}"
METHODS = {method.name: method.title for method in REPRESENTATIVE_METHODS}
CHARTED = {method.name: method.title for method in REPRESENTATIVE_METHODS if method.has_crowds}


def section(tables: Tables) -> Section:
    title = "What sums people up"
    if not (tabs := tables.tabs(_cards)):
        return Section(title, advice.NO_EMBEDDINGS if tables.scopes else advice.NO_CROWD)
    intro = (
        "A representative fingerprint is a few of someone's items whose nearest neighbours give "
        "back the rest. K-medoids is the paper's method. Coverage picks as many items, for the "
        "most hits. Accuracy is the share of predicted items that the user really holds."
    )
    return Section(title, intro, _by_scope(tables), tabs)


def _cards(tables: Tables, scope: str) -> list[Card]:
    if not tables.of(scope, COMPARISONS):
        return []
    cards = [_by_size(tables, scope, "item"), _against_unique(tables, scope, "item")]
    if any(row["mean_genre_accuracy"] is not None for row in tables.of(scope, COMPARISONS)):
        cards += [_by_size(tables, scope, "genre"), _against_unique(tables, scope, "genre")]
    else:
        cards += [Card("Accuracy by genre", None, advice.NO_GENRES, is_wide=True)]
    return [*cards, _checks(tables, scope), _still_identifiable(tables, scope)]


def _by_size(tables: Tables, scope: str, level: str) -> Card:
    rows = tables.of(scope, "FROM representative_by_size ORDER BY min_items")
    drawn = charts.series_by(CHARTED, rows, "method", "band", f"mean_{level}_accuracy")
    if scope == "liked_artists":
        bands = {row["band"]: papers.ACCURACY_BY_SIZE[level][row["min_items"]] for row in rows}
        drawn.append(Series("Paper's k-medoids", list(bands), list(bands.values()), True))
    meaning = {
        "item": f"The share of the predicted {tables.noun(scope)}s that the user holds.",
        "genre": "How far the predicted mix of genres overlaps with the user's own.",
    }
    return Card(
        f"Accuracy by {level}",
        charts.bars(
            drawn, Axis(f"{tables.noun(scope).capitalize()}s held"), shares("Mean accuracy")
        ),
        meaning[level],
        Paper("table 3"),
        "representative_by_size",
    )


def _against_unique(tables: Tables, scope: str, level: str) -> Card:
    title = f"Representative against unique, by {level}"
    rows = tables.of(scope, "FROM unique_vs_representative")
    found = {
        (row["method"], round(10 * row["score_from"])): row["share"]
        for row in rows
        if row["measure"] == f"{level}_accuracy"
    }
    if not found:
        return Card(title, None, "Nobody here has both kinds of fingerprint.")
    drawn = [
        Series(METHODS[method], range(10), [found.get((method, tenth), 0) for tenth in range(10)])
        for method in ("kmedoids", "unique")
    ]
    return Card(
        title,
        charts.bars(
            drawn, Axis("Accuracy in percent, from", lambda tenth: f"{10 * tenth}"), shares("Users")
        ),
        "How well each kind of fingerprint predicts the rest, for the users who have both.",
        Paper("figure 10", finding(scope, "figure_10")),
        "unique_vs_representative",
    )


def _checks(tables: Tables, scope: str) -> Card:
    compared = tables.of(scope, COMPARISONS)
    unseen = tables.of(scope, f"FROM representative_unseen WHERE users >= {FEWEST}")
    rows = [
        [
            METHODS[method],
            percent(one(compared, method=method, population="everyone")["mean_item_accuracy"]),
            percent(one(unseen, method=method)["mean_item_accuracy"]),
            percent(
                one(compared, method=method, population="embedded_unique")["mean_item_accuracy"]
            ),
        ]
        for method in METHODS
    ]
    sample = one(unseen)["sampled_users"]
    held_out = f"a sample of {sample:,} users" if sample else "the users"
    return Card(
        "Does it hold under fairer tests?",
        Table(["Accuracy by item", "Everyone", "Unseen", "Embedded"], rows),
        f"Unseen is a fifth of {held_out}, scored on embeddings made from the rest. Embedded is "
        "those whose unique items all have neighbours to predict with.",
        source="representative_comparisons, representative_unseen",
    )


def _still_identifiable(tables: Tables, scope: str) -> Card:
    found = tables.of(scope, "FROM representative_identifiability")
    rows = [
        [name, whole(row["identifiable"]), whole(row["still_identifiable"]), percent(row["share"])]
        for method, name in CHARTED.items()
        for row in [one(found, method=method)]
    ]
    return Card(
        "Does a summary still single people out?",
        Table(["Method", "Identifiable", "Still so", "Share"], rows),
        "Users whom their collection singles out, and those whom its summary alone still does.",
        Paper("section 5.3.2", finding(scope, "still_identifiable")),
        "representative_identifiability",
    )


def _by_scope(tables: Tables) -> list[Card]:
    found = tables.by_scope(
        f"FROM representative_by_scope WHERE method = 'kmedoids' AND users >= {FEWEST}"
    )
    rows = [
        [
            tables.title(scope).capitalize(),
            percent(row["mean_item_accuracy"]),
            percent(accuracy),
            decimal(row["mean_k"], 1),
            decimal(k, 1),
        ]
        for scope, [row] in found.items()
        for accuracy, k in [papers.ACCURACY_BY_SCOPE.get(scope, (None, None))]
    ]
    card = Card(
        "By likes and by time window",
        Table(["K-medoids on", "Accuracy", "Paper", "Best k", "Paper"], rows),
        "Mean accuracy by item, and the mean number of items that predicts best.",
        Paper("table 4"),
        "representative_by_scope",
    )
    return [card] if rows else []
