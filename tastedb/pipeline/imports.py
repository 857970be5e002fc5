"""Imports the steps' modules in the background, while the first steps keep DuckDB busy."""

import pkgutil
from collections.abc import Iterable
from contextlib import suppress
from threading import Thread

_threads: list[Thread] = []


def start(calls: Iterable[str]) -> None:
    """Each call is `module:function`. pandas comes too, as pyarrow imports it on first use."""
    thread = Thread(target=_resolve, args=[[*calls, "pandas"]])
    thread.start()
    _threads.append(thread)


def finish() -> None:
    """Call before using a large library, since two threads that import one can deadlock."""
    for thread in _threads:
        thread.join()


def _resolve(calls: list[str]) -> None:
    with suppress(Exception):  # the step meets the same error, and reports it
        for call in calls:
            pkgutil.resolve_name(call)
