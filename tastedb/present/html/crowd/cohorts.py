"""Groups of users who share the value of an attribute, side by side."""

from tastedb.domain.words import counted
from tastedb.present.html import advice
from tastedb.present.html.blocks import Bar, Card, Name, Section, Table
from tastedb.present.html.crowd.tables import FEWEST, Tables
from tastedb.present.numbers import decimal, percent, whole
from tastedb.warehouse.records import Record, grouped

COHORTS = f"FROM cohorts WHERE users >= {FEWEST} ORDER BY attribute, users DESC, value"
SHOWN, LISTED = 10, 50
MEANS = {
    "mean_items": ("Items held", 1),
    "mean_minimum_size": ("Smallest fingerprint", 1),
    "mean_mainstreaminess": ("Mainstreaminess", 2),
    "mean_breadth": ("Breadth", 2),
}


def section(tables: Tables) -> Section:
    title = "Cohorts"
    if not tables.scopes:
        return Section(title, advice.NO_CROWD)
    if not tables.rows("FROM user_attributes LIMIT 1"):
        return Section(title, advice.NO_ATTRIBUTES)
    intro = (
        "A cohort is the users who share a value of an attribute. They are easier to single out "
        "within it, as someone who knows that value could. Mainstreaminess is how popular their "
        "items are, and breadth how unlike each other. Cohorts of under five users are left out."
    )
    return Section(title, intro, tables.per_scope(_cards))


def _cards(tables: Tables, scope: str) -> list[Card]:
    found = grouped(map(dict, tables.of(scope, COHORTS)), "attribute")
    small = Card("Cohorts", None, "No cohort has five users in this scope.")
    return [_card(attribute, cohorts) for attribute, cohorts in found.items()] or [small]


def _card(attribute: str, cohorts: list[Record]) -> Card:
    means = {c: shown for c, shown in MEANS.items() if any(row[c] is not None for row in cohorts)}
    columns = [attribute, "Users", "Identifiable", "Within the cohort"]
    columns += [name for name, _ in means.values()]
    rows = [
        [
            Name(row["value"]),
            whole(row["users"]),
            Bar(row["identifiable_share"], percent(row["identifiable_share"])),
            percent(row["identifiable_within_share"]),
            *(decimal(row[column], places) for column, (_, places) in means.items()),
        ]
        for row in cohorts[:LISTED]
    ]
    cut = f"The {SHOWN} largest of {counted(len(cohorts), 'cohort')}. " if rows[SHOWN:] else ""
    return Card(
        f"By {attribute}",
        Table(columns, rows[:SHOWN]),
        f"{cut}Sizes and taste measures are means over the cohort's users.",
        source="cohorts",
        is_wide=True,
        rest=Table(columns, rows[SHOWN:]) if rows[SHOWN:] else None,
    )
