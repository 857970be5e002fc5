"""Pages."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tastedb.api.base import Base, listed
from tastedb.api.freshness import staleness
from tastedb.domain.errors import UsageError
from tastedb.pipeline.graph import ALWAYS, BY_DEFAULT
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.runner import Progress
from tastedb.recommend.subject import Subject
from tastedb.warehouse.scopes import named_scope, scopes_of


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
        from tastedb.present.html import page
        from tastedb.present.html.crowd import overview as crowd
        from tastedb.present.html.listener import overview as listener

        path, scopes = page.destination(out, self.path), listed(scopes)
        if user is not None and scopes:
            raise UsageError("A user's page shows all of their scopes, so it takes no --scope.")
        with self.store.read() as db:  # a mistyped name should not wait for a refresh
            for scope in scopes:
                named_scope(scopes_of(db), scope)
            if user is not None:
                Subject(db, user)
        families = (*BY_DEFAULT, "studies", "audit") if user is None else BY_DEFAULT
        if refresh and all(os.access(p, os.W_OK) for p in (self.path, self.path.parent)):
            Refresh(families, scopes, progress).publish(self.store)
        progress("drawing the page", 0)
        with self._reading() as db:
            drawn = crowd.page(db, scopes) if user is None else listener.page(Subject(db, user))
            if stale := staleness(db, (ALWAYS, *families, *scopes_of(db))):
                drawn = replace(drawn, warning=f"{stale} Parts of this page may be old or empty.")
        page.save(drawn, path)
        return path
