"""How identifiable the users are, and releases in which they are not."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from tastedb.api.base import Base, listed
from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.levels import LEVELS
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.runner import Progress
from tastedb.privacy.mode import Mode, require_share, usual_modes
from tastedb.privacy.question import Question
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import limit_resources
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record

SQL_BESIDE_CHECK = 0.6
"""DuckDB's share of `memory` while a file is checked. The pairs' arrays take the rest."""
Location = str | os.PathLike[str]
ITEM_FIELDS = {*LEVELS, *(f"{level}_id" for level in LEVELS)}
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
        attributes: str | Iterable[str] | None = None,
        out: Location | None = None,
        progress: Progress = lambda label, done: None,
    ) -> Record:
        """Bring the `audit_` tables up to date, and give their findings, ready for JSON.

        `risk` is the largest share of a scope's users who are exposed to someone who knows `known`
        of their items, or all, and their `attributes`: every stored one, or none for `[]`.
        `is_over_limit` says whether it exceeds `max_risk`. `out` is an HTML document to write.
        """
        from tastedb.present.html import audit_document, page
        from tastedb.privacy.audit import document_facts, findings

        named = None if attributes is None else listed(attributes)
        question = Question(known, basis, max_risk, population, named)
        path = None if out is None else page.destination(out, self.path)
        db, audited = Refresh(["audit"], listed(scopes), progress).snapshot(self.store)
        with db:
            found = findings(db, audited, question)
            if path:
                page.save(audit_document.page(found | document_facts(db, found)), path)
        return found | {"out": path and str(path)}

    def audit_release(
        self,
        source: object,
        *,
        k: int = 5,
        known: int | None = None,
        max_risk: float = 0,
        ignore: str | Iterable[str] | None = None,
        map: Mapping[str, str | int] | None = None,
        **reading: Any,
    ) -> Record:
        """Check a guarantee on any file or frame of users and items. It needs no warehouse.

        Every column counts, but those in `ignore`. `map` and `reading` are as in `load`.
        """
        from tastedb.ingest import readers
        from tastedb.ingest.readers.batch import Batch, Options
        from tastedb.ingest.sources import name_of
        from tastedb.privacy.inspection import Inspection

        require_share("max-risk", max_risk)
        mode, mapping = Mode(k, known), {field: str(name) for field, name in (map or {}).items()}
        options = Options(kind="likes", map=mapping, every_column=True, **reading)
        with (
            tempfile.TemporaryDirectory(prefix="tastedb-") as scratch,
            duckdb.connect(config={"autoinstall_known_extensions": False}) as db,
        ):
            db.execute(f"SET enable_progress_bar = false; SET temp_directory = {literal(scratch)}")
            with suppress(TasteError):  # there may be no warehouse that can be read
                limit_resources(db, self.settings(), SQL_BESIDE_CHECK)
            inspection = Inspection(db, listed(ignore))
            for batch in readers.read(db, source, options, Path(scratch)):
                if not isinstance(batch, Batch):
                    raise TasteError(f"{batch.source} cannot be checked: {batch.reason}.")
                if not (user := batch.mapping.get("user_id")):
                    raise TasteError(f"{batch.source}: {NO_USERS}")
                cells = {name: f"cell_{place}" for place, name in enumerate(batch.cells)}
                items = [name for field, name in batch.mapping.items() if field in ITEM_FIELDS]
                with readers.explained(batch.source):
                    inspection.take(batch.source, batch.relation, cells, user, items)
            return inspection.findings(name_of(source), mode, max_risk)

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
        smooth: bool = False,
        key: Location | None = None,
        legend: Location | None = None,
        study: bool = False,
        progress: Progress = lambda label, done: None,
    ) -> Record:
        """Write a verified k-anonymous release of a scope, and give the statement of its cost.

        Without `scope`, it is the first that has data, likes before streams. `study` also
        computes the fingerprints of the release, and sets their figures beside the original's.
        """
        from tastedb.privacy import outputs, release

        mode = Mode(k, known, generalize, keep_items, clusters, smooth)
        if legend is not None and not generalize:
            raise UsageError("--legend goes with --generalize.")
        paths = outputs.destinations({"--key": key, "--legend": legend, "--out": out}, self.path)
        db, scopes = Refresh(["scopes"], listed(scope), progress).snapshot(self.store)
        with db:
            made = release.anonymize(db, scopes[0], mode, paths, progress)
            likes = study and db.sql(scripts.text("privacy/study_likes")).to_arrow_table()
        return made | {"study": self._study(scopes[0], likes, progress) if study else None}

    def _study(self, scope: str, likes: object, progress: Progress) -> list[Record]:
        """The release is loaded into a warehouse of its own, with the same settings."""
        from tastedb.api import Warehouse
        from tastedb.privacy import study

        def results(warehouse: Base, scope: str) -> list[Record]:
            with Refresh(study.FAMILIES, [scope], progress).snapshot(warehouse.store)[0] as db:
                return study.results(db, scope)

        with tempfile.TemporaryDirectory(prefix="tastedb-") as folder:
            released = Warehouse(Path(folder, "release.duckdb"))
            for key, value in self.settings().items():
                released.set(key, value)
            released.load(likes)
            return study.side_by_side(results(self, scope), results(released, "liked_items"))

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
        smooth: bool = False,
        progress: Progress = lambda label, done: None,
    ) -> Record:
        """Risk against utility for each mode and k, with a chart in the HTML file `out` if given.

        With `known`, `generalize` or `smooth`, that mode alone is tried.
        """
        from tastedb.present.html import comparison, page
        from tastedb.privacy import release

        if not (ks := sorted(set(ks))):
            raise UsageError("A comparison takes at least one k.")
        chosen = Mode(ks[0], known, generalize, keep_items, clusters, smooth)
        modes = usual_modes(ks) if chosen == Mode(ks[0]) else [replace(chosen, k=k) for k in ks]
        path = None if out is None else page.destination(out, self.path)
        db, scopes = Refresh(["scopes"], listed(scope), progress).snapshot(self.store)
        with db:
            compared = release.compare(db, scopes[0], modes, progress)
        if path:
            page.save(comparison.page(compared), path)
        return compared | {"out": path and str(path)}
