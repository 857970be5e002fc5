"""How identifiable the users are, and releases in which they are not."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from tastedb.api.base import Base, listed
from tastedb.domain.errors import TasteError, UsageError
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.runner import Progress
from tastedb.privacy.mode import Mode, require_share, usual_modes
from tastedb.privacy.snapshots import ScopesRefresh, up_to_date
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record

Location = str | os.PathLike[str]
UNREAD = {"time": "", "ms_played": "", "timezone": "", "genre": ""}
NO_USERS = "no column of users was recognised; name it with --map user_id=COLUMN"


class Privacy(Base):
    def audit(
        self,
        scopes: str | Iterable[str] | None = None,
        *,
        known: int | None = None,
        basis: str = "worst",
        max_risk: float | None = None,
        population: int | None = None,
        progress: Progress = lambda label, done: None,
    ) -> Record:
        """Bring the `audit_` tables up to date, and give their findings, ready for JSON.

        `risk` is the largest share of a scope's users that `known` items single out, or without
        `known` all their items. `is_over_limit` says whether it exceeds `max_risk`.
        """
        from tastedb.privacy.audit import Question, findings

        question = Question(known, basis, max_risk, population)
        db, audited = up_to_date(self.store, Refresh(["audit"], listed(scopes), progress))
        with db:
            return findings(db, audited, question)

    def audit_release(
        self,
        source: object,
        *,
        k: int = 5,
        known: int | None = None,
        max_risk: float = 0,
        map: Mapping[str, str | int] | None = None,
        **reading: Any,
    ) -> Record:
        """Check a guarantee on any file or frame of users and items. No warehouse is opened.

        `map` and `reading` are as in `load`.
        """
        from tastedb.ingest import readers
        from tastedb.ingest.readers.batch import FIELDS, Batch, Options
        from tastedb.ingest.sources import name_of
        from tastedb.privacy import inspection

        require_share("max-risk", max_risk)
        mode, columns = Mode(k, known), list[str]()
        mapping = UNREAD | {field: str(column) for field, column in (map or {}).items()}
        options = Options(kind="likes", map=mapping, **reading)
        with (
            tempfile.TemporaryDirectory(prefix="tastedb-") as scratch,
            duckdb.connect(config={"autoinstall_known_extensions": False}) as db,
        ):
            db.execute(f"SET enable_progress_bar = false; SET temp_directory = {literal(scratch)}")
            for batch in readers.read(db, source, options, Path(scratch)):
                if not isinstance(batch, Batch):
                    raise TasteError(f"{batch.source} cannot be checked: {batch.reason}.")
                if "user_id" not in batch.columns:
                    raise TasteError(f"{batch.source}: {NO_USERS}")
                items = [f for f in FIELDS if f in batch.columns and f not in ("user_id", *UNREAD)]
                with readers.explained(batch.source):
                    inspection.take(db, batch.source, batch.relation, items)
                columns += batch.mapping.values()
            found = inspection.inspect(db, name_of(source), mode, max_risk)
        return found | {"columns": list(dict.fromkeys(columns))}

    def anonymize(
        self,
        out: Location,
        scope: str | None = None,
        *,
        k: int = 5,
        known: int | None = None,
        generalize: str | None = None,
        keep_items: bool = False,
        clusters: int | None = None,
        key: Location | None = None,
        legend: Location | None = None,
        progress: Progress = lambda label, done: None,
    ) -> Record:
        """Write a verified k-anonymous release of a scope, and give the statement of its cost.

        Without `scope`, it is the first that has data, likes before streams.
        """
        from tastedb.privacy import outputs, release

        mode = Mode(k, known, generalize, keep_items, clusters)
        if legend is not None and not generalize:
            raise UsageError("--legend goes with --generalize.")
        paths = outputs.destinations({"--key": key, "--legend": legend, "--out": out}, self.path)
        db, scopes = up_to_date(self.store, ScopesRefresh((), listed(scope), progress))
        with db:
            return release.anonymize(db, scopes[0], mode, paths, progress)

    def compare_releases(
        self,
        out: Location | None = None,
        scope: str | None = None,
        *,
        ks: Iterable[int] = (2, 5, 10),
        known: int | None = None,
        generalize: str | None = None,
        keep_items: bool = False,
        clusters: int | None = None,
        progress: Progress = lambda label, done: None,
    ) -> Record:
        """Risk against utility for each mode and k, with a chart in the HTML file `out` if given.

        With `known` or `generalize`, that mode alone is tried.
        """
        from tastedb.present.html import comparison, page
        from tastedb.privacy import release

        if not (ks := sorted(set(ks))):
            raise UsageError("A comparison takes at least one k.")
        chosen = Mode(known=known, generalize=generalize, keep_items=keep_items, clusters=clusters)
        modes = usual_modes(ks) if chosen == Mode() else [replace(chosen, k=k) for k in ks]
        path = None if out is None else page.destination(out, self.path)
        db, scopes = up_to_date(self.store, ScopesRefresh((), listed(scope), progress))
        with db:
            compared = release.compare(db, scopes[0], modes, progress)
        if path:
            page.save(comparison.page(compared), path)
        return compared | {"out": path and str(path)}
