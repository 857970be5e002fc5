"""What a Dask process must run before it imports Prefect, and so nothing here imports it."""

from distributed import WorkerPlugin


def without_telemetry() -> None:
    """Receiving this function imports `tastedb.flows`, which turns the telemetry off."""


class WithoutTelemetry(WorkerPlugin):
    """The same, for the workers of now and those that join later."""

    name, idempotent = "tastedb-without-telemetry", True
