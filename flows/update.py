"""The scheduled flow: load the inbox, pull the sources, refresh, export and publish.

Files are often named after people, so the logs name one only if it cannot be loaded.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from prefect import Task, flow, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.futures import PrefectFuture

from tastedb.domain.errors import BusyError, TasteError
from tastedb.flows.logs import log_failures_plainly
from tastedb.flows.refresh import refresh
from tastedb.operations import inbox as arrivals
from tastedb.operations.export import export as export_tables
from tastedb.operations.inbox import Arrival
from tastedb.operations.publish import publish
from tastedb.operations.pull import Pulled, pull
from tastedb.operations.remote import RemoteError
from tastedb.operations.sources import sources_of
from tastedb.pipeline.store import open_store
from tastedb.warehouse.store import DiskError, Store

WAREHOUSE_ERRORS = (BusyError, DiskError)
RETRY_DELAYS = [10.0, 60.0, 300.0]
# Shorter, since the next run waits for this one, and should not because one database is down.
REMOTE_RETRY_DELAYS = [5.0, 15.0, 45.0]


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
    user_from_folder: bool = False,
    publish_env: str | None = None,
    publish_schema: str = "tastedb",
) -> None:
    """Load new files and rows, bring the warehouse up to date, and copy it to its readers."""
    log_failures_plainly()
    store, failures = open_store(warehouse), Failures()

    def deliver() -> None:
        with failures.noted():
            _task("refresh", lambda: refresh(warehouse, only, scopes))()
        if export:
            folder = Path(export).expanduser().resolve()
            with failures.noted():
                _log(_task("export", partial(export_tables, store, folder, export_format))())
        if publish_env:
            with failures.noted():
                work = partial(publish, store, publish_env, publish_schema)
                _log(_task("publish", work, REMOTE_RETRY_DELAYS)())

    is_new = inbox and not store.exists()
    names = [] if is_new else _task("list sources", partial(_source_names, store))()
    pulls = [Pull(store, name) for name in names]
    if inbox:
        with failures.noted():
            folder = Path(inbox).expanduser().resolve()
            _load_new(store, folder, settle, load_options or {}, user_from_folder, failures)
    retrying = [started for started in pulls if not started.first_try_works()]
    if store.exists():
        deliver()
    else:
        get_run_logger().info("Nothing has been loaded yet.")
    has_late_rows = False
    for started in pulls:
        with failures.noted():
            _log(pulled := started.future.result())
            has_late_rows |= started in retrying and bool(pulled.load_id)
    if has_late_rows:
        deliver()
    if failures:
        raise TasteError(" ".join(dict.fromkeys(failures)))


class Failures(list[str]):
    """The causes for which a run will fail, once it has done all that it can."""

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except TasteError as error:
            self.append(str(error))


class Pull:
    """A source's pull, as a task that runs and is retried beside the rest of the flow."""

    def __init__(self, store: Store, name: str) -> None:
        self._has_tried, self._has_failed = Event(), False

        def attempt() -> Pulled:
            try:
                return pull(store, name)
            except BaseException:
                self._has_failed = True
                raise
            finally:
                self._has_tried.set()

        self.future: PrefectFuture[Pulled] = _task(
            f"pull {name}", attempt, REMOTE_RETRY_DELAYS
        ).submit()

    def first_try_works(self) -> bool:
        while not self._has_tried.wait(1) and not self.future.state.is_final():
            pass  # the task may end without a try, as when the run is cancelled
        return not self._has_failed


def _source_names(store: Store) -> list[str]:
    with store.read() as db:
        return list(sources_of(db))


def _load_new(
    store: Store,
    inbox: Path,
    settle: float,
    options: dict[str, Any],
    user_from_folder: bool,
    failures: Failures,
) -> None:
    ready, unfinished = _task("list inbox", partial(arrivals.new_files, store, inbox, settle))()
    get_run_logger().info(f"New files: {len(ready)} ready, {len(unfinished)} still being written.")
    done = []
    for file in ready:
        try:
            if _task("load", partial(_load, store, file, options, user_from_folder))():
                done.append(file)
        except WAREHOUSE_ERRORS:
            raise
        except Exception as error:  # whatever one file does to a reader, the others go on
            cause = str(error) if file.name in str(error) else f"{file.name}: {error}"
            failures.append(f"This could not be loaded: {cause}")
    _task("record files", partial(arrivals.record, store, done))()


def _load(store: Store, file: Arrival, options: dict[str, Any], user_from_folder: bool) -> bool:
    """False if the file turns out to be growing."""
    log, receipt = get_run_logger(), arrivals.load_file(store, file, options, user_from_folder)
    if not receipt:
        log.info("The file is still being written, and is left for the next run.")
    elif receipt.load_id:
        counts = "{:,} read = {:,} kept + {:,} duplicate + {:,} set aside".format(*receipt.counts)
        log.info(f"Load {receipt.load_id}: {counts}.")
    else:
        log.info("The file brings nothing new.")
    return receipt is not None


def _log(outcome: Any) -> None:
    get_run_logger().info(" ".join(outcome.summary()))


def _task[T](name: str, work: Callable[[], T], delays: list[float] | None = None) -> Task[[], T]:
    """`work` as a task, which is tried again after an error that may pass."""
    delays = delays or RETRY_DELAYS

    @task(
        name=name,
        retries=len(delays),
        retry_delay_seconds=delays,
        retry_condition_fn=_may_pass,
        cache_policy=NO_CACHE,
        persist_result=False,
    )
    def attempt() -> T:
        return work()

    return attempt


def _may_pass(task: object, task_run: object, state: State[Any]) -> bool:
    return isinstance(state.data, (*WAREHOUSE_ERRORS, RemoteError))
