"""Serves the update flow as a Prefect deployment."""

import hashlib
from pathlib import Path
from typing import Any

from prefect import serve
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.types.entrypoint import EntrypointType

from tastedb.domain.errors import UsageError
from tastedb.flows.server import prefect_server
from tastedb.flows.update import update


def deployment_name(warehouse: Path) -> str:
    """One for each warehouse, so that scheduling it again changes its schedule."""
    stem = "".join(letter if letter.isalnum() else "-" for letter in warehouse.stem)
    return f"{stem}-{hashlib.sha256(bytes(warehouse)).hexdigest()[:6]}"


def schedule(warehouse: Path, cron: str, timezone: str, parameters: dict[str, Any]) -> None:
    try:
        times = CronSchedule(cron=cron, timezone=timezone)
    except ValueError as error:
        raise UsageError(
            f"--cron takes minute, hour, day, month and weekday, as in '0 5 * * *', not {cron!r}."
        ) from error
    deployment = RunnerDeployment.from_flow(
        update,
        name=deployment_name(warehouse),
        schedules=[times],
        paused=False,
        parameters={"warehouse": str(warehouse), **parameters},
        concurrency_limit=1,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    with prefect_server(with_scheduler=True):
        serve(deployment, limit=1)
