"""Questions about the warehouse, one user, or a set of items."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tastedb.api.base import Base
from tastedb.present.status import status
from tastedb.present.user_summary import user_summary
from tastedb.warehouse.records import Record
from tastedb.warehouse.scopes import named_scope, scopes_of

if TYPE_CHECKING:
    import ibis


class Reading(Base):
    def status(self) -> Record:
        """What the warehouse holds, and whether its results are up to date."""
        with self._reading() as db:
            return {"path": str(self.path), "bytes": self.path.stat().st_size} | status(db)

    def show(self, user: str | int) -> Record:
        """All that has been worked out about one user, ready for JSON."""
        with self._reading() as db:
            return user_summary(db, user)

    def holders(
        self, items: str | int | Iterable[str | int], scope: str = "liked_artists"
    ) -> ibis.Table:
        """The `user_id` of everyone who holds all of `items`, each an `item_id` or an exact name.

        >>> warehouse.holders(["Madonna", "Kylie Minogue"]).count().execute()  # doctest: +SKIP
        """
        from tastedb.unique.holders import holders

        with self._reading() as db:
            named_scope(scopes_of(db), scope)
        items = [items] if isinstance(items, str | int) else items
        return holders(self.backend, [str(item) for item in items], scope)
