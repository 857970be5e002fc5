"""What sums people up: section 5 of Matrosova et al."""

from tastedb.domain.methods import REPRESENTATIVE_METHODS
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Answer, Bar, Card, Name, Paper, Section, Table
from tastedb.present.html.charts import Axis, Series, shares
from tastedb.present.html.crowd import papers
from tastedb.present.html.crowd.papers import finding
from tastedb.present.html.crowd.tables import FEWEST, Tables, one
from tastedb.present.numbers import Figure, decimal, percent, whole
from tastedb.warehouse.records import Record

COMPARISONS = f"FROM representative_comparisons WHERE users >= {FEWEST}"
METHODS = {method.name: method.title for method in REPRESENTATIVE_METHODS}
CHARTED = {method.name: method.title for method in REPRESENTATIVE_METHODS if method.has_crowds}
HELD_OUT = f"FROM representative_held_out WHERE users >= {FEWEST} ORDER BY recall DESC, method"
LEADING = REPRESENTATIVE_METHODS[0]
BASELINES = {
    "all_items": ("Whole collection", "Uses all of the user's items."),
    "most_popular": ("Most popular", "Takes the user's items with the most fans."),
    "most_played": ("Most played", "Takes the items that the user played most."),
    "no_items": ("No items", "Recommends what is popular to everyone."),
}


def section(tables: Tables) -> Section:
    title = "What sums people up"
    if not tables.scopes:
        return Section(title, advice.NO_CROWD)
    intro = (
        "A representative fingerprint is a few of someone's items that stand for their taste. The "
        "first table is the test that decides between methods. The rest follow the paper, which "
        "scores a fingerprint on the same collection that it was chosen from: its accuracy is the "
        "share of its items' nearest neighbours that the user holds. Nearness comes from "
        "embeddings, which place items by who holds them. "
        "Unlike the paper's, ours have unit length by default."
    )
    return Section(title, intro, tables.per_scope(_cards))


def answer(tables: Tables, scope: str) -> Answer:
    """Whether the items of unique fingerprints predict hidden items better than random picks do."""
    question, noun = "Are those items representative?", tables.noun(scope)
    rows = tables.of(scope, HELD_OUT)
    unique, chance, best = (one(rows, method=m) for m in ("unique", "random", LEADING.name))
    if None in (unique["recall"], chance["recall"], best["recall"]):
        return Answer(question, "Not known", "", advice=_missing(tables, scope))
    figure, judgement = verdict(unique, best)
    words = (
        f"{judgement} Recommending from them finds {percent(unique['recall'], 1)} of a user's "
        f"hidden {noun}s. Random picks find {percent(chance['recall'], 1)}, and the "
        f"{LEADING.title.lower()} method {percent(best['recall'], 1)}."
    )
    if unique["users"] != chance["users"]:
        words += " Only identifiable users count in the first figure."
    return Answer(question, figure, words, finding(scope, "representative"))


def verdict(unique: Record, best: Record) -> tuple[str, str]:
    """From two rows of `representative_held_out`. A gain within its margin counts as none."""
    gain, margin = unique["gain_over_random"], unique["gain_margin"]
    if gain < -margin:
        return "No", "They do worse than random picks."
    if gain > margin:
        is_close = gain >= 0.9 * best["gain_over_random"]
        return "Yes" if is_close else "Partly", "They do better than random picks."
    if best["gain_over_random"] > best["gain_margin"]:
        return "No", "They do no better than random picks."
    return "Not known", "With this data, no choice of items is clearly better than random picks."


def _missing(tables: Tables, scope: str) -> str:
    if ("representative", scope) not in tables.built:
        return advice.not_embedded(tables.known[scope])
    if ("studies", scope) not in tables.built:
        return advice.NOT_BUILT
    return f"Too few users have enough {tables.noun(scope)}s in common with others to test this."


def _cards(tables: Tables, scope: str) -> list[Card]:
    if not tables.of(scope, COMPARISONS):
        return [Card("Representative fingerprints", None, _missing(tables, scope))]
    cards = [_by_size(tables, scope, "item"), _against_unique(tables, scope, "item")]
    if any(row["mean_genre_accuracy"] is not None for row in tables.of(scope, COMPARISONS)):
        cards += [_by_size(tables, scope, "genre"), _against_unique(tables, scope, "genre")]
    else:
        cards += [Card("Accuracy by genre", None, advice.no_common_genres(tables.noun(scope)))]
    held_out = _held_out(tables, scope)
    return [held_out, *cards, _checks(tables, scope), _still_identifiable(tables, scope)]


def _held_out(tables: Tables, scope: str) -> Card:
    title, noun = "Which few items predict the rest best?", tables.noun(scope)
    if not (found := tables.of(scope, HELD_OUT)):
        return Card(title, None, _missing(tables, scope))
    names = {m.name: (m.title, m.description) for m in REPRESENTATIVE_METHODS} | BASELINES
    rows = [
        [
            Name(*names.get(row["method"], (row["method"], None))),
            Bar(row["recall"] / (found[0]["recall"] or 1), percent(row["recall"], 1)),
            Figure(f"± {decimal(100 * row['margin'], 1)}"),
            decimal(row["mean_k"], 1),
            whole(row["users"]),
            percent(row["niche_recall"], 1),
        ]
        for row in found
    ]
    sample = " The users are a sample." if found[0]["sampled_users"] else ""
    return Card(
        title,
        Table(
            ["Method", "Recall", "95% margin", "Items used", "Users", "Niche recall"],
            rows,
        ),
        f"A fifth of each user's {noun}s is hidden. Recall is the share of those that turn up in "
        f"20 recommendations made from the fingerprint alone. Niche recall "
        f"is that of the least mainstream third.{sample}",
        source="representative_held_out",
        is_wide=True,
    )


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
        Paper("table 3", papers.OTHER_EMBEDDINGS if scope == "liked_artists" else ""),
        "representative_by_size",
    )


def _against_unique(tables: Tables, scope: str, level: str) -> Card:
    title = f"K-medoids against unique fingerprints, by {level}"
    rows = tables.of(scope, "FROM unique_vs_representative")
    found = {
        (row["method"], round(10 * row["score_from"])): row["share"]
        for row in rows
        if row["measure"] == f"{level}_accuracy"
    }
    if not found:
        return Card(title, None, "Nobody here has both kinds of fingerprint.")
    drawn = [  # the other methods are empty, so that each keeps its colour
        Series(name, range(10), [found.get((method, tenth), 0) for tenth in range(10)])
        if method in ("kmedoids", "unique")
        else Series(name, [], [])
        for method, name in METHODS.items()
    ]
    return Card(
        title,
        charts.bars(
            drawn,
            Axis("Accuracy in percent (start of the band)", lambda tenth: f"{10 * tenth}"),
            shares("Users"),
        ),
        "How accuracy is spread over the users who have both kinds of fingerprint.",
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
    everyone, embedded = (
        whole(one(compared, method="kmedoids", population=population)["users"] or 0)
        for population in ("everyone", "embedded_unique")
    )
    left_out = whole(one(unseen, method="kmedoids")["users"] or 0)
    return Card(
        "Accuracy for different groups of users",
        Table(["Method", "All", "Unseen", "No rare item"], rows),
        f"All: the {everyone} users with a representative fingerprint, of whom only identifiable "
        f"ones have a unique one. Unseen: {left_out} users who were left out when the neighbours "
        f"were found. No rare item: the {embedded} whose unique items all have neighbours.",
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
        "Does a representative fingerprint single people out?",
        Table(["Method", "Identifiable", "By it alone", "Share"], rows),
        f"Of the {whole(one(found)['users'])} users who have one: those who are identifiable, and "
        "those whom it singles out by itself. Users without one are not counted here.",
        Paper("section 5.3.2", finding(scope, "still_identifiable")),
        "representative_identifiability",
    )
