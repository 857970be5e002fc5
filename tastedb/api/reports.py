"""Pages, recommendations and playlists."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb

from tastedb.api.base import Base, listed
from tastedb.errors import TasteError, UsageError
from tastedb.pipeline.graph import BY_DEFAULT, ON_REQUEST
from tastedb.pipeline.runner import Progress
from tastedb.recommend import items, playlist
from tastedb.recommend.moment import Moment
from tastedb.recommend.subject import Subject
from tastedb.records import Record, records
from tastedb.scopes import SCOPES

MOST_ROWS = 10_000

log = logging.getLogger("tastedb")


class Reports(Base):
    def report(
        self,
        out: str | os.PathLike[str],
        user: str | int | None = None,
        scopes: str | Iterable[str] | None = None,
        refresh: bool = True,
        progress: Progress = lambda label, done: None,
    ) -> Path:
        """Write the crowd's page, or one user's, and give its path.

        What the page needs is built first, unless `refresh` is false or the file is read-only.
        `scopes` keeps the crowd's page to those.
        """
        from tastedb.report import page
        from tastedb.report.crowd import overview as crowd
        from tastedb.report.listener import overview as listener

        path, scopes = page.destination(out, self.path), list(map(_known, listed(scopes)))
        if user is not None:
            if scopes:
                raise UsageError("A user's page shows all of their scopes, so it takes no --scope.")
            with self._reading() as db:
                Subject(db, user)  # a mistyped id should not wait for a refresh
        families = (*BY_DEFAULT, *ON_REQUEST) if user is None else BY_DEFAULT
        may_refresh = refresh and all(os.access(p, os.W_OK) for p in (self.path, self.path.parent))
        if may_refresh:
            self.refresh(families, scopes, progress)
        progress("drawing the page", 0)
        with self._reading() as db:
            drawn = crowd.page(db, scopes) if user is None else listener.page(Subject(db, user))
            warning = "" if may_refresh else _staleness(db, families)
        page.save(replace(drawn, warning=warning), path)
        return path

    def recommend(self, user: str | int, limit: int = 20, scope: str | None = None) -> list[Record]:
        """Items that are new to a user, best first, each with its `reason`."""
        with self._reading(warn_if_behind="representative") as db:
            return items.recommend(Subject(db, user), scope and _known(scope), _in_range(limit))

    def playlist(
        self,
        user: str | int,
        weekday: str | None = None,
        time_slot: str | None = None,
        limit: int = 20,
    ) -> list[Record]:
        """A user's own songs for a weekday, a time slot or both; with neither, for now.

        A time slot is its name, such as `18-22`, or any time in it, such as `19:30`.
        """
        moment, limit = Moment.parse(weekday, time_slot), _in_range(limit)
        with self._reading(warn_if_behind="profiles") as db:
            subject = Subject(db, user)
            is_now = moment == Moment(None, None)
            return playlist.playlist(subject, playlist.now(subject) if is_now else moment, limit)

    @contextmanager
    def _reading(self, warn_if_behind: str = "") -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with self.store.read() as db:
                yield db
                if warning := _staleness(db, [warn_if_behind]):
                    log.warning("%s Run `tastedb refresh`.", warning)
        except duckdb.CatalogException as error:
            raise TasteError(
                f"{self.path} lacks a table of this release. Run `tastedb refresh`. ({error})"
            ) from error


def _staleness(db: duckdb.DuckDBPyConnection, families: Sequence[str]) -> str:
    behind = records(db, "FROM freshness WHERE is_behind ORDER BY family")
    stale = [row["family"] for row in behind if row["family"] in families]
    return f"Behind the loaded facts: {', '.join(stale)}." if stale else ""


def _known(scope: str) -> str:
    if scope not in SCOPES:
        raise UsageError(f"There is no scope {scope!r}. Choose from: {', '.join(SCOPES)}.")
    return scope


def _in_range(limit: int) -> int:
    if not 1 <= limit <= MOST_ROWS:
        raise UsageError(f"The limit is a number from 1 to {MOST_ROWS:,}, not {limit}.")
    return int(limit)
