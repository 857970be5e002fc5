"""Running unattended: schedules, exports and erasure."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tastedb.api.base import Base, listed
from tastedb.domain import settings
from tastedb.domain.errors import UsageError
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.runner import Progress

if TYPE_CHECKING:
    from tastedb.operations.export import Exported
    from tastedb.operations.forget import Forgotten
    from tastedb.operations.publish import Published

Folder = str | os.PathLike[str]


class Operations(Base):
    def export(
        self, folder: Folder, format: str = "parquet", tables: str | Iterable[str] | None = None
    ) -> Exported:
        """Write the tables of `main` as `parquet` or `csv`, in place of the earlier export."""
        from tastedb.operations.export import export

        return export(self.store, _absolute(folder), format, listed(tables))

    def publish(
        self, url_env: str, schema: str = "tastedb", tables: str | Iterable[str] | None = None
    ) -> Published:
        """Copy the tables of `main` that have changed to a PostgreSQL schema, in one transaction.

        `url_env` is the name of the environment variable that holds the URL.
        """
        from tastedb.operations.publish import publish

        return publish(self.store, url_env, schema, listed(tables))

    def forget(
        self,
        *users: str | int,
        even_if_absent: bool = False,
        progress: Progress = lambda label, done: None,
    ) -> Forgotten:
        """Erase users for good, bar them from later loads, and rebuild the others' results."""
        from tastedb.operations.forget import forget, require_known

        user_ids = [str(user).strip() for user in users]
        if not even_if_absent:
            require_known(self.store, user_ids)
        return forget(self.store, user_ids, progress)

    def schedule(
        self,
        cron: str,
        *,
        cron_timezone: str | None = None,
        inbox: Folder | None = None,
        settle: float = 30,
        only: str | Iterable[str] | None = None,
        scopes: str | Iterable[str] | None = None,
        export: Folder | None = None,
        export_format: str = "parquet",
        **load_options: Any,
    ) -> None:
        """Load, refresh and export at the times of `cron`, until interrupted.

        `load_options` are those of `load`. Each run is a spawned process, so a script must call
        this under `if __name__ == "__main__"`.
        """
        from tastedb.operations.export import check_destination
        from tastedb.operations.inbox import require_folder

        # A wrong option is refused now, rather than at the first run.
        only, scopes = listed(only), listed(scopes)
        Refresh(only, scopes)
        zone = settings.parse("timezone", cron_timezone or self.settings()["timezone"])
        inbox, export = (_absolute(path) if path else None for path in (inbox, export))
        if inbox:
            require_folder(inbox)
        elif load_options:
            raise UsageError("The options for loading need --inbox.")
        else:
            self.store.read().close()
        if export:
            check_destination(self.store, export, export_format)
            if inbox and (export.is_relative_to(inbox) or inbox.is_relative_to(export)):
                raise UsageError("The export and the inbox must not lie within one another.")

        from tastedb.flows.schedule import schedule

        parameters = {
            "inbox": inbox and str(inbox),
            "settle": settle,
            "load_options": load_options,
            "only": only,
            "scopes": scopes,
            "export": export and str(export),
            "export_format": export_format,
        }
        schedule(self.path, cron, zone, parameters)


def _absolute(folder: Folder) -> Path:
    return Path(folder).expanduser().resolve()
