"""The scopes side by side: sections 4.3.2, 4.3.3 and 5.3 of Matrosova et al."""

from tastedb.present.html import charts
from tastedb.present.html.blocks import Bar, Card, Name, Paper, Section, Table
from tastedb.present.html.charts import Axis, Series, shares
from tastedb.present.html.crowd import papers
from tastedb.present.html.crowd.tables import FEWEST, SUMMARY, Tables
from tastedb.present.numbers import decimal, percent, whole


def section(tables: Tables) -> Section | None:
    if len(tables.scopes) < 2:
        return None
    cards = [_summary(tables), _windows(tables), _overlap(tables), _accuracy(tables)]
    intro = "This section sets the scopes side by side, whichever one is chosen above."
    return Section("All scopes", intro, [card for card in cards if card])


def _summary(tables: Tables) -> Card | None:
    rows = [
        [Name(tables.title(scope).capitalize()), whole(row["users"]), Bar(share, percent(share))]
        for scope, [row] in tables.by_scope(SUMMARY).items()
        for share in [row["identifiable_share"]]
    ]
    table = Table(["Scope", "Users", "Identifiable"], rows)
    caption = "Each scope counts all of its own users."
    return Card("Identifiable users", table, caption, source="summary_scopes") if rows else None


def _windows(tables: Tables) -> Card | None:
    title = "By a day, week, month or year of streams"
    found = tables.by_scope(f"FROM identifiability_by_window WHERE users >= {FEWEST}")
    if not (windows := [scope for scope in found if tables.known[scope].is_window]):
        return None
    names = {scope: tables.title(scope).split()[-1].capitalize() for scope in windows}
    names = {"liked_artists": "Liked"} | names | {"streamed_artists": "Ever"}
    order = [scope for scope in names if scope in found]
    drawn = [
        Series("Here", order, [found[scope][0]["share"] for scope in order]),
        Series("Paper", order, list(map(papers.WINDOWS.get, order)), is_reference=True),
    ]
    return Card(
        title,
        charts.bars(
            drawn, Axis("Artists", names.__getitem__), shares("Identifiable", is_whole=True)
        ),
        f"This counts only the {whole(found[windows[0]][0]['users'])} users who listened in every "
        "window, so its shares differ from those of all users.",
        Paper("figure 6", "95% by a month of streams, and 97% by a year."),
        "identifiability_by_window",
    )


def _overlap(tables: Tables) -> Card | None:
    title = "Do likes and streams give the same fingerprint?"
    rows = tables.rows(f"FROM fingerprint_overlap WHERE users >= {FEWEST}")
    rows = [row for scope in tables.scopes for row in rows if row["streamed_scope"] == scope]
    if not rows:
        return None
    cells = [
        [
            Name(tables.title(row["streamed_scope"]).capitalize()),
            whole(row["users"]),
            percent(row["mean_overlap"]),
        ]
        for row in rows
    ]
    return Card(
        title,
        Table(["Likes against", "Users", "Overlap"], cells),
        "For the users who are identifiable by both: the items in both greedy fingerprints, "
        "divided by those in either. A low overlap does not mean that likes and streams cannot be "
        "linked. The privacy audit tests that.",
        Paper("section 4.3.3", "About 1%, for a year of streamed artists."),
        "fingerprint_overlap",
    )


def _accuracy(tables: Tables) -> Card | None:
    found = tables.by_scope(
        f"FROM representative_by_scope WHERE method = 'kmedoids' AND users >= {FEWEST}"
    )
    rows = [
        [
            Name(tables.title(scope).capitalize()),
            whole(row["users"]),
            percent(row["mean_item_accuracy"]),
            decimal(row["mean_k"], 1),
            percent(accuracy),
            decimal(k, 1),
        ]
        for scope, [row] in found.items()
        for accuracy, k in [papers.ACCURACY_BY_SCOPE.get(scope, (None, None))]
    ]
    card = Card(
        "Accuracy of k-medoids",
        Table(["Scope", "Users", "Accuracy", "Items", "Paper's accuracy", "Paper's items"], rows),
        "The mean accuracy, and the mean number of items in a fingerprint. Time windows count only "
        "the users who listened in every window.",
        Paper("table 4", papers.OTHER_EMBEDDINGS),
        "representative_by_scope",
    )
    return card if rows else None
