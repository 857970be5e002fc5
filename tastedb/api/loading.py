"""Adding facts, taking them back, and repairing what they mean."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tastedb.api.base import Base
from tastedb.domain.errors import UsageError
from tastedb.ingest import removal, repairs

if TYPE_CHECKING:
    from tastedb.ingest.readers.batch import Kind
    from tastedb.ingest.receipt import Receipt


class Loading(Base):
    def load(
        self,
        *sources: object,
        kind: Kind | None = None,
        map: Mapping[str, str | int] | None = None,
        user: str | int | None = None,
        timezone: str | None = None,
        replace: bool = False,
        dry_run: bool = False,
        attributes: str | Iterable[str] | None = None,
        **reading: Any,
    ) -> Receipt:
        """Add the rows of files, archives, folders, data frames, Arrow tables or ibis tables.

        The call is one load: all of it is stored, or none. With `replace`, its likes are the full
        list for its users. `attributes` names columns about the users that are to be stored.
        `reading` takes `date_order`, `encoding`, `separator`, `sheet` and `header`.
        """
        from tastedb.ingest.load import load
        from tastedb.ingest.sources import options_of

        if not sources:
            raise UsageError("There is nothing to load.")
        options = options_of(map, user, attributes, kind=kind, timezone=timezone, **reading)
        return load(self.store, sources, options, replace=replace, dry_run=dry_run)

    def loaded(self, load_id: int) -> dict[str, Any]:
        """The row of `loads` with this number."""
        with self._reading() as db:
            loads = db.sql(f"FROM main.loads WHERE load_id = {int(load_id)}")
            if row := loads.fetchone():
                return dict(zip(loads.columns, row, strict=True))
        raise UsageError(f"There is no load {load_id}. `tastedb sql 'FROM loads'` lists them.")

    def undo(self, load_id: int) -> None:
        """Take a load back. What another load also brought stays."""
        self.loaded(load_id)
        with self.store.write() as draft:
            removal.undo(draft.db, int(load_id))
            draft.facts_changed()

    def merge_artist(self, artist: str, into: str) -> None:
        """Count one artist, given by name or id, as another, with their songs and albums."""
        self._repair(repairs.merge, [(artist, into)])

    def merge_artists(self, merges: object) -> None:
        """Many merges in one write, or none if one is refused.

        `merges` is a dict from artist to target, or a file or data frame with the columns `artist`
        and `target`.
        """
        from tastedb.ingest.alias_lists import read_aliases

        if isinstance(merges, Mapping):
            pairs = [(str(artist), str(target)) for artist, target in merges.items()]
        else:
            with self.store.read() as db:
                pairs = read_aliases(db, merges)
        self._repair(repairs.merge, pairs)

    def keep_apart(self, spelling: str) -> None:
        """Make an exact spelling an artist of its own, whatever it folds to or would join."""
        self._repair(repairs.keep_apart, spelling)

    def remove_alias(self, artist: str) -> None:
        """Reverse `merge_artist` or `keep_apart`."""
        self._repair(repairs.remove_alias, artist)

    def exclude(self, level: str, name: str, artist: str | None = None) -> None:
        """Stop counting the likes and plays of an artist, album, song, item or genre."""
        self._repair(repairs.exclude, level, name, artist)

    def include(self, level: str, name: str, artist: str | None = None) -> None:
        """Reverse `exclude`."""
        self._repair(repairs.include, level, name, artist)

    def _repair(self, repair: Callable[..., None], *arguments: object) -> None:
        self.store.read().close()  # or the write would make a warehouse where there is none
        with self.store.write() as draft:
            repair(draft, *arguments)
