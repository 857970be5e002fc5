"""A refresh as a Prefect flow, with one task for each step.

Prefect is told names of steps, counts and times. The data stays in the warehouse.
"""

from contextlib import ExitStack
from pathlib import Path

from prefect import flow, get_run_logger, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE

from tastedb.flows.logs import log_failures_plainly
from tastedb.pipeline.executors import Executor
from tastedb.pipeline.outcomes import Outcome
from tastedb.pipeline.refresh import Refresh, Refreshed
from tastedb.pipeline.runner import Runner
from tastedb.pipeline.step import Step
from tastedb.pipeline.store import open_store


@flow(name="tastedb-refresh", persist_result=False)
def refresh(
    warehouse: str,
    only: list[str] | None = None,
    scopes: list[str] | None = None,
    scratch: str | None = None,
) -> Refreshed:
    """Build whatever is out of date in a warehouse, and publish it as one snapshot.

    With `scratch` and a DaskTaskRunner, the per-user work goes to the Dask workers.
    """
    log_failures_plainly()
    store, executor = open_store(warehouse), Executor()
    with ExitStack() as stack:
        if scratch:
            from tastedb.flows.dask import cluster_of_flow

            executor = stack.enter_context(cluster_of_flow(Path(scratch), store.path))
        refreshed = Refresh(
            only or (), scopes or (), with_models=True, run_step=StepTasks(), executor=executor
        ).publish(store)
    for sentence in refreshed.summary():
        get_run_logger().info(sentence)
    create_markdown_artifact(_summary(refreshed), key="tastedb-refresh")
    refreshed.raise_failures()
    return refreshed


class StepTasks:
    """Runs each step as a task that follows the tasks of its parents."""

    def __init__(self) -> None:
        self.results: dict[str, list[Outcome]] = {}

    def __call__(self, runner: Runner, step: Step) -> None:
        # The draft is thrown away if any step fails, so a task's result cannot be used again.
        @task(name=step.name, tags=[step.family], cache_policy=NO_CACHE, persist_result=False)
        def run_step() -> list[Outcome]:
            outcomes = runner.run(step)
            for outcome in outcomes:
                get_run_logger().info(_account(outcome))
            return outcomes

        parents = [
            self.results[parent.name]
            for parent in runner.graph.writers(runner.graph.stored_inputs(step))
            if parent.name in self.results
        ]
        self.results[step.name] = run_step(wait_for=parents)


def _account(outcome: Outcome) -> str:
    label = f"{outcome.step} {outcome.scope}".strip()
    if outcome.outcome == "skipped":
        return f"{label} is unchanged."
    if outcome.outcome == "failed":
        return f"{label} failed."
    rows = "" if outcome.rows is None else f", {outcome.rows:,} rows"
    return f"Built {label} in {outcome.seconds:.2f} s{rows}."


def _summary(refreshed: Refreshed) -> str:
    table = [
        f"| {built.step} | {built.scope} | {built.rows or 0:,} | {built.seconds:.2f} |"
        for built in refreshed.built
    ]
    if table:
        table = ["| step | scope | rows | seconds |", "|---|---|--:|--:|", *table]
    return "\n\n".join([*refreshed.summary(), "\n".join(table)])
