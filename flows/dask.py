"""The Dask cluster behind the running flow's task runner, as a place for shards of users."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext
from prefect_dask.task_runners import DaskTaskRunner

from tastedb.domain.errors import TasteError
from tastedb.flows.workers import WithoutTelemetry, without_telemetry
from tastedb.pipeline.cache import digest
from tastedb.pipeline.cluster import Cluster, RemoteCall
from tastedb.warehouse.scratch import fresh_folder

SHARDS_PER_THREAD = 2
RETRIES = 2
SECONDS_TO_FIND_A_WORKER = 120


def task_runner(address: str) -> DaskTaskRunner:
    return DaskTaskRunner(address=address)


@contextmanager
def cluster_of_flow(scratch: Path, warehouse: Path) -> Iterator[Cluster]:
    runner = getattr(FlowRunContext.get(), "task_runner", None)
    if not isinstance(runner, DaskTaskRunner):
        raise TasteError("A scratch folder is for a flow whose task runner is a DaskTaskRunner.")
    try:
        runner.client.wait_for_workers(1, SECONDS_TO_FIND_A_WORKER)
        runner.client.run_on_scheduler(without_telemetry)
        runner.client.register_plugin(WithoutTelemetry())
    except (OSError, ValueError, ImportError) as error:
        raise TasteError(f"The Dask cluster at {runner.address} cannot be used: {error}") from error
    shards = SHARDS_PER_THREAD * sum(runner.client.nthreads().values())
    # Submitted from a step's task, a shard would have to carry that task's open database.
    flow = copy_context()
    with fresh_folder(scratch, f"tastedb-{digest(socket.gethostname(), warehouse)}-") as folder:
        yield Cluster(folder, max(shards, 1), lambda calls: flow.run(_run_all, calls))


@task(cache_policy=NO_CACHE, persist_result=False, retries=RETRIES, retry_delay_seconds=1)
def run_shard(call: RemoteCall) -> Path:
    return call.run()


def _run_all(calls: Sequence[RemoteCall]) -> list[Path]:
    futures = [run_shard.with_options(name=f"{call.step} shard").submit(call) for call in calls]
    for future in futures:  # also after a failure, so that no worker still writes to the scratch
        future.wait()
    return [future.result() for future in futures]
