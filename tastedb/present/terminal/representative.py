"""The items that sum one user up, for `tastedb show`."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from tastedb.domain.scopes import SCOPES
from tastedb.present.terminal.widgets import Count, heading, plain, table
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, credited, grouped, records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from rich.console import RenderableType

METHODS = ("kmedoids", "coverage", "random", "unique")
SCORES = ("item_accuracy", "recall", "genre_accuracy")


def describe(db: DuckDBPyConnection, user_id: str) -> Record:
    """By scope and method: the scores, and the items from the heaviest down."""

    def own(columns: str, view: str, order: str) -> list[Record]:
        return records(
            db,
            f"SELECT scope, method, {columns} FROM main.{view}"
            f" WHERE user_id = {literal(user_id)} ORDER BY {order}",
        )

    scores = own(f"k, {', '.join(SCORES)}", "representative_scores", "scope")
    scores.sort(key=lambda row: (SCOPES.index(row["scope"]), METHODS.index(row["method"])))
    picks = own(
        "item_id, item_name, artist, weight", "representative_fingerprints", "-weight, item_id"
    )
    items = {scope: grouped(rows, "method") for scope, rows in grouped(picks, "scope").items()}
    return {
        scope: {
            method: row | {"items": items[scope][method]}
            for method, (row,) in grouped(rows, "method").items()
        }
        for scope, rows in grouped(scores, "scope").items()
    }


def render(scopes: Record) -> Iterator[RenderableType]:
    for scope, methods in scopes.items():
        yield heading(f"Representative fingerprints: {scope}")
        yield table(
            ("method", "k", "accuracy", "recall", "genres", "items (weight)"),
            [(method, *_cells(fingerprint)) for method, fingerprint in methods.items()],
        )
    if scopes:
        yield plain("Each item predicts as many of its nearest neighbours as its weight.", "dim")


def _cells(fingerprint: Record) -> Iterator[object]:
    yield Count(fingerprint["k"])
    for score in map(fingerprint.get, SCORES):
        yield None if score is None else Decimal(f"{score:.2f}")
    yield ", ".join(f"{credited(item)} ({item['weight']:,})" for item in fingerprint["items"])
