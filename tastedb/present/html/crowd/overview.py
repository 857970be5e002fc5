"""The crowd's page: a few answers in plain words for the chosen scope, then the evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from duckdb import DuckDBPyConnection

from tastedb.domain.words import counted, listing
from tastedb.present.html import advice
from tastedb.present.html.blocks import Answer, Page
from tastedb.present.html.crowd import (
    across,
    audit,
    cohorts,
    collections,
    favourites,
    history,
    listening,
    representative,
    unique,
)
from tastedb.present.html.crowd.papers import CITATIONS, finding
from tastedb.present.html.crowd.tables import SUMMARY, Tables, one
from tastedb.present.numbers import decimal, percent, whole
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record

SECTIONS = (
    *(unique, representative, collections, cohorts, history, audit),
    *(across, listening, favourites),  # these do not follow the choice of scope
)
SCOPES_EXPLAINED = "A scope says which items stand for a user, such as the artists that they like."
DISCRETION = (
    "This page holds no user's id and nobody's fingerprint. It names an item, a genre or a cohort "
    "only if at least five people share it."
)


def page(db: DuckDBPyConnection, scopes: Sequence[str]) -> Page:
    tables = Tables(db, scopes)
    [totals] = tables.rows(scripts.text("present/totals"))
    held = listing(
        [counted(n, noun) for noun in ("user", "like", "listen") if (n := totals[f"{noun}s"])]
    )
    return Page(
        "What taste gives away",
        f"{held or 'No data'}. {SCOPES_EXPLAINED if tables.scopes else advice.NO_CROWD}",
        [section for part in SECTIONS if (section := part.section(tables))],
        [replace(answer, scope=s) for s in tables.scopes for answer in _answers(tables, s)],
        scopes={scope: tables.title(scope).capitalize() for scope in tables.scopes},
        footnotes=[DISCRETION, *CITATIONS],
    )


def _answers(tables: Tables, scope: str) -> Iterator[Answer]:
    if exposure := audit.answer(tables, scope):
        yield exposure
    for found in tables.of(scope, SUMMARY):
        yield Answer(
            "How many are identifiable?",
            percent(found["identifiable_share"]),
            f"{whole(found['identifiable'])} of {whole(found['users'])} users can be singled out: "
            f"nobody else holds all of their {tables.noun(scope)}s.",
            finding(scope, "identifiable"),
        )
        if found["identifiable"]:
            yield _how_few(tables, scope, found)
            yield representative.answer(tables, scope)


def _how_few(tables: Tables, scope: str, found: Record) -> Answer:
    alone = one(tables.of(scope, unique.SIZES), method="minimum", size=1)["share"] or 0
    smallest, greedy, chance = (
        decimal(found[f"mean_{method}_size"], 1) for method in ("minimum", "greedy", "random")
    )
    return Answer(
        "By how few items?",
        f"{smallest} {tables.noun(scope)}s",
        f"That many single out an identifiable user on average, and for {percent(alone)} of them "
        f"one is enough. The greedy method takes {greedy}, and picking at random {chance}.",
        finding(scope, "sizes"),
    )
