"""Tells a reader when the results that they read are behind the loaded facts."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress

import duckdb

from tastedb.pipeline.graph import ALWAYS, FAMILIES, ON_REQUEST, graph
from tastedb.pipeline.ledger_tables import LEDGER
from tastedb.pipeline.step import Step
from tastedb.warehouse.records import records

log = logging.getLogger("tastedb")


def _behind(db: duckdb.DuckDBPyConnection) -> list[str]:
    return [row["family"] for row in records(db, "FROM freshness WHERE is_behind ORDER BY family")]


def staleness(db: duckdb.DuckDBPyConnection, families: Sequence[str]) -> str:
    stale = [family for family in _behind(db) if family in families]
    return f"Behind the loaded facts: {', '.join(stale)}." if stale else ""


def warn_if_stale(db: duckdb.DuckDBPyConnection, sql: str) -> None:
    """Say so if `sql` names a table that may still show rows which were undone."""
    with suppress(duckdb.Error):  # `freshness` itself may have been dropped
        if not (behind := set(_behind(db))):
            return
        words = set(re.findall(r"\w+", sql.lower()))
        named = {
            ALWAYS if model.family == "scopes" else model.family
            for model in graph().public_models
            if model.name.removeprefix("main.") in words and _shows_results(model)
        }
        if stale := sorted(behind & (named | words - set(FAMILIES))):
            only = "".join(f" --only {family}" for family in stale if family in ON_REQUEST)
            log.warning(
                "Behind the loaded facts: %s. Run `tastedb refresh%s`.", ", ".join(stale), only
            )


def _shows_results(model: Step) -> bool:
    return any(step is not LEDGER and not step.is_view for step in graph().with_ancestors([model]))
