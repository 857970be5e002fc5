"""Questions about the warehouse, one user, or a set of items."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tastedb.api.base import Base
from tastedb.domain import settings
from tastedb.domain.errors import UsageError
from tastedb.domain.names import fold
from tastedb.present.status import status
from tastedb.present.user_summary import user_summary
from tastedb.unique import lookups
from tastedb.warehouse.records import Record, records
from tastedb.warehouse.scopes import named_scope, scopes_of

if TYPE_CHECKING:
    import ibis

Items = str | int | Iterable[str | int]


class Reading(Base):
    def status(self) -> Record:
        """What the warehouse holds, and whether its results are up to date."""
        with self._reading() as db, self.store.read() as stored:
            # Results may come from an upgraded copy, but the format is that of the file itself.
            [file] = records(stored, "SELECT format_version FROM tastedb_raw.meta")
            return {"path": str(self.path), "bytes": self.path.stat().st_size} | status(db) | file

    def show(self, user: str | int, brief: bool = False) -> Record:
        """All that has been worked out about one user, ready for JSON.

        With `brief`, the profile has only the top supports and sequences, which is much quicker.
        """
        with self._reading() as db:
            return user_summary(db, user, brief)

    def holders(self, items: Items, scope: str = "liked_artists") -> ibis.Table:
        """The `user_id` of everyone who holds all of `items`, each an `item_id` or a name.

        Names are matched as a load matches them, whatever their case or kind of apostrophe.

        >>> warehouse.holders(["Madonna", "kylie minogue"]).count().execute()  # doctest: +SKIP
        """
        with self._reading(warn_if_behind="unique", keep_open=True) as db:
            return lookups.holders(db, _texts(items), named_scope(scopes_of(db), scope).name)

    def matrix(self, scope: str = "liked_artists") -> lookups.LabelledMatrix:
        """A scope as a SciPy matrix of users by items, with the ids of its rows and columns.

        >>> matrix, user_ids, item_ids = warehouse.matrix("liked_artists")  # doctest: +SKIP
        """
        with self._reading(warn_if_behind="unique") as db:
            return lookups.labelled_matrix(db, named_scope(scopes_of(db), scope).name)

    def fingerprint(self, items: Items, scope: str = "liked_artists") -> Record:
        """The fingerprints that `items` would have as one more user's. Nothing is stored.

        `unknown` lists those that no user holds, any one of which singles the collection out.

        >>> warehouse.fingerprint(["Madonna", "Slayer", "Enya"])["crowd"]  # doctest: +SKIP
        """
        import numpy as np

        from tastedb.representative.new_user import representative_fingerprints
        from tastedb.unique.new_user import unique_fingerprints

        texts = _texts(items)
        if not texts or not all(texts):
            raise UsageError("Give at least one item, and none that is blank.")
        with self._reading(warn_if_behind="representative") as db:
            found = lookups.find_items(db, texts, named_scope(scopes_of(db), scope).name)
            if not found:
                raise UsageError(f"None of these items is in {scope}, as of the last refresh.")
            known = {item.pop("item_key"): item for item in found.values()}
            unknown = {f"name:{fold(text)}": text for text in texts if text not in found}
            own = [
                {"item_id": id, "item_name": text, "artist": None} for id, text in unknown.items()
            ]
            seed = np.array([settings.read(db)["seed"]], np.uint64)
            return unique_fingerprints(db, scope, known, own, seed) | {
                "representative": representative_fingerprints(db, scope, known, seed),
                "unknown": list(unknown.values()),
            }


def _texts(items: Items) -> list[str]:
    return [str(item).strip() for item in ([items] if isinstance(items, str | int) else items)]
