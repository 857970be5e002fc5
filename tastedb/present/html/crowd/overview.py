"""The crowd's page: three answers in plain words, then the evidence."""

from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyConnection

from tastedb.domain.words import counted, listing
from tastedb.present.html import advice
from tastedb.present.html.blocks import Answer, Page
from tastedb.present.html.crowd import (
    audit,
    collections,
    favourites,
    listening,
    representative,
    unique,
)
from tastedb.present.html.crowd.papers import CITATIONS, finding
from tastedb.present.html.crowd.tables import Tables, one
from tastedb.present.numbers import decimal, percent, whole
from tastedb.warehouse import scripts

SECTIONS = (unique, representative, collections, listening, favourites, audit)
SUMMARY = "FROM summary_scopes"
DISCRETION = (
    "This page holds no user's id and nobody's fingerprint. It names an item or a genre only if "
    "at least five people share it."
)


def page(db: DuckDBPyConnection, scopes: Sequence[str]) -> Page:
    tables = Tables(db, scopes)
    [totals] = tables.rows(scripts.text("present/totals"))
    held = listing(
        [counted(n, noun) for noun in ("user", "like", "listen") if (n := totals[f"{noun}s"])]
    )
    return Page(
        "What taste gives away",
        f"{held or 'No data'}. " + ("" if tables.scopes else advice.NO_CROWD),
        [part.section(tables) for part in SECTIONS],
        list(_answers(tables, tables.main_scopes[0])) if tables.scopes else [],
        scopes={scope: tables.title(scope).capitalize() for scope in tables.scopes},
        footnotes=[DISCRETION, *CITATIONS],
    )


def _answers(tables: Tables, scope: str) -> Iterator[Answer]:
    found = {name: row for name, [row] in tables.by_scope(SUMMARY).items()}
    if scope not in found:
        return
    users, identifiable = found[scope]["users"], found[scope]["identifiable"]
    others = [
        f"{percent(found[other]['identifiable_share'])} by {tables.title(other)}"
        for other in tables.main_scopes[1:]
        if other in found
    ]
    yield Answer(
        "How many are identifiable?",
        percent(identifiable / users),
        f"{whole(identifiable)} of {whole(users)} users can be singled out by their "
        f"{tables.title(scope)}." + (f" It is {listing(others)}." if others else ""),
        finding(scope, "identifiable"),
    )
    if identifiable:
        yield _how_few(tables, scope)
        yield _are_they_representative(tables, scope)


def _how_few(tables: Tables, scope: str) -> Answer:
    rows, noun = tables.of(scope, unique.SIZES), tables.noun(scope)

    def mean(method: str) -> str:
        return decimal(sum(r["size"] * r["share"] for r in rows if r["method"] == method), 1)

    alone = one(rows, method="minimum", size=1)["share"] or 0
    return Answer(
        "By how few items?",
        f"{mean('minimum')} {noun}s",
        f"That many are enough on average, and for {percent(alone)} of these users one is. The "
        f"greedy method takes {mean('greedy')}, and picking at random {mean('random')}.",
        finding(scope, "sizes"),
    )


def _are_they_representative(tables: Tables, scope: str) -> Answer:
    question, rows = "Are those items representative?", tables.of(scope, representative.COMPARISONS)

    def accuracy(population: str, method: str) -> float | None:
        return one(rows, population=population, method=method)["mean_item_accuracy"]

    telling, typical = accuracy("identifiable", "unique"), accuracy("identifiable", "kmedoids")
    if telling is None or not typical:
        return Answer(question, "Not known", "", advice=advice.NO_EMBEDDINGS)
    words = (
        f"The {tables.noun(scope)}s that sum someone up predict the rest of their taste with "
        f"{percent(typical)} accuracy. Those that single them out reach {percent(telling)}."
    )
    if (fair := accuracy("embedded_unique", "unique")) not in (None, telling):
        words += (
            " Where none of them is too rare to predict with, it is "
            f"{percent(accuracy('embedded_unique', 'kmedoids'))} against {percent(fair)}."
        )
    verdict = "No" if telling < typical / 2 else "Partly" if telling < 0.9 * typical else "Yes"
    return Answer(question, verdict, words, finding(scope, "representative"))
