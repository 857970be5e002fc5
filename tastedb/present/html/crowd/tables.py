"""The warehouse's tables as the crowd's page may see them: never by user, nor for a tiny crowd."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from duckdb import DuckDBPyConnection

from tastedb.present.html import advice
from tastedb.present.html.blocks import Card
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, grouped, records
from tastedb.warehouse.scopes import scopes_of

FEWEST = 5
"""Nothing is named or described that fewer users share, as it would tell of those few."""

SUMMARY = "FROM summary_scopes"
SIZES = "SELECT scope, sum(users) AS users, sum(users * items) AS likes FROM likes_distribution"


class Tables:
    def __init__(self, db: DuckDBPyConnection, scopes: Sequence[str]) -> None:
        self.db, self.known = db, scopes_of(db)
        self._fetched: dict[str, defaultdict[str, list[Record]]] = {}
        self.sizes = {row["scope"]: row for row in records(db, f"{SIZES} GROUP BY scope")}
        self.scopes = [
            scope
            for scope in self.known
            if scope in (scopes or self.known)
            and self.sizes.get(scope, {}).get("users", 0) >= FEWEST
        ]
        self.built = set(db.sql("SELECT family, scope FROM tastedb_core.ledger_builds").fetchall())
        self.listeners = scripts.scalar(db, "SELECT count(*) FROM profiles")

    def noun(self, scope: str) -> str:
        return self.known[scope].noun

    def title(self, scope: str) -> str:
        return self.known[scope].title

    def rows(self, sql: str) -> list[Record]:
        return records(self.db, sql)

    def of(self, scope: str, sql: str) -> list[Record]:
        """One scope's rows of a query, which is run once for all scopes."""
        if sql not in self._fetched:
            self._fetched[sql] = grouped(self.rows(sql), "scope")
        return self._fetched[sql][scope]

    def by_scope(self, sql: str) -> dict[str, list[Record]]:
        return {scope: rows for scope in self.scopes if (rows := self.of(scope, sql))}

    def per_scope(self, cards: Callable[[Tables, str], list[Card]]) -> list[Card]:
        """Each scope's cards, of which the page shows those of the scope that is chosen."""
        unbuilt = [Card("Not built yet", None, advice.NOT_BUILT)]
        return [
            replace(card, scope=scope)
            for scope in self.scopes
            for card in cards(self, scope) or unbuilt
        ]

    def common_genres(self, scope: str, limit: int) -> list[Record]:
        return self.rows(
            f"FROM genre_shares WHERE scope = {literal(scope)} AND max_fans >= {FEWEST}"
            f" ORDER BY likes DESC, genre LIMIT {limit}"
        )


def one(rows: Sequence[Record], **wanted: object) -> Record:
    """The first row with these values. Without one, every column reads as None."""
    matches = (row for row in rows if wanted.items() <= row.items())
    return next(matches, defaultdict(lambda: None))
