"""Keeps tracebacks out of Prefect's logs where the message says it all."""

import logging

from prefect.exceptions import TerminationSignal

from tastedb.domain.errors import TasteError
from tastedb.present.terminal.escapes import escape_logs

PLAIN = (TasteError, KeyboardInterrupt, TerminationSignal)


def _without_traceback(record: logging.LogRecord) -> bool:
    if record.exc_info and isinstance(record.exc_info[1], PLAIN):
        record.exc_info = None
    return True


def log_failures_plainly() -> None:
    escape_logs()
    for name in ("prefect.flow_runs", "prefect.task_runs"):
        logging.getLogger(name).addFilter(_without_traceback)
