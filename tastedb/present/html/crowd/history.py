"""How the headline figures have moved from one refresh to the next."""

import json
from itertools import pairwise

from tastedb.present import dates
from tastedb.present.html import charts
from tastedb.present.html.blocks import Card, Name, Section, Table
from tastedb.present.html.charts import Axis, counts, shares
from tastedb.present.html.crowd.tables import FEWEST, Tables
from tastedb.present.numbers import percent, whole
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record

CHARTED, LISTED = 120, 8
RUNS = scripts.text("present/history", fewest=FEWEST, most=CHARTED)


def section(tables: Tables) -> Section | None:
    if all(len(runs) < 2 for runs in tables.by_scope(RUNS).values()):
        return None
    intro = "The figures after each refresh that changed them."
    return Section("History", intro, tables.per_scope(_cards))


def _cards(tables: Tables, scope: str) -> list[Card]:
    if len(runs := tables.of(scope, RUNS)) < 2:
        return [Card("History", None, "This scope's figures have not changed yet.")]
    total, times = runs[0]["runs"], {run["number"]: run["refreshed_at"] for run in runs}
    cut = f"The latest {len(runs)} of {whole(total)} refreshes." if total > len(runs) else ""

    def when(number: int) -> str:
        return f"{dates.minute(times[number])} UTC"

    def chart(title: str, column: str, y: Axis) -> Card:
        x = Axis("Refresh", when, "~s")
        plot = charts.lines([charts.series(title, runs, "number", column)], x, y)
        return Card(title, plot, cut, source="history")

    rows = [
        [
            Name(f"Refresh {run['number']}", when(run["number"]), _changes(before, run)),
            whole(run["users"]),
            whole(run["items"]),
            percent(run["identifiable_share"]),
        ]
        for before, run in pairwise([runs[0], *runs])
    ]
    latest = Card(
        "The latest refreshes",
        Table(["Refresh", "Users", "Items", "Identifiable"], rows[::-1][:LISTED]),
        f"{min(total, LISTED)} of {whole(total)}, with the settings that changed before each.",
        source="history",
        is_wide=True,
    )
    return [
        chart("Identifiable users", "identifiable_share", shares("Identifiable", is_whole=True)),
        chart("Users", "users", counts("Users")),
        latest,
    ]


def _changes(before: Record, run: Record) -> str:
    old, new = json.loads(before["settings"]), json.loads(run["settings"])
    changed = {key: value for key, value in new.items() if old.get(key, value) != value}
    return ", ".join(f"{key} = {'auto' if v is None else v}" for key, v in changed.items())
