"""The items that sum one user up, for `tastedb show`."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from tastedb.quoting import literal
from tastedb.scopes import SCOPES
from tastedb.terminal import Count, heading, plain, table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from rich.console import RenderableType

METHODS = ("kmedoids", "coverage", "random", "unique")
SCORES = ("item_accuracy", "recall", "genre_accuracy")


def describe(db: DuckDBPyConnection, user_id: str) -> dict[str, Any]:
    """By scope and method: the scores, and the items from the heaviest down."""

    def own(columns: str, view: str, order: str) -> list[dict[str, Any]]:
        rows = db.sql(
            f"SELECT scope, method, {columns} FROM main.{view}"
            f" WHERE user_id = {literal(user_id)} ORDER BY {order}"
        )
        return [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()]

    scores = own(f"k, {', '.join(SCORES)}", "representative_scores", "scope")
    scores.sort(key=lambda row: (SCOPES.index(row["scope"]), METHODS.index(row["method"])))
    scopes: dict[str, Any] = {}
    for row in scores:
        scope, method = row.pop("scope"), row.pop("method")
        scopes.setdefault(scope, {})[method] = row | {"items": []}
    for row in own("item_id, item_name, weight", "representative_fingerprints", "-weight, item_id"):
        scopes[row.pop("scope")][row.pop("method")]["items"].append(row)
    return scopes


def render(scopes: dict[str, Any]) -> Iterator[RenderableType]:
    for scope, methods in scopes.items():
        yield heading(f"Representative fingerprints: {scope}")
        yield table(
            ("method", "k", "accuracy", "recall", "genres", "items (weight)"),
            [(method, *_cells(fingerprint)) for method, fingerprint in methods.items()],
        )
    if scopes:
        yield plain("Each item predicts as many of its nearest neighbours as its weight.", "dim")


def _cells(fingerprint: dict[str, Any]) -> Iterator[object]:
    yield Count(fingerprint["k"])
    for score in map(fingerprint.get, SCORES):
        yield None if score is None else Decimal(f"{score:.2f}")
    yield ", ".join(
        f"{item['item_name'] or item['item_id']} ({item['weight']:,})"
        for item in fingerprint["items"]
    )
