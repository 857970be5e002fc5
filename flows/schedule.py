"""Serves the update flow as a Prefect deployment."""

import asyncio
import hashlib
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from prefect import aserve, get_client
from prefect.client.schemas import filters
from prefect.client.schemas.objects import StateType
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.logging import get_logger
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from tastedb.domain.errors import UsageError
from tastedb.flows.server import on_own_thread, prefect_server
from tastedb.flows.update import update
from tastedb.pipeline.signals import STOPS, handling

SECONDS_BETWEEN_TRIES = 10


def deployment_name(warehouse: Path) -> str:
    """One for each warehouse, so that scheduling it again changes its schedule."""
    stem = "".join(letter if letter.isalnum() else "-" for letter in warehouse.stem)
    return f"{stem}-{hashlib.sha256(bytes(warehouse)).hexdigest()[:6]}"


def schedule(warehouse: Path, cron: str, timezone: str, parameters: dict[str, Any]) -> None:
    """Returns on Ctrl-C or SIGTERM. Once it has started, it outlasts the loss of its server."""
    try:
        times = CronSchedule(cron=cron, timezone=timezone)
    except ValueError as error:
        raise UsageError(
            f"--cron takes minute, hour, day, month and weekday, as in '0 5 * * *', not {cron!r}."
        ) from error
    # It has no concurrency limit, whose slot would stay taken if the server died during a run.
    deployment = RunnerDeployment.from_flow(
        update,
        name=deployment_name(warehouse),
        schedules=[times],
        paused=False,
        parameters={"warehouse": str(warehouse), **parameters},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    has_started, stop = False, threading.Event()

    def interrupt(number: int) -> None:
        """An event loop's own handler would neither set `stop` nor raise."""
        stop.set()
        raise KeyboardInterrupt

    with suppress(KeyboardInterrupt), handling(STOPS, interrupt):
        while True:
            try:
                with prefect_server(with_scheduler=True):
                    _mark_dead_runs(deployment.name)
                    has_started = True
                    _serve(deployment, stop)
            except Exception as error:
                if not has_started:
                    raise
                if not stop.is_set():
                    get_logger("tastedb").warning(f"The schedule will start again: {error}")
            if stop.is_set():
                return
            time.sleep(SECONDS_BETWEEN_TRIES)


def _mark_dead_runs(name: str) -> None:
    """The server shows a run as under way for ever if the schedule that ran it was killed."""
    under_way = filters.FlowRunFilterStateType(any_=[StateType.PENDING, StateType.RUNNING])
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(
            deployment_filter=filters.DeploymentFilter(
                name=filters.DeploymentFilterName(any_=[name])
            ),
            flow_run_filter=filters.FlowRunFilter(state=filters.FlowRunFilterState(type=under_way)),
        ):
            message = "Its schedule or server stopped during the run."
            client.set_flow_run_state(run.id, Crashed(message=message), force=True)


def _serve(deployment: RunnerDeployment, stop: threading.Event) -> None:
    async def serve_until_stopped() -> None:
        serving = asyncio.create_task(aserve(deployment, limit=1))
        while not (serving.done() or stop.is_set()):
            await asyncio.wait([serving], timeout=0.2)
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving

    on_own_thread(lambda: asyncio.run(serve_until_stopped()))
