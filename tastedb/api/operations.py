"""Running unattended: sources, schedules, exports, publishing and erasure."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tastedb.api.base import Base, listed
from tastedb.api.defining import query_text
from tastedb.domain import settings
from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.names import user_id_of
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.runner import Progress

if TYPE_CHECKING:
    import ibis

    from tastedb.operations.export import Exported
    from tastedb.operations.forget import Forgotten
    from tastedb.operations.publish import Published
    from tastedb.operations.pull import Pulled

Folder = str | os.PathLike[str]


class Operations(Base):
    def define_source(
        self,
        name: str,
        query: str | os.PathLike[str] | ibis.Table,
        *,
        url_env: str,
        cursor: str | None = None,
        lookback: float = 0,
        **load_options: Any,
    ) -> str | None:
        """Name a query in the database whose URL is in the environment variable `url_env`.

        `load_options` are those of `load`. If the database is out of reach, the query is saved
        unchecked, and the reason is returned.
        """
        from tastedb.operations.define import checked_name
        from tastedb.operations.sources import Source, define

        name = checked_name("source", name)
        # An expression is compiled for the database that it is bound to.
        sql = query_text(query) if isinstance(query, str | os.PathLike) else str(query.compile())
        sql = sql.strip().rstrip(";").rstrip()
        given = {option: value for option, value in load_options.items() if value}
        return define(self.store, Source(name, sql, url_env, cursor, lookback, given))

    def pull(
        self, *names: str, on_pulled: Callable[[Pulled], object] = lambda pulled: None
    ) -> list[Pulled]:
        """Load from these sources, or from all. If any fails, the others are still pulled."""
        from tastedb.operations.pull import chosen_sources, pull

        pulls, failures = [], []
        for name in chosen_sources(self.store, [name.lower() for name in names]):
            try:
                pulls.append(pull(self.store, name))
                on_pulled(pulls[-1])
            except TasteError as error:
                failures.append(str(error))
        if failures:
            raise TasteError("\n".join(failures))
        return pulls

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

        user_ids = [user_id_of(str(user)) for user in users]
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
        user_from_folder: bool = False,
        publish_env: str | None = None,
        publish_schema: str = "tastedb",
        **load_options: Any,
    ) -> None:
        """Load, pull, refresh, export and publish at the times of `cron`, until interrupted.

        `load_options` are those of `load`. Each run is a spawned process, so a script must call
        this under `if __name__ == "__main__"`.
        """
        from tastedb.operations.export import check_destination
        from tastedb.operations.inbox import require_folder
        from tastedb.operations.publish import check_target

        # A wrong option is refused now, rather than at the first run.
        only, scopes = listed(only), listed(scopes)
        Refresh(only, scopes).check(self.store)
        zone = settings.parse("timezone", cron_timezone or self.settings()["timezone"])
        inbox, export = (_absolute(path) if path else None for path in (inbox, export))
        if inbox:
            require_folder(inbox)
        elif load_options or user_from_folder:
            raise UsageError("The options for loading need --inbox.")
        else:
            self.store.read().close()
        if export:
            check_destination(self.store, export, export_format)
            if inbox and (export.is_relative_to(inbox) or inbox.is_relative_to(export)):
                raise UsageError("The export and the inbox must not lie within one another.")
        if publish_env:
            check_target(publish_env, publish_schema)

        from tastedb.flows.schedule import schedule

        parameters = {
            "inbox": inbox and str(inbox),
            "settle": settle,
            "load_options": load_options,
            "only": only,
            "scopes": scopes,
            "export": export and str(export),
            "export_format": export_format,
            "user_from_folder": user_from_folder,
            "publish_env": publish_env,
            "publish_schema": publish_schema,
        }
        schedule(self.path, cron, zone, parameters)


def _absolute(folder: Folder) -> Path:
    return Path(folder).expanduser().resolve()
