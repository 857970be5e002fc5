"""One load: from batches in the common columns to the raw layer, with every row accounted for."""

import json
from collections.abc import Sequence, Set
from datetime import UTC, datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.domain import settings
from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.names import fold
from tastedb.domain.zones import named_zone
from tastedb.facts.duplicates import find_duplicates
from tastedb.ingest import readers
from tastedb.ingest.readers.batch import Options, PassedOver
from tastedb.ingest.receipt import Receipt
from tastedb.ingest.sources import digest_of, name_of
from tastedb.ingest.staging import Staging
from tastedb.warehouse.quoting import literal, rows
from tastedb.warehouse.scripts import run, scalar
from tastedb.warehouse.store import Store

# Unless the `memory` setting says otherwise. Parsed text is read in order, so it spills cheaply.
READING_BYTES = 3_000_000_000
STORING_BYTES = 8_000_000_000
# A load only counts duplicates, so it needs nothing to choose between them.
SONGS = "SELECT mention_key, item_key, 0 AS details, 0 AS tie_breaker FROM subjects"


def load(
    store: Store, sources: Sequence[object], options: Options, *, replace: bool, dry_run: bool
) -> Receipt:
    source_digest = digest_of(sources, options, replace)
    if source_digest and store.exists() and not dry_run:
        with store.read() as db:
            if repeated := _repeated(db, source_digest):
                return repeated
    with store.write() as draft:
        db, receipt = draft.db, Receipt()
        load_id = scalar(db, "SELECT last_load_id + 1 FROM tastedb_raw.meta")
        now = datetime.now(UTC).replace(tzinfo=None)
        _stage(Staging(db, options.user, now), sources, options, draft.scratch, receipt)
        kinds = {batch.kind for batch, _ in receipt.files}
        if replace and "likes" not in kinds:
            raise UsageError("--replace is for likes, and this load has none.")
        _check_zones(db, run(db, "ingest/clean"), receipt)
        receipt.notes += [warning for (warning,) in run(db, "ingest/load_warnings")]
        _fold_names(db, run(db, "ingest/assign_keys"), draft.scratch)
        _store(db, load_id, kinds, replace, receipt)

        [(content_digest,)] = run(db, "ingest/finish", load_id=load_id, is_replacing=replace)
        if repeated := _repeated(db, content_digest):
            receipt.repeats = repeated.repeats
        if repeated or dry_run:
            draft.discard()
            return receipt
        names = ", ".join(map(name_of, sources))
        record = load_id, now, names, *receipt.counts, replace, source_digest, content_digest
        db.execute(f"INSERT INTO tastedb_raw.loads {rows([record])}")
        forgotten = "SELECT DISTINCT user_id FROM clean_users WHERE reason = 'forgotten user'"
        for (user_id,) in db.sql(forgotten).fetchall():
            run(db, "ingest/scrub_paths", user_id=user_id)
        draft.facts_changed()
        receipt.load_id = load_id
    return receipt


def _repeated(db: DuckDBPyConnection, digest: str) -> Receipt | None:
    """The receipt for a load that brings exactly what an earlier one did."""
    for load_id, rows_read, set_aside in run(db, "ingest/same_load", digest=digest):
        return Receipt(repeats=load_id, rows_read=rows_read, set_aside=set_aside or {})
    return None


def _stage(
    staging: Staging, sources: Sequence[object], options: Options, scratch: Path, receipt: Receipt
) -> None:
    db = staging.db
    allowed = scalar(db, "SELECT parse_formatted_bytes(current_setting('memory_limit'))")
    if is_automatic := settings.read(db)["memory"] is None:
        db.execute(f"SET memory_limit = '{min(allowed, READING_BYTES)} bytes'")
    for source in sources:
        for batch in readers.read(db, source, options, scratch):
            if isinstance(batch, PassedOver):
                receipt.passed_over.append(batch)
                continue
            with readers.explained(batch.source):
                count, notes = staging.add(batch)
            receipt.files.append((batch, count))
            receipt.rows_read += count
            receipt.notes = list(dict.fromkeys([*receipt.notes, *batch.notes, *notes]))
    if is_automatic:
        db.execute(f"SET memory_limit = '{min(allowed, STORING_BYTES)} bytes'")


def _fold_names(db: DuckDBPyConnection, spellings: list[tuple[str]], scratch: Path) -> None:
    """Case folding and NFKC are beyond DuckDB, so Python does the names that are not ASCII."""
    if spellings:
        path = scratch / "foldings.json"
        foldings = [{"spelling": spelling, "folding": fold(spelling)} for (spelling,) in spellings]
        path.write_text(json.dumps(foldings), encoding="ascii")
        db.execute(f"COPY foldings FROM {literal(path)} (FORMAT json, ARRAY true)")


def _check_zones(
    db: DuckDBPyConnection, spelled: list[tuple[str, str, bool]], receipt: Receipt
) -> None:
    for zone, source, is_of_users in spelled:
        if not named_zone(zone):
            problem = f"{source}: {zone!r} is not a named time zone, such as Europe/Paris"
            if is_of_users:
                raise TasteError(f"{problem}. Only a name tells when the clocks change.")
            receipt.notes.append(f"{problem}, and was not used.")
            break
    if names := [(zone, named_zone(zone)) for zone, *_ in spelled if named_zone(zone)]:
        db.execute(f"INSERT INTO zone_names {rows(names)}")


def _store(
    db: DuckDBPyConnection, load_id: int, kinds: Set[str], replace: bool, receipt: Receipt
) -> None:
    run(db, "ingest/store_mentions")
    receipt.set_aside = dict(run(db, "ingest/store_files", load_id=load_id))
    [(receipt.rows_kept,)] = run(db, "ingest/store_details", load_id=load_id)
    if "likes" in kinds:
        [(new_likes, receipt.likes_removed)] = run(
            db, "ingest/store_likes", load_id=load_id, is_replacing=replace
        )
        receipt.rows_kept += new_likes
    if "listens" in kinds:
        [(plays, earlier)] = run(db, "ingest/store_plays", load_id=load_id)
        receipt.rows_kept += plays - find_duplicates(db, "FROM near", SONGS)
        if earlier:
            before = f"FROM near WHERE load_id < {load_id}"
            receipt.rows_kept += find_duplicates(db, before, SONGS)
