"""Prefect flows. Importing this package turns Prefect's telemetry off, so import it first."""

import os

os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
