"""The scheduled flow: load the inbox's new files, refresh, export.

Files are often named after people, so the logs name one only if it cannot be loaded.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from prefect import flow, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State

from tastedb.domain.errors import BusyError, TasteError
from tastedb.flows.logs import log_failures_plainly
from tastedb.flows.refresh import refresh
from tastedb.ingest import removal
from tastedb.ingest.load import load
from tastedb.ingest.readers.batch import Options
from tastedb.operations import inbox as arrivals
from tastedb.operations.export import export as export_tables
from tastedb.operations.inbox import Arrival
from tastedb.pipeline.store import open_store
from tastedb.warehouse.store import DiskError, Store

T = TypeVar("T")

TRANSIENT_ERRORS = (BusyError, DiskError)
RETRY_DELAYS = [10.0, 60.0, 300.0]


@flow(name="tastedb-update", persist_result=False)
def update(
    warehouse: str,
    inbox: str | None = None,
    settle: float = 30,
    load_options: dict[str, Any] | None = None,
    only: list[str] | None = None,
    scopes: list[str] | None = None,
    export: str | None = None,
    export_format: str = "parquet",
) -> None:
    """Load the new files of a folder, bring the warehouse up to date, and export it."""
    log_failures_plainly()
    store = open_store(warehouse)
    failures = _load_new(store, Path(inbox).resolve(), settle, load_options or {}) if inbox else []
    if inbox and not store.exists():
        get_run_logger().info("Nothing has been loaded yet.")
    else:
        _attempt("refresh", lambda: refresh(warehouse, only, scopes))
        if export:
            folder = Path(export).expanduser().resolve()
            exported = _attempt("export", lambda: export_tables(store, folder, export_format))
            get_run_logger().info(" ".join(exported.summary()))
    if failures:
        raise TasteError(f"All else was done, but this could not be loaded: {' '.join(failures)}")


def _load_new(store: Store, inbox: Path, settle: float, options: dict[str, Any]) -> list[str]:
    """Gives the cause for each file that could not be loaded."""
    log = get_run_logger()
    ready, unfinished = _attempt("list inbox", lambda: arrivals.new_files(store, inbox, settle))
    log.info(f"New files: {len(ready)} ready, {len(unfinished)} still being written.")
    done, failures = [], []
    for file in ready:
        try:
            if _attempt("load", partial(_load, store, file, options)):
                done.append(file)
        except TRANSIENT_ERRORS:
            raise
        except Exception as error:  # whatever one file does to a reader, the others go on
            failures.append(str(error) if file.name in str(error) else f"{file.name}: {error}")
    _attempt("record files", lambda: arrivals.record(store, done))
    return failures


def _load(store: Store, file: Arrival, options: dict[str, Any]) -> bool:
    """False if the file turns out to be growing."""
    log = get_run_logger()
    options = {"replace": False, "dry_run": False} | options
    how = {name: options.pop(name) for name in ("replace", "dry_run")}
    options["map"] = {field: str(column) for field, column in (options.get("map") or {}).items()}
    receipt = None if file.has_changed() else load(store, [file.path], Options(**options), **how)
    if receipt is None or file.has_changed():
        if receipt and receipt.load_id:
            with store.write() as draft:
                removal.undo(draft.db, receipt.load_id)
                draft.facts_changed()
        log.info("The file is still being written, and is left for the next run.")
        return False
    if receipt.load_id:
        counts = "{:,} read = {:,} kept + {:,} duplicate + {:,} set aside".format(*receipt.counts)
        log.info(f"Load {receipt.load_id}: {counts}.")
    else:
        log.info("The file brings nothing new.")
    return True


def _attempt(name: str, work: Callable[[], T]) -> T:
    """Run `work` as a task, which is tried again after a transient error."""

    @task(
        name=name,
        retries=len(RETRY_DELAYS),
        retry_delay_seconds=RETRY_DELAYS,
        retry_condition_fn=_is_transient,
        cache_policy=NO_CACHE,
        persist_result=False,
    )
    def attempt() -> T:
        return work()

    return attempt()


def _is_transient(task: object, task_run: object, state: State[Any]) -> bool:
    return isinstance(state.data, TRANSIENT_ERRORS)
