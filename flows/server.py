"""The Prefect server that a flow reports to: the configured one, else a temporary one."""

import secrets
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context

from prefect import get_client
from prefect.client.schemas.sorting import TaskRunSort
from prefect.events.worker import EventsWorker
from prefect.logging import get_logger
from prefect.logging.handlers import APILogWorker
from prefect.settings import (
    PREFECT_API_AUTH_STRING,
    PREFECT_API_URL,
    PREFECT_UI_URL,
    get_current_settings,
    temporary_settings,
)

from tastedb.domain.errors import TasteError
from tastedb.warehouse.child_process import start_child

SECONDS_TO_START = 300
SECONDS_TO_RECORD = 30


@contextmanager
def prefect_server(*, with_scheduler: bool = False) -> Iterator[None]:
    """Inside the block, Prefect has a server that answers."""
    if PREFECT_API_URL.value():
        _require_answer(patience=10)
        yield
    else:
        get_logger("tastedb").info("PREFECT_API_URL is not set: starting a temporary server.")
        with _temporary_server(with_scheduler):
            yield


def on_own_thread(work: Callable[[], object]) -> None:
    """Prefect's blocking calls fail on a thread that runs an event loop, as a notebook's does."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(copy_context().run, work).result()


def _require_answer(patience: float) -> None:
    try:
        with get_client({"timeout": patience}, sync_client=True) as client:
            client.hello()
    except Exception as error:
        raise TasteError(
            f"The Prefect server at {PREFECT_API_URL.value()} does not answer: {error}"
        ) from error


@contextmanager
def _temporary_server(with_scheduler: bool) -> Iterator[None]:
    # Any user of this machine can reach a loopback port.
    password = f"tastedb:{secrets.token_hex()}"
    env = get_current_settings().to_environment_variables(exclude_unset=True) | {
        "PREFECT_SERVER_API_AUTH_STRING": password,
        "PREFECT_SERVER_UI_ENABLED": "false",
        "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
    }
    with ExitStack() as stack:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            url, fd = f"http://127.0.0.1:{listener.getsockname()[1]}/api", listener.fileno()
            module = "tastedb.flows.temporary_server"
            stack.enter_context(start_child(module, fd, with_scheduler, env=env, pass_fds=[fd]))
        stack.enter_context(
            temporary_settings(
                {PREFECT_API_URL: url, PREFECT_API_AUTH_STRING: password, PREFECT_UI_URL: ""}
            )
        )
        _require_answer(SECONDS_TO_START)
        stack.callback(on_own_thread, _wait_for_records)
        yield


def _wait_for_records() -> None:
    """Logs and task states are sent, and then stored, in the background."""
    APILogWorker.drain_all()
    EventsWorker.drain_all()
    latest, deadline = None, time.monotonic() + SECONDS_TO_RECORD
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            runs = client.read_task_runs(sort=TaskRunSort.EXPECTED_START_TIME_DESC, limit=1)
            if runs == latest:
                return
            latest = runs
            time.sleep(1)
