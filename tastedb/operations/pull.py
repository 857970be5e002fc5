"""Loads a source's rows, and keeps only what differs from its earlier pulls."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import BusyError, TasteError, UsageError
from tastedb.domain.words import counted
from tastedb.ingest.load import load
from tastedb.ingest.receipt import Receipt
from tastedb.operations import cursor as cursors
from tastedb.operations.sources import Source, fetched, sources_of
from tastedb.warehouse.scripts import Sql, run, scalar, text
from tastedb.warehouse.store import Draft, Store

# The scripts that list the stored rows for comparison, and the raw tables that each covers.
COMPARED = {
    "operations/stored_likes": ("likes", "unlikes"),
    "operations/stored_plays": ("plays",),
    "operations/stored_details": ("zones", "attributes", "descriptions"),
}
SMALL_BYTES = 2**22


@dataclass
class Pulled:
    source: str
    receipt: Receipt = field(default_factory=Receipt)
    rows_ended: int = 0
    """Those that earlier pulls brought, and that are no longer in the source."""
    cursor: str | None = None
    """Where the next pull starts, before any look-back."""

    @property
    def load_id(self) -> int | None:
        """The number that `undo` takes; None if nothing had changed."""
        return self.receipt.load_id

    def summary(self) -> list[str]:
        """Counts only, as it goes to Prefect's logs."""
        receipt, ended, nos = self.receipt, self.rows_ended, self.receipt.likes_removed
        counts = "{:,} read = {:,} kept + {:,} duplicate + {:,} set aside".format(*receipt.counts)
        outcome = f"Stored as load {self.load_id}" if self.load_id else "Nothing has changed"
        cursor = f"; the cursor is at {self.cursor}" if self.cursor else ""
        return [
            f"{self.source}: {counts}. {outcome}{cursor}.",
            *(f"  {rows:,} set aside: {reason}." for reason, rows in receipt.set_aside.items()),
            *([f"  Ended {counted(ended, 'row')} that it no longer has."] if ended else []),
            *([f"  Ended {counted(nos, 'like')} that it says no to."] if nos else []),
        ]

    def details(self) -> list[str]:
        """How the rows were read, if any was stored. A note may name a user."""
        lines = []
        for batch, _ in self.receipt.files:
            # A `liked` column is also tried as the time, in case it holds dates.
            tried = "time", batch.mapping.get("liked")
            pairs = ["=".join(pair) for pair in batch.mapping.items() if pair != tried]
            lines.append(f"Read as {batch.kind}: {', '.join(pairs)}")
        if unread := self.receipt.unread:
            lines.append(f"Columns not read: {', '.join(map(repr, unread))}")
        return [f"  {line}" for line in (*lines, *self.receipt.notes) if self.load_id]


@dataclass(frozen=True)
class _State:
    """What a pull starts from."""

    source: Source
    load_ids: list[int]
    cursor: str | None

    @classmethod
    def read(cls, db: DuckDBPyConnection, name: str) -> _State:
        if name not in (sources := sources_of(db)):
            raise UsageError(f"There is no source {name!r}.")
        [(load_ids, cursor)] = run(db, "operations/earlier_pulls", source=name)
        return cls(sources[name], load_ids or [], cursor)


class _NeedsAllRowsError(Exception):
    """Plays without a time of day look alike, so one read again passes for a new one."""


def chosen_sources(store: Store, asked: Sequence[str]) -> list[str]:
    with store.read() as db:
        if not (known := list(sources_of(db))):
            raise UsageError("There is no source. `tastedb define source` makes one.")
    for name in asked:
        if name not in known:
            raise UsageError(f"There is no source {name!r}. The sources are: {', '.join(known)}.")
    return list(dict.fromkeys(asked)) or known


def pull(store: Store, name: str) -> Pulled:
    with store.read() as db:
        state = _State.read(db, name)
    if state.source.cursor and state.cursor:
        try:
            return _pull(store, state, cursors.start(state.cursor, state.source.lookback))
        except _NeedsAllRowsError:
            pass
    return _pull(store, state, None)


def _pull(store: Store, state: _State, start: cursors.Position | None) -> Pulled:
    source, pulled = state.source, Pulled(state.source.name, cursor=state.cursor)
    with fetched(store, source, "pulled", start) as arrived:
        if not len(arrived.rows):
            if state.load_ids and not source.cursor:
                raise _nothing_error()
            return pulled
        batches = arrived.batches(source.options) if source.cursor else []
        mapping = {name: column for batch in batches for name, column in batch.mapping.items()}
        if source.cursor:
            pulled.cursor = (
                cursors.greatest(arrived.rows, source.cursor, state.cursor) or state.cursor
            )
            for batch in batches:
                arrived.let_later_rows_win(source.cursor, batch)
        may_cut_days = start is not None and mapping.get("time") != source.cursor

        def finish(draft: Draft, load_id: int) -> None:
            _require_same(draft.db, state, load_id)
            if may_cut_days and run(draft.db, "operations/has_untimed", load_id=load_id)[0][0]:
                raise _NeedsAllRowsError
            kept, pulled.rows_ended = _keep_changes(draft.db, state, load_id)
            record = {"load_id": load_id, "cursor": pulled.cursor, "earlier": len(state.load_ids)}
            run(draft.db, "operations/record_pull", **record)
            if not kept and not pulled.rows_ended and pulled.cursor == state.cursor:
                draft.discard()
            elif state.load_ids and _is_bloated(draft, store):
                draft.must_erase = True

        arrived.db.close()  # a write may need all readers gone, to take in a killed client's log
        pulled.receipt = load(
            store, [arrived.file], source.options, source_name=source.name, finish=finish
        )
    return pulled


def _require_same(db: DuckDBPyConnection, state: _State, load_id: int) -> None:
    now = _State.read(db, state.source.name)
    if (now.source, now.load_ids) != (state.source, [*state.load_ids, load_id]):
        raise BusyError("another command changed it while its rows arrived. Pull it again.")


def _keep_changes(db: DuckDBPyConnection, state: _State, load_id: int) -> tuple[int, int]:
    """Gives the number of the load's rows that stay, and of earlier rows that are gone."""
    is_whole, gone = not state.source.cursor, 0
    if state.load_ids:
        if is_whole and not _rows_of(db, load_id):
            raise _nothing_error()
        pulls = {"source": state.source.name, "first_pull": state.load_ids[0], "load_id": load_id}
        run(db, "operations/titles")
        for script, tables in COMPARED.items():
            rows = Sql(text(script))
            gone += run(db, "operations/pull_changes", rows=rows, is_whole=is_whole, **pulls)[0][0]
            for name in tables:
                table = Sql(f"tastedb_raw.{name}")
                run(db, "operations/apply_changes", table=table, part=name, load_id=load_id)
    return _rows_of(db, load_id), gone


def _rows_of(db: DuckDBPyConnection, load_id: int) -> int:
    tables = [table for tables in COMPARED.values() for table in tables]
    return sum(len(db.sql(f"FROM tastedb_raw.{t} WHERE load_id = {load_id}")) for t in tables)


def _is_bloated(draft: Draft, store: Store) -> bool:
    """Whether the deleted copies have grown the file by much, as only a rewrite shrinks it."""
    draft.db.execute("CHECKPOINT")
    free = scalar(draft.db, "SELECT max(free_blocks * block_size) FROM pragma_database_size()")
    size = store.path.stat().st_size
    return min(free, draft.path.stat().st_size - size) > max(size // 5, SMALL_BYTES)


def _nothing_error() -> TasteError:
    return TasteError(
        "it gave no usable row, although it did before, so nothing was ended. "
        "If it is meant to be empty, undo its loads."
    )
