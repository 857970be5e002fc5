"""One load: from batches in the common columns to the raw layer, with every row accounted for."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from duckdb import DuckDBPyConnection

from tastedb.domain import names, settings
from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.levels import LEVELS
from tastedb.domain.zones import named_zone
from tastedb.facts.close_values import find_close_values
from tastedb.facts.duplicates import find_duplicates
from tastedb.ingest import readers
from tastedb.ingest.readers.batch import Options, PassedOver
from tastedb.ingest.receipt import Receipt
from tastedb.ingest.sources import contents_of, digest_of, former_digests, name_of
from tastedb.ingest.staging import Staging, attributes_of
from tastedb.warehouse.quoting import literal, rows
from tastedb.warehouse.scripts import Sql, run, scalar
from tastedb.warehouse.store import Draft, Store

# Raised when a release reads some file differently, so that loading it again is not skipped.
READER_VERSION = 2
# Unless the `memory` setting says otherwise. Parsed text is read in order, so it spills cheaply.
READING_BYTES = 3_000_000_000
STORING_BYTES = 8_000_000_000
# A load only counts duplicates, so it needs nothing to choose between them.
SONGS = "SELECT *, 0 AS details, 0 AS tie_breaker FROM subjects"
# Only counts are told apart by their spelling, which is slow to hash.
UNCOUNTED_SONGS = f"SELECT * REPLACE (item_key AS row_key) FROM ({SONGS})"
DIGESTS = "SELECT unnest([source_digest, content_digest]) FROM tastedb_raw.loads"
LACKING = {"no user": "user_id", "no artist": "artist", "no title": "song"}


def load(
    store: Store,
    sources: Sequence[object],
    options: Options,
    *,
    replace: bool = False,
    dry_run: bool = False,
    source_name: str | None = None,
    finish: Callable[[Draft, int], None] | None = None,
) -> Receipt:
    """A pull gives its `source_name`, and is then never skipped as a repeat of an earlier load.

    `finish` is called with the load's number once all is stored, and may discard the draft.
    """
    contents = None if source_name else contents_of(sources)
    digest = None if contents is None else digest_of(contents, repr(options), replace)
    if digest and store.exists() and not dry_run:
        with store.read() as db:
            if repeated := _repeated(db, digest):
                return repeated
    with store.write() as draft:
        work = _Load(draft, options, replace, source_name)
        work.stage(sources)
        work.check()
        work.store([] if contents is None else list(former_digests(contents, options)))
        work.record(source_name or ", ".join(map(name_of, sources)), digest)
        if finish and not draft.is_discarded:
            finish(draft, work.load_id)
        if not draft.is_discarded:
            work.count()
        if dry_run:
            draft.discard()
    work.receipt.load_id = None if draft.is_discarded else work.load_id
    return work.receipt


def _repeated(db: DuckDBPyConnection, digest: str) -> Receipt | None:
    """The receipt for a load that brings exactly what an earlier one did."""
    if (digest,) not in db.sql(DIGESTS).fetchall():  # which also works on format 1
        return None
    for load_id, read in run(db, "ingest/same_load", digest=digest, reader_version=READER_VERSION):
        set_aside = dict(run(db, "ingest/set_aside_reasons", load_id=load_id))
        return Receipt(repeats=load_id, rows_read=read, set_aside=set_aside)
    return None


@dataclass
class _Load:
    draft: Draft
    options: Options
    replace: bool
    source_name: str | None
    receipt: Receipt = field(default_factory=Receipt)

    def __post_init__(self) -> None:
        self.db = self.draft.db
        self.load_id: int = scalar(self.db, "SELECT last_load_id + 1 FROM tastedb_raw.meta")
        self.loaded_at = datetime.now(UTC).replace(tzinfo=None)

    @property
    def kinds(self) -> set[str]:
        return {batch.kind for batch, _ in self.receipt.files}

    @property
    def columns(self) -> set[str]:
        return {column for batch, _ in self.receipt.files for column in batch.columns}

    def stage(self, sources: Sequence[object]) -> None:
        db, receipt = self.db, self.receipt
        staging = Staging(db, self.options, self.loaded_at)
        allowed = scalar(db, "SELECT parse_formatted_bytes(current_setting('memory_limit'))")
        if is_automatic := settings.read(db)["memory"] is None:
            db.execute(f"SET memory_limit = '{min(allowed, READING_BYTES)} bytes'")
        for batch in readers.read_all(db, sources, self.options, self.draft.scratch):
            if isinstance(batch, PassedOver):
                receipt.passed_over.append(batch)
                continue
            with readers.explained(self.source_name or batch.source):
                count, notes = staging.add(batch)
            receipt.files.append((batch, count))
            receipt.rows_read += count
            receipt.notes = list(dict.fromkeys([*receipt.notes, *batch.notes, *notes]))
        if is_automatic:
            db.execute(f"SET memory_limit = '{min(allowed, STORING_BYTES)} bytes'")

    def check(self) -> None:
        """Decide which rows are set aside, and refuse a load that cannot be what was meant."""
        if self.replace and "likes" not in self.kinds:
            raise UsageError("--replace is for likes, and this load has none.")
        self._check_attributes()
        if run(self.db, "ingest/clean_users")[0][0]:
            accented = (
                "SELECT DISTINCT user_id FROM clean_users WHERE strlen(user_id) > len(user_id)"
            )
            self._apply(names.decomposed, self.db.sql(accented).fetchall(), "decompositions")
            run(self.db, "ingest/bar_forgotten")
        self._check_zones(run(self.db, "ingest/clean", levels=Sql(LEVELS)))
        for source, reason in run(self.db, "ingest/empty_files", is_pull=bool(self.source_name)):
            raise TasteError(
                f"{self.source_name or source}: no row can be loaded ({reason}). If a column was "
                f"not recognised, name it with --map {LACKING.get(reason, 'artist')}=COLUMN."
            )
        warnings = run(self.db, "ingest/load_warnings", is_replacing=self.replace)
        self.receipt.notes += sorted(warning for (warning,) in warnings)

    def _check_attributes(self) -> None:
        found = {name for batch, _ in self.receipt.files for name in attributes_of(batch)}
        by_name = [name for name in self.options.attributes if not name.isdecimal()]
        for name in by_name if found else self.options.attributes:
            if name not in found:
                raise UsageError(f"No table of users, likes or listens has the column {name!r}.")

    def _check_zones(self, spelled: list[tuple[str, str, bool]]) -> None:
        for zone, source, is_of_users in spelled:
            if not named_zone(zone):
                problem = f"{source}: {zone!r} is not a named time zone, such as Europe/Paris"
                if is_of_users:
                    raise TasteError(f"{problem}. Only a name tells when the clocks change.")
                self.receipt.notes.append(f"{problem}, and was not used.")
                break
        if known := [(zone, named_zone(zone)) for zone, *_ in spelled if named_zone(zone)]:
            self.db.execute(f"INSERT INTO zone_names {rows(known)}")

    def _apply(self, function: Callable[[str], str], texts: list[tuple[str]], table: str) -> None:
        """Fill a table of (text, result), for the Unicode rules that DuckDB lacks."""
        if texts:
            path = self.draft.scratch / f"{table}.json"
            results = [{"text": text, "result": function(text)} for (text,) in texts]
            path.write_text(json.dumps(results), encoding="ascii")
            self.db.execute(f"COPY {table} FROM {literal(path)} (FORMAT json, ARRAY true)")

    def store(self, former_digests: list[str]) -> None:
        db, receipt, load_id = self.db, self.receipt, self.load_id
        unfolded = run(db, "ingest/assign_keys", not_plain=names.NOT_PLAIN)
        self._apply(names.fold, unfolded, "foldings")
        run(db, "ingest/store_mentions")
        run(db, "ingest/store_files", load_id=load_id, source_name=self.source_name)
        if scalar(db, "SELECT bool_or(reader_version = 1) FROM tastedb_raw.loads"):
            [(receipt.rows_corrected,)] = run(
                db,
                "ingest/correct_old_loads",
                load_id=load_id,
                digests=former_digests or [None],
                is_replacing=self.replace,
            )
        if "items" in self.kinds:
            receipt.rows_kept += run(db, "ingest/store_items", load_id=load_id)[0][0]
        if "users" in self.kinds or self.options.attributes or "timezone" in self.columns:
            receipt.rows_kept += run(db, "ingest/store_users", load_id=load_id)[0][0]
        if "likes" in self.kinds:
            self._store_likes()
        if "listens" in self.kinds:
            run(db, "ingest/store_plays", load_id=load_id)
        receipt.set_aside = dict(run(db, "ingest/set_aside_reasons", load_id=load_id))

    def _store_likes(self) -> None:
        run(self.db, "ingest/store_likes", load_id=self.load_id)
        has_doubles = find_close_values(self.db, "FROM loaded_likes", "pair", distance=0)
        if has_doubles or "is_liked" in self.columns:
            run(self.db, "ingest/settle_likes", load_id=self.load_id)
        if self.replace:
            run(self.db, "ingest/store_full_lists", load_id=self.load_id)

    def record(self, source: str, source_digest: str | None) -> None:
        """Add the row of `loads`, or discard the draft if an earlier load brought the same."""
        db, receipt = self.db, self.receipt
        [(digest,)] = run(db, "ingest/finish", load_id=self.load_id, is_replacing=self.replace)
        if not (receipt.rows_corrected or self.source_name) and (same := _repeated(db, digest)):
            receipt.repeats, receipt.rows_kept = same.repeats, 0
            self.draft.discard()
            return
        digests = source_digest, None if self.source_name else digest
        what = self.load_id, self.loaded_at, source, *receipt.counts, self.replace, *digests
        row = *what, READER_VERSION, self.source_name, None, None
        db.execute(f"INSERT INTO tastedb_raw.loads {rows([row])}")
        forgotten = "SELECT DISTINCT user_id FROM clean_users WHERE reason = 'forgotten user'"
        for (user_id,) in db.sql(forgotten).fetchall():
            run(db, "ingest/scrub_paths", user_id=user_id)
        self.draft.facts_changed()

    def count(self) -> None:
        """Find how many likes, plays and weights are new, once a pull has dropped those it had."""
        db, receipt, load_id = self.db, self.receipt, self.load_id
        run(db, "ingest/loading_users", load_id=load_id, is_pull=bool(self.source_name))
        if "likes" in self.kinds:
            [(new, receipt.likes_removed)] = run(db, "ingest/count_likes", load_id=load_id)
            receipt.rows_kept += new
            if "weight" in self.columns:
                receipt.rows_kept += run(db, "ingest/changed_weights", load_id=load_id)[0][0]
        if "listens" in self.kinds:
            receipt.rows_kept += self._new_plays()
        counts = f"rows_kept = {receipt.rows_kept}, rows_duplicate = {receipt.rows_duplicate}"
        db.execute(f"UPDATE tastedb_raw.loads SET {counts} WHERE load_id = {load_id}")

    def _new_plays(self) -> int:
        db, load_id = self.db, self.load_id
        [(plays, earlier, counts, zeros)] = run(db, "ingest/near_plays", load_id=load_id)
        songs = SONGS if counts else UNCOUNTED_SONGS
        new = plays - find_duplicates(db, "FROM near", songs)
        if earlier:
            db.execute("ALTER TABLE duplicates RENAME TO duplicates_after")
            new += find_duplicates(db, f"FROM near WHERE load_id < {load_id}", songs)
            if counts:
                new += run(db, "ingest/changed_counts", load_id=load_id)[0][0]
        # One new row can join two earlier plays.
        return int(min(max(new, 0), plays - zeros))
