"""Snapshots whose results agree with their facts: a stale one could release a forgotten user."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.pipeline.ledger import Ledger
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.step import Step
from tastedb.warehouse.store import Store

TRIES = 3


class ScopesRefresh(Refresh):
    """Only the sets and their numbering, which is all that a release stands on."""

    @property
    def plan(self) -> list[Step]:
        return self.graph.plan(["scopes"])


def up_to_date(store: Store, refresh: Refresh) -> tuple[DuckDBPyConnection, Sequence[str]]:
    """A snapshot, and the scopes that were asked for, or else all that have data."""
    for _ in range(TRIES):  # a load may come between the refresh and the read
        refresh.publish(store)
        db = store.read()
        ledger = Ledger(db, refresh.graph)
        is_current = ledger.is_current(refresh.plan, refresh.scopes)
        if is_current and ledger.scopes:
            return db, list(dict.fromkeys(refresh.scopes)) or ledger.scopes
        db.close()
        if is_current:
            raise TasteError(f"{store.path} has no likes, and no plays that count as listens.")
    raise TasteError(f"{store.path} keeps changing. Try again when the loads have ended.")
